// An anti join keeps the rows of a left or right join that found no match. Only whether there is one
// matters, so the other side loses its repeated keys first, and the join cannot explode.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { arithmetic, coalesce, compare } from '../algebra/functions.js';
import { filter } from '../algebra/operators/filter.js';
import { groupby } from '../algebra/operators/groupby.js';
import { lookup } from '../algebra/operators/join.js';
import { accumulated, DOWN } from '../algebra/operators/window.js';
import { gather, literal, rowNumbers } from '../algebra/primitives.js';
import type { Keyed } from './pair.js';

export function firstOfEachKey({ frame, keys }: Keyed): Frame {
  return filter(frame, compare('eq', lookup(keys, keys).positions, rowNumbers(frame.rows)));
}

/** Where each unmatched row would be, had `other` kept its repeats. pandas labels it with that. */
export function placesInWholeJoin(keys: readonly Expr[], other: Keyed): Expr {
  const groups = groupby(other.keys);
  const sizes = groups.aggregate('count', [rowNumbers(other.frame.rows)]);
  const copies = coalesce(gather(sizes, lookup(keys, groups.keys).positions), literal(1));
  return arithmetic('sub', accumulated('sum', copies, DOWN), literal(1));
}
