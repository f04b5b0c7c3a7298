// Bringing data from elsewhere onto a frame's rows: by label if it has labels, else by position.
import type { Expr } from '../algebra/expr.js';
import { type Frame, haveSameLabels, zipFrame } from '../algebra/frame.js';
import { allOf, compare, isna, logical } from '../algebra/functions.js';
import { lookup } from '../algebra/operators/join.js';
import { maskRows } from '../algebra/operators/mask.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { zip } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { isUnique, lengthOf, readScalar } from '../planner/look.js';

/** Equal, or both missing: how labels and keys compare. */
export function identical(a: Expr, b: Expr): Expr {
  return logical('or', compare('eq', a, b), logical('and', isna(a), isna(b)));
}

/** Whether a boolean column is true on every row. */
export function* holdsEverywhere(condition: Expr): Task<boolean> {
  const least = condition.rows
    ? reductionOf(condition.rows).aggregate('min', [condition])
    : condition;
  return (yield* readScalar(least)) !== false;
}

/** Whether two frames have the same row labels, in the same order. */
export function* rowLabelsEqual(a: Frame, b: Frame): Task<boolean> {
  if (haveSameLabels(a, b)) return true;
  if (a.index.length !== b.index.length) return false;
  if (a.rows !== b.rows && (yield* lengthOf(a.rows)) !== (yield* lengthOf(b.rows))) return false;
  if (haveSameLabels(a, b)) return true;
  return yield* holdsEverywhere(
    allOf(a.index.map((level, k) => identical(level, zip(a.rows, b.index[k])))),
  );
}

/** `source`'s columns on `target`'s rows, by label. They are missing where it lacks the label. */
export function* conform(source: Frame, target: Frame): Task<Frame> {
  const { index, indexNames } = target;
  if (yield* rowLabelsEqual(target, source))
    return { ...zipFrame(source, target.rows), index, indexNames };
  if (source.index.length !== index.length) {
    throw new ValueError(
      `cannot align labels of ${source.index.length} levels with labels of ${index.length}`,
    );
  }
  const { positions, table } = lookup(index, source.index);
  if (!(yield* isUnique(table)))
    throw new ValueError('cannot align on labels that have duplicates');
  return { ...maskRows(source, positions), index, indexNames };
}

/** `values`, which are over rows of their own, on `target`'s rows by position. */
export function* byPosition(values: Expr, target: Frame): Task<Expr> {
  if (values.rows === null || values.rows === target.rows) return values;
  const [expected, found] = [yield* lengthOf(target.rows), yield* lengthOf(values.rows)];
  if (expected !== found)
    throw new ValueError(`expected ${expected} values, one for each row, found ${found}`);
  return zip(target.rows, values);
}

/** What a user may give for a column: a Series, or an expression for a list or a constant. */
export type Operand = Frame | Expr;

export function isFrame(operand: Operand): operand is Frame {
  return 'labels' in operand;
}

/** An operand as one column over `target`'s rows, or as a constant. */
export function* columnFor(operand: Operand, target: Frame): Task<Expr> {
  if (!isFrame(operand)) return yield* byPosition(operand, target);
  if (operand.labels.length !== 1)
    throw new ValueError(`expected one column, found ${operand.labels.length}`);
  return (yield* conform(operand, target)).columns[0];
}
