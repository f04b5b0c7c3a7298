// The statistics of one column at a time.
import type { Frame } from '../../algebra/frame.js';
import { map } from '../../algebra/operators/map.js';
import { literal } from '../../algebra/primitives.js';
import type { Params } from '../../engine/stage.js';
import { ValueError } from '../../errors.js';
import { isNumber } from '../../types/dtype.js';
import { quote, suggestion } from '../../values/describe.js';
import type { Label } from '../../values/value.js';
import { selectByType, setColumn } from '../../verbs/columns.js';
import { INTERPOLATIONS, type Interpolation } from '../../verbs/reducers.js';
import { besideClock, stepped } from '../../verbs/windows/scene.js';
import type { NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import { aFlag, anInteger, type Check, oneOf, parseOptions, withFirst } from '../options.js';
import { ExponentialMovingWindow, Rolling, type Window } from './classes.js';

export interface WindowOptions {
  /** Leaves out the columns that are not numbers, booleans among them. */
  numericOnly?: boolean;
}

/** The divisor is the count less `ddof`. By default 1. */
type Ddof = number | (WindowOptions & { ddof?: number });

/** With `bias`, there is no correction for the sample being small. */
type Bias = boolean | (WindowOptions & { bias?: boolean });

interface QuantileOptions extends WindowOptions {
  interpolation?: Interpolation;
}

interface WindowRankOptions extends WindowOptions {
  /** What ties get. By default, the average of their ranks. */
  method?: 'average' | 'min' | 'max';
  ascending?: boolean;
  /** As a fraction of the count. */
  pct?: boolean;
}

declare module './classes.js' {
  interface Window<Out> {
    /** @example new sb.Series([1, 2, 4]).rolling(2).sum().toArray() // [null, 3, 6] */
    sum(options?: WindowOptions): Out;
    /** @example new sb.Series([1, 2, 4]).rolling(2).mean().toArray() // [null, 1.5, 3] */
    mean(options?: WindowOptions): Out;
  }

  interface Rolling<Out> {
    /**
     * How many cells are present. Here `minPeriods` is a number of rows.
     * @example new sb.Series([1, null, 4]).rolling(2).count().toArray() // [null, 1, 1]
     */
    count(options?: WindowOptions): Out;
    /** @example new sb.Series([3, 1, 2]).rolling(2).min().toArray() // [null, 1, 1] */
    min(options?: WindowOptions): Out;
    /** @example new sb.Series([3, 1, 2]).rolling(2).max().toArray() // [null, 3, 2] */
    max(options?: WindowOptions): Out;
    /**
     * The first cell that is present.
     * @example new sb.Series([3, 1, 2]).rolling(2).first().toArray() // [null, 3, 1]
     */
    first(options?: WindowOptions): Out;
    /**
     * The last cell that is present.
     * @example new sb.Series([3, null]).expanding().last().toArray() // [3, 3]
     */
    last(options?: WindowOptions): Out;
    /**
     * The sample variance. That of a constant is exactly 0.
     * @example new sb.Series([1, 3, 3]).rolling(2).var().toArray() // [null, 2, 0]
     */
    var(ddof?: Ddof): Out;
    /** @example new sb.Series([1, 3, 5]).rolling(3).std().toArray() // [null, null, 2] */
    std(ddof?: Ddof): Out;
    /**
     * The standard error of the mean.
     * @example new sb.Series([1, 3]).rolling(2).sem().toArray() // [null, 1]
     */
    sem(ddof?: Ddof): Out;
    /** @example new sb.Series([1, 2, 3]).rolling(3).skew().toArray() // [null, null, 0] */
    skew(options?: WindowOptions): Out;
    /** The excess kurtosis, corrected for bias. */
    kurt(options?: WindowOptions): Out;
    /** @example new sb.Series([1, 9, 2]).expanding().median().toArray() // [1, 5, 2] */
    median(options?: WindowOptions): Out;
    /** @example new sb.Series([0, 4]).rolling(2).quantile(0.25).toArray() // [null, 1] */
    quantile(q: number | (QuantileOptions & { q: number }), options?: QuantileOptions): Out;
    /**
     * The rank of each window's last cell within it.
     * @example new sb.Series([5, 1, 3]).expanding().rank().toArray() // [1, 1, 2]
     */
    rank(
      method?: WindowRankOptions['method'] | WindowRankOptions,
      options?: WindowRankOptions,
    ): Out;
    /** @example new sb.Series([1, 1, 2]).rolling(2).nunique().toArray() // [null, 1, 2] */
    nunique(options?: WindowOptions): Out;
  }

  interface ExponentialMovingWindow<Out> {
    /** @example new sb.Series([1, 3]).ewm({ alpha: 1 }).var({ bias: true }).toArray() // [0, 0] */
    var(bias?: Bias): Out;
    /** The root of `var`. */
    std(bias?: Bias): Out;
  }
}

const aFraction: Check<number> = (value, reject) =>
  typeof value === 'number' && value >= 0 && value <= 1 ? value : reject('a number from 0 to 1');

type Methods = Readonly<Record<string, Record<string, Check<Params[string]>>>>;

const DDOF = { ddof: anInteger(1) };
const BIAS = { bias: aFlag(false) };

/** Each statistic's options, besides `numericOnly`. The first may be given by position. */
const ROLLING: Methods = {
  ...{ sum: {}, mean: {}, count: {}, min: {}, max: {}, first: {}, last: {} },
  ...{ var: DDOF, std: DDOF, sem: DDOF, skew: {}, kurt: {}, median: {}, nunique: {} },
  quantile: { q: aFraction, interpolation: oneOf(INTERPOLATIONS, 'linear') },
  rank: {
    method: oneOf(['average', 'min', 'max'], 'average'),
    ascending: aFlag(true),
    pct: aFlag(false),
  },
};

const EXPONENTIAL: Methods = { sum: {}, mean: {}, var: BIAS, std: BIAS };

/** The options of the statistic that has this name, with their defaults. */
export function statisticOptions(window: Window, name: string, first?: unknown, more?: unknown) {
  const methods = window instanceof Rolling ? ROLLING : EXPONENTIAL;
  if (!Object.hasOwn(methods, name))
    throw new ValueError(`no statistic ${quote(name)}.${suggestion(name, Object.keys(methods))}`);
  const checks = { ...methods[name], numericOnly: aFlag(false) };
  return parseOptions(name, withFirst(Object.keys(checks)[0], first, more), checks);
}

export function numbersOf(values: NDFrame, numericOnly: boolean, on?: Label): NDFrame {
  if (!numericOnly || values.ndim === 1) return values;
  return values.derive((frame) => {
    // The clock keeps its place, as a column of numbers that `besideClock` fills in again.
    const hasClock = on !== undefined && frame.labels.positionsOf(on).length > 0;
    return selectByType(hasClock ? setColumn(frame, on, literal(0)) : frame, isNumber);
  });
}

function statistic(window: Window, name: string, first: unknown, more: unknown): NDFrame {
  const { numericOnly, ...options } = statisticOptions(window, name, first, more);
  const { values, on, step } = window.source;
  const kept = values.ndim === 2 ? on : undefined;
  const narrowed = window.over({ ...window.source, values: numbersOf(values, numericOnly, kept) });
  return narrowed.deriveAs(values.constructor, (frame, scene) => {
    const compute = window.statistics(scene);
    const each = (cells: Frame): Frame => map(cells, (run) => compute(name, [run], options));
    return stepped(besideClock(scene.bring(frame), scene, kept, each), step);
  });
}

for (const [kind, methods] of [
  [Rolling, ROLLING],
  [ExponentialMovingWindow, EXPONENTIAL],
] as const) {
  for (const name of Object.keys(methods)) {
    mixin<Window>(kind, {
      [name](first?: unknown, more?: unknown) {
        return statistic(this, name, first, more);
      },
    });
  }
}
