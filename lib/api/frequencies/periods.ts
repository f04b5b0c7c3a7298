// Columns and labels of periods. Their `year`, `month` and so on are those of times.
import { cast, decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { edgesOf, marksOf, periodsIn, yearPart } from '../../algebra/periods.js';
import { datetimeTypeOf } from '../../algebra/time-fields.js';
import { resultOf, type Task } from '../../engine/task.js';
import { datetime } from '../../types/dtype.js';
import type { Frequency } from '../../values/frequencies/frequency-text.js';
import { Period, timeUnitOf } from '../../values/frequencies/period.js';
import { type Edge, edgeNamed, periodUnit } from '../../values/frequencies/period-unit.js';
import { Timestamp } from '../../values/timestamp.js';
import { toPeriods } from '../../verbs/frequencies/to-periods.js';
import { onAxis } from '../../verbs/levels.js';
import { Index } from '../index-class.js';
import { NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import { type AxisName, anAxis, anything, orAbsent, parseOptions, withFirst } from '../options.js';
import { mapTimes, mixinTimes } from '../time/accessor.js';
import { clockIn } from './grouper.js';

export interface ToPeriodOptions {
  /** By default, that of the times, which must then be evenly spaced. */
  freq?: Frequency | null;
}

export interface ToTimestampOptions {
  /** Gives the last day, or the start, of the period of this frequency that each starts in. */
  freq?: Frequency | null;
  /** `'start'`, or `'end'` for each period's last microsecond. */
  how?: string;
}

type OnAxis = { axis?: AxisName };

declare module '../time/accessor.js' {
  interface TimeMembers<Of extends Holder> {
    /**
     * The period that each time is in, on its zone's clocks.
     * @example sb.toDatetime(['2024-05-17']).toPeriod('Q').toArray().map(String) // ['2024Q2']
     */
    toPeriod(freq?: Frequency | ToPeriodOptions): Column<Of, Period>;
    /**
     * The time at which each period starts, or ends.
     * @example new sb.PeriodIndex(['2024Q2']).toTimestamp().month.toArray() // [4]
     */
    toTimestamp(
      freq?: Frequency | ToTimestampOptions,
      options?: ToTimestampOptions,
    ): Column<Of, Timestamp>;
    /**
     * The periods of another frequency that have these ones' ends; with `how: 'start'`, their starts.
     * @example new sb.PeriodIndex(['2024Q2']).asfreq('M').toArray().map(String) // ['2024-06']
     */
    asfreq(freq: Frequency, options?: { how?: string }): Column<Of, Period>;
    /** Each period's first instant. */
    readonly startTime: Column<Of, Timestamp>;
    /** Each period's last microsecond. */
    readonly endTime: Column<Of, Timestamp>;
    /** Each quarter's fiscal year. For other periods, the year. */
    readonly qyear: Column<Of, number>;
  }
}

declare module '../labelled.js' {
  interface NDFrame {
    /**
     * With periods for labels, in place of times. For the cells, use `dt.toPeriod`.
     * @example new sb.Series([1], { index: sb.toDatetime(['2024-05-17']) }).toPeriod('M').index.dtype // 'period[M]'
     */
    toPeriod(freq?: Frequency | (ToPeriodOptions & OnAxis), options?: OnAxis): this;
    /**
     * With times for labels, in place of periods.
     * @example new sb.Series([1], { index: new sb.PeriodIndex(['2024-05']) }).toTimestamp().index.day.toArray() // [1]
     */
    toTimestamp(
      freq?: Frequency | (ToTimestampOptions & OnAxis),
      options?: ToTimestampOptions & OnAxis,
    ): this;
  }
}

declare module '../../values/timestamp.js' {
  interface Timestamp {
    /** @example String(new sb.Timestamp('2024-05-17').toPeriod('Q')) // '2024Q2' */
    toPeriod(freq: Frequency | { freq: Frequency }): Period;
  }
}

declare module '../../values/frequencies/period.js' {
  interface Period {
    /**
     * As for a time, with `%q` for the quarter and `%F` for the fiscal year.
     * @example new sb.Period('2024-05').strftime('%b, Q%q') // 'May, Q2'
     */
    strftime(format: string): string;
  }
}

const FREQ = { freq: orAbsent(anything()) };
const TO_TIMESTAMP = { ...FREQ, how: (how: unknown = 'start'): Edge => edgeNamed(how) };

function* toPeriod(times: Expr, freq: unknown): Task<Expr> {
  datetimeTypeOf(times);
  return yield* toPeriods(times, freq === undefined ? undefined : periodUnit(freq));
}

function toTimestamp(periods: Expr, { freq, how }: { freq: unknown; how: Edge }): Expr {
  if (freq === undefined || how === 'end') return edgesOf(periods, how);
  const unit = periodUnit(freq);
  return cast(marksOf(periodsIn(periods, unit, how)), datetime(timeUnitOf(unit)));
}

mixinTimes({
  toPeriod(first?: unknown) {
    const { freq } = parseOptions('toPeriod', withFirst('freq', first), FREQ);
    return mapTimes(this, (times) => toPeriod(times, freq));
  },
  toTimestamp(first?: unknown, more?: unknown) {
    const options = parseOptions('toTimestamp', withFirst('freq', first, more), TO_TIMESTAMP);
    return mapTimes(this, (periods) => toTimestamp(periods, options));
  },
  asfreq(first: unknown, more?: unknown) {
    const { freq, how } = parseOptions('asfreq', withFirst('freq', first, more), {
      ...FREQ,
      how: anything(),
    });
    const [unit, edge] = [periodUnit(freq), edgeNamed(how ?? 'end')];
    return mapTimes(this, (periods) => periodsIn(periods, unit, edge));
  },
  get startTime() {
    return mapTimes(this, (periods) => edgesOf(periods, 'start'));
  },
  get endTime() {
    return mapTimes(this, (periods) => edgesOf(periods, 'end'));
  },
  get quarter() {
    return mapTimes(this, (times) => yearPart(times, 'quarter'));
  },
  get qyear() {
    return mapTimes(this, (periods) => yearPart(periods, 'year'));
  },
});

mixin(Timestamp, {
  toPeriod(first: unknown) {
    return new Period(this, withFirst('freq', first) as { freq: Frequency });
  },
});

mixin(Period, {
  strftime(format: string) {
    return new Index([this]).strftime(format).toArray()[0];
  },
});

function mapLabels(self: NDFrame, axis: 0 | 1, verb: (labels: Expr) => Expr | Task<Expr>): NDFrame {
  return self.derive((frame) =>
    onAxis(frame, axis, function* (labels): Task<Frame> {
      const mapped = yield* resultOf(verb(decategorize(clockIn(labels, {}).index[0])));
      return { ...labels, index: [mapped] };
    }),
  );
}

mixin(NDFrame, {
  toPeriod(first?: unknown, more?: unknown) {
    const { freq, axis } = parseOptions('toPeriod', withFirst('freq', first, more), {
      ...FREQ,
      axis: anAxis(this.ndim, 0),
    });
    return mapLabels(this, axis, (times) => toPeriod(times, freq));
  },
  toTimestamp(first?: unknown, more?: unknown) {
    const options = parseOptions('toTimestamp', withFirst('freq', first, more), {
      ...TO_TIMESTAMP,
      axis: anAxis(this.ndim, 0),
    });
    return mapLabels(this, options.axis, (periods) => toTimestamp(periods, options));
  },
});
