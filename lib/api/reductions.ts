// One value for each column, for each row, or for the whole.

import type { Frame } from '../algebra/frame.js';
import { after, resultOf, type Task } from '../engine/task.js';
import { readScalar } from '../planner/look.js';
import { type DType, isQuantity } from '../types/dtype.js';
import type { Timedelta } from '../values/timedelta.js';
import { selectByType } from '../verbs/columns.js';
import { inferObjects, withRealTypes } from '../verbs/infer.js';
import { type Axis, allCells, countAxis, reduceAxis } from '../verbs/reduce.js';
import { type ReducerName, type ReducerOptions, reducerNamed } from '../verbs/reducers.js';
import { DataFrame } from './dataframe.js';
import type { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import {
  type AxisName,
  aFlag,
  aNumber,
  anAxis,
  anInteger,
  type Check,
  orNull,
  parseOptions,
} from './options.js';
import { Series } from './series.js';
import type { AnyCell } from './typing.js';

export interface ReduceOptions {
  /** If false, one missing cell makes the result missing. */
  skipna?: boolean;
  /** Leaves out the columns that are not numbers or booleans. */
  numericOnly?: boolean;
}

export interface SumOptions extends ReduceOptions {
  /** With fewer cells than this, the result is missing. */
  minCount?: number;
}

export interface SpreadOptions extends ReduceOptions {
  /** The divisor is the count less this. By default 1. */
  ddof?: number;
}

export interface TruthOptions {
  /** If false, a missing cell counts as true. */
  skipna?: boolean;
  /** Leaves out the columns that are not booleans. */
  boolOnly?: boolean;
}

type Down<Options> = Options & { axis?: 0 | 'index' | 'rows' | null };

/** A Series by column, or with `axis: 1` by row; with `axis: null`, one value for all the cells. */
interface FrameReduction<Options, Result> {
  (options: Options & { axis: null }): Result | null;
  (options?: Options & { axis?: AxisName }): Series<Result>;
}

/** What a total or an average of cells of type `T` reads as. */
export type Numeric<T> = T extends boolean ? number : T;

declare module './series.js' {
  interface Series<T> {
    /**
     * The total: 0 if there are no cells. Text is joined.
     * @example new sb.Series([1, null, 3]).sum() // 4
     */
    sum(options?: Down<{ numericOnly?: boolean }>): Numeric<T>;
    sum(options: Down<SumOptions>): Numeric<T> | null;
    /**
     * The product: 1 if there are no cells.
     * @example new sb.Series([2, 3]).prod() // 6
     */
    prod(options?: Down<SumOptions>): Numeric<T> | null;
    /** The same as `prod`. */
    product(options?: Down<SumOptions>): Numeric<T> | null;
    /** @example new sb.Series([1, 2]).mean() // 1.5 */
    mean(options?: Down<ReduceOptions>): Numeric<T> | null;
    /** @example new sb.Series([1, 2, 9]).median() // 2 */
    median(options?: Down<ReduceOptions>): Numeric<T> | null;
    /** @example new sb.Series(['b', 'a']).min() // 'a' */
    min(options?: Down<ReduceOptions>): T | null;
    /** @example new sb.Series([1, 9]).max() // 9 */
    max(options?: Down<ReduceOptions>): T | null;
    /**
     * How many cells are not missing.
     * @example new sb.Series([1, null]).count() // 1
     */
    count(): number;
    /**
     * How many different values there are. With `dropna: false`, missing is one of them.
     * @example new sb.Series([1, 1, null]).nunique() // 1
     */
    nunique(options?: { dropna?: boolean }): number;
    /**
     * The sample variance.
     * @example new sb.Series([1, 3]).var() // 2
     */
    var(options?: Down<SpreadOptions>): number | null;
    /**
     * The sample standard deviation; of times, a Timedelta.
     * @example new sb.Series([1, 3, 5]).std() // 2
     */
    std(options?: Down<SpreadOptions>): (T extends Date ? Timedelta : Numeric<T>) | null;
    /**
     * The standard error of the mean.
     * @example new sb.Series([1, 3]).sem() // 1
     */
    sem(options?: Down<SpreadOptions>): number | null;
    /**
     * The skewness, corrected for bias.
     * @example new sb.Series([1, 2, 3]).skew() // 0
     */
    skew(options?: Down<ReduceOptions>): number | null;
    /**
     * The excess kurtosis, corrected for bias.
     * @example new sb.Series([5, 5, 5, 5]).kurt() // 0
     */
    kurt(options?: Down<ReduceOptions>): number | null;
    /** The same as `kurt`. */
    kurtosis(options?: Down<ReduceOptions>): number | null;
    /**
     * Whether some cell is true: not `false`, 0 or empty text.
     * @example new sb.Series([0, 2]).any() // true
     */
    any(options?: Down<TruthOptions>): boolean;
    /**
     * Whether every cell is true.
     * @example new sb.Series([0, 2]).all() // false
     */
    all(options?: Down<TruthOptions>): boolean;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /** @example new sb.DataFrame({ a: [1, 2], b: [3, 4] }).sum({ axis: 1 }).toArray() // [4, 6] */
    sum: FrameReduction<SumOptions, Numeric<AnyCell<Row>>>;
    /** @example new sb.DataFrame({ a: [2, 3] }).prod().toArray() // [6] */
    prod: FrameReduction<SumOptions, number>;
    /** The same as `prod`. */
    product: FrameReduction<SumOptions, number>;
    /** @example new sb.DataFrame({ a: [1, 2], b: [3, 4] }).mean({ axis: null }) // 2.5 */
    mean: FrameReduction<ReduceOptions, Numeric<Exclude<AnyCell<Row>, string>>>;
    /** @example new sb.DataFrame({ a: [1, 2, 9] }).median().toArray() // [2] */
    median: FrameReduction<ReduceOptions, Numeric<Exclude<AnyCell<Row>, string>>>;
    /** @example new sb.DataFrame({ a: [2, 1], b: [3, 4] }).min().toArray() // [1, 3] */
    min: FrameReduction<ReduceOptions, AnyCell<Row>>;
    /** @example new sb.DataFrame({ a: [2, 1], b: [3, 4] }).max().toArray() // [2, 4] */
    max: FrameReduction<ReduceOptions, AnyCell<Row>>;
    /**
     * How many cells are not missing.
     * @example new sb.DataFrame({ a: [1, null] }).count().toArray() // [1]
     */
    count(options?: { axis?: AxisName; numericOnly?: boolean }): Series<number>;
    /**
     * How many different values there are. With `dropna: false`, missing is one of them.
     * @example new sb.DataFrame({ a: [1, 1, 2] }).nunique().toArray() // [2]
     */
    nunique(options?: { axis?: AxisName; dropna?: boolean }): Series<number>;
    /** The sample variance. */
    var: FrameReduction<SpreadOptions, number>;
    /** The sample standard deviation. */
    std: FrameReduction<SpreadOptions, number>;
    /** The standard error of the mean. */
    sem: FrameReduction<SpreadOptions, number>;
    /** The skewness, corrected for bias. */
    skew: FrameReduction<ReduceOptions, number>;
    /** The excess kurtosis, corrected for bias. */
    kurt: FrameReduction<ReduceOptions, number>;
    /** The same as `kurt`. */
    kurtosis: FrameReduction<ReduceOptions, number>;
    /** Whether some cell is true: not `false`, 0 or empty text. */
    any: FrameReduction<TruthOptions, boolean>;
    /** Whether every cell is true. */
    all: FrameReduction<TruthOptions, boolean>;
  }
}

export const NUMERIC = { numericOnly: aFlag(false) };
export const PLAIN = { skipna: aFlag(true), ...NUMERIC };
export const TOTAL = { ...PLAIN, minCount: anInteger(0) };
export const SPREAD = { ...PLAIN, ddof: aNumber(1) };
const TRUTH = { skipna: aFlag(true), boolOnly: aFlag(false) };

/** Each method's options, besides `axis`. */
const METHODS = {
  sum: TOTAL,
  prod: TOTAL,
  mean: PLAIN,
  median: PLAIN,
  min: PLAIN,
  max: PLAIN,
  count: NUMERIC,
  nunique: { dropna: aFlag(true) },
  var: SPREAD,
  std: SPREAD,
  sem: SPREAD,
  skew: PLAIN,
  kurt: PLAIN,
  any: TRUTH,
  all: TRUTH,
} satisfies Partial<Record<ReducerName, Record<string, Check<unknown>>>>;

interface Selection {
  readonly numericOnly?: boolean;
  readonly boolOnly?: boolean;
}

/** The columns that `numericOnly` or `boolOnly` leave. */
export function selected(frame: Frame, { numericOnly, boolOnly }: Selection): Task<Frame> {
  const isBool = ({ kind }: DType): boolean => kind === 'bool';
  return numericOnly || boolOnly
    ? selectByType(frame, boolOnly ? isBool : isQuantity)
    : resultOf(frame);
}

/** The reductions that take cells of any types as they are. */
const TYPELESS: readonly string[] = ['count', 'nunique', 'any', 'all'];

/** The columns that a reduction along `axis` works on, with objects as the types that they really have. */
export function* operands(
  frame: Frame,
  name: string,
  options: Selection & { axis?: Axis | null },
): Task<Frame> {
  const chosen = yield* selected(frame, options);
  if (TYPELESS.includes(name)) return chosen;
  // Along rows, a column may well mix types.
  return yield* options.axis === 1 ? inferObjects(chosen) : withRealTypes(chosen, name);
}

function define(method: string, name: keyof typeof METHODS): void {
  const parse = (given: unknown, dimensions: number) => {
    const axis =
      name === 'count' || name === 'nunique' ? anAxis(dimensions) : orNull(anAxis(dimensions));
    const options = parseOptions(method, given, { ...METHODS[name], axis });
    return {
      ...(options as Selection),
      axis: options.axis,
      reducer: reducerNamed(name, options as ReducerOptions),
    };
  };
  const ofAllCells = (self: NDFrame, options: ReturnType<typeof parse>): unknown =>
    self.look((frame) =>
      after(operands(frame, name, options), (cells) =>
        readScalar(options.reducer(allCells(cells))),
      ),
    );
  mixin(Series, {
    [method](given?: unknown) {
      return ofAllCells(this, parse(given, 1));
    },
  });
  mixin(DataFrame, {
    [method](given?: unknown) {
      const options = parse(given, 2);
      const { axis, reducer } = options;
      if (axis === null) return ofAllCells(this, options);
      const verb = name === 'count' ? countAxis : reduceAxis;
      return this.deriveAs(Series, (frame) =>
        after(operands(frame, name, options), (cells) => verb(cells, axis, reducer)),
      );
    },
  });
}

for (const name of Object.keys(METHODS)) define(name, name as keyof typeof METHODS);
define('product', 'prod');
define('kurtosis', 'kurt');
