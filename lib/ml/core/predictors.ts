import { aggregateAcross } from '../../algebra/aggregates.js';
import type { Expr } from '../../algebra/expr.js';
import { type Frame, seriesOver, withColumns } from '../../algebra/frame.js';
import { arithmetic, math } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { fromValues, gather } from '../../algebra/primitives.js';
import { DataFrame } from '../../api/dataframe.js';
import { Series } from '../../api/series.js';
import type { Scalar } from '../../values/value.js';
import { accuracyScore } from '../metrics/classification.js';
import { r2Score } from '../metrics/regression.js';
import { type Checks, required, someOf } from './checks.js';
import { Estimator } from './estimator.js';
import type { Samples, Targets } from './targets.js';

/** A model that predicts a number. */
export abstract class Regressor<C extends Checks, State> extends Estimator<C, State> {
  /** @internal */
  protected abstract estimate(x: Frame, state: State): Expr;

  /**
   * A number for each row, with the index of `X`. Lazy.
   * @example (await new ml.LinearRegression().fit([[0], [2]], [1, 5])).predict([[4]]).round(9).toArray() // [9]
   */
  predict(X: Samples): Series<number> {
    return this.applied(Series<number>, X, (x, state) => seriesOver(x, this.estimate(x, state)));
  }

  /**
   * The R² of the predictions. It computes now.
   * @example (await new ml.LinearRegression().fit([[0], [2]], [1, 5])).score([[1], [3]], [3, 7]) // 1
   */
  score(X: Samples, y: Targets): number {
    return r2Score(y, this.predict(X));
  }
}

export interface Classes {
  readonly classes: readonly Scalar[];
}

export const CLASSES = { classes: required(someOf('classes')) };

/** A model that predicts a class. */
export abstract class Classifier<C extends Checks, State extends Classes> extends Estimator<
  C,
  State
> {
  /**
   * A column for each class, the highest for the one that is predicted.
   * @internal
   */
  protected abstract scores(x: Frame, state: State): Expr[];

  /** The distinct values of `y`, sorted. */
  get classes(): Scalar[] {
    return [...this.state.classes];
  }

  /**
   * A class for each row, with the index of `X`. Lazy.
   * @example (await new ml.GaussianNB().fit([[0], [1], [8], [9]], ['a', 'a', 'b', 'b'])).predict([[7]]).toArray() // ['b']
   */
  predict(X: Samples): Series {
    return this.applied(Series, X, (x, state) => {
      const best = aggregateAcross('argmax', this.scores(x, state));
      return seriesOver(x, gather(fromValues(state.classes), best));
    });
  }

  /**
   * The share of the predictions that are right. It computes now.
   * @example (await new ml.GaussianNB().fit([[0], [1], [8], [9]], [0, 0, 1, 1])).score([[7], [2]], [1, 1]) // 0.5
   */
  score(X: Samples, y: Targets): number {
    return accuracyScore(y, this.predict(X));
  }

  /**
   * The scores as chances, which they are in proportion to once they have been through `weigh`.
   * @internal
   */
  protected chances(X: Samples, weigh = (scores: Expr[]) => scores): DataFrame {
    return this.applied<DataFrame>(DataFrame, X, (x, state) => {
      const weights = weigh(this.scores(x, state));
      const total = aggregateAcross('sum', weights);
      const shares = weights.map((run) => arithmetic('div', run, total));
      return withColumns(x, shares, Labels.of(state.classes));
    });
  }
}

/** Weights from their logarithms, scaled so that none overflows. */
export function exponentials(logarithms: Expr[]): Expr[] {
  const top = aggregateAcross('max', logarithms);
  return logarithms.map((run) => math('exp', arithmetic('sub', run, top)));
}
