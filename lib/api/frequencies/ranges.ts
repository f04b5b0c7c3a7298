// Evenly spaced times, durations and periods.
import type { Expr } from '../../algebra/expr.js';
import { indexFrame } from '../../algebra/frame.js';
import { ValueError } from '../../errors.js';
import { Recipe } from '../../planner/recipe.js';
import { type Frequency, offsetOf } from '../../values/frequencies/frequency-text.js';
import { type BaseOffset, wallOf } from '../../values/frequencies/offset.js';
import type * as offsets from '../../values/frequencies/offsets.js';
import { Period, type PeriodLike } from '../../values/frequencies/period.js';
import { periodUnit } from '../../values/frequencies/period-unit.js';
import type { BusinessDays } from '../../values/frequencies/rules.js';
import { TIME_UNITS, type TimeUnit } from '../../values/time-unit.js';
import { Timedelta, type TimedeltaLike } from '../../values/timedelta.js';
import { Timestamp } from '../../values/timestamp.js';
import type { TimestampLike } from '../../values/timestamp-arguments.js';
import { isPlainObject, type Label } from '../../values/value.js';
import { type ClockChanges, zoneNamed } from '../../values/zone.js';
import * as ranges from '../../verbs/frequencies/ranges.js';
import { Index } from '../index-class.js';
import { wrap } from '../labelled.js';
import { aCount, aFlag, anything, oneOf, orAbsent, parseOptions, withFirst } from '../options.js';
import { CLOCK_CHANGES, type ClockChangeOptions, clockChangesIn } from '../time/clock-changes.js';

/** Give three of `start`, `end`, `periods` and `freq`. With two of the first three, `freq` is a day. */
export interface RangeOptions<T> {
  start?: T | null;
  end?: T | null;
  periods?: number | null;
  freq?: Frequency | null;
  name?: Label;
}

export interface TimedeltaRangeOptions extends RangeOptions<TimedeltaLike> {
  unit?: TimeUnit;
  /** The one end that is kept. By default both are. */
  closed?: 'left' | 'right' | null;
}

export interface DateRangeOptions
  extends RangeOptions<TimestampLike>,
    Pick<ClockChangeOptions, 'nonexistent'> {
  tz?: string | null;
  unit?: TimeUnit;
  /** Moves both ends to midnight first. */
  normalize?: boolean;
  /** Which ends are kept. By default `'both'`. */
  inclusive?: ranges.Inclusive;
  /** For a time that the clocks show twice: `true` is the first. By default it is an error. */
  ambiguous?: 'raise' | 'NaT' | boolean;
}

/** The ends may come first, or be among the options. */
export interface RangeFunction<End, Options> {
  (options: Options): Index;
  (start: End, options: Options): Index;
  (start: End | null, end: End | null, options?: Options): Index;
}

const RANGE = {
  start: orAbsent(anything<string>()),
  end: orAbsent(anything<string>()),
  periods: orAbsent(aCount()),
  freq: orAbsent(anything<Frequency>()),
  name: anything<Label>(),
};

const DATES = {
  ...RANGE,
  unit: orAbsent(oneOf(TIME_UNITS)),
  tz: orAbsent(anything<string>()),
  normalize: aFlag(),
  inclusive: oneOf(['both', 'neither', 'left', 'right']),
  ambiguous: oneOf(['raise', 'NaT', true, false]),
  nonexistent: CLOCK_CHANGES.nonexistent,
};

function withEnds(start: unknown, end: unknown, options: unknown): unknown {
  return withFirst('start', start, isPlainObject(end) ? end : withFirst('end', end, options));
}

function rangeIndex(values: Expr, name: Label = null): Index {
  return wrap(Index, Recipe.of(indexFrame([values], [name])));
}

function frequencyIn({ start, end, periods, freq }: RangeOptions<unknown>): BaseOffset | undefined {
  const divides = start !== undefined && end !== undefined && periods !== undefined;
  return freq === undefined && divides ? undefined : offsetOf(freq ?? 'D');
}

