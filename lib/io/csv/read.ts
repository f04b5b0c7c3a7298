// readCsv: which columns a CSV gives, under what labels, and of what types.
import { cast } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { allOf, compare, notna } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { refuseWhere } from '../../algebra/refuse.js';
import type { Task } from '../../engine/task.js';
import { IndexError, KeyError, ValueError } from '../../errors.js';
import { confirmTypes } from '../../planner/look.js';
import { Recipe } from '../../planner/recipe.js';
import { datetime } from '../../types/dtype.js';
import { quote, suggestion } from '../../values/describe.js';
import type { Label } from '../../values/value.js';
import { astype, type Target } from '../../verbs/astype.js';
import { dropColumnsAt } from '../../verbs/columns.js';
import type { Content } from '../content.js';
import { type Aim, type DecimalMark, EMPTY } from './readings.js';
import { CsvScan } from './scan.js';
import { openTable, type Table, type TableOptions } from './table.js';

/** A label, or else a position. */
export type ColumnKey = string | number;

/** One value for all columns, or one for each of some. */
export type ByColumn<T> = { readonly all?: T; readonly each: readonly (readonly [ColumnKey, T])[] };

export interface ReadOptions extends TableOptions {
  readonly names: readonly ColumnKey[] | undefined;
  readonly usecols: readonly ColumnKey[] | undefined;
  readonly indexCol: readonly ColumnKey[];
  readonly dtype: ByColumn<Target>;
  readonly naValues: ByColumn<readonly string[]>;
  readonly keepDefaultNa: boolean;
  readonly decimal: DecimalMark | undefined;
  readonly dayfirst: boolean | undefined;
  readonly parseDates: boolean | readonly ColumnKey[];
}

/** pandas' names for columns that have none, or that have another's. */
function namesFrom(header: readonly (string | null)[]): string[] {
  const names = header.map((name, j) => name || `Unnamed: ${j}`);
  const taken = new Set(names);
  const copies = new Map<string, number>();
  return names.map((name) => {
    let copy = copies.get(name) ?? 0;
    while (copy > 0 && taken.has(`${name}.${copy}`)) copy++;
    copies.set(name, copy + 1);
    const unique = copy === 0 ? name : `${name}.${copy}`;
    taken.add(unique);
    return unique;
  });
}

function labelsOf(
  { layout, width, content }: Table,
  names: ReadOptions['names'],
): readonly ColumnKey[] {
  const { header } = layout;
  if (!names) return header ? namesFrom(header) : Array.from({ length: width }, (_, j) => j);
  if (header && header.findLastIndex((name) => name !== null) >= names.length) {
    throw new ValueError(
      `readCsv: found ${names.length} names for the ${header.length} columns of ${content.name}`,
    );
  }
  return names;
}

/** Finds columns for an option. */
function finder(option: string, labels: readonly ColumnKey[]): (key: ColumnKey) => number {
  let positions: Map<string, number> | undefined;
  return (key) => {
    if (typeof key === 'number') {
      if (Number.isInteger(key) && key >= 0 && key < labels.length) return key;
      throw new IndexError(
        `readCsv: ${option} has position ${key}, but there are ${labels.length} columns`,
      );
    }
    // The keys of an object are text, even if the labels are numbers.
    positions ??= new Map(labels.map((label, j) => [String(label), j]));
    const position = positions.get(key);
    if (position !== undefined) return position;
    const hint = suggestion(key, labels) || ` The columns are ${quote(labels)}.`;
    throw new KeyError(`readCsv: ${option} has ${quote(key)}, but there is no such column.${hint}`);
  };
}

function spread<T>(
  option: string,
  { all, each }: ByColumn<T>,
  labels: readonly ColumnKey[],
): (T | undefined)[] {
  const values = labels.map(() => all);
  const find = finder(option, labels);
  for (const [key, value] of each) values[find(key)] = value;
  return values;
}

