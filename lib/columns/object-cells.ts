// An `object` cell is stored as bytes: a tag, then a payload. Equal values have equal bytes, and
// the bytes of values of one kind sort as the values do; so kernels move, group, join and sort
// these cells as text, and know nothing of JavaScript. Integers in a payload are big-endian.
//
//   tag          payload
//   1 boolean    0 or 1
//   2 number     the float64 at or below it, in sortable form; then a uint16 that is 0, or for an
//                integer from 2^53 on, 1 + what it has above that float
//   3 timestamp  seconds as a sortable int64, nanoseconds as a uint32, then the zone's name
//   4 timedelta  seconds and nanoseconds, likewise
//   5 text       UTF-8
//   6 list       for each item, a uint32 size and that many bytes of a cell; 0 if it is missing
//   7 reference  a heap's number and a place in it, as uint32: any other JavaScript value. An
//                `Interval` is in no heap: it has its ends as cells of one size, then the sides it is closed on
//                Nor is a `Period`: it has a timestamp cell, with its ordinal for seconds and its frequency for a zone
//
// Only readers of files make the rest. What JavaScript gives of these kinds is kept by reference.
//   8 bytes      those of a Uint8Array
//   9 struct     a plain object, as the items of a list: a text cell for a name, its value, and so on
//  10 map        a Map, likewise: a key, its value, and so on
//  11 bigint     the digits of an integer beyond 64 bits. JavaScript's are stored this way too
import { Period } from '../values/frequencies/period.js';
import { periodUnit } from '../values/frequencies/period-unit.js';
import { BRACKETS, type Closed, Interval, type IntervalEnd } from '../values/interval.js';
import { floorDivide, NANOSECONDS } from '../values/time-unit.js';
import { Timedelta } from '../values/timedelta.js';
import { nanosecondsOf, Timestamp } from '../values/timestamp.js';
import { fromBigInt, isMissing } from '../values/value.js';

export const TAG = {
  boolean: 1,
  number: 2,
  timestamp: 3,
  timedelta: 4,
  text: 5,
  list: 6,
  reference: 7,
  bytes: 8,
  struct: 9,
  map: 10,
  bigint: 11,
} as const;

/** A list that is nested deeper, as one that contains itself is, is kept by reference. */
const DEEPEST = 32;
const SIGN = 1n << 63n;

const NUMBER_BYTES = 11;
const REFERENCE_BYTES = 9;
const SIDES = Object.keys(BRACKETS) as Closed[];

let heapCount = 0;

/** The values that one array's cells refer to. */
export class Heap {
  readonly number = heapCount++;
  readonly values: unknown[] = [];
  readonly #places = new Map<unknown, number>();

  placeOf(value: unknown): number {
    if (!this.#places.has(value)) this.#places.set(value, this.values.push(value) - 1);
    return this.#places.get(value) as number;
  }
}

/** Stored as a struct, and not by reference. */
export class Struct {
  /** A name, its value, and so on. */
  readonly items: readonly unknown[];

