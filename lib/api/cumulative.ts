import { isQuantity } from '../types/dtype.js';
import { selectByType } from '../verbs/columns.js';
import { cumulate } from '../verbs/cumulative.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { type AxisName, aFlag, anAxis, parseOptions } from './options.js';
import type { IfKnown } from './typing.js';

export interface CumulativeOptions {
  /** 1 runs along each row. */
  axis?: AxisName;
  /** By default a missing cell is passed over, and stays missing. If false, so are all after it. */
  skipna?: boolean;
  /** Leaves out the columns that are neither numbers nor booleans. */
  numericOnly?: boolean;
}

/** Booleans add up to numbers. */
export type Total<T> = T extends boolean ? number : T;

type Totals<Row> = IfKnown<Row, { [K in keyof Row]: Total<Row[K]> }>;

declare module './labelled.js' {
  interface NDFrame {
    /**
     * The least value so far.
     * @example new sb.Series([3, 1, 2]).cummin().toArray() // [3, 1, 1]
     */
    cummin(options?: CumulativeOptions): this;
    /**
     * The greatest value so far.
     * @example new sb.Series([1, 3, 2]).cummax().toArray() // [1, 3, 3]
     */
    cummax(options?: CumulativeOptions): this;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * The running total. Integers stay exact, and one that passes 64 bits is an error.
     * @example new sb.Series([1, null, 2]).cumsum().toArray() // [1, null, 3]
     */
    cumsum(options?: CumulativeOptions): Series<Total<T>>;
    /**
     * The running product.
     * @example new sb.Series([2, 3, 4]).cumprod().toArray() // [2, 6, 24]
     */
    cumprod(options?: CumulativeOptions): Series<Total<T>>;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * The running total of each column, or of each row.
     * @example new sb.DataFrame({ a: [1, 2], b: [3, 4] }).cumsum({ axis: 1 }).values // [[1, 4], [2, 6]]
     */
    cumsum(options?: CumulativeOptions): DataFrame<Totals<Row>>;
    /**
     * The running product of each column, or of each row.
     * @example new sb.DataFrame({ a: [2, 3] }).cumprod().values // [[2], [6]]
     */
    cumprod(options?: CumulativeOptions): DataFrame<Totals<Row>>;
  }
}

for (const aggregate of ['sum', 'prod', 'min', 'max'] as const) {
  const name: string = `cum${aggregate}`;
  mixin(NDFrame, {
    [name](options?: unknown) {
      const { axis, skipna, numericOnly } = parseOptions(name, options, {
        axis: anAxis(this.ndim, 0),
        skipna: aFlag(true),
        numericOnly: aFlag(false),
      });
      const narrows = numericOnly && this.ndim === 2;
      const cells = narrows ? this.derive((frame) => selectByType(frame, isQuantity)) : this;
      return cells.derive((frame) => cumulate(frame, aggregate, { axis }, skipna));
    },
  });
}
