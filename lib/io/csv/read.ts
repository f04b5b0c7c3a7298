// readCsv: which columns a CSV gives, under what labels, and of what types.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { maskSlice } from '../../algebra/operators/mask.js';
import { reductionOf } from '../../algebra/operators/reduce.js';
import { parsedTimes, printed } from '../../algebra/text.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { confirmTypes } from '../../planner/guesses.js';
import { read } from '../../planner/look.js';
import { Recipe } from '../../planner/recipe.js';
import { datetime, STR } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { labelKey } from '../../values/label-key.js';
import { type Label, tuple } from '../../values/value.js';
import type { Target } from '../../verbs/astype.js';
import { dropColumnsAt } from '../../verbs/columns.js';
import { toDatetime } from '../../verbs/times.js';
import {
  type ByColumn,
  type ColumnKey,
  converted,
  finder,
  namesFrom,
  spread,
} from '../column-options.js';
import type { Content } from '../content.js';
import type { Contents } from '../dataset/contents.js';
import { guessedType, type KeyTexts, valuesOfKey } from '../dataset/hive.js';
import { CsvFile } from './file.js';
import type { Names } from './layout.js';
import { type Aim, AMBIGUOUS_DATES, type DecimalMark, EMPTY } from './readings.js';
import { CsvScan, type ScanColumn } from './scan.js';
import { openTable, type Table, type TableOptions } from './table.js';

export interface ReadOptions extends TableOptions {
  readonly names: readonly ColumnKey[] | undefined;
  readonly usecols: readonly ColumnKey[] | ((label: never) => unknown) | undefined;
  readonly indexCol: readonly ColumnKey[];
  readonly dtype: ByColumn<Target>;
  readonly naValues: ByColumn<readonly string[]>;
  readonly keepDefaultNa: boolean;
  readonly decimal: DecimalMark | undefined;
  readonly dayfirst: boolean | undefined;
  readonly parseDates: boolean | readonly ColumnKey[] | undefined;
  readonly dateFormat: string | undefined;
}

function labelsOf(
  { layout, width, content }: Table,
  names: ReadOptions['names'],
): readonly Label[] {
  const { header, levels } = layout;
  if (header && levels) {
    const part = (j: number) => (row: Names, k: number) => row[j] || `Unnamed: ${j}_level_${k}`;
    return header.map((_, j) => tuple(...[header, ...levels].map(part(j))));
  }
  if (!names) return header ? namesFrom(header) : Array.from({ length: width }, (_, j) => j);
  if (header && header.findLastIndex((name) => name !== null) >= names.length) {
    throw new ValueError(
      `readCsv: found ${names.length} names for the ${header.length} columns of ${content.name}`,
    );
  }
  return names;
}

/** Years, months and `20240301` are dates only when they are asked for. */
function* timesIfAll(field: Expr): Task<Expr> {
  if (field.type.kind !== 'str' && field.type.kind !== 'int') return field;
  const times = parsedTimes(printed(field), datetime('us'));
  const { aggregate } = reductionOf(rowsOf(field));
  const [[cells], [dates]] = yield* read([
    aggregate('count', [field]),
    aggregate('count', [times]),
  ]);
  return cells === dates ? times : field;
}

/** The files of a table, with all their labels: the columns that any has, and then the keys. */
function filesOf(contents: readonly Content[], options: ReadOptions, keys: readonly KeyTexts[]) {
  const places = new Map<unknown, number>();
  const labels: Label[] = [];
  const placeOf = (label: Label): number => {
    const key = labelKey(label);
    if (!places.has(key)) places.set(key, labels.push(label) - 1);
    return places.get(key) as number;
  };
  const files = contents.map((content) => {
    const table = openTable(content, options);
    const own: number[] = [];
    for (const [j, label] of labelsOf(table, options.names).entries()) {
      const place = placeOf(label);
      // Only a header of several rows can repeat a label.
      own[own[place] === undefined ? place : labels.push(label) - 1] = j;
    }
    return new CsvFile(table, own);
  });
  // Files that have the column themselves are believed, and not their folders.
  const added = keys.filter(({ name }) => !places.has(labelKey(name)));
  return { files, labels, keyAt: new Map(added.map((key) => [placeOf(key.name), key])) };
}

/** One CSV or several, whose samples have been read. */
export class CsvReader {
  /** The first. */
  readonly table: Table;
  readonly scan: CsvScan;
  /** Of the columns that are wanted. */
  readonly labels: readonly Label[];
  readonly #targets: readonly (Target | undefined)[];
  readonly #dated: readonly boolean[];
  readonly #dateFormat: string | undefined;
  readonly #unnamed: readonly boolean[];
  readonly #index: readonly number[];
  /** Columns that become times if they can. */
  readonly #tried: readonly number[];
  /** The last columns, if they have no name: they are not columns unless they have a value. */
  readonly #doubtful: readonly number[];

  /** The most rows of several files together. Each stops at as many by itself. */
  readonly #limit: number | undefined;

