// Choosing each cell from a frame or from something beside it.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { compare, ifElse } from '../algebra/functions.js';
import { literal } from '../algebra/primitives.js';
import { isAbsent } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { DTypeError } from '../errors.js';
import { BOOL } from '../types/dtype.js';
import { type Broadcast, broadcast, mapWith, type Other } from './broadcast.js';

function asCondition(cells: Expr): Expr {
  if (cells.type.kind === 'bool') return cells;
  if (isAbsent(cells) || cells.rows?.length === 0) return literal(null, BOOL);
  throw new DTypeError(
    `expected a condition of booleans, found ${cells.type.name}. Compare it with something, or use astype('bool').`,
  );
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
  return mapWith(frame, [flags, others], (run, flag, replacement) => {
    const holds = asCondition(flag);
    return ifElse(keep ? holds : compare('eq', holds, literal(false)), run, replacement);
  });
}

/** Takes each cell from the first case whose condition is true, and keeps it if there is none. */
export function* caseWhen(series: Frame, cases: readonly (readonly [Other, Other])[]): Task<Frame> {
  let result = series;
  for (const [condition, value] of cases.toReversed()) {
    const { right: flags } = yield* broadcast(series, condition, { axis: 0 });
    const { right: values } = yield* broadcast(series, value, { axis: 0 });
    result = mapWith(result, [flags, values], (run, flag, chosen) =>
      ifElse(asCondition(flag), chosen, run),
    );
  }
  return result;
}

/** Moves the cells that are beyond a bound onto it. A missing bound is none. */
export function* clip(frame: Frame, lower: Other, upper: Other, how: Broadcast): Task<Frame> {
  const { right: lows } = yield* broadcast(frame, lower, how);
  const { right: highs } = yield* broadcast(frame, upper, how);
  const bounded = (cells: Expr, beyond: 'lt' | 'gt', bound: Expr): Expr =>
    isAbsent(bound) ? cells : ifElse(compare(beyond, cells, bound), bound, cells);
  return mapWith(frame, [lows, highs], (run, low, high) =>
    bounded(bounded(run, 'lt', low), 'gt', high),
  );
}