function timesIn(given: DateRangeOptions & { periods?: number }): Index {
  const ends = [given.start, given.end].map((it) =>
    it === undefined ? undefined : new Timestamp(it as string),
  );
  const zones = new Set(
    [given.tz && zoneNamed(given.tz), ...ends.map((it) => it?.tz)].filter((it) => it),
  );
  if (zones.size > 1 && !given.tz)
    throw new ValueError(`expected both ends in one zone, found ${ends.join(' and ')}`);
  const [tz = null] = zones;
  const freq = frequencyIn(given);
  const [start, end] = ends.map((time) => {
    const own = time?.tz ? time.tzConvert(tz) : time;
    const placed = given.normalize ? own?.normalize() : own;
    if (!placed) return undefined;
    if (ranges.isOnClocks(freq)) return wallOf(placed);
    const { ambiguous, nonexistent } = given;
    const instant = placed.tz ? placed : placed.tzLocalize(tz, { ambiguous, nonexistent });
    if (instant) return instant.value;
    throw new ValueError(`an end of the range, ${placed}, is no one time in ${tz}`);
  });
  const changes = clockChangesIn(given).changes() as ClockChanges;
  return rangeIndex(ranges.dateRange({ ...given, start, end, freq }, tz, changes), given.name);
}

/**
 * Times at a frequency, or evenly spaced between two ends.
 * @example sb.dateRange('2024-01-15', { periods: 2, freq: 'ME' }).day.toArray() // [31, 29]
 */
export const dateRange: RangeFunction<TimestampLike, DateRangeOptions> = (
  first: unknown,
  second?: unknown,
  options?: unknown,
) => timesIn(parseOptions('dateRange', withEnds(first, second, options), DATES));

/**
 * The midnights of business days. `weekmask` and `holidays` need a `freq` of `'C'`, `'CBMS'` or `'CBME'`.
 * @example sb.bdateRange('2024-03-01', '2024-03-05').day.toArray() // [1, 4, 5]
 */
export const bdateRange: RangeFunction<TimestampLike, DateRangeOptions & BusinessDays> = (
  first: unknown,
  second?: unknown,
  options?: unknown,
) => {
  const { weekmask, holidays, ...given } = parseOptions(
    'bdateRange',
    withEnds(first, second, options),
    {
      ...DATES,
      weekmask: orAbsent(anything<string>()),
      holidays: orAbsent(anything<string[]>()),
    },
  );
  let freq = offsetOf(given.freq ?? 'B');
  if (weekmask !== undefined || holidays !== undefined) {
    if (!freq.name.startsWith('C'))
      throw new ValueError(
        "bdateRange: weekmask and holidays need a custom frequency. Pass { freq: 'C' }.",
      );
    freq = new (freq.constructor as typeof offsets.CDay)(freq.n, { weekmask, holidays });
  }
  return timesIn({ ...given, freq, normalize: given.normalize ?? true });
};

/**
 * Evenly spaced durations.
 * @example sb.timedeltaRange('1h', '3h', { freq: '30min' }).length // 5
 */
export const timedeltaRange: RangeFunction<Timedelta | string, TimedeltaRangeOptions> = (
  first: unknown,
  second?: unknown,
  options?: unknown,
) => {
  const given = parseOptions('timedeltaRange', withEnds(first, second, options), {
    ...RANGE,
    unit: DATES.unit,
    closed: orAbsent(oneOf(['left', 'right'])),
  });
  const [start, end] = [given.start, given.end].map((it) =>
    it === undefined ? undefined : new Timedelta(it).value,
  );
  const spacing = { ...given, start, end, freq: frequencyIn(given), inclusive: given.closed };
  return rangeIndex(ranges.timedeltaRange(spacing), given.name);
};

/**
 * Periods that follow one another. By default they are days, or like an end that is a `Period`.
 * @example sb.periodRange('2023-12', { periods: 2, freq: 'M' }).toArray().map(String) // ['2023-12', '2024-01']
 */
export const periodRange: RangeFunction<PeriodLike, RangeOptions<PeriodLike>> = (
  first: unknown,
  second?: unknown,
  options?: unknown,
) => {
  const given = parseOptions('periodRange', withEnds(first, second, options), RANGE);
  const ends: unknown[] = [given.start, given.end];
  const own = ends.filter((it) => it instanceof Period);
  if (given.freq === undefined && own.some((it) => it.freqstr !== own[0].freqstr))
    throw new ValueError(`periodRange: expected ends of one frequency, found ${own.join(' and ')}`);
  const unit = periodUnit(given.freq ?? own[0]?.freq ?? 'D');
  const [start, end] = ends.map((it) =>
    it === undefined ? undefined : new Period(it as PeriodLike, { freq: unit.offset }).value,
  );
  return rangeIndex(ranges.periodRange({ start, end, periods: given.periods }, unit), given.name);
};
