import type { Expr } from '../../algebra/expr.js';
import { type Frame, seriesOver } from '../../algebra/frame.js';
import { arithmetic } from '../../algebra/functions.js';
import { literal } from '../../algebra/primitives.js';
import { aFlag, oneOf } from '../../api/options.js';
import type { Task } from '../../engine/task.js';
import { aSeed, atLeastOne, type Checks, isFlag, notNegative, numbers } from '../core/checks.js';
import type { InputOptions } from '../core/estimator.js';
import { finiteFloats } from '../core/features.js';
import { project, summarize, type Vector } from '../core/passes.js';
import { Regressor } from '../core/predictors.js';
import { targetOf } from '../core/targets.js';
import { leastSquares } from '../solvers/least-squares.js';
import { fitLinear, surveyFeatures } from '../solvers/linear-loss.js';
import type { Progress } from '../solvers/minimize.js';

interface Line extends Progress {
  readonly coef: Vector;
  readonly intercept: number;
}

abstract class LinearRegressor<C extends Checks> extends Regressor<C, Line> {
  /** A weight for each feature. */
  get coef(): number[] {
    return [...this.state.coef];
  }

  /** What is added to the weighted sum of the features. */
  get intercept(): number {
    return this.state.intercept;
  }

  /** The iterations that it took. */
  get nIter(): number {
    return this.state.nIter;
  }

  /** Whether it reached the optimum, and did not just run out of iterations. */
  get converged(): boolean {
    return this.state.converged;
  }

  /** @internal */
  protected *target(x: Frame, y: Frame | undefined): Task<Expr> {
    return finiteFloats(this.name, yield* targetOf(this.name, x, y), ['y']);
  }

  /** @internal */
  protected estimate(x: Frame, { coef, intercept }: Line): Expr {
    return project(x, [coef], [intercept]);
  }

  /** @internal */
  protected layout(features: number): Checks {
    return { coef: numbers(features), intercept: numbers(), nIter: numbers(), converged: isFlag };
  }
}

export interface LinearRegressionOptions extends InputOptions {
  /** By default `true`. */
  fitIntercept?: boolean;
}

const EXACT = { fitIntercept: aFlag(true) };

/**
 * Ordinary least squares. Columns that depend on one another are an error that names them.
 * @example (await new ml.LinearRegression().fit([[0], [1], [2]], [1, 3, 5])).coef[0].toFixed(6) // '2.000000'
 */
export class LinearRegression extends LinearRegressor<typeof EXACT> {
  constructor(options?: LinearRegressionOptions) {
    super('LinearRegression', options, EXACT);
  }

  /** @internal */
  protected *learn(x: Frame, y: Frame | undefined): Task<Line> {
    const target = yield* this.target(x, y);
    const line = yield* leastSquares(this.name, x, target, this.options.fitIntercept);
    return { ...line, nIter: 1, converged: true };
  }
}

export interface DescentOptions extends LinearRegressionOptions {
  /** `'l2'` by default, or `null` for none. */
  penalty?: 'l2' | null;
  maxIter?: number;
  /** It has converged when the gradient, over standardized features, is nowhere above this. */
  tol?: number;
  /** The solver draws nothing, so its result is repeatable with any value or none. */
  randomState?: number | null;
}

export const DESCENT = {
  ...EXACT,
  penalty: oneOf(['l2', null], 'l2'),
  maxIter: atLeastOne(1000),
  tol: notNegative(1e-4),
  randomState: aSeed(),
};

export interface SGDRegressorOptions extends DescentOptions {
  /** The strength of the penalty. By default 0.0001. */
  alpha?: number;
}

const SGD = { ...DESCENT, alpha: notNegative(1e-4) };

/**
 * Linear regression by gradient descent, on scikit-learn's objective. Each step takes the gradient
 * over all rows and finds its own length. Unlike least squares, it needs no matrix of the features.
 * @example (await new ml.SGDRegressor({ alpha: 0 }).fit([[0], [1], [2]], [1, 3, 5])).coef[0].toFixed(6) // '2.000000'
 */
export class SGDRegressor extends LinearRegressor<typeof SGD> {
  constructor(options?: SGDRegressorOptions) {
    super('SGDRegressor', options, SGD);
  }

  /** @internal */
  protected override get input(): 'vectors' {
    return 'vectors';
  }

  /** @internal */
  protected *learn(x: Frame, y: Frame | undefined): Task<Line> {
    const { alpha, penalty, fitIntercept } = this.options;
    const target = yield* this.target(x, y);
    const { count, ...summary } = yield* surveyFeatures(this.name, x);
    // The target is standardized too, so that `tol` does not depend on its unit.
    const spread = yield* summarize(this.name, seriesOver(x, target), 'mean', 'var');
    const [[mean], [variance]] = [spread.mean, spread.var];
    const center = fitIntercept ? mean : 0;
    const unit = Math.sqrt(variance + (mean - center) ** 2) || 1;
    const { coef, intercept, ...progress } = yield* fitLinear(
      {
        x,
        target: arithmetic('div', arithmetic('sub', target, literal(center)), literal(unit)),
        loss: 'squared',
        scores: 1,
        summary,
        mass: count,
        penalty: penalty ? alpha : 0,
        intercept: fitIntercept ? 'free' : 'none',
        newton: false,
      },
      this.options,
    );
    const line = { coef: coef[0].map((w) => w * unit), intercept: intercept[0] * unit + center };
    return { ...line, ...progress };
  }
}
