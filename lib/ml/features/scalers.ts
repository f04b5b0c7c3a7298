import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { arithmetic, compare, ifElse } from '../../algebra/functions.js';
import { map } from '../../algebra/operators/map.js';
import { literal } from '../../algebra/primitives.js';
import type { DataFrame } from '../../api/dataframe.js';
import { aFlag, type Check } from '../../api/options.js';
import type { Task } from '../../engine/task.js';
import { amounts, type Checks, hasShape, numbers } from '../core/checks.js';
import type { InputOptions } from '../core/estimator.js';
import { eachRow, mapRuns } from '../core/features.js';
import { summarize, type Vector } from '../core/passes.js';
import type { Samples } from '../core/targets.js';
import { Transformer } from '../core/transformer.js';

const INVERSE = { add: 'sub', sub: 'add', mul: 'div', div: 'mul' } as const;

/** An operation, with an operand for each column. */
type Move = readonly [keyof typeof INVERSE, Vector];

function moved(x: Frame, moves: readonly Move[]): Frame {
  return mapRuns(x, (run, start, stop) =>
    moves.reduce(
      (cells: Expr, [fn, by]) => arithmetic(fn, cells, eachRow(x, by.slice(start, stop))),
      run,
    ),
  );
}

abstract class Scaler<C extends Checks, State> extends Transformer<C, State> {
  /** @internal */
  protected abstract moves(state: State): Move[];

  /** @internal */
  protected make(x: Frame, state: State): Frame {
    return moved(x, this.moves(state));
  }

  /**
   * Undoes `transform`. Lazy.
   * @example (await new ml.MaxAbsScaler().fit([[4]])).inverseTransform([[0.5]]).values // [[2]]
   */
  inverseTransform(X: Samples): DataFrame {
    const back = this.moves(this.state).map(([fn, by]): Move => [INVERSE[fn], by]);
    return this.undone(X, this.featureNamesIn, (x) => moved(x, back.toReversed()));
  }
}

export interface StandardScalerOptions extends InputOptions {
  /** Whether to subtract the mean. By default `true`. */
  withMean?: boolean;
  /** Whether to divide by the standard deviation. By default `true`. */
  withStd?: boolean;
}

const STANDARD = { withMean: aFlag(true), withStd: aFlag(true) };

type Spread = { readonly mean: Vector; readonly var: Vector };

/** Whether a spread is no more than the rounding of the values. */
const isConstant = (mean: number, variance: number): boolean =>
  Math.sqrt(variance) <= 4 * Number.EPSILON * Math.abs(mean);

const deviations = ({ mean, var: variances }: Spread): number[] =>
  variances.map((variance, j) => (isConstant(mean[j], variance) ? 1 : Math.sqrt(variance)));

/**
 * Gives each column a mean of 0 and a variance of 1.
 * @example (await new ml.StandardScaler().fitTransform([[1], [3]])).values // [[-1], [1]]
 */
export class StandardScaler extends Scaler<typeof STANDARD, Spread> {
  constructor(options?: StandardScalerOptions) {
    super('StandardScaler', options, STANDARD);
  }

  /** The mean of each feature. */
  get mean(): number[] {
    return [...this.state.mean];
  }

  /** Over n, and not n - 1. */
  get var(): number[] {
    return [...this.state.var];
  }

  /** The standard deviations, with 1 for a constant column. */
  get scale(): number[] {
    return deviations(this.state);
  }

  /** @internal */
  protected *learn(x: Frame): Task<Spread> {
    const { count: _, ...spread } = yield* summarize(this.name, x, 'mean', 'var');
    return spread;
  }

  /** @internal */
  protected moves(state: Spread): Move[] {
    const moves: Move[] = this.options.withMean ? [['sub', state.mean]] : [];
    return this.options.withStd ? [...moves, ['div', deviations(state)]] : moves;
  }

  /** @internal */
  protected layout(features: number): Checks {
    return { mean: numbers(features), var: amounts(features) };
  }
}

