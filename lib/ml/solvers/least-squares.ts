// Least squares by the normal equations, refined against the rows where those lose precision.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { filled, isConstant, type Moments, momentsOf, type Vector } from '../core/passes.js';
import { dot, eigen, largest, plus } from './dense.js';
import { lossTotals } from './linear-loss.js';

/** Beyond this ratio of eigenvalues, the least is lost in the rounding of the sums. */
const SINGULAR = 1e13;
/** Each round of refinement divides the error by at least a hundred. */
const ROUNDS = [1e5, 1e9, 1e11, 1e12];

/** The sums of products about the means or, without an intercept, about zero. */
function productsOf({ count, mean, scatter }: Moments, centered: boolean): number[][] {
  if (centered) return scatter;
  return scatter.map((row, i) => plus(row, count * mean[i], mean));
}

/**
 * Solves the normal equations of `x`, whose moments may have more columns after its own.
 * It refuses columns that depend on one another, and names them.
 */
export function normalSolver(model: string, x: Frame, moments: Moments, centered: boolean) {
  const labels = x.labels.values;
  const products = productsOf(moments, centered);
  const refuse = (cause: string): never => {
    throw new ValueError(`${model}: the system is singular, because ${cause}`);
  };
  const needed = labels.length + Number(centered);
  if (moments.count < needed) refuse(`${moments.count} rows cannot settle ${needed} weights`);
  const scales = labels.map((label, j) => {
    const spread = Math.max(products[j][j], 0);
    if (!isConstant(moments.mean[j], spread / moments.count)) return Math.sqrt(spread);
    return refuse(`column ${quote(label)} is constant. Drop it.`);
  });
  const { values, vectors } = eigen(
    scales.map((a, i) => scales.map((b, j) => products[i][j] / (a * b))),
  );
  const condition = values[0] / Math.max(values[values.length - 1], 0);
  if (condition > SINGULAR) {
    const weakest = vectors[vectors.length - 1];
    const bound = labels.filter((_, j) => Math.abs(weakest[j]) > 1e-4 * largest(weakest));
    refuse(
      `the columns ${quote(bound)} are linearly dependent. Drop one of them; OneHotEncoder takes { drop: 'first' }.`,
    );
  }
  const solve = (right: Vector): number[] => {
    const scaled = scales.map((scale, j) => right[j] / scale);
    return vectors
      .reduce((sofar, v, k) => plus(sofar, dot(v, scaled) / values[k], v), filled(scales.length))
      .map((w, j) => w / scales[j]);
  };
  return { solve, condition, products };
}

export function* leastSquares(
  model: string,
  x: Frame,
  target: Expr,
  centered: boolean,
): Task<{ coef: number[]; intercept: number }> {
  const width = x.labels.length;
  const both = withColumns(x, [...x.columns, target], x.labels.append([null]));
  const moments = yield* momentsOf(model, both);
  const { solve, condition, products } = normalSolver(model, x, moments, centered);
  const means = centered ? moments.mean : filled(width + 1);
  const origin = means.slice(0, width);
  let coef = solve(products[width]);
  for (const _ of ROUNDS.filter((threshold) => condition > threshold)) {
    const weights = [...coef, means[width]];
    const pass = { loss: 'squared', origin, weights, hessian: false } as const;
    const [, ...gradient] = yield* lossTotals({ x, target }, pass);
    coef = plus(coef, -1, solve(gradient));
  }
  return { coef, intercept: means[width] - dot(coef, origin) };
}
