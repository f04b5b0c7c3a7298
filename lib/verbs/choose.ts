// Choosing each cell from a frame or from something beside it.

import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { compare } from '../algebra/functions.js';
import { literal } from '../algebra/primitives.js';
import { bare, cutAlike, isAbsent } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { DTypeError } from '../errors.js';
import { BOOL } from '../types/dtype.js';
import { type Broadcast, broadcast, mapWith, type Other } from './broadcast.js';
import { substitute } from './missing/substitute.js';

function asCondition(cells: Expr): Expr {
  if (cells.type.kind === 'bool') return cells;
  if (isAbsent(cells) || cells.rows?.length === 0) return literal(null, BOOL);
  throw new DTypeError(
    `expected a condition of booleans, found ${cells.type.name}. Compare it with something, or use astype('bool').`,
  );
}

/** Takes the cells whose flag is true from `others`. */
function replaced(frame: Frame, flags: Frame, others: Frame): Task<Frame> {
  const [columns, wheres, values] = cutAlike([frame.columns, flags.columns, others.columns]);
  const plans = wheres.map((where, r) => [{ where, value: bare(values[r]) }]);
  return substitute({ ...frame, columns }, plans);
}

/**
 * Keeps the cells where `condition` is `keep`, and takes the rest from `other`. As in pandas, a cell
 * whose label the condition lacks is never kept.
 */
export function* keepWhere(
  frame: Frame,
  condition: Other,
  keep: boolean,
  other: Other,
  how: Broadcast,
): Task<Frame> {
  const { right: flags } = yield* broadcast(frame, condition, { axis: 0 });
  const { right: others } = yield* broadcast(frame, other, how);
  const unkept = mapWith(frame, [flags], (_, flag) =>
    compare('ne', asCondition(flag), literal(keep)),
  );
  return yield* replaced(frame, unkept, others);
}

/** Takes each cell from the first case whose condition is true, and keeps it if there is none. */
export function* caseWhen(series: Frame, cases: readonly (readonly [Other, Other])[]): Task<Frame> {
  let result = series;
  for (const [condition, value] of cases.toReversed())
    result = yield* keepWhere(result, condition, false, value, { axis: 0 });
  return result;
}

function* bounded(frame: Frame, beyond: 'lt' | 'gt', bound: Other, how: Broadcast): Task<Frame> {
  const { right: bounds } = yield* broadcast(frame, bound, how);
  if (bounds.columns.every(isAbsent)) return frame;
  const outside = mapWith(frame, [bounds], (run, limit) => compare(beyond, run, limit));
  return yield* replaced(frame, outside, bounds);
}

/** Moves the cells that are beyond a bound onto it. A missing bound is none. */
export function* clip(frame: Frame, lower: Other, upper: Other, how: Broadcast): Task<Frame> {
  return yield* bounded(yield* bounded(frame, 'lt', lower, how), 'gt', upper, how);
}
