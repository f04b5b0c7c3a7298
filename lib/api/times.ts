// Making times and durations.
import type { Expr } from '../algebra/expr.js';
import { indexFrame } from '../algebra/frame.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import { lengthOfUnit } from '../values/duration-text.js';
import type { TimeUnit } from '../values/time-unit.js';
import { Timedelta, type TimedeltaLike } from '../values/timedelta.js';
import { Timestamp, type TimestampLike } from '../values/timestamp.js';
import { isPlainObject, type Label, type TypedArray } from '../values/value.js';
import * as ranges from '../verbs/time-range.js';
import * as times from '../verbs/times.js';
import type { Errors } from '../verbs/to-numeric.js';
import { columnwise } from './columnwise.js';
import { Index } from './index-class.js';
import { wrap } from './labelled.js';
import { aCount, aFlag, anything, aString, oneOf, parseOptions, withFirst } from './options.js';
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

/** Give three of `start`, `end`, `periods` and `freq`. With two of the first three, `freq` is a day. */
export interface RangeOptions<T> {
  start?: T | null;
  end?: T | null;
  periods?: number;
  /** A fixed length, such as `'D'`, `'6h'` or `'1h30min'`. */
  freq?: string | Timedelta;
  name?: Label;
  unit?: TimeUnit;
}

export interface DateRangeOptions extends RangeOptions<TimestampLike> {
  tz?: string | null;
  /** Moves both ends to midnight first. */
  normalize?: boolean;
  /** Which ends are kept. By default `'both'`. */
  inclusive?: ranges.Inclusive;
}

const RANGE = {
  start: anything<string | null>(),
  end: anything<string | null>(),
  periods: aCount(),
  freq: anything(),
  name: anything<Label>(),
  unit: oneOf(['s', 'ms', 'us', 'ns']),
};

function withEnds(start: unknown, end: unknown, options: unknown): unknown {
  return withFirst('start', start, isPlainObject(end) ? end : withFirst('end', end, options));
}

function rangeIndex(values: Expr, name: Label = null): Index {
  return wrap(Index, Recipe.of(indexFrame([values], [name])));
}

/**
 * Evenly spaced times.
 * @example sb.dateRange('2024-02-28', '2024-03-01').length // 3
 */
export function dateRange(options: DateRangeOptions): Index;
export function dateRange(start: TimestampLike, options: DateRangeOptions): Index;
export function dateRange(
  start: TimestampLike | null,
  end: TimestampLike | null,
  options?: DateRangeOptions,
): Index;
export function dateRange(first: unknown, second?: unknown, options?: unknown): Index {
  const given = parseOptions('dateRange', withEnds(first, second, options), {
    ...RANGE,
    tz: (value, reject) => aString()(value ?? undefined, reject),
    normalize: aFlag(false),
    inclusive: oneOf(['both', 'neither', 'left', 'right'], 'both'),
  });
  const [start, end] = [given.start, given.end].map((value) => {
    const time =
      value === undefined || value === null ? undefined : new Timestamp(value, { tz: given.tz });
    return given.normalize ? time?.normalize() : time;
  });
  if (start && end && start.tz !== end.tz) {
    throw new ValueError(`dateRange: expected both ends in one zone, found ${start} and ${end}`);
  }
  return rangeIndex(
    ranges.dateRange({ ...given, start, end }, (start ?? end)?.tz ?? null),
    given.name,
  );
}

/**
 * Evenly spaced durations.
 * @example sb.timedeltaRange('1h', '3h', { freq: '30min' }).length // 5
 */
export function timedeltaRange(options: RangeOptions<TimedeltaLike>): Index;
export function timedeltaRange(
  start: Timedelta | string,
  options: RangeOptions<TimedeltaLike>,
): Index;
export function timedeltaRange(
  start: Timedelta | string | null,
  end: Timedelta | string | null,
  options?: RangeOptions<TimedeltaLike>,
): Index;
export function timedeltaRange(first: unknown, second?: unknown, options?: unknown): Index {
  const given = parseOptions('timedeltaRange', withEnds(first, second, options), RANGE);
  const [start, end] = [given.start, given.end].map((value) =>
    value === undefined || value === null ? undefined : new Timedelta(value),
  );
  return rangeIndex(ranges.timedeltaRange({ ...given, start, end, inclusive: 'both' }), given.name);
}
