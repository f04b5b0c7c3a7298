import type { Expr } from '../algebra/expr.js';
import { literal } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import type { Frequency } from '../values/frequencies/frequency-text.js';
import type { Timedelta } from '../values/timedelta.js';
import { isMissing } from '../values/value.js';
import { shiftLabels } from '../verbs/frequencies/shift-labels.js';
import { onAxis } from '../verbs/levels.js';
import { diff, pctChange, shift } from '../verbs/shift.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import {
  type AxisName,
  anAxis,
  anInteger,
  anything,
  orAbsent,
  parseOptions,
  withFirst,
} from './options.js';
import type { Series } from './series.js';
import type { IfKnown, Numbers } from './typing.js';

export interface PeriodsOptions {
  /** How many rows back to look; forwards if it is negative. By default 1. */
  periods?: number;
  /** 1 looks along each row instead. */
  axis?: AxisName;
}

export interface ShiftOptions extends PeriodsOptions {
  /** For the cells that are vacated. By default they are missing. */
  fillValue?: unknown;
  /** Moves the labels by `periods` of this instead, and not the cells. `'infer'` is their own. */
  freq?: Frequency | null;
}

export interface ChangeOptions extends PeriodsOptions {
  /** Compares with the row whose label is `periods` of this earlier. */
  freq?: Frequency | null;
}

/** What the difference of two cells is. */
export type Difference<T> = T extends Date ? Timedelta : T;

declare module './labelled.js' {
  interface NDFrame {
    /**
     * The cells moved down by `periods` rows, under the same labels. It copies nothing.
     * @example new sb.Series([1, 4, 9]).shift().toArray() // [null, 1, 4]
     */
    shift(periods?: number | ShiftOptions, options?: Omit<ShiftOptions, 'periods'>): this;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * The change from the row `periods` earlier.
     * @example new sb.Series([1, 4, 9]).diff().toArray() // [null, 3, 5]
     */
    diff(periods?: number | PeriodsOptions): Series<Difference<T>>;
    /**
     * The change from the row `periods` earlier, as a fraction of that row.
     * @example new sb.Series([2, 3, 6]).pctChange().toArray() // [null, 0.5, 1]
     */
    pctChange(
      periods?: number | ChangeOptions,
      options?: Omit<ChangeOptions, 'periods'>,
    ): Series<number>;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * The change from the row, or the column, `periods` earlier.
     * @example new sb.DataFrame({ a: [1, 4], b: [2, 9] }).diff().values // [[null, null], [3, 7]]
     */
    diff(
      periods?: number | PeriodsOptions,
      options?: Omit<PeriodsOptions, 'periods'>,
    ): DataFrame<IfKnown<Row, { [K in keyof Row]: Difference<Row[K]> }>>;
    /**
     * The change from the row, or the column, `periods` earlier, as a fraction of it.
     * @example new sb.DataFrame({ a: [2, 3] }).pctChange().values // [[null], [0.5]]
     */
    pctChange(
      periods?: number | ChangeOptions,
      options?: Omit<ChangeOptions, 'periods'>,
    ): DataFrame<Numbers<Row>>;
  }
}

const PERIODS = { periods: anInteger(1) };
const FREQ = { freq: orAbsent(anything()) };
export const SHIFT = { ...PERIODS, ...FREQ, fillValue: anything() };

export function fillFor({
  fillValue,
  freq,
}: {
  fillValue: unknown;
  freq: unknown;
}): Expr | undefined {
  if (isMissing(fillValue)) return undefined;
  if (freq === undefined) return literal(fillValue);
  throw new ValueError('shift: with freq no cell is vacated, so fillValue has no use');
}

mixin(NDFrame, {
  shift(first?: unknown, more?: unknown) {
    const checks = { ...SHIFT, axis: anAxis(this.ndim, 0) };
    const options = parseOptions('shift', withFirst('periods', first, more), checks);
    const { periods, axis, freq } = options;
    const fill = fillFor(options);
    return this.derive((frame) =>
      freq === undefined
        ? shift(frame, periods, { axis }, fill)
        : onAxis(frame, axis, (labels) => shiftLabels(labels, periods, freq)),
    );
  },
});

mixin(NDFrame as { prototype: NDFrame } as { prototype: Series }, {
  diff(first?: unknown, more?: unknown) {
    const checks = { ...PERIODS, axis: anAxis(this.ndim, 0) };
    const { periods, axis } = parseOptions('diff', withFirst('periods', first, more), checks);
    return this.derive((frame) => diff(frame, periods, { axis }));
  },

  pctChange(first?: unknown, more?: unknown) {
    const checks = { ...PERIODS, ...FREQ, axis: anAxis(this.ndim, 0) };
    const { periods, axis, freq } = parseOptions(
      'pctChange',
      withFirst('periods', first, more),
      checks,
    );
    if (freq === undefined) return this.derive((frame) => pctChange(frame, periods, { axis }));
    const earlier = this.shift(periods, { axis, freq: freq as Frequency });
    return this.div(earlier.reindexLike(this)).sub(1);
  },
});
