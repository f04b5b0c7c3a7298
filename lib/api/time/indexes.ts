// The indexes of times and of durations. Their members are on Index itself: see accessor.ts.
import { ValueError } from '../../errors.js';
import type { DType } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import type { Frequency } from '../../values/frequencies/frequency-text.js';
import type { Timedelta } from '../../values/timedelta.js';
import type { Timestamp } from '../../values/timestamp.js';
import type { Label } from '../../values/value.js';
import { claimFrequency } from '../../verbs/frequencies/regularity.js';
import type { IndexLike } from '../construct.js';
import { Index } from '../index-class.js';
import { aFlag, anything, aString, orAbsent, parseOptions } from '../options.js';
import { mapTimes } from './accessor.js';
import { CLOCK_CHANGES, type ClockChangeOptions } from './clock-changes.js';
import { toDatetime, toTimedelta } from './conversions.js';

export interface TimedeltaIndexOptions {
  name?: Label;
  dtype?: string;
  /** The frequency that the labels must have, or `'infer'`. */
  freq?: Frequency | null;
}

export interface DatetimeIndexOptions
  extends TimedeltaIndexOptions,
    Pick<ClockChangeOptions, 'ambiguous'> {
  /** Times with no zone are on this one's clocks, and others are converted to it. */
  tz?: string | null;
  dayfirst?: boolean;
  yearfirst?: boolean;
}

const COMMON = {
  name: anything<Label>(),
  dtype: orAbsent(aString()),
  freq: orAbsent(anything<Frequency>()),
};

function finished(
  kind: DType['kind'],
  labels: Index,
  { dtype, freq }: TimedeltaIndexOptions,
): Index {
  if (dtype !== undefined && !dtype.startsWith(kind))
    throw new ValueError(`expected a dtype such as '${kind}64[us]', found ${quote(dtype)}`);
  const typed = dtype === undefined ? labels : labels.astype(dtype as never);
  return freq === undefined
    ? typed
    : (mapTimes(typed, (times) => claimFrequency(times, freq)) as Index);
}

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
    const { name, dtype, freq, tz, ambiguous, dayfirst, yearfirst } = parseOptions(
      'DatetimeIndex',
      options,
      {
        ...COMMON,
        tz: orAbsent(aString()),
        ambiguous: CLOCK_CHANGES.ambiguous,
        dayfirst: aFlag(),
        yearfirst: aFlag(),
      },
    );
    const read = toDatetime(new Index(data), { dayfirst, yearfirst, format: 'mixed' });
    const zone = tz ?? /, *(.+)\]$/.exec(dtype ?? '')?.[1];
    const placed =
      zone === undefined
        ? read
        : read.tz
          ? read.tzConvert(zone)
          : read.tzLocalize(zone, { ambiguous });
    super(finished('datetime', placed, { dtype, freq }), { name });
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
    const { name, ...rest } = parseOptions('TimedeltaIndex', options, COMMON);
    super(finished('timedelta', toTimedelta(new Index(data)), rest), { name });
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
