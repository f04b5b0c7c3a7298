import { INT32, isNumber } from '../../types/dtype.js';
import { cast, decategorize, keyTypeOf } from '../cast.js';
import { type Expr, type KeyTable, newExpr, newKeyTable, rowsOf } from '../expr.js';
import { bytesPerRow, type Frame, moveFrame } from '../frame.js';
import { arithmetic, coalesce, notna } from '../functions.js';
import { carry, literal, match, over, retype } from '../primitives.js';
import { newRows } from '../rows.js';
import { maskRows } from './mask.js';

/** A pair of keys as one type, in which they are equal exactly if their values are. */
function comparableKeys(left: Expr, right: Expr): [Expr, Expr] {
  if (left.type.kind === 'category' && right.type.kind === 'category') {
    if (left.type.categories === right.type.categories) return [retype(left), retype(right)];
    // Codes are the fastest keys. Each category that only the right has gets a negative one of its own:
    // it must not match a missing cell, and keys that were unique must stay so.
    const unshared = cast(arithmetic('sub', literal(-1), retype(right)), INT32);
    return [retype(left), coalesce(retype(cast(right, left.type)), unshared)];
  }
  const values = [decategorize(left), decategorize(right)];
  const countsAsNumber = values.some(({ type }) => isNumber(type));
  const [a, b] = values.map((key) =>
    countsAsNumber && key.type.kind === 'bool' ? cast(key, INT32) : key,
  );
  const type = keyTypeOf([a, b]);
  return [cast(a, type), cast(b, type)];
}

export interface Lookup {
  /** For each left row, the first right row with its keys, as int32; missing if there is none. */
  readonly positions: Expr;
  readonly table: KeyTable;
}

/** The half of a join that keeps the left rows. A missing key matches a missing key. */
export function lookup(leftKeys: readonly Expr[], rightKeys: readonly Expr[]): Lookup {
  const pairs = leftKeys.map((key, k) => comparableKeys(key, rightKeys[k]));
  const rows = rowsOf(rightKeys[0]);
  const table = newKeyTable(
    rows,
    pairs.map(([, key]) => over(rows, key)),
  );
  return {
    positions: match(
      table,
      pairs.map(([key]) => key),
    ),
    table,
  };
}

export interface Joined {
  /** Both sides, with their own labels, over the joined rows. */
  readonly left: Frame;
  readonly right: Frame;
  /** Each joined row's position on the right, as int32; missing where a left row had no match. */
  readonly positions: Expr;
}

/**
 * Pairs each left row with the right rows that have its keys, in the order of the left and then of
 * the right. With no keys, every row matches. The other kinds of join are made from these two.
 */
export function join(
  left: Frame,
  right: Frame,
  leftKeys: readonly Expr[],
  rightKeys: readonly Expr[],
  how: 'inner' | 'left',
): Joined {
  const keysOf = (frame: Frame, keys: readonly Expr[]): readonly Expr[] =>
    keys.length > 0 ? keys : [over(frame.rows, literal(0))];
  return joinFound(left, right, lookup(keysOf(left, leftKeys), keysOf(right, rightKeys)), how);
}

/** The other half of a join: from each left row's first match, all its matches. */
export function joinFound(left: Frame, right: Frame, found: Lookup, how: 'inner' | 'left'): Joined {
  const rows = newRows({
    op: 'join',
    input: left.rows,
    match: found.positions,
    table: found.table,
    keep: how === 'inner' ? notna(found.positions) : undefined,
    bytesPerRow: bytesPerRow(left) + bytesPerRow(right),
  });
  const positions = newExpr({ op: 'field', field: 1 }, INT32, rows);
  return {
    left: moveFrame(left, rows, (expr) => carry(rows, expr)),
    right: maskRows(right, positions),
    positions,
  };
}
