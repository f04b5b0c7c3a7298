// Matching each key with the nearest one elsewhere.
import { cast, keyTypeOf } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { NO_LABELS, newFrame } from '../algebra/frame.js';
import { arithmetic, compare, ifElse, isna, logical, notna } from '../algebra/functions.js';
import { concatenation } from '../algebra/operators/concat.js';
import { filter } from '../algebra/operators/filter.js';
import { lookup } from '../algebra/operators/join.js';
import { sortBy } from '../algebra/operators/sort-by.js';
import { filled, within } from '../algebra/operators/window.js';
import {
  gather,
  groupIds,
  literal,
  retype,
  rowNumbers,
  whole,
  zip,
} from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { lengthOf } from '../planner/look.js';
import { INT32 } from '../types/dtype.js';
import { widestLike } from '../types/promote.js';

export type Direction = 'backward' | 'forward';

/** An ordered key, and others that must be equal. */
export interface Ordered {
  readonly key: Expr;
  readonly by?: readonly Expr[];
}

/**
 * For each left row, the position of the last right row whose key is at most its own; or, forward,
 * of the first whose key is at least its own. Both sides are sorted together, and the
 * positions of the right are filled into the rows of the left.
 */
export function adjacentRows(left: Ordered, right: Ordered, direction: Direction): Expr {
  const backward = direction === 'backward';
  // The sort is stable, so among equal keys the side that is stacked first comes first.
  const inOrder = <T>(ofLeft: T, ofRight: T): T[] =>
    backward ? [ofRight, ofLeft] : [ofLeft, ofRight];
  const [leftRows, rightRows] = [rowsOf(left.key), rowsOf(right.key)];
  const { rows, stack, stackKeys } = concatenation(inOrder(leftRows, rightRows));
  const columns = [
    stack(inOrder(rowNumbers(leftRows), literal(null))),
    stack(inOrder(literal(null), rowNumbers(rightRows))),
    ...(left.by ?? []).map((key, k) => stackKeys(inOrder(key, right.by?.[k] as Expr))),
  ];
  const sorted = sortBy(newFrame(rows, columns, NO_LABELS), [
    { key: stackKeys(inOrder(left.key, right.key)) },
  ]);
  const [own, other, ...by] = sorted.columns;
  const found = filter(
    { ...sorted, columns: [own, filled(other, { backward: !backward }, within(by))] },
    notna(own),
  );
  const positions = zip(leftRows, sortBy(found, [{ key: found.columns[0] }]).columns[1]);
  return ifElse(isna(left.key), literal(null), positions);
}

/**
 * `adjacentRows` in one sweep, for keys of numbers or times that rise, with none missing. Without
 * `exact`, equal keys do not count.
 */
export function* adjacentInOrder(
  left: Ordered,
  right: Ordered,
  direction: Direction,
  exact: boolean,
): Task<Expr> {
  const rows = rowsOf(left.key);
  const { stack } = concatenation([rowsOf(right.key), rows]);
  const keys = retype(stack([right.key, left.key]));
  const from = [cast(keys, widestLike(keys.type))];
  if (left.by && right.by) {
    const groups = groupIds(right.by);
    from.push(stack([groups, gather(groups, lookup(left.by, right.by).positions)]));
  }
  const sink = {
    kind: 'asof',
    left: yield* lengthOf(rows),
    forward: direction === 'forward',
    exact,
  } as const;
  return whole(sink, INT32, rows, from);
}

/** How far each left key is from the right key at its position. */
function distance(left: Expr, right: Expr, positions: Expr): Expr {
  const type = keyTypeOf([left, right]);
  const [a, b] = [cast(left, type), cast(gather(right, positions), type)];
  // The smaller from the larger, so that unsigned keys do not overflow.
  const isLess = compare('lt', a, b);
  return arithmetic('sub', ifElse(isLess, b, a), ifElse(isLess, a, b));
}

/** Of two candidates for each left key, the nearer; in a tie, `preferred`. */
export function nearerOf(left: Expr, right: Expr, preferred: Expr, other: Expr): Expr {
  const isNearer = compare('lt', distance(left, right, other), distance(left, right, preferred));
  return ifElse(logical('or', isNearer, isna(preferred)), other, preferred);
}

/** The positions whose keys are at most `tolerance` away. */
export function withinTolerance(
  left: Expr,
  right: Expr,
  positions: Expr,
  tolerance?: unknown,
): Expr {
  if (tolerance === undefined) return positions;
  return ifElse(
    compare('le', distance(left, right, positions), literal(tolerance)),
    positions,
    literal(null),
  );
}