  constructor(items: readonly unknown[]) {
    this.items = items;
  }
}

function cell(tag: number, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(1 + size);
  bytes[0] = tag;
  return bytes;
}

function encodeNumber(float: number, excess: number): Buffer {
  const bytes = cell(TAG.number, NUMBER_BYTES - 1);
  bytes.writeDoubleBE(float + 0, 1);
  if (float < 0) for (let i = 1; i <= 8; i++) bytes[i] ^= 0xff;
  else bytes[1] ^= 0x80;
  bytes.writeUInt16BE(excess, 9);
  return bytes;
}

function encodeInteger(value: bigint): Buffer {
  if (typeof fromBigInt(value) === 'number') return encodeNumber(Number(value), 0);
  const spare = BigInt((value < 0n ? -value - 1n : value).toString(2).length - 53);
  const floor = (value >> spare) << spare;
  return encodeNumber(Number(floor), Number(value - floor) + 1);
}

function encodeTime(tag: number, nanoseconds: bigint, zone: string): Buffer {
  const bytes = cell(tag, 12 + Buffer.byteLength(zone));
  const seconds = floorDivide(nanoseconds, NANOSECONDS.s);
  bytes.writeBigUInt64BE(seconds + SIGN, 1);
  bytes.writeUInt32BE(Number(nanoseconds - seconds * NANOSECONDS.s), 9);
  bytes.write(zone, 13);
  return bytes;
}

function encodeInterval({ left, right, closed }: Interval<IntervalEnd>, heap: Heap): Buffer {
  const ends = [left, right].map((end) => encodeCell(end, heap));
  return Buffer.concat([Buffer.of(TAG.reference), ...ends, Buffer.of(SIDES.indexOf(closed))]);
}

function encodePeriod({ value, freqstr }: Period): Buffer {
  const time = encodeTime(TAG.timestamp, value * NANOSECONDS.s, freqstr);
  return Buffer.concat([Buffer.of(TAG.reference), time]);
}

function nestsWithin(list: readonly unknown[], depth: number): boolean {
  return depth > 0 && list.every((item) => !Array.isArray(item) || nestsWithin(item, depth - 1));
}

/** A list, struct or map, from the cells of its items. */
export function encodeItems(tag: number, items: readonly Buffer[]): Buffer {
  const bytes = cell(
    tag,
    items.reduce((size, item) => size + 4 + item.length, 0),
  );
  let at = 1;
  for (const item of items) at += 4 + item.copy(bytes, bytes.writeUInt32BE(item.length, at));
  return bytes;
}

/** No bytes, for a missing value. */
export function encodeCell(value: unknown, heap: Heap): Buffer {
  if (isMissing(value)) return Buffer.alloc(0);
  if (typeof value === 'boolean') return Buffer.of(TAG.boolean, Number(value));
  if (typeof value === 'number') return encodeNumber(value, 0);
  if (typeof value === 'bigint' && value >= -SIGN && value < 2n * SIGN) return encodeInteger(value);
  if (typeof value === 'bigint') return Buffer.from(String.fromCharCode(TAG.bigint) + value);
  if (typeof value === 'string') return Buffer.from(String.fromCharCode(TAG.text) + value);
  if (value instanceof Timedelta) return encodeTime(TAG.timedelta, value.value, '');
  if (value instanceof Date) {
    const zone = value instanceof Timestamp ? value.tz : null;
    return encodeTime(TAG.timestamp, nanosecondsOf(value), zone ?? '');
  }
  if (Array.isArray(value) && nestsWithin(value, DEEPEST)) {
    return encodeItems(
      TAG.list,
      Array.from(value, (item) => encodeCell(item, heap)),
    );
  }
  if (value instanceof Period) return encodePeriod(value);
  if (value instanceof Struct) {
    return encodeItems(
      TAG.struct,
      value.items.map((item) => encodeCell(item, heap)),
    );
  }
  if (value instanceof Interval) return encodeInterval(value, heap);
  const bytes = cell(TAG.reference, REFERENCE_BYTES - 1);
  bytes.writeUInt32BE(heap.placeOf(value), bytes.writeUInt32BE(heap.number, 1));
  return bytes;
}

const isText = (value: unknown): value is string => typeof value === 'string';

/** Cells, end to end. Text and lists of it, the commonest, are written with no buffer of their own. */
export function encodeCells(values: readonly unknown[], heap: Heap) {
  const offsets = new Int32Array(values.length + 1);
  let bytes = Buffer.allocUnsafe(16 * values.length);
  let size = 0;
  const reserve = (count: number): void => {
    if (size + count > bytes.length) bytes = Buffer.concat([bytes], 2 * size + count);
  };
  const writeText = (text: string): void => {
    bytes[size++] = TAG.text;
    size += bytes.write(text, size);
  };
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (isText(value)) {
      reserve(1 + 3 * value.length);
      writeText(value);
    } else if (Array.isArray(value) && value.findIndex((item) => !isText(item)) < 0) {
      reserve(value.reduce((most, item) => most + 5 + 3 * item.length, 1));
      bytes[size++] = TAG.list;
      for (const item of value) {
        size += 4;
        const start = size;
        writeText(item);
        bytes.writeUInt32BE(size - start, start - 4);
      }
    } else {
      const other = encodeCell(value, heap);
      reserve(other.length);
      size += other.copy(bytes, size);
    }
    offsets[i + 1] = size;
  }
  return { values: offsets, bytes: bytes.subarray(0, size) };
}

