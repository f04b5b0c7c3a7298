// Copies of a whole file's bytes. Awaited, they are made a slice at a time between turns of the event loop.
import { addon, type Column, native } from '../engine/addon.js';
import { inSlices } from '../engine/in-slices.js';
import { importColumn } from '../engine/local.js';
import { reclaim, release } from '../engine/memory.js';
import { perform, type Task } from '../engine/task.js';

const SLICE = 2 ** 20;

function* eachSlice(size: number, copy: (at: number, end: number) => void): Task<void> {
  if (size <= SLICE) return copy(0, size);
  yield* perform(
    inSlices(function* () {
      for (let at = 0; at < size; at += SLICE) {
        copy(at, Math.min(at + SLICE, size));
        yield at / size;
      }
    }),
  );
}

/** As `Buffer.concat`, for pieces that are each small. */
export function* joined(pieces: readonly Buffer[]): Task<Buffer> {
  const all = Buffer.allocUnsafe(pieces.reduce((sum, { length }) => sum + length, 0));
  let [next, filled] = [0, 0];
  yield* eachSlice(all.length, (_, end) => {
    while (filled < end) filled += pieces[next++].copy(all, filled);
  });
  return all;
}

/** The caller owns the column. */
export function* toNative(bytes: Buffer): Task<Column> {
  reclaim(false);
  const column = native(() => addon.allocateBytes(bytes.length));
  try {
    yield* eachSlice(bytes.length, (at, end) => {
      if (end > at) addon.fillBytes(column.id, at, bytes.subarray(at, end));
    });
  } catch (error) {
    release(column);
    throw error;
  }
  return column;
}

export function* fromNative(column: Column): Task<Buffer> {
  const { rows } = column;
  const all = Buffer.allocUnsafe(rows);
  yield* eachSlice(rows, (at, end) => {
    if (end > at) bytesIn(column, at, end - at).copy(all, at);
  });
  return all;
}

/** In one step, for a sample. The caller owns the column. */
export function importBytes(bytes: Buffer): Column {
  return importColumn('uint8', [{ length: bytes.length, values: bytes }]);
}

/** A copy of some of a column of bytes. */
export function bytesIn(column: Column, first: number, count: number): Buffer {
  return native(() => addon.readColumn(column.id, first, count)).values;
}
