import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { arithmetic } from '../../algebra/functions.js';
import type { DataFrame } from '../../api/dataframe.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import {
  amounts,
  type Checks,
  divisors,
  lengthIn,
  notNegative,
  numbers,
  someOf,
} from '../core/checks.js';
import type { InputOptions } from '../core/estimator.js';
import { columnName, eachRow } from '../core/features.js';
import { distances, type Matrix, summarize, type Vector } from '../core/passes.js';
import { CLASSES, type Classes, Classifier, exponentials } from '../core/predictors.js';
import { byClass, classesOf, type Samples, targetOf } from '../core/targets.js';
import { largest, sum } from '../solvers/dense.js';

export interface GaussianNBOptions extends InputOptions {
  /** The chance of each class. By default, its share of the rows. */
  priors?: readonly number[];
  /** This share of the largest variance is added to them all. By default 1e-9. */
  varSmoothing?: number;
}

const OPTIONS = {
  priors: someOf<number>('chances', (it) => typeof it === 'number' && it >= 0 && it <= 1),
  varSmoothing: notNegative(1e-9),
};

interface Bells extends Classes {
  readonly classCount: Vector;
  readonly classPrior: Vector;
  readonly theta: Matrix;
  readonly var: Matrix;
}

/**
 * Gaussian naive Bayes.
 * @example (await new ml.GaussianNB().fit([[0], [2], [8], [9]], [0, 0, 1, 1])).theta // [[1], [8.5]]
 */
export class GaussianNB extends Classifier<typeof OPTIONS, Bells> {
  constructor(options?: GaussianNBOptions) {
    super('GaussianNB', options, OPTIONS);
  }

  /** For each class, the mean of each feature. */
  get theta(): number[][] {
    return this.state.theta.map((row) => [...row]);
  }

  /** For each class, the variance of each feature. */
  get var(): number[][] {
    return this.state.var.map((row) => [...row]);
  }

  /** The rows of each class. */
  get classCount(): number[] {
    return [...this.state.classCount];
  }

  /** The chance of each class before a row is seen. */
  get classPrior(): number[] {
    return [...this.state.classPrior];
  }

  /**
   * Each row's chances, with a column for each class. Lazy.
   * @example (await new ml.GaussianNB().fit([[0], [2], [4], [6]], [0, 0, 1, 1])).predictProba([[3]]).values // [[0.5, 0.5]]
   */
  predictProba(X: Samples): DataFrame {
    return this.chances(X, exponentials);
  }

  /** @internal */
  protected *learn(x: Frame, y: Frame | undefined): Task<Bells> {
    const { name } = this;
    const { priors, varSmoothing } = this.options;
    const target = yield* targetOf(name, x, y);
    const overall = yield* summarize(name, x, 'var');
    const { classes, codes } = yield* classesOf(name, target);
    if (priors && (priors.length !== classes.length || Math.abs(sum(priors) - 1) > 1e-5)) {
      throw new ValueError(
        `${name}: expected ${classes.length} priors that sum to 1, found ${quote(priors)}`,
      );
    }
    const [counts, ...results] = yield* byClass(codes, (aggregate) => [
      aggregate('count', [codes]),
      ...x.columns.map((run) => aggregate('mean', [run])),
      ...x.columns.map((run) => aggregate('var', [run], { ddof: 0 })),
    ]);
    const [theta, spreads] = [results.splice(0, x.columns.length), results].map((runs) =>
      classes.map((_, code) => runs.flatMap((rows) => rows[code])),
    );
    const floor = varSmoothing * largest(overall.var);
    const variances = spreads.map((row, code) =>
      row.map((spread, j) => {
        if (spread + floor > 0) return spread + floor;
        const place = `${columnName(x.labels.at(j))} in class ${quote(classes[code])}`;
        throw new ValueError(`${name}: expected some variance, found none in ${place}`);
      }),
    );
    const classCount = counts.flat();
    const classPrior = priors ?? classCount.map((count) => count / overall.count);
    return { classes, classCount, classPrior, theta, var: variances };
  }

  /** @internal */
  protected scores(x: Frame, { classPrior, theta, var: variances }: Bells): Expr[] {
    const peaks = variances.map(
      (row, code) => Math.log(classPrior[code]) - sum(row.map(Math.log)) / 2,
    );
    const scales = variances.map((row) => row.map((variance) => 0.5 / variance));
    return [arithmetic('sub', eachRow(x, peaks), distances(x, theta, scales))];
  }

  /** @internal */
  protected layout(features: number, saved: Record<string, unknown>): Checks {
    const count = lengthIn(saved.classes);
    const bells = { theta: numbers(count, features), var: divisors(count, features) };
    return { ...CLASSES, ...bells, classCount: amounts(count), classPrior: amounts(count) };
  }
}
