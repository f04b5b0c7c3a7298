// From JavaScript values to a native column.

import type { Buffers, Column } from '../engine/addon.js';
import { importColumn } from '../engine/local.js';
import { settings } from '../engine/settings.js';
import { OverflowError } from '../errors.js';
import { type DType, isTemporal } from '../types/dtype.js';
import { typeOfValues } from '../types/infer.js';
import { digitsAt } from '../values/decimal.js';
import { quote } from '../values/describe.js';
import type { Period } from '../values/frequencies/period.js';
import { NANOSECONDS } from '../values/time-unit.js';
import type { Timedelta } from '../values/timedelta.js';
import { nanosecondsOf } from '../values/timestamp.js';
import { isMissing, isTypedArray } from '../values/value.js';
import { bitmapOf } from './bitmap.js';
import { DECIMAL_BYTES, writeDecimal } from './decimal-cells.js';
import { encodeCells, Heap } from './object-cells.js';
import { type NumberStorage, TYPED_ARRAY, viewAs } from './typed-arrays.js';

type Values = readonly unknown[];

function validityOf(values: Values): Uint8Array {
  const validity = new Uint8Array(Math.ceil(values.length / 8)).fill(0xff);
  for (let i = 0; i < values.length; i++) {
    if (typeof values[i] !== 'string' && isMissing(values[i])) validity[i >>> 3] &= ~(1 << (i & 7));
  }
  return validity;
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

export function offsetsOf<T>(cells: readonly T[], size: (cell: T) => number): Int32Array {
  const offsets = new Int32Array(cells.length + 1);
  for (let i = 0; i < cells.length; i++) offsets[i + 1] = offsets[i] + size(cells[i]);
  return offsets;
}

/** What is not text is empty. */
export function plainText(cells: Values): Buffers {
  const { length } = cells;
  const texts = new Array<string>(length);
  const offsets = new Int32Array(length + 1);
  let characters = 0;
  for (let i = 0; i < length; i++) {
    const cell = cells[i];
    texts[i] = typeof cell === 'string' ? cell : '';
    characters += texts[i].length;
    offsets[i + 1] = characters;
  }
  // Encoding all at once is the fast way, and is right if there is one byte to each character.
  const joined = characters < 2 ** 28 ? Buffer.from(texts.join('')) : undefined;
  if (joined?.length === characters) return { length, values: offsets, bytes: joined };
  const values = offsetsOf(texts, (text) => Buffer.byteLength(text));
  const bytes = Buffer.allocUnsafe(values[length]);
  texts.forEach((text, i) => void bytes.write(text, values[i]));
  return { length, values, bytes };
}

function decimals(values: Values, scale: number): Buffers {
  const bytes = Buffer.alloc(DECIMAL_BYTES * values.length);
  for (let i = 0; i < values.length; i++)
    writeDecimal(bytes, DECIMAL_BYTES * i, digitsAt(scale, values[i]) ?? 0n);
  return { length: values.length, values: offsetsOf(values, () => DECIMAL_BYTES), bytes };
}

function cellsOf(values: Values, type: DType, heap: Heap): Buffers {
  const { length } = values;
  if (type.kind === 'str') return plainText(values);
  if (type.kind === 'decimal') return decimals(values, type.scale);
  if (type.kind === 'bool') return { length, values: bitmapOf(length, (i) => values[i] === true) };
  if (type.kind === 'object') return { length, ...encodeCells(values, heap) };
  if (type.kind === 'period') {
    const ordinals = values.map((value) => (isMissing(value) ? 0n : (value as Period).value));
    return { length, values: wideIntegers(ordinals) };
  }
  if (!isTemporal(type)) return { length, values: numbers(values, type.storage as NumberStorage) };
  const ticks = values.map((value) =>
    isMissing(value) ? 0n : ticksOf(value, NANOSECONDS[type.unit]),
  );
  return { length, values: wideIntegers(ticks) };
}

/** A Date or a Timedelta as a count of units. */
export function ticksOf(value: unknown, unit: bigint): bigint {
  const ticks = (value instanceof Date ? nanosecondsOf(value) : (value as Timedelta).value) / unit;
  if (BigInt.asIntN(64, ticks) === ticks) return ticks;
  throw new OverflowError(`${quote(value)} does not fit 64 bits in the unit of its column`);
}

/** Cuts `length` cells into chunks of whole rows. */
export function chunksOf(
  length: number,
  width: number,
  chunk: (first: number, count: number) => Buffers,
): Buffers[] {
  const size = Math.max(1, Math.floor(settings.chunkRows / width)) * width;
  return Array.from({ length: Math.ceil(length / size) }, (_, k) =>
    chunk(k * size, Math.min(size, length - k * size)),
  );
}

/**
 * Copies values that `type` holds; for a category, its codes. With a `width`, they are a block's
 * cells, row by row.
 */
export function encodeColumn(values: ArrayLike<unknown>, type: DType, width = 1): Column {
  const heap = new Heap();
  const raw = isTypedArray(values) && typeOfValues(values).storage === type.storage;
  const chunks = chunksOf(values.length, width, (first, length) => {
    if (raw) return { length, values: values.subarray(first, first + length) };
    const part: Values = Array.prototype.slice.call(values, first, first + length);
    return { ...cellsOf(part, type, heap), validity: validityOf(part) };
  });
  const column = importColumn(type.storage, chunks, width);
  if (heap.values.length > 0) column.heaps = new Set([heap]);
  return column;
}
