// V8 ends the process when its heap is full, so values that cannot fit are refused before they are made.
import { MemoryError } from '../errors.js';
import type { DType } from '../types/dtype.js';

/** Past this, V8 holds an array as a hash table, and soon after it aborts. */
const LONGEST_ARRAY = 112_000_000;

/** What an array or an object takes, besides a slot for each of its items. */
export const CONTAINER_BYTES = 48;

export const SLOT_BYTES = 8;

/** What a value takes besides its slot. Text counts for nothing, since cells may share a string. */
const OBJECT_BYTES: Partial<Record<DType['kind'], number>> = {
  datetime: 128,
  timedelta: 48,
  decimal: 24,
};

/** No heap is so small that asking for its size would pay below this. */
const TRIFLE = 2 ** 22;

export function bytesPerValue({ kind }: DType): number {
  return SLOT_BYTES + (OBJECT_BYTES[kind] ?? 0);
}

/** Refuses a list of `count` things, of at least `bytesEach`, that JavaScript could not hold. */
export function checkHeapRoom(count: number, bytesEach: number, things = 'values'): void {
  const bytes = count * bytesEach;
  if (bytes < TRIFLE) return;
  // The young generation, which is part of the limit, keeps nothing for long.
  const limit = 0.8 * process.getBuiltinModule('node:v8').getHeapStatistics().heap_size_limit;
  if (bytes <= limit && count <= LONGEST_ARRAY) return;
  const [needed, room] = [bytes, limit].map((size) => (size / 1e9).toFixed(1));
  const problem =
    bytes > limit
      ? `need at least ${needed} GB of the JavaScript heap, which has room for ${room} GB`
      : `are more than the ${LONGEST_ARRAY} that a JavaScript array can hold`;
  throw new MemoryError(`${count} ${things} ${problem}. Ask for fewer, or read them in parts.`);
}
