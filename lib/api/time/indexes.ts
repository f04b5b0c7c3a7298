// The indexes of times and of durations. Their members are on Index itself: see accessor.ts.
import type { DType } from '../../types/dtype.js';
import type { Timedelta } from '../../values/timedelta.js';
import type { Timestamp } from '../../values/timestamp.js';
import type { Label } from '../../values/value.js';
import type { IndexLike } from '../construct.js';
import { Index } from '../index-class.js';
import { aFlag, anything, aString, orAbsent, parseOptions } from '../options.js';
import { CLOCK_CHANGES, type ClockChangeOptions } from './clock-changes.js';
import { toDatetime, toTimedelta } from './conversions.js';

export interface TimedeltaIndexOptions {
  name?: Label;
  dtype?: string;
}

export interface DatetimeIndexOptions
  extends TimedeltaIndexOptions,
    Pick<ClockChangeOptions, 'ambiguous'> {
  /** Times with no zone are on this one's clocks, and others are converted to it. */
  tz?: string | null;
  dayfirst?: boolean;
}

const COMMON = { name: anything<Label>(), dtype: orAbsent(aString()) };

/** The type of a lazy index may depend on data, so its prototype cannot say. */
export function isIndexOf(kind: DType['kind'], value: unknown): boolean {
  const levels = value instanceof Index ? value.frame.index : [];
  return levels.length === 1 && levels[0].type.kind === kind;
}

/**
 * Labels that are times. It has the members of `series.dt`.
 * @example new sb.DatetimeIndex(['2024-03-01 09:30'], { tz: 'Asia/Tokyo' }).hour.toArray() // [9]
 */
export class DatetimeIndex extends Index {
  /** Any Index of times is one. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return isIndexOf('datetime', value);
  }

  constructor(data: IndexLike, options?: DatetimeIndexOptions) {
    const { name, dtype, tz, ambiguous, dayfirst } = parseOptions('DatetimeIndex', options, {
      ...COMMON,
      tz: orAbsent(aString()),
      ambiguous: CLOCK_CHANGES.ambiguous,
      dayfirst: aFlag(),
    });
    const read = toDatetime(new Index(data), { dayfirst });
    const zone = tz ?? /, *(.+)\]$/.exec(dtype ?? '')?.[1];
    const placed =
      zone === undefined
        ? read
        : read.tz
          ? read.tzConvert(zone)
          : read.tzLocalize(zone, { ambiguous });
    super(dtype ? placed.astype(dtype as never) : placed, { name });
  }
}

/**
 * Labels that are durations. It has the members of `series.dt`.
 * @example new sb.TimedeltaIndex(['36h']).days.toArray() // [1]
 */
export class TimedeltaIndex extends Index {
  /** Any Index of durations is one. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return isIndexOf('timedelta', value);
  }

  constructor(data: IndexLike, options?: TimedeltaIndexOptions) {
    const { name, dtype } = parseOptions('TimedeltaIndex', options, COMMON);
    const read = toTimedelta(new Index(data));
    super(dtype ? read.astype(dtype as never) : read, { name });
  }
}

declare module './indexes.js' {
  interface DatetimeIndex {
    toArray(): (Timestamp | null)[];
  }
  interface TimedeltaIndex {
    toArray(): (Timedelta | null)[];
  }
}
