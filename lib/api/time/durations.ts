// The parts of durations. Days are rounded down, so the other parts are never negative.
import { cast } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { arithmetic } from '../../algebra/functions.js';
import { literal, retype } from '../../algebra/primitives.js';
import { clockField, type TimeField, timedeltaTypeOf } from '../../algebra/time-fields.js';
import { INT64 } from '../../types/dtype.js';
import { ticksPerSecond } from '../../values/time-unit.js';
import type { Components } from '../../values/timedelta.js';
import type { DataFrame } from '../dataframe.js';
import { Index } from '../index-class.js';
import { parseOptions } from '../options.js';
import { mapTimes, mixinTimes, tabulateTimes } from './accessor.js';

declare module './accessor.js' {
  interface TimeMembers<Of extends Holder> {
    /**
     * A duration's whole days, rounded down.
     * @example sb.toTimedelta(['36h', '-1h']).days.toArray() // [1, -1]
     */
    readonly days: Column<Of, number>;
    /** The seconds that `days` leaves: up to 86,399. */
    readonly seconds: Column<Of, number>;
    /** The microseconds that `seconds` leaves: up to 999,999. */
    readonly microseconds: Column<Of, number>;
    /** The nanoseconds that `microseconds` leaves: up to 999. */
    readonly nanoseconds: Column<Of, number>;
    /**
     * A column for each part, from days to nanoseconds.
     * @example sb.toTimedelta(['26h5min']).components.toArray() // [[1, 2, 5, 0, 0, 0, 0]]
     */
    readonly components: DataFrame<Components>;
    /**
     * The whole of each duration, in seconds.
     * @example sb.toTimedelta(['1500ms']).totalSeconds().toArray() // [1.5]
     */
    totalSeconds(): Column<Of, number>;
  }
}

function divided(fn: 'div' | 'floordiv', durations: Expr, seconds: number): Expr {
  const ticks = seconds * ticksPerSecond(timedeltaTypeOf(durations).unit);
  return arithmetic(fn, retype(durations), literal(ticks));
}

function part(durations: Expr, field: TimeField): Expr {
  timedeltaTypeOf(durations);
  return clockField(durations, field);
}

function components(durations: Expr): Record<keyof Components, Expr> {
  const wide = (field: TimeField): Expr => cast(part(durations, field), INT64);
  const microseconds = wide('microsecond');
  return {
    days: divided('floordiv', durations, 86_400),
    hours: wide('hour'),
    minutes: wide('minute'),
    seconds: wide('second'),
    milliseconds: arithmetic('floordiv', microseconds, literal(1000)),
    microseconds: arithmetic('mod', microseconds, literal(1000)),
    nanoseconds: wide('nanosecond'),
  };
}

mixinTimes({
  get days() {
    return mapTimes(this, (durations) => divided('floordiv', durations, 86_400));
  },
  get seconds() {
    return mapTimes(this, (durations) => part(durations, 'secondOfDay'));
  },
  get microseconds() {
    return mapTimes(this, (durations) => part(durations, 'microsecond'));
  },
  get nanoseconds() {
    return mapTimes(this, (durations) => part(durations, 'nanosecond'));
  },
  get components() {
    const table = tabulateTimes(this, components);
    return this instanceof Index ? table.resetIndex({ drop: true }) : table;
  },
  totalSeconds(options?: unknown) {
    parseOptions('totalSeconds', options, {});
    return mapTimes(this, (durations) => divided('div', durations, 1));
  },
});
