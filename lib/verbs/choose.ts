// Choosing each cell from a frame or from something beside it.

import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { compare, ifElse, isna, logical, not, notna } from '../algebra/functions.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { literal, over } from '../algebra/primitives.js';
import { isAbsent } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { DTypeError } from '../errors.js';
import { read } from '../planner/look.js';
import { BOOL, sameType } from '../types/dtype.js';
import { type Broadcast, broadcast, mapWith, type Other } from './broadcast.js';

function asCondition(cells: Expr): Expr {
  if (cells.type.kind === 'bool') return cells;
  if (isAbsent(cells) || cells.rows?.length === 0) return literal(null, BOOL);
  throw new DTypeError(
    `expected a condition of booleans, found ${cells.type.name}. Compare it with something, or use astype('bool').`,
  );
}

/**
 * Keeps the cells whose flag is true, and takes the rest from `others`. As in pandas, a column changes
 * its type only if it is given a cell that needs it; that is looked into only where it could be so.
 */
function* replaceUnless(frame: Frame, kept: Frame, others: Frame): Task<Frame> {
  const { aggregate } = reductionOf(frame.rows);
  const doubts: { place: number; fits: Expr; asItWas: Expr }[] = [];
  let place = 0;
  const widened = mapWith(frame, [kept, others], (run, flag, other) => {
    const result = ifElse(flag, run, other);
    if (!sameType(result.type, run.type) && !isAbsent(run)) {
      const narrowed = run.type.kind === 'category' ? cast(other, run.type) : literal(null);
      const fits = ifElse(flag, literal(true), logical('or', isna(other), notna(narrowed)));
      doubts.push({
        place,
        fits: aggregate('min', [over(frame.rows, fits)]),
        asItWas: ifElse(flag, run, narrowed),
      });
    }
    place++;
    return result;
  });
  if (doubts.length === 0) return widened;
  const verdicts = yield* read(doubts.map(({ fits }) => fits));
  const columns = [...widened.columns];
  for (const [i, doubt] of doubts.entries()) {
    if (!verdicts[i].includes(false)) columns[doubt.place] = doubt.asItWas;
  }
  return { ...widened, columns };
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
  const kept = mapWith(frame, [flags], (_, flag) =>
    keep ? asCondition(flag) : compare('eq', asCondition(flag), literal(false)),
  );
  return yield* replaceUnless(frame, kept, others);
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
  const kept = mapWith(frame, [bounds], (run, limit) => not(compare(beyond, run, limit)));
  return yield* replaceUnless(frame, kept, bounds);
}

/** Moves the cells that are beyond a bound onto it. A missing bound is none. */
export function* clip(frame: Frame, lower: Other, upper: Other, how: Broadcast): Task<Frame> {
  return yield* bounded(yield* bounded(frame, 'lt', lower, how), 'gt', upper, how);
}
