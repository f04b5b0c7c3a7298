// Making times and durations of text and numbers.
import { seriesOver } from '../../algebra/frame.js';
import { ValueError } from '../../errors.js';
import { lengthOfUnit } from '../../values/duration-text.js';
import type { Timedelta } from '../../values/timedelta.js';
import { Timestamp } from '../../values/timestamp.js';
import type { TimestampLike } from '../../values/timestamp-arguments.js';
import { isPlainObject, type TypedArray } from '../../values/value.js';
import { assembled } from '../../verbs/time-counts.js';
import * as times from '../../verbs/times.js';
import type { Errors } from '../../verbs/to-numeric.js';
import { columnwise } from '../columnwise.js';
import { DataFrame } from '../dataframe.js';
import type { Index } from '../index-class.js';
import { aFlag, anything, aString, oneOf, orAbsent, parseOptions } from '../options.js';
import { Series } from '../series.js';

type List = readonly unknown[] | TypedArray | Index;

export interface ToTimedeltaOptions {
  /** `'coerce'` makes what cannot be read missing. By default it is an error. */
  errors?: Errors;
  /** What numbers count: `'W'`, `'D'`, `'h'`, `'min'`, `'s'`, `'ms'`, `'us'`, or by default `'ns'`. */
  unit?: string | null;
}

export interface ToDatetimeOptions extends ToTimedeltaOptions {
  /** Converts times with an offset to UTC, and takes those with none to be in it. */
  utc?: boolean;
  /** How to read `03/04/2024`. It is needed only if no date of the column shows which is first. */
  dayfirst?: boolean;
  /** Reads `24/03/04` as a date in 2024. */
  yearfirst?: boolean;
  /**
   * A format of `strptime`, such as `'%d/%m/%Y'`; `'ISO8601'`, for dates that start with the year; or
   * `'mixed'`, which lets each cell have its own. By default, the first cell's.
   */
  format?: string | null;
  /** If false, the format may match anywhere in a cell. */
  exact?: boolean;
  /** What numbers count from: `'unix'`, `'julian'`, a time with no zone, or a number of units since 1970. */
  origin?: TimestampLike;
}

const READING = {
  errors: oneOf(['raise', 'coerce'], 'raise'),
  unit: orAbsent((value): string | undefined => {
    if (value !== undefined) lengthOfUnit(value);
    return value as string | undefined;
  }),
};

function originOf(origin: TimestampLike = 'unix', unit?: string): times.TimeReading['origin'] {
  if (origin === 'unix') return undefined;
  if (origin === 'julian') {
    if (unit === 'D') return origin;
    throw new ValueError("toDatetime: the origin 'julian' needs { unit: 'D' }");
  }
  const time = new Timestamp(origin, { unit: typeof origin === 'number' ? unit : undefined });
  if (time.tz === null) return time;
  throw new ValueError(`toDatetime: expected an origin with no zone, found ${time}`);
}

/**
 * Reads times from text such as `2024-03-01 09:30`, `25/04/2024` or `Jan 5, 2020`; from numbers since
 * 1970; or from the columns `year`, `month`, `day`, and perhaps `hour` and so on.
 * @example String(sb.toDatetime('7 Mar 24', { format: '%d %b %y' })) // '2024-03-07 00:00:00'
 * @example String(sb.toDatetime(86400, { unit: 's' })) // '1970-01-02 00:00:00'
 * @example sb.toDatetime({ year: [2024], month: [2], day: [29] }).dt.dayOfYear.toArray() // [60]
 */
export function toDatetime(data: List, options?: ToDatetimeOptions): Index;
export function toDatetime(
  data: TimestampLike | null,
  options?: ToDatetimeOptions,
): Timestamp | null;
export function toDatetime<Row>(
  data: Series<unknown> | DataFrame<Row> | Record<string, unknown>,
  options?: ToDatetimeOptions,
): Series<Timestamp>;
export function toDatetime(data: unknown, options?: unknown): unknown {
  const given = parseOptions('toDatetime', options, {
    ...READING,
    utc: aFlag(false),
    dayfirst: aFlag(),
    yearfirst: aFlag(false),
    format: orAbsent(aString()),
    exact: aFlag(true),
    origin: anything<TimestampLike>(),
  });
  const reading = { ...given, origin: originOf(given.origin, given.unit) };
  if (reading.format !== undefined && (reading.unit ?? reading.origin) !== undefined)
    throw new ValueError(
      'toDatetime: a format is for text, and a unit or an origin for numbers. Give only one.',
    );
  const table = isPlainObject(data) ? new DataFrame(data) : data;
  if (!(table instanceof DataFrame))
    return columnwise('toDatetime', data, (column) => times.toDatetime(column, reading));
  return table.deriveAs(Series, function* (frame) {
    return seriesOver(
      frame,
      yield* times.toDatetime(yield* assembled(frame, reading.errors), reading),
    );
  });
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
