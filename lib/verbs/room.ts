// Refusing results that memory could not hold, before any of them is made.
import type { Rows } from '../algebra/rows.js';
import { capacity } from '../engine/settings.js';
import type { Task } from '../engine/task.js';
import { MemoryError } from '../errors.js';
import { lengthOf } from '../planner/look.js';

export interface Extent {
  readonly width: number;
  readonly cellBytes: number;
  /** A bound on the number of rows. With one, they are counted only if they might be too many. */
  readonly mostRows?: number;
}

export function checkSize(height: number, { width, cellBytes }: Extent, remedy: string): void {
  const bytes = cellBytes * height * width;
  if (bytes <= capacity) return;
  const [needed, limit] = [bytes, capacity].map((size) => (size / 1e9).toFixed(1));
  const columns = width > 1 ? ` and ${width} columns` : '';
  throw new MemoryError(
    `the result, with ${height} rows${columns}, needs ${needed} GB of memory, and there are ${limit} GB. ${remedy}`,
  );
}

/** For a result that has a column for each value of a key. */
export function* checkRoom(rows: Rows, extent: Extent): Task<void> {
  const { width, cellBytes, mostRows = Infinity } = extent;
  if (cellBytes * mostRows * width <= capacity) return;
  checkSize(yield* lengthOf(rows), extent, 'Keep it long, or spread a key with fewer values.');
}
