import { decodeColumn } from '../columns/decode.js';
import { bytesPerValue, CONTAINER_BYTES, checkHeapRoom, SLOT_BYTES } from '../columns/heap-room.js';
import type { Column } from '../engine/addon.js';
import { ValueError } from '../errors.js';
import type { Expr } from './expr.js';

/** Whether an expression's values can be read with no query. */
export function isInMemory(expr: Expr): boolean {
  if (expr.op === 'range') return expr.rows?.length !== undefined;
  const { type } = expr;
  return expr.op === 'stored' && (type.kind !== 'category' || isInMemory(type.categories.values));
}

export function columnOf(expr: Expr<'stored'>): Column {
  if (expr.column) return expr.column;
  throw new ValueError(
    'these cells were freed by dispose(), on this frame or one that it was made from',
  );
}

/** Whether an expression's cells may stand for JavaScript values, which no other thread has. */
export function refersToHeap({ type }: Expr, { heaps }: Column): boolean {
  return heaps !== undefined && type.kind === 'object';
}

/** The values of some rows of an expression in memory; for a block, row by row. */
export function valuesOf(
  expr: Expr,
  first = 0,
  count = (expr.rows?.length ?? 0) - first,
): unknown[] {
  checkHeapRoom(count * expr.width, bytesPerValue(expr.type));
  if (expr.op === 'range') {
    return Array.from({ length: count }, (_, i) => expr.start + expr.step * (first + i));
  }
  if (expr.op !== 'stored') throw new Error('an expression that is not in memory');
  const { type, width } = expr;
  const cells = decodeColumn(columnOf(expr), type, width, first, count);
  if (type.kind !== 'category') return cells;
  const { values } = type.categories;
  const all = cells.length * 16 > (values.rows?.length ?? 0) ? valuesOf(values) : undefined;
  const decode = (code: number): unknown => (all ? all[code] : valuesOf(values, code, 1)[0]);
  return cells.map((code) => (code === null ? null : decode(code as number)));
}

/** Refuses to make an array or an object for each of `length` rows, if JavaScript could not hold them. */
export function checkRowsFit(length: number, runs: readonly Expr[]): void {
  const bytes = runs.reduce((sum, { type, width }) => sum + width * bytesPerValue(type), 0);
  checkHeapRoom(length, SLOT_BYTES + CONTAINER_BYTES + bytes, 'rows');
}

/** Arrays of one length, as an array of rows. */
export function rowsFrom(columns: readonly (readonly unknown[])[], length: number): unknown[][] {
  checkHeapRoom(length, CONTAINER_BYTES + SLOT_BYTES * (1 + columns.length), 'rows');
  return Array.from({ length }, (_, i) => columns.map((column) => column[i]));
}
