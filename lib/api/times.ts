// Making times and durations.
import { lengthOfUnit } from '../values/duration-text.js';
import type { Timedelta } from '../values/timedelta.js';
import type { Timestamp, TimestampLike } from '../values/timestamp.js';
import type { TypedArray } from '../values/value.js';
import * as times from '../verbs/times.js';
import type { Errors } from '../verbs/to-numeric.js';
import { columnwise } from './columnwise.js';
import type { Index } from './index-class.js';
import { aFlag, oneOf, parseOptions } from './options.js';
import type { Series } from './series.js';

type List = readonly unknown[] | TypedArray | Index;

export interface ToTimedeltaOptions {
  /** `'coerce'` makes what cannot be read missing. By default it is an error. */
  errors?: Errors;
  /** What numbers count: `'D'`, `'h'`, `'min'`, `'s'`, `'ms'`, `'us'`, or by default `'ns'`. */
  unit?: string;
}

export interface ToDatetimeOptions extends ToTimedeltaOptions {
  /** Converts times with an offset to UTC, and takes those with none to be in it. */
  utc?: boolean;
  /** How to read `03/04/2024`. It is needed only if no date of the column shows which is first. */
  dayfirst?: boolean;
  format?: 'ISO8601';
}

const READING = {
  errors: oneOf(['raise', 'coerce'], 'raise'),
  unit(value: unknown): string | undefined {
    if (value !== undefined) lengthOfUnit(value);
    return value as string | undefined;
  },
};

/**
 * Reads times from text such as `2024-03-01 09:30`, `25/04/2024` or `Jan 5, 2020`, or from numbers since 1970.
 * @example String(sb.toDatetime(86400, { unit: 's' })) // '1970-01-02 00:00:00'
 */
export function toDatetime(data: Series<unknown>, options?: ToDatetimeOptions): Series<Timestamp>;
export function toDatetime(data: List, options?: ToDatetimeOptions): Index;
export function toDatetime(
  data: TimestampLike | null,
  options?: ToDatetimeOptions,
): Timestamp | null;
export function toDatetime(data: unknown, options?: unknown): unknown {
  const reading = parseOptions('toDatetime', options, {
    ...READING,
    utc: aFlag(false),
    dayfirst: aFlag(),
    format: oneOf(['ISO8601']),
  });
  return columnwise('toDatetime', data, (column) => times.toDatetime(column, reading));
}

/**
 * Reads durations from text such as `'1h30min'` or `'2 days 03:00:00'`, or from numbers of a unit.
 * @example sb.toTimedelta(1.5, { unit: 'h' })?.totalSeconds() // 5400
 */
export function toTimedelta(data: Series<unknown>, options?: ToTimedeltaOptions): Series<Timedelta>;
export function toTimedelta(data: List, options?: ToTimedeltaOptions): Index;
export function toTimedelta(
  data: Timedelta | string | number | bigint | null,
  options?: ToTimedeltaOptions,
): Timedelta | null;
export function toTimedelta(data: unknown, options?: unknown): unknown {
  const reading = parseOptions('toTimedelta', options, READING);
  return columnwise('toTimedelta', data, (column) => times.toTimedelta(column, reading));
}
