// Bringing data from elsewhere onto a frame's rows: by label if it has labels, else by position.
import type { Expr } from '../algebra/expr.js';
import { type Frame, haveSameLabels, zipFrame } from '../algebra/frame.js';
import { allOf, compare, isna, logical } from '../algebra/functions.js';
import { lookup } from '../algebra/operators/join.js';
import { maskRows } from '../algebra/operators/mask.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { literal, over, zip } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { isUnique, lengthOf, readScalar } from '../planner/look.js';
import { INT32 } from '../types/dtype.js';
import { levelPosition } from './levels.js';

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

/**
 * For each of `target`'s rows, the row of `source` that has its label; missing if there is none.
 * @param level The one level of `target` to go by, if `source` has no more.
 */
export function* positionsByLabel(source: Frame, target: Frame, level?: unknown): Task<Expr> {
  const byLevel = level !== undefined && source.index.length === 1 && target.index.length > 1;
  const keys = byLevel ? [target.index[levelPosition(target.indexNames, level)]] : target.index;
  if (source.index.length !== keys.length) {
    if ((yield* lengthOf(source.rows)) === 0 || (yield* lengthOf(target.rows)) === 0)
      return over(target.rows, literal(null, INT32));
    throw new ValueError(
      `expected labels of ${keys.length} levels to align with, found ${source.index.length}. Drop a level, or say which to go by with { level }.`,
    );
  }
  const { positions, table } = lookup(keys, source.index);
  if (yield* isUnique(table)) return positions;
  throw new ValueError(
    'cannot align on labels that have duplicates. Drop or aggregate the repeated rows first.',
  );
}

/** `source`'s columns on `target`'s rows, by label. They are missing where it lacks the label. */
export function* conform(source: Frame, target: Frame, level?: unknown): Task<Frame> {
  const { index, indexNames } = target;
  const moved = (yield* rowLabelsEqual(target, source))
    ? zipFrame(source, target.rows)
    : maskRows(source, yield* positionsByLabel(source, target, level));
  return { ...moved, index, indexNames };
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
