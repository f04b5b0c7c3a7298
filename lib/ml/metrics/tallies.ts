// The counts that metrics of predicted classes are made from. Several columns of zeros and ones are
// several labels for each row.
import { aggregateAcross, summable } from '../../algebra/aggregates.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { arithmetic, compare, logical } from '../../algebra/functions.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { literal, over } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import { pack } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { DTypeError } from '../../errors.js';
import { materialize, read } from '../../planner/look.js';
import { isNumeric } from '../../types/dtype.js';
import type { Scalar } from '../../values/value.js';
import { finiteFloats } from '../core/features.js';
import { codesIn, distinctIn, present, refuseFractions } from '../core/targets.js';
import { dot, sum } from '../solvers/dense.js';
import { checkWidths, refuseEmpty, statistics } from './pairing.js';

/** For a class, or for some rows that are alike: how often it is true, predicted, and both. */
export interface Tally {
  actual: number;
  predicted: number;
  both: number;
}

interface Confusion {
  readonly classes: readonly Scalar[];
  /** Each pair that occurs: the positions of its classes, `null` if not among them, and its rows. */
  readonly pairs: readonly (readonly [number | null, number | null, number])[];
}

/** @param labels The classes. By default those that occur, sorted. */
export function* confusionOf(
  metric: string,
  truth: Frame,
  predicted: Frame,
  labels?: readonly Scalar[],
): Task<Confusion> {
  checkWidths(metric, truth, predicted, 1);
  const sides = [
    present(metric, truth.columns[0], 'yTrue'),
    present(metric, predicted.columns[0], 'yPred'),
  ];
  const { keys, aggregate } = groupby(sides);
  const [actual, guessed, counts] = yield* materialize([...keys, aggregate('count', [sides[0]])]);
  const rows = rowsOf(counts);
  refuseEmpty(metric, rows.length as number);
  const kinds = sides.map(({ type }) => (isNumeric(type) ? 'number' : type.kind));
  if (kinds[0] !== kinds[1] && !kinds.includes('object'))
    throw new DTypeError(
      `${metric}: cannot compare ${sides.map(({ type }) => type.name).join(' with ')}`,
    );
  const both = concatenation([rows, rows]).stack(summable([actual, guessed]));
  const found = yield* distinctIn(both);
  refuseFractions(metric, found);
  const classes = labels ?? found;
  const [a, b, n] = (yield* read([
    codesIn(classes, actual),
    codesIn(classes, guessed),
    counts,
  ])) as number[][];
  return { classes, pairs: n.map((count, i) => [a[i], b[i], count]) };
}

export function talliesOf({ classes, pairs }: Confusion): Tally[] {
  const tallies = classes.map(() => ({ actual: 0, predicted: 0, both: 0 }));
  for (const [actual, predicted, count] of pairs) {
    if (actual !== null) tallies[actual].actual += count;
    if (predicted !== null) tallies[predicted].predicted += count;
    if (actual !== null && actual === predicted) tallies[actual].both += count;
  }
  return tallies;
}

/** A block of floats, whose computation fails unless they are zeros and ones. */
export function flagsOf(metric: string, { columns }: Frame, name: string): Expr {
  const cells = pack(columns.map((run) => finiteFloats(metric, run, [name])));
  const odd = logical('and', compare('ne', cells, literal(0)), compare('ne', cells, literal(1)));
  const message = `${metric}: expected 0 or 1 in each column of ${name}, found {}`;
  return refuseWhere(odd, cells, { message, culprit: cells });
}

/** Three blocks of zeros and ones: true, predicted, and both. */
function indicators(metric: string, truth: Frame, predicted: Frame): Expr[] {
  checkWidths(metric, truth, predicted);
  const [actual, guessed] = [flagsOf(metric, truth, 'yTrue'), flagsOf(metric, predicted, 'yPred')];
  return [actual, guessed, arithmetic('mul', actual, guessed)];
}

/** A tally for each column. */
export function* labelTallies(metric: string, truth: Frame, predicted: Frame): Task<Tally[]> {
  const sums = indicators(metric, truth, predicted).map((block) => ['sum', block] as const);
  const [actual, guessed, both] = yield* statistics(metric, truth.rows, sums);
  return actual.map((count, j) => ({ actual: count, predicted: guessed[j], both: both[j] }));
}

/** The mean over the rows of a function of each one's tally. Rows with the same tally go together. */
export function* meanOverRows(
  metric: string,
  truth: Frame,
  predicted: Frame,
  score: (tally: Tally) => number,
): Task<number> {
  const sums = indicators(metric, truth, predicted).map((block) => aggregateAcross('sum', [block]));
  const { keys, aggregate } = groupby(sums);
  const sizes = aggregate('count', [over(truth.rows, literal(true))]);
  const [actual, guessed, both, counts] = (yield* read([...keys, sizes])) as number[][];
  refuseEmpty(metric, counts.length);
  const scores = counts.map((_, i) =>
    score({ actual: actual[i], predicted: guessed[i], both: both[i] }),
  );
  return dot(scores, counts) / sum(counts);
}
