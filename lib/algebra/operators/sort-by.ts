import { INT32, STR } from '../../types/dtype.js';
import type { Expr } from '../expr.js';
import type { Frame } from '../frame.js';
import { call, whole } from '../primitives.js';
import { newRows, type Rows } from '../rows.js';
import { maskRows } from './mask.js';

export interface SortKey {
  /** A single column. A categorical sorts by the order of its categories. */
  readonly key: Expr;
  readonly descending?: boolean;
  readonly missingFirst?: boolean;
}

/**
 * Cells whose storage compares as their values do. `object` cells of different kinds are put in an
 * order too: numbers and booleans, then times, text and lists.
 */
export function collated(run: Expr): Expr {
  return run.type.kind === 'object' ? call('collate', STR, [run]) : run;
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
    keys.map(({ key }) => collated(key)),
  );
}

export function sortBy(frame: Frame, keys: readonly SortKey[]): Frame {
  return keys.length === 0 ? frame : maskRows(frame, sortOrder(frame.rows, keys));
}
