// The table on a sheet: where its header is, and what labels and types its columns have.
import { type Frame, newFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { fromValues } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { type DType, datetime, FLOAT64, isNumeric } from '../../types/dtype.js';
import type { Label } from '../../values/value.js';
import type { Target } from '../../verbs/astype.js';
import { dropColumnsAt } from '../../verbs/columns.js';
import { columnOfList } from '../../verbs/construct.js';
import { type ByColumn, type ColumnKey, converted, finder, spread } from '../column-options.js';
import { checkExtent, filledIn, type Grid, headerLabels, type Row, widthOf } from '../grid.js';
import { isText, type Marks, withFigures, withMissing } from './text-cells.js';

const METHOD = 'readExcel';

/** Enough to see a table beneath its titles. */
const TITLE_ROWS = 60;

export interface TableOptions extends Marks {
  /** The rows of the header, which ascend. By default it is found. */
  readonly header: readonly number[] | undefined;
  readonly names: readonly ColumnKey[] | undefined;
  /** Ranges of letters may go past the last column. */
  readonly usecols: { readonly keys: readonly ColumnKey[]; readonly lettered: boolean } | undefined;
  readonly indexCol: readonly ColumnKey[];
  readonly dtype: ByColumn<Target>;
  readonly naValues: ByColumn<readonly string[]>;
  readonly keepDefaultNa: boolean;
  readonly parseDates: readonly ColumnKey[];
  /** How many rows to pass over, or which. */
  readonly skiprows: number | readonly number[];
  readonly nrows: number | undefined;
  readonly skipfooter: number;
}

/** How many of a sheet's rows can matter. */
export function rowsNeeded({ nrows, skiprows, header, skipfooter }: TableOptions): number {
  if (nrows === undefined || skipfooter > 0) return Number.POSITIVE_INFINITY;
  const skipped = typeof skiprows === 'number' ? skiprows : skiprows.length;
  return skipped + (header?.at(-1) ?? 0) + 2 * TITLE_ROWS + nrows;
}

/**
 * The first row that is not blank; or a wider row of words below it, if a gap or the figures underneath
 * show that what came before was a title.
 */
function headerIn(grid: Grid): number {
  const top = grid.slice(0, TITLE_ROWS);
  const first = Math.max(top.findIndex(Boolean), 0);
  const isHeader = (row: Row, at: number): boolean => {
    const [names, titles, body] = [filledIn(row), top.slice(0, at), top.slice(at + 1)];
    if (!row || at === first || !names.every(isText) || row.length <= widthOf(titles)) return false;
    if (names.length < 2 || row.length < widthOf(body) || !body.some(Boolean)) return false;
    const isSparse = titles.every((title) => 2 * filledIn(title).length <= names.length);
    return !top[at - 1] || (isSparse && !filledIn(body.find(Boolean)).every(isText));
  };
  return Math.max(top.findIndex(isHeader), first);
}

/** A merged cell has its value only in its first place, so outer levels go on until they next change. */
function unmerged(levels: readonly unknown[][], start = 0): void {
  for (let i = start + 1; i < (levels[0]?.length ?? 0); i++) {
    for (let k = 0; k < levels.length - 1 && (levels[k][i] ?? null) === null; k++)
      levels[k][i] = levels[k][i - 1];
  }
}

function usedColumns(labels: Labels, { usecols }: TableOptions): number[] {
  if (!usecols) return [...labels.values.keys()];
  const keys = usecols.keys.filter((key) => !usecols.lettered || (key as number) < labels.length);
  return [...new Set(keys.map(finder(METHOD, 'usecols', labels.values)))].sort((a, b) => a - b);
}

/** `names` may be for the columns that are used, or for all. */
function renamed(all: Labels, used: readonly number[], names: TableOptions['names']): Labels {
  if (!names) return all.take(used);
  if (names.length === used.length) return Labels.of(names);
  if (names.length === all.length) return Labels.of(names).take(used);
  throw new ValueError(`${METHOD}: found ${names.length} names for ${used.length} columns`);
}

/** Parts the rows. Under a header of several levels, one row may name the levels of the index. */
function partsOf(sheet: Grid, options: TableOptions) {
  const { skiprows, skipfooter, nrows, indexCol } = options;
  const skipped = new Set(typeof skiprows === 'number' ? [] : skiprows);
  const grid = Array.from(sheet)
    .slice(typeof skiprows === 'number' ? skiprows : 0)
    .filter((_, i) => !skipped.has(i));
  const places = options.header ?? [headerIn(grid)];
  let start = (places.at(-1) ?? -1) + 1;
  if (grid.length > 0 && start > grid.length)
    throw new ValueError(
      `${METHOD}: header is row ${start - 1}, but there are ${grid.length} rows`,
    );
  const hasNames =
    places.length > 1 && indexCol.length > 0 && (grid[start]?.length ?? 0) <= indexCol.length;
  const indexNames = hasNames ? (grid[start++] ?? []) : [];
  const body = grid.slice(start, Math.max(grid.length - skipfooter, 0)).slice(0, nrows);
  const header = places.map((at) => grid[at]);
  // A table that was found below the first row may also stand in from the left.
  const floats = !options.header && places[0] > 0 && !options.usecols && !options.names;
  const firstFilled = (row: Row): number =>
    Number(Object.keys(row ?? [])[0] ?? Number.POSITIVE_INFINITY);
  const margin = floats
    ? body.reduce((least: number, row) => Math.min(least, firstFilled(row)), firstFilled(header[0]))
    : 0;
  return { header, indexNames, body, margin };
}

export function* frameOfSheet(sheet: Grid, options: TableOptions): Task<Frame> {
  const { header, indexNames, body, margin } = partsOf(sheet, options);
  const { names, indexCol } = options;
  const width = Math.max(widthOf([...header, ...body]), options.usecols ? 0 : (names?.length ?? 0));
  checkExtent(header.length, width, 0);
  const levels = header.map((row) => Array.from({ length: width }, (_, j) => row?.[j]));
  unmerged(levels, indexCol.length);
  const all = headerLabels(levels, width);
  const used = usedColumns(names?.length === width ? Labels.of(names) : all, options).slice(margin);
  const labels = renamed(all, used, names);
  const filled = body.reduce((sum: number, row) => sum + filledIn(row).length, 0);
  checkExtent(body.length, used.length, filled, '. Choose some with usecols or nrows');

  const index = indexCol.map(finder(METHOD, 'indexCol', labels.values));
  const targets = spread(METHOD, 'dtype', options.dtype, labels.values);
  const naValues = spread(METHOD, 'naValues', options.naValues, labels.values);
  for (const j of options.parseDates.map(finder(METHOD, 'parseDates', labels.values)))
    targets[j] ??= datetime('us');
  const cells = used.map((column) => body.map((row) => row?.[column] ?? null));
  unmerged(index.map((j) => cells[j]));

  const rows = tableRows(body.length);
  const columns = [];
  for (const [j, dtype] of targets.entries()) {
    const given = withMissing(cells[j], naValues[j] ?? [], options.keepDefaultNa);
    const values = dtype && !isNumeric(dtype as DType) ? given : withFigures(given, options);
    const isBlank = values.length > 0 && values.every((value) => value === null);
    const column =
      isBlank && !dtype ? fromValues(values, FLOAT64, rows) : columnOfList(values, { rows, dtype });
    columns.push(dtype ? yield* converted(METHOD, column, dtype, labels.at(j)) : column);
  }

  const nameOf = (j: number): Label => {
    if (labels.nlevels > 1) return (indexNames[used[j]] ?? null) as Label;
    return names || header.length === 0 || levels[0][used[j]] !== undefined ? labels.at(j) : null;
  };
  const corner = labels.nlevels > 1 && index.length > 0 ? used[Math.max(...index)] : -1;
  const levelNames = labels.names.map((_, k) => (header[k]?.[corner] ?? null) as Label);
  const frame = newFrame(rows, columns, labels.withNames(levelNames));
  return dropColumnsAt(
    toLabels(
      frame,
      index.map((j) => frame.columns[j]),
      index.map(nameOf),
    ),
    index,
  );
}
