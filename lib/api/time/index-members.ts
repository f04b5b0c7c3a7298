// What an Index of times or durations has, and `dt` does not.
import type { Expr } from '../../algebra/expr.js';
import { arithmetic, compare } from '../../algebra/functions.js';
import { literal, retype } from '../../algebra/primitives.js';
import {
  datetimeTypeOf,
  onTheClock,
  roundedTo,
  temporalTypeOf,
} from '../../algebra/time-fields.js';
import { JULIAN_DAY_OF_1970 } from '../../values/clock-time.js';
import { lengthOfUnit } from '../../values/duration-text.js';
import { ticksPerSecond } from '../../values/time-unit.js';
import type { Timedelta } from '../../values/timedelta.js';
import type { Timestamp } from '../../values/timestamp.js';
import { cellsOf } from '../index-cells.js';
import { Index } from '../index-class.js';
import { mixin } from '../mixin.js';
import { aFlag, parseOptions } from '../options.js';
import { Series } from '../series.js';
import { mapTimes } from './accessor.js';

const GRAINS = [
  'day',
  'hour',
  'minute',
  'second',
  'millisecond',
  'microsecond',
  'nanosecond',
] as const;

declare module '../index-class.js' {
  interface Index {
    /** The finest part that some time or duration needs. */
    readonly resolution: (typeof GRAINS)[number];
    /** Whether all the times are at midnight. */
    readonly isNormalized: boolean;
    /** The ticks of `unit`, from 1970 in UTC for times. */
    readonly asi8: (number | bigint | null)[];
    /**
     * The mean time or duration.
     * @example String(sb.toDatetime(['2024-03-01', '2024-03-02']).mean()) // '2024-03-01 12:00:00'
     */
    mean(options?: { skipna?: boolean }): Timestamp | Timedelta | null;
    /**
     * The middle time or duration.
     * @example String(sb.toTimedelta(['1h', '2h', '9h']).median()) // '0 days 02:00:00'
     */
    median(options?: { skipna?: boolean }): Timestamp | Timedelta | null;
    /**
     * The standard deviation of times or durations.
     * @example String(sb.toTimedelta(['1h', '2h', '3h']).std()) // '0 days 01:00:00'
     */
    std(options?: { skipna?: boolean; ddof?: number }): Timedelta | null;
    /**
     * The sum of durations.
     * @example String(sb.toTimedelta(['1h', '2h']).sum()) // '0 days 03:00:00'
     */
    sum(options?: { skipna?: boolean; minCount?: number }): Timedelta | null;
    /**
     * The Julian day of each time on the clock.
     * @example sb.toDatetime(['2000-01-01 12:00']).toJulianDate().toArray() // [2451545]
     */
    toJulianDate(): Index;
    /**
     * The positions of the labels that are at a time of day.
     * @example sb.toDatetime(['2024-03-01 08:00', '2024-03-02 09:00']).indexerAtTime('9:00') // [1]
     */
    indexerAtTime(time: string): number[];
    /**
     * The positions of the labels from one time of day to another.
     * @example sb.toDatetime(['2024-03-01 08:00', '2024-03-02 12:00']).indexerBetweenTime('7:00', '9:00') // [0]
     */
    indexerBetweenTime(
      start: string,
      end: string,
      options?: { includeStart?: boolean; includeEnd?: boolean },
    ): number[];
  }
}

for (const name of ['mean', 'median', 'std', 'sum'] as const) {
  mixin(Index, {
    [name](options?: object) {
      return cellsOf(this).dt.series[name](options);
    },
  });
}

function areWhole(self: Index, grain: string): boolean {
  const uneven = (cells: Expr): Expr => {
    const wall = temporalTypeOf(cells).kind === 'datetime' ? onTheClock(cells) : cells;
    return compare('lt', roundedTo(wall, 'floor', lengthOfUnit(grain)), wall);
  };
  return !mapTimes(self, uneven).any();
}

mixin(Index, {
  get resolution() {
    return GRAINS.find((grain) => areWhole(this, grain));
  },

  get isNormalized() {
    return areWhole(this, 'day');
  },

  get asi8() {
    return this.asUnit(this.unit).astype('int64').toArray();
  },

  toJulianDate() {
    return mapTimes(this, (times) => {
      const perDay = literal(86_400 * ticksPerSecond(datetimeTypeOf(times).unit));
      return arithmetic(
        'add',
        arithmetic('div', retype(onTheClock(times)), perDay),
        literal(JULIAN_DAY_OF_1970),
      );
    });
  },

  indexerAtTime(time: string) {
    return this.indexerBetweenTime(time, time);
  },

  indexerBetweenTime(start: string, end: string, options?: unknown) {
    const { includeStart, includeEnd } = parseOptions('indexerBetweenTime', options, {
      includeStart: aFlag(true),
      includeEnd: aFlag(true),
    });
    const inclusive = includeStart
      ? includeEnd
        ? 'both'
        : 'left'
      : includeEnd
        ? 'right'
        : 'neither';
    return new Series(cellsOf(this).index, { index: this })
      .betweenTime(start, end, { inclusive })
      .toArray();
  },
});
