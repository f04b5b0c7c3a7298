import type { Expr } from '../algebra/expr.js';
import type { Storage } from '../engine/stage.js';
import type { BaseOffset } from '../values/frequencies/offset.js';
import type { PeriodUnit } from '../values/frequencies/period-unit.js';
import type { TimeUnit } from '../values/time-unit.js';

interface Stored<Kind extends string> {
  readonly kind: Kind;
  /** As users spell it. */
  readonly name: string;
  readonly storage: Storage;
}

export interface NumberType extends Stored<'int' | 'uint' | 'float'> {
  readonly bits: number;
}

/** Stored as a count of `unit`s since the epoch, in UTC. */
export interface DatetimeType extends Stored<'datetime'> {
  readonly unit: TimeUnit;
  readonly tz: string | null;
  /** The frequency of the range that the cells came from, which they may have lost since. */
  readonly madeWith?: BaseOffset;
}

export interface TimedeltaType extends Stored<'timedelta'> {
  readonly unit: TimeUnit;
  readonly madeWith?: BaseOffset;
}

export type TemporalType = DatetimeType | TimedeltaType;

/** Stored as ordinals. */
export interface PeriodType extends Stored<'period'> {
  readonly unit: PeriodUnit;
}

/** Stored as 16 bytes of text: see columns/decimal-cells.ts. */
export interface DecimalType extends Stored<'decimal'> {
  readonly precision: number;
  readonly scale: number;
}

/** The distinct values that a categorical column's codes stand for. */
export interface Categories {
  /** A plan, until a column of this type is collected; from then on, in memory. */
  values: Expr;
  /** For categories that were listed: the same for equal lists. */
  readonly fingerprint?: string;
}

export interface CategoryType extends Stored<'category'> {
  readonly categories: Categories;
  readonly ordered: boolean;
}

/** An `object` cell is stored as tagged bytes: see columns/object-cells.ts. */
export type DType =
  | NumberType
  | DatetimeType
  | TimedeltaType
  | PeriodType
  | DecimalType
  | CategoryType
  | Stored<'bool'>
  | Stored<'str'>
  | Stored<'object'>;

function numberType(kind: NumberType['kind'], bits: number): NumberType {
  const name = `${kind}${bits}` as Storage;
  return { kind, name, storage: name, bits };
}

export const BOOL: DType = { kind: 'bool', name: 'bool', storage: 'bool' };
export const STR: DType = { kind: 'str', name: 'str', storage: 'str' };
export const OBJECT: DType = { kind: 'object', name: 'object', storage: 'str' };
export const INT32 = numberType('int', 32);
export const INT64 = numberType('int', 64);
export const UINT64 = numberType('uint', 64);
export const FLOAT32 = numberType('float', 32);
export const FLOAT64 = numberType('float', 64);

/** The type that is nothing more than its storage. */
export const PLAIN = Object.fromEntries(
  [
    ...[BOOL, STR, INT32, INT64, UINT64, FLOAT32, FLOAT64],
    ...[8, 16].map((bits) => numberType('int', bits)),
    ...[8, 16, 32].map((bits) => numberType('uint', bits)),
  ].map((type) => [type.name, type]),
) as Readonly<Record<Storage, DType>>;

export function datetime(unit: TimeUnit, tz: string | null = null): DatetimeType {
  const name = `datetime64[${tz === null ? unit : `${unit}, ${tz}`}]`;
  return { kind: 'datetime', name, storage: 'int64', unit, tz };
}

export function timedelta(unit: TimeUnit): TimedeltaType {
  return { kind: 'timedelta', name: `timedelta64[${unit}]`, storage: 'int64', unit };
}

export function period(unit: PeriodUnit): PeriodType {
  return { kind: 'period', name: `period[${unit.name}]`, storage: 'int64', unit };
}

export const MOST_DIGITS = 38;
/** A double keeps this many decimal digits. */
export const FLOAT_DIGITS = 15;

export function decimal(precision: number, scale: number): DecimalType {
  const name = `decimal(${precision}, ${scale})`;
  return { kind: 'decimal', name, storage: 'str', precision, scale };
}

export function category(categories: Categories, ordered = false): CategoryType {
  return { kind: 'category', name: 'category', storage: 'int32', categories, ordered };
}

/** Categories count as the same only where that is known without data. */
export function sameType(a: DType, b: DType): boolean {
  if (a === b) return true;
  if (a.kind !== 'category' || b.kind !== 'category') return a.name === b.name;
  const { fingerprint } = a.categories;
  const same = fingerprint
    ? fingerprint === b.categories.fingerprint
    : a.categories === b.categories;
  return same && a.ordered === b.ordered;
}

export function isInteger(type: DType): type is NumberType & { kind: 'int' | 'uint' } {
  return type.kind === 'int' || type.kind === 'uint';
}

export function isNumber(type: DType): type is NumberType {
  return isInteger(type) || type.kind === 'float';
}

/** What the kernels of arithmetic take, once it is widened. */
export function isNumeric(type: DType): boolean {
  return isNumber(type) || type.kind === 'bool';
}

/** What `numericOnly` keeps. */
export function isQuantity(type: DType): boolean {
  return isNumeric(type) || type.kind === 'decimal';
}

export function isTemporal(type: DType): type is TemporalType {
  return type.kind === 'datetime' || type.kind === 'timedelta';
}

/** The type of the values that a column reads as: its own, or that of its categories. */
export function valueType(type: DType): DType {
  return type.kind === 'category' ? type.categories.values.type : type;
}
