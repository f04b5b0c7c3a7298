import type { Frame } from '../algebra/frame.js';
import { ValueError } from '../errors.js';
import { readScalar } from '../planner/look.js';
import { quote } from '../values/describe.js';
import {
  CORRELATIONS,
  type Measure,
  measureAllPairs,
  measureWithFrame,
  measureWithSeries,
} from '../verbs/correlation.js';
import { transposed } from '../verbs/transpose.js';
import { DataFrame } from './dataframe.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import {
  type AxisName,
  aCount,
  aFlag,
  aNumber,
  anAxis,
  anInteger,
  oneOf,
  orNull,
  parseOptions,
  withFirst,
} from './options.js';
import { NUMERIC, selected } from './reductions.js';
import { Series } from './series.js';

type Method = (typeof CORRELATIONS)[number];

interface CorrOptions {
  /** By default `'pearson'`. */
  method?: Method;
  /** A pair with fewer rows than this in common has no value. */
  minPeriods?: number | null;
}

interface CovOptions extends Pick<CorrOptions, 'minPeriods'> {
  /** The divisor is the count less this. By default 1. */
  ddof?: number;
}

type Matrix = DataFrame<Record<string, number>>;

declare module './series.js' {
  interface Series<T> {
    /**
     * The correlation with another Series, on the labels where both have a value.
     * @example new sb.Series([1, 2, 3]).corr(new sb.Series([9, 4, 1]), { method: 'kendall' }) // -1
     */
    corr(other: Series, options?: CorrOptions): number | null;
    /**
     * The sample covariance with another Series, on the labels where both have a value.
     * @example new sb.Series([1, 3]).cov(new sb.Series([2, 6])) // 4
     */
    cov(other: Series, options?: CovOptions): number | null;
    /**
     * The correlation with itself, `lag` rows earlier. By default 1.
     * @example new sb.Series([1, 3, 1, 3, 1]).autocorr() // -1
     */
    autocorr(lag?: number | { lag?: number }): number | null;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * The correlation of every two columns, on the rows where both have a value.
     * @example new sb.DataFrame({ a: [1, 2], b: [4, 3] }).corr('kendall').values // [[1, -1], [-1, 1]]
     */
    corr(
      method?: Method | (CorrOptions & { numericOnly?: boolean }),
      options?: Omit<CorrOptions, 'method'> & { numericOnly?: boolean },
    ): Matrix;
    /**
     * The sample covariance of every two columns. As in pandas, `ddof` counts only if no cell is missing.
     * @example new sb.DataFrame({ a: [1, 3], b: [2, 6] }).cov().values // [[2, 4], [4, 8]]
     */
    cov(options?: CovOptions & { numericOnly?: boolean }): Matrix;
    /**
     * The correlation of each column with a Series, or with its namesake in another frame. With `drop`,
     * a column that has no namesake is left out.
     * @example new sb.DataFrame({ a: [1, 2] }).corrwith(new sb.Series([5, 0]), { method: 'kendall' }).toArray() // [-1]
     */
    corrwith(
      other: NDFrame,
      options?: CorrOptions & { axis?: AxisName; drop?: boolean; numericOnly?: boolean },
    ): Series<number>;
  }
}

const CORR = { method: oneOf(CORRELATIONS, 'pearson'), minPeriods: orNull(aCount()) };
const COV = { minPeriods: orNull(aCount()), ddof: aNumber(1) };

function measurePair(method: string, series: Series, other: unknown, measure: Measure): unknown {
  if (!(other instanceof Series))
    throw new ValueError(`${method}: expected a Series, found ${quote(other)}`);
  return series.look(function* (left, right) {
    return yield* readScalar((yield* measureWithSeries(left, right, measure)).columns[0]);
  }, other);
}

function matrixOf(self: DataFrame, options: Measure & { numericOnly: boolean }): DataFrame {
  return self.derive(function* (frame) {
    return yield* measureAllPairs(yield* selected(frame, options), options);
  });
}

mixin(Series, {
  corr(other: unknown, options?: unknown) {
    return measurePair('corr', this, other, parseOptions('corr', options, CORR));
  },
  cov(other: unknown, options?: unknown) {
    return measurePair('cov', this, other, { ...parseOptions('cov', options, COV), method: 'cov' });
  },
  autocorr(given?: unknown) {
    const { lag } = parseOptions('autocorr', withFirst('lag', given), { lag: anInteger(1) });
    return this.corr(this.shift(lag));
  },
});

mixin(DataFrame, {
  corr(method?: unknown, options?: unknown) {
    return matrixOf(
      this,
      parseOptions('corr', withFirst('method', method, options), { ...CORR, ...NUMERIC }),
    );
  },
  cov(minPeriods?: unknown, given?: unknown) {
    const options = parseOptions('cov', withFirst('minPeriods', minPeriods, given), {
      ...COV,
      ...NUMERIC,
    });
    return matrixOf(this, { ...options, method: 'cov' });
  },
  corrwith(other: unknown, given?: unknown) {
    const options = parseOptions('corrwith', given, {
      ...CORR,
      ...NUMERIC,
      axis: anAxis(),
      drop: aFlag(false),
    });
    if (!(other instanceof NDFrame))
      throw new ValueError(`corrwith: expected a DataFrame or a Series, found ${quote(other)}`);
    function* oriented(all: Frame) {
      const frame = yield* selected(all, options);
      return options.axis === 0 ? frame : yield* transposed(frame);
    }
    return this.deriveAs(
      Series,
      function* (left, right) {
        const frame = yield* oriented(left);
        if (other.ndim === 1) return yield* measureWithSeries(frame, right, options);
        return yield* measureWithFrame(frame, yield* oriented(right), options, options.drop);
      },
      other,
    );
  },
});
