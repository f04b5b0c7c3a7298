// The options that name columns, which the readers of tables with a header have in common.
import { cast } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { newFrame } from '../algebra/frame.js';
import { allOf, compare, notna } from '../algebra/functions.js';
import { Labels } from '../algebra/labels.js';
import { refuseWhere } from '../algebra/refuse.js';
import type { Task } from '../engine/task.js';
import { IndexError, KeyError } from '../errors.js';
import { quote, suggestion } from '../values/describe.js';
import type { Label } from '../values/value.js';
import { astype, type Target } from '../verbs/astype.js';

/** A label, or else a position. */
export type ColumnKey = string | number;

/** One value for all columns, or one for each of some. */
export type ByColumn<T> = { readonly all?: T; readonly each: readonly (readonly [ColumnKey, T])[] };

/** pandas' names for columns that have none, or that have another's. */
export function namesFrom(header: readonly (string | null)[]): string[] {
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

/** Finds columns for an option. */
export function finder(
  method: string,
  option: string,
  labels: readonly Label[],
): (key: ColumnKey) => number {
  let positions: Map<string, number> | undefined;
  return (key) => {
    if (typeof key === 'number') {
      if (Number.isInteger(key) && key >= 0 && key < labels.length) return key;
      throw new IndexError(
        `${method}: ${option} has position ${key}, but there are ${labels.length} columns`,
      );
    }
    // The keys of an object are text, even if the labels are numbers.
    positions ??= new Map(labels.map((label, j) => [String(label), j]));
    const position = positions.get(key);
    if (position !== undefined) return position;
    const hint = suggestion(key, labels) || ` The columns are ${quote(labels)}.`;
    throw new KeyError(
      `${method}: ${option} has ${quote(key)}, but there is no such column.${hint}`,
    );
  };
}

export function spread<T>(
  method: string,
  option: string,
  { all, each }: ByColumn<T>,
  labels: readonly Label[],
): (T | undefined)[] {
  const values = labels.map(() => all);
  const find = finder(method, option, labels);
  for (const [key, value] of each) values[find(key)] = value;
  return values;
}

/** A conversion that `astype` would make by dropping something is an error here. */
export function* converted(method: string, field: Expr, target: Target, label: Label): Task<Expr> {
  const [result] = (yield* astype(newFrame(rowsOf(field), [field], Labels.of([label])), target))
    .columns;
  const { kind } = result.type;
  const message = `${method}: column ${quote(label)} has {}, which is not of dtype ${result.type.name}`;
  if (kind === 'bool' && field.type.kind === 'str') {
    return refuseWhere(notna(field), result, { message, culprit: field });
  }
  const narrows =
    kind === 'bool' ? field.type.kind === 'int' : /int/.test(kind) && field.type.kind === 'float';
  if (!narrows) return result;
  const changed = allOf([notna(field), compare('ne', cast(result, field.type), field)]);
  return refuseWhere(changed, result, { message, culprit: field });
}
