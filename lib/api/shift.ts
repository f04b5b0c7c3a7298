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
    pctChange(periods?: number | PeriodsOptions): Series<number>;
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
      periods?: number | PeriodsOptions,
      options?: Omit<PeriodsOptions, 'periods'>,
    ): DataFrame<Numbers<Row>>;
  }
}

mixin(NDFrame, {
  shift(first?: unknown, options?: unknown) {
    const { periods, axis, fillValue, freq } = parseOptions(
      'shift',
      withFirst('periods', first, options),
      {
        periods: anInteger(1),
        axis: anAxis(this.ndim, 0),
        fillValue: anything(),
        freq: orAbsent(anything()),
      },
    );
    if (freq !== undefined) {
      if (fillValue !== undefined)
        throw new ValueError('shift: with freq no cell is vacated, so fillValue has no use');
      return this.derive((frame) =>
        onAxis(frame, axis, (labels) => shiftLabels(labels, periods, freq)),
      );
    }
    const fill = isMissing(fillValue) ? undefined : literal(fillValue);
    return this.derive((frame) => shift(frame, periods, { axis }, fill));
  },
});

for (const [name, verb] of Object.entries({ diff, pctChange })) {
  mixin(NDFrame, {
    [name](first?: unknown, options?: unknown) {
      const { periods, axis } = parseOptions(name, withFirst('periods', first, options), {
        periods: anInteger(1),
        axis: anAxis(this.ndim, 0),
      });
      return this.derive((frame) => verb(frame, periods, { axis }));
    },
  });
}