/** A conversion that `astype` would make by dropping something is an error here. */
function* converted(field: Expr, target: Target, label: Label): Task<Expr> {
  const [result] = (yield* astype(newFrame(rowsOf(field), [field], Labels.of([label])), target))
    .columns;
  const { kind } = result.type;
  const message = `readCsv: column ${quote(label)} has {}, which is not of dtype ${result.type.name}`;
  if (kind === 'bool' && field.type.kind === 'str') {
    return refuseWhere(notna(field), result, { message, culprit: field });
  }
  const narrows =
    kind === 'bool' ? field.type.kind === 'int' : /int/.test(kind) && field.type.kind === 'float';
  if (!narrows) return result;
  const changed = allOf([notna(field), compare('ne', cast(result, field.type), field)]);
  return refuseWhere(changed, result, { message, culprit: field });
}

/** A CSV whose sample has been read. */
export class CsvReader {
  readonly table: Table;
  readonly scan: CsvScan;
  /** Of the columns that are wanted. */
  readonly labels: readonly ColumnKey[];
  readonly #targets: readonly (Target | undefined)[];
  readonly #dated: readonly boolean[];
  readonly #unnamed: readonly boolean[];
  readonly #index: readonly number[];
  /** The last columns, if they have no name: they are not columns unless they have a value. */
  readonly #doubtful: readonly number[];

  constructor(content: Content, options: ReadOptions) {
    const { names, usecols, parseDates, keepDefaultNa, decimal, dayfirst } = options;
    this.table = openTable(content, options);
    const { header, separator } = this.table.layout;
    const all = labelsOf(this.table, names);
    const used = usecols
      ? [...new Set(usecols.map(finder('usecols', all)))].sort((a, b) => a - b)
      : all.map((_, j) => j);
    const targets = spread('dtype', options.dtype, all);
    const naValues = spread('naValues', options.naValues, all);
    const dated = new Set(
      typeof parseDates === 'boolean' ? [] : parseDates.map(finder('parseDates', all)),
    );

    const aimOf = (column: number): Aim => {
      const target = targets[column];
      if (target?.kind === 'datetime' && target.tz !== null) return 'zoned';
      if (target) return target.kind === 'categories' ? 'str' : target.kind;
      if (dated.has(column)) return 'datetime';
      return parseDates === false ? 'any but dates' : 'any';
    };
    const wanted = used.map((column) => ({
      column,
      aim: aimOf(column),
      keepDefaultNa,
      naValues: naValues[column] ?? [],
    }));
    this.scan = new CsvScan(this.table, wanted, { decimal, dayfirst, separator });

    this.labels = used.map((column) => all[column]);
    this.#targets = used.map((column) => targets[column]);
    this.#dated = used.map((column) => dated.has(column));
    this.#unnamed = used.map((column) => !names && header !== undefined && !header[column]);
    this.#index = options.indexCol.map(finder('indexCol', this.labels));
    const named =
      !header || names || usecols ? used.length : header.findLastIndex((name) => name !== null) + 1;
    this.#doubtful = used.slice(Math.max(named, ...this.#index.map((j) => j + 1)));
  }

  recipe(): Recipe {
    return Recipe.fromList([], () => this.#frame(), [this.scan]);
  }

  *#frame(): Task<Frame> {
    const { scan, labels } = this;
    const isEmpty = (j: number): boolean => scan.readingOf(j) === EMPTY;
    const padding = this.#doubtful.slice(this.#doubtful.findLastIndex((j) => !isEmpty(j)) + 1);
    yield* confirmTypes(padding.map((j) => scan.fields[j]));

    const columns: Expr[] = [];
    for (const [j, field] of scan.fields.entries()) {
      const undated = this.#dated[j] && field.type.kind !== 'datetime';
      const target = this.#targets[j] ?? (undated ? datetime('us') : undefined);
      columns.push(target ? yield* converted(field, target, labels[j]) : field);
    }
    const frame = toLabels(
      newFrame(scan.rows, columns, Labels.of(labels)),
      this.#index.map((j) => columns[j]),
      this.#index.map((j) => (this.#unnamed[j] ? null : labels[j])),
    );
    const dropped = [...this.#index, ...padding];
    return dropped.length > 0 ? dropColumnsAt(frame, dropped) : frame;
  }
}
