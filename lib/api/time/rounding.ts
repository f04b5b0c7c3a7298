// Times and durations at a coarser grain: a frequency, a day or a unit.
import { onTheClock, temporalTypeOf } from '../../algebra/time-fields.js';
import type { Frequency } from '../../values/frequencies/frequency-text.js';
import { TIME_UNITS, type TimeUnit } from '../../values/time-unit.js';
import { roundingStep, type Timedelta } from '../../values/timedelta.js';
import type { Timestamp } from '../../values/timestamp.js';
import { isPlainObject } from '../../values/value.js';
import { clockTimes } from '../../verbs/time-of-day.js';
import { asUnit, normalize, roundTimes } from '../../verbs/time-zones.js';
import { asIndex, cellsOf } from '../index-cells.js';
import { Index } from '../index-class.js';
import { mixin } from '../mixin.js';
import { aFlag, checked, oneOf, parseOptions } from '../options.js';
import { lookAtType, mapTimes, mixinTimes } from './accessor.js';
import { CLOCK_CHANGES, type ClockChangeOptions, clockChangesIn } from './clock-changes.js';

declare module './accessor.js' {
  interface TimeMembers<Of extends Holder> {
    /**
     * Down to a multiple of a fixed length, on the zone's clocks.
     * @example sb.toDatetime(['2024-03-01 09:40']).floor('15min').minute.toArray() // [30]
     */
    floor<T = Timestamp>(freq: Frequency, options?: ClockChangeOptions): Column<Of, T>;
    /**
     * Up to a multiple of a fixed length, on the zone's clocks.
     * @example sb.toDatetime(['2024-03-01 09:40']).ceil('h').hour.toArray() // [10]
     */
    ceil<T = Timestamp>(freq: Frequency, options?: ClockChangeOptions): Column<Of, T>;
    /**
     * To the nearest multiple of a fixed length, on the zone's clocks. Halves go to the even one.
     * @example sb.toDatetime(['2024-03-01 10:30']).round('h').hour.toArray() // [10]
     */
    round<T = Timestamp>(freq: Frequency, options?: ClockChangeOptions): Column<Of, T>;
    /**
     * The start of each time's day, in the same zone.
     * @example sb.toDatetime(['2024-03-01 09:40']).normalize().toArray().map(String) // ['2024-03-01 00:00:00']
     */
    normalize(): Column<Of, Timestamp>;
    /** The date on the zone's calendar, as its midnight with no zone. */
    readonly date: Column<Of, Timestamp>;
    /**
     * What the zone's clocks show, as a duration. `date` plus this is the time with no zone.
     * @example sb.toDatetime(['2024-03-01 09:40']).time.toArray().map(String) // ['0 days 09:40:00']
     */
    readonly time: Column<Of, Timedelta>;
    /** What the ticks count: `'s'`, `'ms'`, `'us'` or `'ns'`. */
    readonly unit: TimeUnit;
    /**
     * In another unit. A coarser one rounds down, or without `roundOk` refuses to.
     * @example sb.toDatetime(['2024-03-01']).asUnit('s').dtype // 'datetime64[s]'
     */
    asUnit<T = Timestamp>(unit: TimeUnit, options?: { roundOk?: boolean }): Column<Of, T>;
  }
}

declare module '../index-class.js' {
  interface Index {
    /**
     * Numbers to some decimals, or times and durations to the nearest multiple of a fixed length.
     * @example new sb.Index([1.26]).round(1).toArray() // [1.3]
     */
    round(decimals?: number | { decimals?: number }): Index;
    round(freq: Frequency, options?: ClockChangeOptions): Index;
  }
}

for (const rounding of ['floor', 'ceil', 'round'] as const) {
  mixinTimes({
    [rounding](freq: unknown, options?: unknown) {
      const step = roundingStep(freq);
      const { columns, changes } = clockChangesIn(parseOptions(rounding, options, CLOCK_CHANGES));
      return mapTimes(
        this,
        (times, flags) => roundTimes(times, rounding, step, changes(flags)),
        ...columns,
      );
    },
  });
}

const toFrequency = Index.prototype.round;

mixin(Index, {
  round(to?: unknown, options?: ClockChangeOptions) {
    if (to === undefined || typeof to === 'number' || isPlainObject(to))
      return asIndex(cellsOf(this).round(to as number));
    return toFrequency.call(this, to as Frequency, options);
  },
});

mixinTimes({
  normalize(options?: unknown) {
    parseOptions('normalize', options, {});
    return mapTimes(this, normalize);
  },

  get date() {
    return mapTimes(this, (times) => normalize(onTheClock(times)));
  },

  get time() {
    return mapTimes(this, clockTimes);
  },

  get unit() {
    return lookAtType(this, temporalTypeOf).unit;
  },

  asUnit(given: unknown, options?: unknown) {
    const unit = checked('asUnit', 'unit', given ?? null, oneOf(TIME_UNITS)) as TimeUnit;
    const { roundOk } = parseOptions('asUnit', options, { roundOk: aFlag(true) });
    return mapTimes(this, (times) => asUnit(times, unit, roundOk));
  },
});
