// What a query's filters ask of a scan's fields, in a form that a file's statistics can answer.
import { type DType, valueType } from '../types/dtype.js';
import { digitsAt } from '../values/decimal.js';
import { Timedelta } from '../values/timedelta.js';
import { nanosecondsOf } from '../values/timestamp.js';
import type { Expr } from './expr.js';

/**
 * A value, in a form that sorts as its cells do. Booleans are 0 and 1, times are nanoseconds,
 * decimals their digits at the column's scale, and text its UTF-8.
 */
export type Key = number | bigint | Uint8Array;

export type Field = Expr<'field'>;

/** Something that is true of every row that the query keeps. It says nothing of the others. */
export type Condition =
  /** A missing cell passes `ne`, and no other. */
  | { readonly op: 'ne' | 'lt' | 'le' | 'gt' | 'ge'; readonly field: Field; readonly key: Key }
  | { readonly op: 'isin'; readonly field: Field; readonly keys: readonly Key[] }
  | { readonly op: 'isna' | 'notna'; readonly field: Field }
  | { readonly op: 'and' | 'or'; readonly of: readonly Condition[] };

/** What is known of one field in some rows. */
export interface Summary {
  /** No cell is outside these, though none need be at them. */
  readonly min?: Key;
  readonly max?: Key;
  /** Whether there may be a missing cell, which NaN is; and whether there may be any other. */
  readonly missing: boolean;
  readonly present: boolean;
}

/** The key of a value that is not missing, beside cells of `type`. Not every value has one. */
export function keyOf(value: unknown, cells: DType): Key | undefined {
  const type = valueType(cells);
  switch (type.kind) {
    case 'str':
      return typeof value === 'string' ? Buffer.from(value) : undefined;
    case 'decimal':
      return digitsAt(type.scale, value);
    case 'datetime':
      return value instanceof Date ? nanosecondsOf(value) : undefined;
    case 'timedelta':
      return value instanceof Timedelta ? value.value : undefined;
    case 'object':
      return undefined;
    default:
      if (typeof value === 'boolean') return Number(value);
      return typeof value === 'number' || typeof value === 'bigint' ? value : undefined;
  }
}

/** The summary of rows that all have one value, as those of a partition do. */
export function summaryOfConstant(value: unknown, type: DType): Summary {
  const missing = value === null || Number.isNaN(value);
  const key = missing ? undefined : keyOf(value, type);
  return { min: key, max: key, missing, present: !missing };
}

function isBelow(a: Key | undefined, b: Key | undefined): boolean {
  if (a === undefined || b === undefined) return false;
  return a instanceof Uint8Array ? Buffer.compare(a, b as Uint8Array) < 0 : a < (b as number);
}

function isAtMost(a: Key | undefined, b: Key | undefined): boolean {
  return a !== undefined && b !== undefined && !isBelow(b, a);
}

/**
 * False only if no row with these summaries can pass all the conditions.
 * @param summaryOf Gives nothing for a field of which nothing is known.
 */
export function mayPass(
  conditions: readonly Condition[],
  summaryOf: (field: Field) => Summary | undefined,
): boolean {
  const may = (condition: Condition): boolean => {
    if ('of' in condition)
      return condition.op === 'and' ? condition.of.every(may) : condition.of.some(may);
    const { min, max, missing = true, present = true } = summaryOf(condition.field) ?? {};
    switch (condition.op) {
      case 'isna':
        return missing;
      case 'notna':
        return present;
      case 'isin':
        return present && condition.keys.some((key) => !isBelow(key, min) && !isBelow(max, key));
      case 'ne':
        return missing || !isAtMost(condition.key, min) || !isAtMost(max, condition.key);
      case 'lt':
        return present && !isAtMost(condition.key, min);
      case 'le':
        return present && !isBelow(condition.key, min);
      case 'gt':
        return present && !isAtMost(max, condition.key);
      case 'ge':
        return present && !isBelow(max, condition.key);
    }
  };
  return conditions.every(may);
}

const aliases = new WeakMap<Expr, Expr>();

/** Declares that a categorical reads as a field does on every row, so that its filters count too. */
export function standingFor(field: Expr, categorical: Expr): Expr {
  aliases.set(categorical, field);
  return categorical;
}

/** The field that holds a categorical's values, if any does. */
export function fieldBehind(categorical: Expr): Expr | undefined {
  return categorical.op === 'field' ? categorical : aliases.get(categorical);
}
