import type { Period } from './frequencies/period.js';
import type { Timedelta } from './timedelta.js';
import type { Timestamp } from './timestamp.js';

/** What a cell of a typed column reads as. */
export type Scalar = number | bigint | string | boolean | Timestamp | Timedelta | Period | null;

/** What names a row or a column. One of several levels is an array. */
export type Label = Scalar | Date | readonly Label[];

/** Several values used as one label. It is an array, marked so as not to be taken for a list. */
export class Tuple<T = unknown> extends Array<T> {
  /** For the compiler alone, which would otherwise take any array for a tuple. */
  declare readonly isTuple: true;

  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }
}

/**
 * A label of several levels.
 * @example new sb.Series(new Map([[sb.tuple('a', 1), 5]])).index.toArray() // [['a', 1]]
 */
export function tuple<const T extends readonly unknown[]>(...parts: T): Tuple<T[number]> & T {
  return Tuple.from(parts, copyIfDate) as Tuple<T[number]> & T;
}

/** A plain `Date` is the one scalar that its owner can change after a call. A `Timestamp` cannot. */
export function copyIfDate<T>(value: T): T {
  return value instanceof Date && !('tz' in value) ? (new Date(value) as T) : value;
}

export function isMissing(value: unknown): boolean {
  if (value instanceof Date) return Number.isNaN(value.getTime());
  return value === null || value === undefined || Number.isNaN(value);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  // Not compared with Object.prototype, which is another object in each realm.
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export type TypedArray =
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint8ClampedArray
  | Uint16Array
  | Uint32Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && 'length' in value;
}

/** pandas' list: an array or a typed array, but not a tuple. */
export function isList(value: unknown): value is readonly unknown[] | TypedArray {
  return (Array.isArray(value) && !(value instanceof Tuple)) || isTypedArray(value);
}

/** One thing or a list of them, as a list. */
export function listOf<T>(value: T | readonly T[]): T[] {
  return isList(value) ? Array.from(value as readonly T[], copyIfDate) : [copyIfDate(value as T)];
}

/** A number where that is exact. */
export function fromBigInt(value: bigint): number | bigint {
  const rounded = Number(value);
  return Number.isSafeInteger(rounded) ? rounded : value;
}
