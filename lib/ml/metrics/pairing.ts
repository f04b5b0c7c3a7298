import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { reductionOf } from '../../algebra/operators/reduce.js';
import { literal, over } from '../../algebra/primitives.js';
import type { Rows } from '../../algebra/rows.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { read } from '../../planner/look.js';
import { beside, frameIn } from '../core/targets.js';

/** For a metric that has none, so that one of scikit-learn's is refused and not ignored. */
export type NoOptions = Record<string, never>;

/** Computes a metric now, from the true and the predicted values over the same rows. */
export function measure<T>(
  metric: string,
  yTrue: unknown,
  yPred: unknown,
  use: (truth: Frame, predicted: Frame) => Task<T>,
): T {
  function* paired(truth: Frame, other: Frame): Task<T> {
    return yield* use(truth, withColumns(truth, yield* beside(metric, truth, other), other.labels));
  }
  return frameIn(metric, 'yTrue', yTrue).look(paired, frameIn(metric, 'yPred', yPred));
}

export function checkWidths(
  metric: string,
  truth: Frame,
  predicted: Frame,
  expected = truth.labels.length,
): void {
  if (expected > 0 && truth.labels.length === expected && predicted.labels.length === expected)
    return;
  throw new ValueError(
    `${metric}: expected ${expected || 'some'} column${expected === 1 ? '' : 's'} on both sides, found ${truth.labels.length} and ${predicted.labels.length}`,
  );
}

export function refuseEmpty(metric: string, count: number): void {
  if (count === 0) throw new ValueError(`${metric}: expected at least one row, found none`);
}

/** For each column of some runs: its mean, its sum, or its variance over n. One pass. */
export function* statistics(
  metric: string,
  rows: Rows,
  wanted: readonly (readonly ['mean' | 'var' | 'sum', Expr])[],
): Task<number[][]> {
  const { aggregate } = reductionOf(rows);
  const [[count], ...results] = (yield* read([
    aggregate('count', [over(rows, literal(true))]),
    ...wanted.map(([name, run]) => aggregate(name, [run], { ddof: 0 })),
  ])) as number[][];
  refuseEmpty(metric, count);
  return results;
}
