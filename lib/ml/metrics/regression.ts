// Errors of predicted numbers. With several columns, a metric is its mean over them.
import type { Expr } from '../../algebra/expr.js';
import { arithmetic } from '../../algebra/functions.js';
import { pack } from '../../algebra/runs.js';
import { parseOptions } from '../../api/options.js';
import { abs } from '../../verbs/maths.js';
import { finiteFloats } from '../core/features.js';
import type { Targets } from '../core/targets.js';
import { sum } from '../solvers/dense.js';
import { checkWidths, measure, type NoOptions, statistics } from './pairing.js';

type Wanted = Parameters<typeof statistics>[2];

/** `finish` is given one column's statistics. */
function score(
  metric: string,
  [yTrue, yPred, options]: unknown[],
  wanted: (errors: Expr, truth: Expr) => Wanted,
  finish = (...values: number[]): number => values[0],
): number {
  parseOptions(metric, options, {});
  return measure(metric, yTrue, yPred, function* (truth, predicted) {
    checkWidths(metric, truth, predicted);
    const [actual, guessed] = [truth, predicted].map(({ columns }, side) =>
      pack(columns.map((run) => finiteFloats(metric, run, [side === 0 ? 'yTrue' : 'yPred']))),
    );
    const errors = arithmetic('sub', actual, guessed);
    const lists = yield* statistics(metric, truth.rows, wanted(errors, actual));
    return sum(lists[0].map((_, j) => finish(...lists.map((list) => list[j])))) / actual.width;
  });
}

const squared = (errors: Expr): Wanted => [['mean', arithmetic('mul', errors, errors)]];

/** Of a constant, all is explained or nothing is. */
const explained = (left: number, total: number): number =>
  total > 0 ? 1 - left / total : Number(left === 0);

/**
 * The mean of the squared errors.
 * @example ml.meanSquaredError([1, 2], [1, 4]) // 2
 */
export function meanSquaredError(yTrue: Targets, yPred: Targets, options?: NoOptions): number {
  return score('meanSquaredError', [yTrue, yPred, options], squared);
}

/**
 * The square root of the mean of the squared errors.
 * @example ml.rootMeanSquaredError([1, 2], [4, 5]) // 3
 */
export function rootMeanSquaredError(yTrue: Targets, yPred: Targets, options?: NoOptions): number {
  return score('rootMeanSquaredError', [yTrue, yPred, options], squared, Math.sqrt);
}

/**
 * The mean size of the errors.
 * @example ml.meanAbsoluteError([1, 2], [2, 0]) // 1.5
 */
export function meanAbsoluteError(yTrue: Targets, yPred: Targets, options?: NoOptions): number {
  return score('meanAbsoluteError', [yTrue, yPred, options], (errors) => [['mean', abs(errors)]]);
}

/**
 * One less the squared error, as a share of that of always predicting the mean.
 * @example ml.r2Score([1, 3], [1, 2]) // 0.5
 */
export function r2Score(yTrue: Targets, yPred: Targets, options?: NoOptions): number {
  const wanted = (errors: Expr, truth: Expr): Wanted => [...squared(errors), ['var', truth]];
  return score('r2Score', [yTrue, yPred, options], wanted, explained);
}

/**
 * Like `r2Score`, but an error that is the same on every row does not count.
 * @example ml.explainedVarianceScore([1, 3], [2, 4]) // 1
 */
export function explainedVarianceScore(
  yTrue: Targets,
  yPred: Targets,
  options?: NoOptions,
): number {
  const wanted = (errors: Expr, truth: Expr): Wanted => [
    ['var', errors],
    ['var', truth],
  ];
  return score('explainedVarianceScore', [yTrue, yPred, options], wanted, explained);
}
