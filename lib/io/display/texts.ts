// An excerpt with every cell and label as text, for any layout to arrange.
import { ValueError } from '../../errors.js';
import { isNumber, valueType } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { type Spelling, writerOf } from './cells.js';
import type { Ends, Excerpt, Strip } from './excerpt.js';

export interface TextOptions {
  /** With a list, the names to write for the columns. */
  readonly header?: boolean | readonly string[];
  readonly index?: boolean;
  /** Whether the names of the levels are written. */
  readonly indexNames?: boolean;
  /** Whether an outer label is left out where it only repeats the one before. */
  readonly sparsify?: boolean;
  readonly naRep?: string;
  readonly floatFormat?: (cell: number) => string;
  /** By a column's place in the frame. */
  readonly formatterAt?: (position: number) => ((cell: never) => unknown) | undefined;
}

export interface Heading {
  readonly text: string;
  /** How many rows or columns it heads. None, if an earlier heading stands for it. */
  readonly span: number;
}

export interface Axis {
  readonly length: number;
  /** Whether a part is left out. A mark then stands in its place. */
  readonly abridged: boolean;
  readonly levels: readonly (readonly Heading[])[];
  /** One for each level; empty where it has none. */
  readonly names: readonly string[];
}

export interface Texts {
  readonly rows: Axis;
  readonly columns: Axis;
  /** The rows that are shown. */
  readonly height: number;
  readonly cells: readonly { readonly texts: readonly string[]; readonly numeric: boolean }[];
}

function withGap<T>(items: readonly T[], { gap }: Ends, mark: T): readonly T[] {
  return gap === undefined ? items : items.toSpliced(gap, 0, mark);
}

function headingsOf(
  levels: readonly (readonly string[])[],
  ends: Ends,
  mark: string,
  sparse: boolean,
) {
  const repeats = (k: number, i: number): boolean =>
    sparse &&
    k < levels.length - 1 &&
    i !== ends.gap &&
    levels.slice(0, k + 1).every((level) => level[i] === level[i - 1]);
  return levels.map((level, k) => {
    const headings = level.map((text) => ({ text, span: 1 }));
    for (let i = level.length - 1; i > 0; i--) {
      if (!repeats(k, i)) continue;
      headings[i - 1].span += headings[i].span;
      headings[i] = { text: '', span: 0 };
    }
    return withGap(headings, ends, { text: mark, span: 1 });
  });
}

/** The place in the frame of each that is shown. */
function positionsOf({ length, gap, shown }: Ends): number[] {
  return Array.from({ length: shown }, (_, j) => (j < (gap ?? shown) ? j : length - shown + j));
}

/** @param mark What stands for the part that is left out. */
export function textsOf(
  excerpt: Excerpt,
  spelling: Spelling,
  mark: string,
  options: TextOptions = {},
): Texts {
  const { rows, columns, strips } = excerpt;
  const { header = true, index = true, indexNames = true, sparsify = true, naRep } = options;
  const written = (strip: Strip, write: (cell: never) => unknown, missing?: string): string[] => {
    const absent = missing ?? spelling.missing(valueType(strip.type));
    return strip.cells.map((cell) =>
      spelling.safe(cell === null ? absent : String(write(cell as never))),
    );
  };
  const labelsOf = ({ levels }: Ends) =>
    levels.map((level) => written(level, writerOf(level, spelling)));
  const axisOf = (
    ends: Ends,
    levels: readonly (readonly string[])[],
    names = ends.names,
  ): Axis => ({
    length: ends.length,
    abridged: ends.gap !== undefined,
    levels: headingsOf(levels, ends, mark, sparsify),
    names: levels.map((_, k) =>
      indexNames && (names[k] ?? null) !== null ? spelling.safe(spelling.cell(names[k])) : '',
    ),
  });

  if (typeof header !== 'boolean' && header.length !== columns.length)
    throw new ValueError(`expected ${columns.length} names in header, found ${quote(header)}`);
  const positions = positionsOf(columns);
  const cells = strips.map((strip, j) => {
    const write =
      options.formatterAt?.(positions[j]) ?? writerOf(strip, spelling, options.floatFormat);
    const numeric = isNumber(strip.type) || strip.type.kind === 'decimal';
    return { texts: withGap(written(strip, write, naRep), rows, mark), numeric };
  });
  const height = rows.shown + Number(rows.gap !== undefined);
  return {
    rows: axisOf(rows, index ? labelsOf(rows) : []),
    columns:
      typeof header === 'boolean'
        ? axisOf(columns, header ? labelsOf(columns) : [])
        : axisOf(columns, [positions.map((at) => spelling.safe(header[at]))], []),
    height,
    cells: withGap(cells, columns, { texts: new Array(height).fill(mark), numeric: false }),
  };
}

/** What stands over the row labels, beside one level of the column labels: that level's name. */
export function cornerOf({ rows, columns }: Texts, level: number): string[] {
  return rows.names.map((_, k) => (k === rows.names.length - 1 ? columns.names[level] : ''));
}

/** The line under the column labels that names the row labels, if they have names. */
export function nameLines({ rows, cells }: Texts): string[][] {
  return rows.names.some(Boolean) ? [[...rows.names, ...cells.map(() => '')]] : [];
}

/** Every line of the body, with blanks for headings that are left out. */
export function bodyLines({ rows, cells, height }: Texts): string[][] {
  return Array.from({ length: height }, (_, i) => [
    ...rows.levels.map((level) => level[i].text),
    ...cells.map(({ texts }) => texts[i]),
  ]);
}

/** For each place in a line, whether it holds numbers. */
export function numericPlaces({ rows, cells }: Texts): boolean[] {
  return [...rows.levels.map(() => false), ...cells.map(({ numeric }) => numeric)];
}

function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function shapeText({ rows, columns }: Texts): string {
  return `${counted(rows.length, 'row')} × ${counted(columns.length, 'column')}`;
}
