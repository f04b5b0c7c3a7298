import { INT32 } from '../../types/dtype.js';
import type { Expr } from '../expr.js';
import type { Frame } from '../frame.js';
import { whole } from '../primitives.js';
import { newRows, type Rows } from '../rows.js';
import { maskRows } from './mask.js';

export interface SortKey {
  /** A single column. A categorical sorts by the order of its categories. */
  readonly key: Expr;
  readonly descending?: boolean;
  readonly missingFirst?: boolean;
}

/** The positions, as int32 over new rows, that put `input` in order. Stable. */
export function sortOrder(input: Rows, keys: readonly SortKey[]): Expr {
  const order = keys.map(({ descending = false, missingFirst = false }) => ({
    descending,
    missingFirst,
  }));
  const rows = newRows({ op: 'sortBy', input }, input.length);
  return whole(
    { kind: 'sort', order },
    INT32,
    rows,
    keys.map(({ key }) => key),
  );
}

export function sortBy(frame: Frame, keys: readonly SortKey[]): Frame {
  return keys.length === 0 ? frame : maskRows(frame, sortOrder(frame.rows, keys));
}
