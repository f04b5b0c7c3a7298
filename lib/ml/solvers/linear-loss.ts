// Fitting a linear model by its loss. The search is over the weights of centered and scaled features,
// so that the units of the columns do not slow it; the penalty is on the weights as users see them.
import { cast } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { literal, over } from '../../algebra/primitives.js';
import type { LossName } from '../../engine/learning.js';
import type { Task } from '../../engine/task.js';
import { FLOAT64 } from '../../types/dtype.js';
import { isPacked } from '../core/features.js';
import {
  checkOverflow,
  filled,
  inRows,
  type Matrix,
  summarize,
  totals,
  type Vector,
} from '../core/passes.js';
import { dot, plus, sum } from './dense.js';
import { type Evaluation, type Limits, minimize, type Progress } from './minimize.js';

interface Observations {
  readonly x: Frame;
  readonly target: Expr;
  /** Each row's weight. By default 1. */
  readonly shares?: Expr;
}

interface Problem extends Observations {
  readonly loss: LossName;
  /** Scores for each row: one, or for `softmax` one for each class. */
  readonly scores: number;
  readonly summary: { readonly mean: Vector; readonly var: Vector };
  /** The sum of the rows' weights, which the loss is divided by. */
  readonly mass: number;
  /** Half this, times the sum of the squared weights, is added to the mean loss. */
  readonly penalty: number;
  readonly intercept: 'none' | 'free' | 'penalized';
  readonly newton: boolean;
}

export interface Linear {
  readonly coef: Matrix;
  readonly intercept: Vector;
}

/** The loss, its gradient and perhaps its Hessian, as the `loss` pass lays them out. */
function lossTotals(
  { x, target, shares = literal(1) }: Observations,
  pass: { loss: LossName; origin: Vector; weights: Vector; hessian: boolean },
): Task<number[]> {
  const more = [target, shares].map((column) => over(x.rows, cast(column, FLOAT64)));
  const size = pass.weights.length;
  const count = 1 + size + (pass.hessian ? size * size : 0);
  return totals([...x.columns, ...more], { pass: 'loss', ...pass }, count);
}

/** The rows, and each feature's mean and variance. Of packed vectors, a variance is only a guide. */
export function* surveyFeatures(
  model: string,
  x: Frame,
): Task<Problem['summary'] & { count: number }> {
  if (!isPacked(x)) return yield* summarize(model, x, 'mean', 'var');
  const size = x.labels.length;
  const cells = checkOverflow(
    model,
    yield* totals(x.columns, { pass: 'entries', size }, 2 * size + 1),
  );
  const count = cells.pop() as number;
  const [mean, squares] = inRows(
    cells.map((total) => total / count),
    size,
  );
  return { count, mean, var: squares.map((square, j) => square - mean[j] ** 2) };
}

/** Whether the Hessian costs less than the further passes that gradients alone would need. */
export function suitsNewton(rows: number, weights: number): boolean {
  return weights <= 100 || (weights <= 700 && rows * weights ** 2 <= 2e9);
}

export function* fitLinear(problem: Problem, limits: Limits): Task<Linear & Progress> {
  const { loss, scores, summary, mass, penalty, intercept, newton } = problem;
  const width = summary.mean.length;
  const side = width + 1;
  const origin = intercept === 'none' || isPacked(problem.x) ? filled(width) : summary.mean;
  // The weight that a unit of each searched coordinate stands for.
  const units = [
    ...summary.mean.map((mean, j) => {
      const spread = summary.var[j] + (mean - origin[j]) ** 2 + penalty;
      return spread > 0 ? 1 / Math.sqrt(spread) : 0;
    }),
    intercept === 'none' ? 0 : 1,
  ];
  const weightsAt = (point: Vector): number[] => point.map((x, i) => x * units[i % side]);
  // One score's weights, times this, are its intercept.
  const toIntercept = [...origin.map((x) => -x), 1];
  const onIntercept = intercept === 'penalized' ? penalty : 0;

  function curvature(cells: Vector, i: number, j: number): number {
    const [a, b, p, q] = [Math.floor(i / side), Math.floor(j / side), i % side, j % side];
    const row = Math.max(a, b) * side + Math.max(p, q);
    const column = Math.min(a, b) * side + Math.min(p, q);
    const ridge = i === j && p < width ? penalty : 0;
    const tied = a === b ? onIntercept * (toIntercept[p] * toIntercept[q]) : 0;
    return (cells[row * scores * side + column] / mass + ridge + tied) * (units[p] * units[q]);
  }

  function* objective(point: Vector): Task<Evaluation> {
    const weights = weightsAt(point);
    const [total, ...rest] = yield* lossTotals(problem, { loss, origin, weights, hessian: newton });
    const pull = inRows(weights, side).flatMap((own) =>
      plus(
        own.map((w) => w * penalty).with(width, 0),
        onIntercept * dot(own, toIntercept),
        toIntercept,
      ),
    );
    const cells = rest.slice(point.length);
    return {
      value: total / mass + dot(pull, weights) / 2,
      gradient: weightsAt(plus(pull, 1 / mass, rest)),
      hessian: newton
        ? point.map((_, i) => point.map((_, j) => curvature(cells, i, j)))
        : undefined,
    };
  }

  const { point, ...progress } = yield* minimize(objective, filled(scores * side), limits);
  let rows = inRows(weightsAt(point), side);
  if (loss === 'softmax') {
    // Adding one vector to every class changes no chance. Those that sum to zero are the least.
    const common = units.map((_, j) => sum(rows.map((row) => row[j])) / scores);
    rows = rows.map((row) => plus(row, -1, common));
  }
  return {
    coef: rows.map((row) => row.slice(0, width)),
    intercept: rows.map((row) => dot(row, toIntercept)),
    ...progress,
  };
}