function decodeNumber(bytes: Buffer): number | bigint {
  const negative = bytes[1] < 0x80;
  const bits = Buffer.from(bytes.subarray(1, 9));
  if (negative) for (let i = 0; i < 8; i++) bits[i] ^= 0xff;
  else bits[0] ^= 0x80;
  const excess = bytes.readUInt16BE(9);
  return excess === 0 ? bits.readDoubleBE() : BigInt(bits.readDoubleBE()) + BigInt(excess - 1);
}

function decodeTime(bytes: Buffer): bigint {
  return (bytes.readBigUInt64BE(1) - SIGN) * NANOSECONDS.s + BigInt(bytes.readUInt32BE(9));
}

function decodeInterval(bytes: Buffer): Interval<IntervalEnd> {
  const ends = [bytes.subarray(1, bytes.length / 2), bytes.subarray(bytes.length / 2, -1)];
  const [left, right] = ends
    .map((end) => decodeCell(end, new Map()) as IntervalEnd | bigint)
    .map((end) => (typeof end === 'bigint' ? Number(end) : end));
  return new Interval(left, right, { closed: SIDES[bytes[bytes.length - 1]] });
}

function decodePeriod(time: Buffer): Period {
  return Period.of(decodeTime(time) / NANOSECONDS.s, periodUnit(time.toString('utf8', 13)));
}

function decodeItems(bytes: Buffer, heaps: ReadonlyMap<number, Heap>): unknown[] {
  const items: unknown[] = [];
  for (let at = 1; at < bytes.length; at += 4 + bytes.readUInt32BE(at)) {
    items.push(decodeCell(bytes.subarray(at + 4, at + 4 + bytes.readUInt32BE(at)), heaps));
  }
  return items;
}

function inPairs(items: readonly unknown[]): [unknown, unknown][] {
  return Array.from({ length: items.length >> 1 }, (_, i) => [items[2 * i], items[2 * i + 1]]);
}

export function decodeCell(bytes: Buffer, heaps: ReadonlyMap<number, Heap>): unknown {
  switch (bytes[0]) {
    case TAG.boolean:
      return bytes[1] === 1;
    case TAG.number:
      return decodeNumber(bytes);
    case TAG.timestamp:
      return new Timestamp(decodeTime(bytes), { tz: bytes.toString('utf8', 13) || null });
    case TAG.timedelta:
      return new Timedelta(decodeTime(bytes));
    case TAG.text:
      return bytes.toString('utf8', 1);
    case TAG.list:
      return decodeItems(bytes, heaps);
    case TAG.bytes:
      return new Uint8Array(bytes.subarray(1));
    case TAG.struct:
      return Object.fromEntries(inPairs(decodeItems(bytes, heaps)));
    case TAG.map:
      return new Map(inPairs(decodeItems(bytes, heaps)));
    case TAG.bigint:
      return BigInt(bytes.toString('latin1', 1));
    case TAG.reference:
      // A period ends in a letter of its frequency.
      if (bytes.length > REFERENCE_BYTES)
        return bytes[bytes.length - 1] < SIDES.length
          ? decodeInterval(bytes)
          : decodePeriod(bytes.subarray(1));
      return heaps.get(bytes.readUInt32BE(1))?.values[bytes.readUInt32BE(5)];
    default:
      return null;
  }
}