  constructor({ name, contents, keys }: Contents, options: ReadOptions) {
    const { names, usecols, parseDates, keepDefaultNa, decimal, dayfirst } = options;
    // As in pandas, there may be names for just the columns that are used.
    const namesUsed =
      Array.isArray(usecols) && usecols.length === names?.length && usecols.every(Number.isInteger);
    const {
      files,
      labels: all,
      keyAt,
    } = filesOf(contents, namesUsed ? { ...options, names: undefined } : options, keys);
    this.table = files[0].table;
    this.#limit = files.length > 1 ? options.nrows : undefined;
    const { header, levels, separator } = this.table.layout;
    const used = Array.isArray(usecols)
      ? [...new Set(usecols.map(finder('readCsv', 'usecols', all)))].sort((a, b) => a - b)
      : [...all.keys()].filter((j) => typeof usecols !== 'function' || usecols(all[j] as never));
    if (namesUsed) for (const [j, column] of used.entries()) all[column] = names[j];
    const targets = spread('readCsv', 'dtype', options.dtype, all);
    const naValues = spread('readCsv', 'naValues', options.naValues, all);
    const dated = new Set(
      typeof parseDates === 'object' ? parseDates.map(finder('readCsv', 'parseDates', all)) : [],
    );

    const aimOf = (column: number): Aim => {
      const target = targets[column];
      if (target?.kind === 'datetime' && target.tz !== null) return 'zoned';
      if (target) return target.kind === 'categories' ? 'str' : target.kind;
      if (dated.has(column)) return options.dateFormat === undefined ? 'datetime' : 'str';
      return parseDates === false ? 'any but dates' : 'any';
    };
    const keyIn = (column: number): ScanColumn['key'] => {
      const [key, target] = [keyAt.get(column), targets[column]];
      if (!key) return undefined;
      const asked = target ?? (dated.has(column) ? datetime('us') : guessedType(key));
      const type =
        asked.kind === 'categories' || asked.kind === 'category' || asked.kind === 'object'
          ? STR
          : asked;
      return { type, values: valuesOfKey(key, type) };
    };
    const wanted = used.map((column) => ({
      column,
      aim: aimOf(column),
      typed: targets[column] !== undefined && aimOf(column) !== 'str',
      key: keyIn(column),
      keepDefaultNa,
      naValues: naValues[column] ?? [],
    }));
    this.scan = new CsvScan(name, files, wanted, { decimal, dayfirst, separator });

    this.labels = used.map((column) => all[column]);
    this.#targets = used.map((column) => targets[column]);
    this.#dated = used.map((column) => dated.has(column));
    this.#dateFormat = options.dateFormat;
    this.#unnamed = used.map(
      (column) => !names && header !== undefined && column < header.length && !header[column],
    );
    this.#index = options.indexCol.map(finder('readCsv', 'indexCol', this.labels));
    this.#tried = parseDates === true ? this.#index : [];
    const named =
      !header || names || usecols || levels
        ? used.length
        : header.findLastIndex((name) => name !== null) + 1;
    this.#doubtful = used.slice(Math.max(named, ...this.#index.map((j) => j + 1)), header?.length);
  }

  recipe(): Recipe {
    return Recipe.fromList([], () => this.#frame(), [this.scan]);
  }

  *#column(j: number): Task<Expr> {
    const [field, target, label] = [this.scan.fields[j], this.#targets[j], this.labels[j]];
    if (target) return yield* converted('readCsv', field, target, label);
    if (this.#tried.includes(j)) return yield* timesIfAll(field);
    if (!this.#dated[j] || field.type.kind === 'datetime') return field;
    const format = this.#dateFormat;
    if (format !== undefined) return yield* toDatetime(field, { errors: 'raise', format });
    if (this.scan.readingOf(j) === AMBIGUOUS_DATES) {
      throw new ValueError(
        `readCsv: in column ${quote(label)} the days cannot be told from the months. Pass { dayfirst: true } or false.`,
      );
    }
    return yield* converted('readCsv', field, datetime('us'), label);
  }

  *#frame(): Task<Frame> {
    const { scan, labels } = this;
    const isEmpty = (j: number): boolean => scan.readingOf(j) === EMPTY;
    const padding = this.#doubtful.slice(this.#doubtful.findLastIndex((j) => !isEmpty(j)) + 1);
    yield* confirmTypes(padding.map((j) => scan.fields[j]));

    const columns: Expr[] = [];
    for (const j of scan.fields.keys()) columns.push(yield* this.#column(j));
    // Under a header of several rows, the first column of the index has the names of the levels.
    const { header = [], levels, indexNames } = this.table.layout;
    const corner = (row: Names): Label => row[this.#index[0]] ?? null;
    const nameOf = (j: number): Label =>
      levels ? (indexNames?.[j] ?? null) : this.#unnamed[j] ? null : labels[j];
    const frame = toLabels(
      newFrame(scan.rows, columns, Labels.of(labels, levels && [header, ...levels].map(corner))),
      this.#index.map((j) => columns[j]),
      this.#index.map(nameOf),
    );
    const dropped = [...this.#index, ...padding];
    const kept = dropped.length > 0 ? dropColumnsAt(frame, dropped) : frame;
    return this.#limit === undefined ? kept : maskSlice(kept, 0, this.#limit);
  }
}

export function openCsv(contents: Contents, options: ReadOptions): CsvReader {
  return new CsvReader(contents, options);
}
