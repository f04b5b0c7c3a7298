// From JavaScript values to a native column.
import type { Buffers, Column } from '../engine/addon.js';
import { importColumn } from '../engine/local.js';
import { settings } from '../engine/settings.js';
import { type DType, isTemporal } from '../types/dtype.js';
import { NANOSECONDS } from '../values/time-unit.js';
import type { Timedelta } from '../values/timedelta.js';
import { nanosecondsOf } from '../values/timestamp.js';
import { isMissing, isTypedArray } from '../values/value.js';
import { bitmapOf } from './bitmap.js';
import { encodeCell, Heap } from './object-cells.js';
import { type NumberStorage, TYPED_ARRAY, viewAs } from './typed-arrays.js';

type Values = readonly unknown[];

function validityOf(values: Values): Uint8Array {
  return bitmapOf(values.length, (i) => !isMissing(values[i]));
}

/** Writes each number's two halves, which is many times faster than making a BigInt of it. */
function wideIntegers(values: Values): ArrayBufferView {
  const integers = new BigInt64Array(values.length);
  const halves = viewAs('int32', integers);
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof value === 'number') {
      halves[2 * i] = value;
      halves[2 * i + 1] = Math.floor(value / 2 ** 32);
    } else if (typeof value === 'bigint') {
      integers[i] = value;
    }
  }
  return integers;
}

function numbers(values: Values, storage: NumberStorage): ArrayBufferView {
  if (storage === 'int64' || storage === 'uint64') return wideIntegers(values);
  const cells = new TYPED_ARRAY[storage](values.length);
  for (let i = 0; i < values.length; i++) cells[i] = Number(values[i]);
  return cells;
}

function offsetsOf<T>(cells: readonly T[], size: (cell: T) => number): Int32Array {
  const offsets = new Int32Array(cells.length + 1);
  for (let i = 0; i < cells.length; i++) offsets[i + 1] = offsets[i] + size(cells[i]);
  return offsets;
}

function plainText(texts: readonly string[]): Buffers {
  const byCharacter = offsetsOf(texts, (text) => text.length);
  const characters = byCharacter[texts.length];
  // Encoding all at once is the fast way, and is right if there is one byte to each character.
  const joined = characters >= 0 && characters < 2 ** 28 ? Buffer.from(texts.join('')) : undefined;
  if (joined?.length === characters)
    return { length: texts.length, values: byCharacter, bytes: joined };
  const values = offsetsOf(texts, (text) => Buffer.byteLength(text));
  const bytes = Buffer.allocUnsafe(values[texts.length]);
  texts.forEach((text, i) => void bytes.write(text, values[i]));
  return { length: texts.length, values, bytes };
}

/** With a dictionary, unless too many values are new. */
function text(values: Values): Buffers {
  const asText = (value: unknown): string => (typeof value === 'string' ? value : '');
  const codeOf = new Map<string, number>();
  const codes = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const value = asText(values[i]);
    let code = codeOf.get(value);
    if (code === undefined) {
      code = codeOf.size;
      if (code >= values.length / 8) return plainText(Array.from(values, asText));
      codeOf.set(value, code);
    }
    codes[i] = code;
  }
  return { length: values.length, values: codes, dictionary: plainText([...codeOf.keys()]) };
}

function cellsOf(values: Values, type: DType, heap: Heap): Buffers {
  const { length } = values;
  if (type.kind === 'str') return text(values);
  if (type.kind === 'bool') return { length, values: bitmapOf(length, (i) => values[i] === true) };
  if (type.kind === 'object') {
    const cells = Array.from(values, (value) => encodeCell(value, heap));
    return { length, values: offsetsOf(cells, (cell) => cell.length), bytes: Buffer.concat(cells) };
  }
  if (!isTemporal(type)) return { length, values: numbers(values, type.storage as NumberStorage) };
  const ticks = values.map((value) =>
    isMissing(value) ? 0n : ticksOf(value, NANOSECONDS[type.unit]),
  );
  return { length, values: wideIntegers(ticks) };
}

/** A Date or a Timedelta as a count of units. */
export function ticksOf(value: unknown, unit: bigint): bigint {
  return (value instanceof Date ? nanosecondsOf(value) : (value as Timedelta).value) / unit;
}

/**
 * Copies values that `type` holds; for a category, its codes. With a `width`, they are a block's
 * cells, row by row.
 */
export function encodeColumn(values: ArrayLike<unknown>, type: DType, width = 1): Column {
  const size = Math.max(1, Math.floor(settings.chunkRows / width)) * width;
  const heap = new Heap();
  const raw =
    isTypedArray(values) && values instanceof (TYPED_ARRAY[type.storage as NumberStorage] ?? Heap);
  const chunks: Buffers[] = [];
  for (let first = 0; first < values.length; first += size) {
    if (raw) {
      const part = values.subarray(first, first + size);
      chunks.push({ length: part.length, values: part });
    } else {
      const part: Values = Array.prototype.slice.call(values, first, first + size);
      chunks.push({ ...cellsOf(part, type, heap), validity: validityOf(part) });
    }
  }
  const column = importColumn(type.storage, chunks, width);
  if (heap.values.length > 0) column.heaps = new Set([heap]);
  return column;
}
