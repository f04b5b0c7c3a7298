// Finding the intervals that hold some points.
import { decategorize } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import { arithmetic, coalesce, compare, ifElse } from '../algebra/functions.js';
import { fromValues, gather, literal } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { BOOL, INT64 } from '../types/dtype.js';
import { type AnyInterval, Interval, placeOf } from '../values/interval.js';
import { searchsorted } from './sort.js';
import { eachValue } from './text/each-value.js';

/** Whether each `object` cell, or category, is an interval that holds a point. */
export function holdsPoint(cells: Expr, point: unknown): Expr {
  const holds = (cell: unknown): boolean =>
    cell instanceof Interval && cell.contains(point as number);
  return coalesce(eachValue(decategorize(cells), BOOL, holds), literal(false));
}

/** The positions of the intervals that hold anything, from left to right. Undefined if some overlap. */
export function disjointOrder(intervals: readonly (AnyInterval | null)[]): number[] | undefined {
  const at = (position: number): AnyInterval => intervals[position] as AnyInterval;
  const order = [...intervals.keys()]
    .filter((position) => intervals[position] && !at(position).isEmpty)
    .sort(
      (a, b) =>
        Number(placeOf(at(a).left) > placeOf(at(b).left)) -
        Number(placeOf(at(a).left) < placeOf(at(b).left)),
    );
  return order.some((position, k) => k > 0 && at(order[k - 1]).overlaps(at(position)))
    ? undefined
    : order;
}

/** For each point, the position of the interval that holds it, if one does. All are closed alike. */
export function* positionsAmong(
  intervals: readonly (AnyInterval | null)[],
  points: Expr,
): Task<Expr> {
  const order = disjointOrder(intervals);
  if (!order) throw new ValueError('expected intervals that do not overlap');
  if (order.length === 0)
    return ifElse(compare('eq', points, points), literal(null), literal(null, INT64));
  const sorted = order.map((position) => intervals[position] as AnyInterval);
  const [{ closedLeft, closedRight }] = sorted;
  const lefts = fromValues(sorted.map(({ left }) => left));
  const passed = yield* searchsorted(lefts, points, closedLeft ? 'right' : 'left');
  const last = ifElse(
    compare('gt', passed, literal(0)),
    arithmetic('sub', passed, literal(1)),
    literal(null),
  );
  const right = gather(fromValues(sorted.map((it) => it.right)), last);
  return ifElse(
    compare(closedRight ? 'le' : 'lt', points, right),
    gather(fromValues(order), last),
    literal(null),
  );
}