export interface MinMaxScalerOptions extends InputOptions {
  /** By default `[0, 1]`. */
  featureRange?: readonly [number, number];
  /** Whether to keep values that lie beyond the fitted ones within that range. */
  clip?: boolean;
}

const aRange: Check<Vector> = (value = [0, 1], reject) => {
  const [low, high] = hasShape(value, [2]) ? (value as Vector) : [0, 0];
  return low < high ? [low, high] : reject('two numbers, the lower first');
};

const MIN_MAX = { featureRange: aRange, clip: aFlag(false) };

type Extent = { readonly min: Vector; readonly max: Vector };

const spans = ({ min, max }: Extent): number[] => max.map((top, j) => top - min[j] || 1);

/**
 * Maps each column's least and greatest values to the ends of a range.
 * @example (await new ml.MinMaxScaler().fitTransform([[1], [2], [5]])).values // [[0], [0.25], [1]]
 */
export class MinMaxScaler extends Scaler<typeof MIN_MAX, Extent> {
  constructor(options?: MinMaxScalerOptions) {
    super('MinMaxScaler', options, MIN_MAX);
  }

  /** The least value of each column. */
  get dataMin(): number[] {
    return [...this.state.min];
  }

  /** The greatest value of each column. */
  get dataMax(): number[] {
    return [...this.state.max];
  }

  /** `transform` is a value times `scale`, plus `min`. */
  get scale(): number[] {
    const [low, high] = this.options.featureRange;
    return spans(this.state).map((span) => (high - low) / span);
  }

  /** What `transform` makes of a zero in each column. */
  get min(): number[] {
    return this.scale.map((scale, j) => this.options.featureRange[0] - this.state.min[j] * scale);
  }

  /** @internal */
  protected *learn(x: Frame): Task<Extent> {
    const { min, max } = yield* summarize(this.name, x, 'min', 'max');
    return { min, max };
  }

  /** @internal */
  protected moves(state: Extent): Move[] {
    const [low, high] = this.options.featureRange;
    return [
      ['sub', state.min],
      ['div', spans(state)],
      ['mul', state.min.map(() => high - low)],
      ['add', state.min.map(() => low)],
    ];
  }

  /** @internal */
  protected override make(x: Frame, state: Extent): Frame {
    const scaled = super.make(x, state);
    if (!this.options.clip) return scaled;
    const [low, high] = this.options.featureRange.map((end) => literal(end));
    return map(scaled, (run) =>
      ifElse(compare('lt', run, low), low, ifElse(compare('gt', run, high), high, run)),
    );
  }

  /** @internal */
  protected layout(features: number): Checks {
    return { min: numbers(features), max: numbers(features) };
  }
}

type Magnitudes = { readonly maxAbs: Vector };

/**
 * Divides each column by its greatest magnitude.
 * @example (await new ml.MaxAbsScaler().fitTransform([[2], [-8]])).values // [[0.25], [-1]]
 */
export class MaxAbsScaler extends Scaler<Record<never, never>, Magnitudes> {
  constructor(options?: InputOptions) {
    super('MaxAbsScaler', options, {});
  }

  /** The greatest magnitude in each column. */
  get maxAbs(): number[] {
    return [...this.state.maxAbs];
  }

  /** `maxAbs`, with 1 for a column of zeros. */
  get scale(): number[] {
    return this.maxAbs.map((most) => most || 1);
  }

  /** @internal */
  protected *learn(x: Frame): Task<Magnitudes> {
    const { min, max } = yield* summarize(this.name, x, 'min', 'max');
    return { maxAbs: max.map((top, j) => Math.max(top, -min[j])) };
  }

  /** @internal */
  protected moves({ maxAbs }: Magnitudes): Move[] {
    return [['div', maxAbs.map((most) => most || 1)]];
  }

  /** @internal */
  protected layout(features: number): Checks {
    return { maxAbs: amounts(features) };
  }
}
