import type { Rows } from '../../algebra/rows.js';
import { capacity } from '../../engine/settings.js';
import type { Task } from '../../engine/task.js';
import { MemoryError } from '../../errors.js';
import { lengthOf } from '../../planner/look.js';

export interface Extent {
  readonly width: number;
  readonly cellBytes: number;
  /** A bound on the number of rows. With one, they are counted only if they might be too many. */
  readonly mostRows?: number;
}

/** Refuses a result that memory could not hold, before any of it is made. */
export function* checkRoom(
  rows: Rows,
  { width, cellBytes, mostRows = Infinity }: Extent,
): Task<void> {
  const bytesFor = (height: number): number => cellBytes * height * width;
  if (bytesFor(mostRows) <= capacity) return;
  const height = yield* lengthOf(rows);
  if (bytesFor(height) <= capacity) return;
  const [needed, limit] = [bytesFor(height), capacity].map((bytes) => (bytes / 1e9).toFixed(1));
  throw new MemoryError(
    `the result, with ${height} rows and ${width} columns, needs ${needed} GB of memory, and there are ${limit} GB. Keep it long, or spread a key with fewer values.`,
  );
}
