import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { compare, ifElse } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { fromValues, gather, literal, over } from '../../algebra/primitives.js';
import { entriesOf } from '../../api/construct.js';
import { DataFrame } from '../../api/dataframe.js';
import { type Check, oneOf, satisfying } from '../../api/options.js';
import { Series } from '../../api/series.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { FLOAT64 } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { sameLabel } from '../../values/label-key.js';
import type { Label, Scalar } from '../../values/value.js';
import { atLeastOne, type Checks, isFlag, lengthIn, numbers, positive } from '../core/checks.js';
import { isPacked } from '../core/features.js';
import { project } from '../core/passes.js';
import { CLASSES, type Classes, Classifier, exponentials } from '../core/predictors.js';
import { classesOf, countsOf, type Samples, targetOf } from '../core/targets.js';
import { dot, sum } from '../solvers/dense.js';
import { checkRank, reduce } from '../solvers/least-squares.js';
import { fitLinear, type Linear, suitsNewton, surveyFeatures } from '../solvers/linear-loss.js';
import type { Progress } from '../solvers/minimize.js';
import { DESCENT, type DescentOptions } from './linear-regression.js';

export interface LinearClassifierOptions extends DescentOptions {
  /** The weight of the loss against the penalty. By default 1. */
  C?: number;
  /** A weight for the rows of some classes, or `'balanced'` to give each class the same in all. */
  classWeight?: 'balanced' | Readonly<Record<string, number>> | ReadonlyMap<Label, number> | null;
}

type ClassWeight = 'balanced' | Map<Label, number> | null;

const aClassWeight: Check<ClassWeight> = (value = null, reject) => {
  if (value === null || value === 'balanced') return value;
  const entries = entriesOf(value) as [Label, number][] | undefined;
  if (entries?.every(([, weight]) => Number.isFinite(weight) && weight > 0))
    return new Map(entries);
  return reject("'balanced', or a positive weight for each of some classes");
};

const COMMON = { ...DESCENT, C: positive(1), classWeight: aClassWeight };

type Planes = Linear & Classes & Progress;

function weightsOf(
  model: string,
  given: ClassWeight,
  classes: Scalar[],
  counts: number[],
): number[] {
  if (given === 'balanced') return counts.map((count) => sum(counts) / (classes.length * count));
  const weights = classes.map(() => 1);
  for (const [key, weight] of given ?? []) {
    // The keys of an object are text, whatever the classes are.
    const at = classes.findIndex((it) => sameLabel(it, key) || String(it) === key);
    if (at < 0) throw new ValueError(`${model}: classWeight has ${quote(key)}, which is not in y`);
    weights[at] = weight;
  }
  return weights;
}

abstract class LinearClassifier<C extends typeof COMMON> extends Classifier<C, Planes> {
  /** A row of weights for each class. With two classes there is one row, for the second. */
  get coef(): number[][] {
    return this.state.coef.map((row) => [...row]);
  }

  /** What is added to the weighted sum of the features. */
  get intercept(): number[] {
    return [...this.state.intercept];
  }

  /** The iterations that it took. */
  get nIter(): number {
    return this.state.nIter;
  }

  /** Whether it reached the optimum, and did not just run out of iterations. */
  get converged(): boolean {
    return this.state.converged;
  }

  /**
   * Each row's scores: a Series for two classes, positive for the second, and otherwise a frame. Lazy.
   * @example (await new ml.LinearSVC().fit([[-1], [1]], [0, 1])).decisionFunction([[1]]).round(6).toArray() // [0.8]
   */
  decisionFunction(X: Samples): Series<number> | DataFrame {
    const single = this.state.coef.length === 1;
    return this.applied<Series<number> | DataFrame>(single ? Series : DataFrame, X, (x, state) => {
      const labels = Labels.of(single ? [null] : state.classes);
      return withColumns(x, [project(x, state.coef, state.intercept)], labels);
    });
  }

  /** @internal */
  protected override get input(): 'vectors' {
    return 'vectors';
  }

  /** @internal */
  protected scores(x: Frame, { coef, intercept }: Planes): Expr[] {
    const scores = project(x, coef, intercept);
    return coef.length === 1 ? [over(x.rows, literal(0, FLOAT64)), scores] : [scores];
  }

