// Every kind of join, in pandas' row order, from the operator's two.
import { cast, keyTypeOf } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, indexFrame, moveFrame } from '../algebra/frame.js';
import { coalesce, isna, notna } from '../algebra/functions.js';
import { concatenation } from '../algebra/operators/concat.js';
import { filter } from '../algebra/operators/filter.js';
import { join, lookup } from '../algebra/operators/join.js';
import { sortOrder } from '../algebra/operators/sort-by.js';
import { carry, gather, literal, over, rowNumbers } from '../algebra/primitives.js';
import type { Rows } from '../algebra/rows.js';
import { INT32 } from '../types/dtype.js';

export const JOINS = ['inner', 'left', 'right', 'outer'] as const;
export type Join = (typeof JOINS)[number];

/** One side of a join, and single columns over its rows to match by. */
export interface Keyed {
  readonly frame: Frame;
  readonly keys: readonly Expr[];
}

/** Two frames over the same rows. */
export interface Paired {
  readonly left: Frame;
  readonly right: Frame;
  /** Whether a row has a left side. Undefined if all have. */
  readonly hasLeft?: Expr;
  readonly hasRight?: Expr;
}

type Move = (expr: Expr) => Expr;

/** The joined rows, and how each side's columns get to them. */
interface Moves {
  readonly rows: Rows;
  readonly left: Move;
  readonly right: Move;
}

const gathering =
  (positions: Expr): Move =>
  (expr) =>
    gather(expr, positions);

function swapped({ rows, left, right }: Moves): Moves {
  return { rows, left: right, right: left };
}

function matching(left: Keyed, right: Keyed, how: 'inner' | 'left'): Moves {
  const { positions } = join(left.frame, right.frame, left.keys, right.keys, how);
  const rows = rowsOf(positions);
  return { rows, left: (expr) => carry(rows, expr), right: gathering(positions) };
}

function unmatched(left: Keyed, right: Keyed): Moves {
  const { rows } = filter(indexFrame(left.keys, []), isna(lookup(left.keys, right.keys).positions));
  return {
    rows,
    left: (expr) => carry(rows, expr),
    right: gathering(over(rows, literal(null, INT32))),
  };
}

/** Only positions are stacked and sorted, so that the cells move once. */
function outer(left: Keyed, right: Keyed): Moves {
  const parts = [matching(left, right, 'left'), swapped(unmatched(right, left))];
  const { rows, stack } = concatenation(parts.map((part) => part.rows));
  return {
    rows,
    left: gathering(stack([parts[0].left(rowNumbers(left.frame.rows)), literal(null)])),
    right: gathering(stack(parts.map((part) => part.right(rowNumbers(right.frame.rows))))),
  };
}

const MOVES: Record<Join, (left: Keyed, right: Keyed) => Moves> = {
  inner: (left, right) => matching(left, right, 'inner'),
  left: (left, right) => matching(left, right, 'left'),
  right: (left, right) => swapped(matching(right, left, 'left')),
  outer,
};

const mayLackLeft = (how: Join): boolean => how === 'outer' || how === 'right';
const mayLackRight = (how: Join): boolean => how === 'outer' || how === 'left';

function keysOf(moves: Moves, left: Keyed, right: Keyed, how: Join): Expr[] {
  return left.keys.map((key, k) => {
    if (!mayLackLeft(how)) return moves.left(key);
    const type = keyTypeOf([key, right.keys[k]]);
    const other = cast(moves.right(right.keys[k]), type);
    return how === 'outer' ? coalesce(cast(moves.left(key), type), other) : other;
  });
}

/** A key is often a column too, and must not move twice. */
function once(move: Move): Move {
  const moved = new Map<Expr, Expr>();
  return (expr) => {
    if (!moved.has(expr)) moved.set(expr, move(expr));
    return moved.get(expr) as Expr;
  };
}

/**
 * Joins two frames, which keep their own row labels. `keys` come from whichever side a row has. An
 * outer join is always sorted by them; others follow the side that they keep, unless `sort` is set.
 */
export function pair(
  left: Keyed,
  right: Keyed,
  how: Join,
  sort = false,
): Paired & { readonly keys: readonly Expr[] } {
  const [leftNumbers, rightNumbers] = [left, right].map(({ frame }) => rowNumbers(frame.rows));
  let moves = MOVES[how](left, right);
  if ((sort || how === 'outer') && left.keys.length > 0) {
    const order = sortOrder(
      moves.rows,
      keysOf(moves, left, right, how).map((key) => ({ key })),
    );
    moves = {
      rows: rowsOf(order),
      left: gathering(gather(moves.left(leftNumbers), order)),
      right: gathering(gather(moves.right(rightNumbers), order)),
    };
  }
  moves = { rows: moves.rows, left: once(moves.left), right: once(moves.right) };
  return {
    left: moveFrame(left.frame, moves.rows, moves.left),
    right: moveFrame(right.frame, moves.rows, moves.right),
    keys: keysOf(moves, left, right, how),
    hasLeft: mayLackLeft(how) ? notna(moves.left(leftNumbers)) : undefined,
    hasRight: mayLackRight(how) ? notna(moves.right(rightNumbers)) : undefined,
  };
}