  /** @internal */
  protected *survey(x: Frame, y: Frame | undefined, classWeight: ClassWeight) {
    const { name } = this;
    const target = yield* targetOf(name, x, y);
    const summary = yield* surveyFeatures(name, x);
    const { classes, codes } = yield* classesOf(name, target, 2);
    const counts = classWeight ? yield* countsOf(codes) : undefined;
    const weights = counts && weightsOf(name, classWeight, classes, counts);
    const shares = weights && gather(fromValues(weights, FLOAT64), codes);
    const mass = weights ? dot(weights, counts) : summary.count;
    return { classes, codes, common: { x, summary, shares, mass } };
  }

  /** @internal */
  protected layout(features: number, saved: Record<string, unknown>): Checks {
    const count = lengthIn(saved.classes) === 2 ? 1 : Math.max(lengthIn(saved.classes), 2);
    const planes = { coef: numbers(count, features), intercept: numbers(count) };
    return { ...CLASSES, ...planes, nIter: numbers(), converged: isFlag };
  }
}

const LOGISTIC = {
  ...COMMON,
  C: satisfying<number, number>('a positive number', (it) => typeof it === 'number' && it > 0, 1),
  maxIter: atLeastOne(100),
};

/**
 * Logistic regression, multinomial for more than two classes.
 * @example (await new ml.LogisticRegression().fit([[0], [1], [8], [9]], [0, 0, 1, 1])).predict([[7]]).toArray() // [1]
 */
export class LogisticRegression extends LinearClassifier<typeof LOGISTIC> {
  constructor(options?: LinearClassifierOptions) {
    super('LogisticRegression', options, LOGISTIC);
  }

  /**
   * Each row's chances, with a column for each class. Lazy.
   * @example (await new ml.LogisticRegression().fit([[-1], [1]], [0, 1])).predictProba([[0]]).round(6).values // [[0.5, 0.5]]
   */
  predictProba(X: Samples): DataFrame {
    return this.chances(X, exponentials);
  }

  /** @internal */
  protected *learn(x: Frame, y: Frame | undefined): Task<Planes> {
    const { C, penalty, fitIntercept, classWeight } = this.options;
    const { classes, codes, common } = yield* this.survey(x, y, classWeight);
    if ((!penalty || C === Infinity) && !isPacked(x))
      checkRank(this.name, x, yield* reduce(this.name, x, fitIntercept), fitIntercept);
    const scores = classes.length === 2 ? 1 : classes.length;
    const planes = yield* fitLinear(
      {
        ...common,
        target: codes,
        loss: scores === 1 ? 'logistic' : 'softmax',
        scores,
        penalty: penalty ? 1 / (C * common.mass) : 0,
        intercept: fitIntercept ? 'free' : 'none',
        newton: suitsNewton(common.summary.count, scores * (x.labels.length + 1)),
      },
      this.options,
    );
    return { classes, ...planes };
  }
}

export interface LinearSVCOptions extends LinearClassifierOptions {
  penalty?: 'l2';
  loss?: 'squared_hinge';
}

const SVC = {
  ...COMMON,
  penalty: oneOf(['l2'], 'l2'),
  loss: oneOf(['squared_hinge'], 'squared_hinge'),
};

/**
 * A linear support vector machine with the squared hinge loss, each class against the rest.
 * @example (await new ml.LinearSVC().fit([[0], [1], [8], [9]], [0, 0, 1, 1])).predict([[7]]).toArray() // [1]
 */
export class LinearSVC extends LinearClassifier<typeof SVC> {
  constructor(options?: LinearSVCOptions) {
    super('LinearSVC', options, SVC);
  }

  /** @internal */
  protected *learn(x: Frame, y: Frame | undefined): Task<Planes> {
    const { C, fitIntercept, classWeight } = this.options;
    const { classes, codes, common } = yield* this.survey(x, y, classWeight);
    const binary = classes.length === 2;
    const fits: (Linear & Progress)[] = [];
    for (let code = Number(binary); code < classes.length; code++) {
      const target = compare('eq', codes, literal(code));
      const { shares } = common;
      const problem = {
        ...common,
        target,
        // As in liblinear, the rest are not weighed when they are several classes.
        shares: shares && (binary ? shares : ifElse(target, shares, literal(1))),
        loss: 'squaredHinge',
        scores: 1,
        penalty: 1 / (C * common.mass),
        intercept: fitIntercept ? 'penalized' : 'none',
        newton: suitsNewton(common.summary.count, x.labels.length + 1),
      } as const;
      fits.push(yield* fitLinear(problem, this.options));
    }
    return {
      classes,
      coef: fits.flatMap(({ coef }) => coef),
      intercept: fits.flatMap(({ intercept }) => intercept),
      nIter: Math.max(...fits.map(({ nIter }) => nIter)),
      converged: fits.every(({ converged }) => converged),
    };
  }
}
