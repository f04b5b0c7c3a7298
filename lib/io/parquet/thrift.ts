// Thrift's compact protocol, by hyparquet. That trusts the sizes that it reads, so they are checked first.
import { createRequire } from 'node:module';
import type * as Thrift from 'hyparquet/src/thrift.js';
import { checkHeapRoom } from '../../columns/heap-room.js';
import { ParserError } from '../../errors.js';

const require = createRequire(import.meta.url);

export function expected(what: string): ParserError {
  return new ParserError(`expected ${what}`);
}

const [TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, STRUCT] = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 12,
];

const DEEPEST = 16;
/** Roughly what a value takes once it is in the heap. */
const VALUE_BYTES = 64;

/** Walks a struct. Every list must have the items that it declares, so it allocates nothing. */
function countValues(bytes: Uint8Array): number {
  const malformed = (): ParserError => expected('a well-formed footer');
  let [at, count] = [0, 0];

  function byte(): number {
    if (at >= bytes.length) throw malformed();
    return bytes[at++];
  }

  function varint(most: number): number {
    for (let [value, k] = [0, 0]; k < most; k++) {
      const next = byte();
      value += (next & 0x7f) * 128 ** k;
      if (next < 0x80) return value;
    }
    throw malformed();
  }

  function pass(type: number, depth: number): void {
    count++;
    if (depth > DEEPEST) throw expected(`a footer that nests at most ${DEEPEST} deep`);
    if (type === I16 || type === I32 || type === I64) {
      varint(type === I64 ? 10 : 5);
    } else if (type === BYTE || type === DOUBLE || type === BINARY) {
      const size = type === BINARY ? varint(5) : type === BYTE ? 1 : 8;
      at += size;
    } else if (type === LIST) {
      const head = byte();
      const item = (head & 15) === TRUE || (head & 15) === FALSE ? BYTE : head & 15;
      for (let rest = head >> 4 === 15 ? varint(5) : head >> 4; rest > 0; rest--)
        pass(item, depth + 1);
    } else if (type === STRUCT) {
      for (let head = byte(); (head & 15) !== 0; head = byte()) {
        if (head >> 4 === 0) varint(2);
        pass(head & 15, depth + 1);
      }
    } else if (type !== TRUE && type !== FALSE) {
      throw malformed();
    }
    if (at > bytes.length) throw malformed();
  }

  pass(STRUCT, 0);
  return count;
}

/** What hyparquet calls each field, made once. */
const KEYS: string[] = [];

/** A struct's fields, by their numbers. One of another type than is asked for is as if absent. */
export class Struct {
  readonly #fields: Readonly<Record<string, unknown>>;

  private constructor(fields: object) {
    this.#fields = fields as Record<string, unknown>;
  }

  static parse(bytes: Uint8Array): Struct {
    checkHeapRoom(countValues(bytes), VALUE_BYTES, 'entries of a Parquet footer');
    const { deserializeTCompactProtocol }: typeof Thrift = require('hyparquet/src/thrift.js');
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    return new Struct(deserializeTCompactProtocol({ view, offset: 0 }));
  }

  static #from(value: unknown): Struct | undefined {
    const isStruct = typeof value === 'object' && value?.constructor === Object;
    return isStruct ? new Struct(value) : undefined;
  }

  #at(id: number): unknown {
    KEYS[id] ??= `field_${id}`;
    return this.#fields[KEYS[id]];
  }

  integer(id: number): number | undefined {
    const value = this.#at(id);
    const number = typeof value === 'bigint' ? Number(value) : value;
    return Number.isSafeInteger(number) ? (number as number) : undefined;
  }

  /** An integer that must be there, and not be negative. */
  count(id: number, what: string): number {
    const value = this.integer(id);
    if (value === undefined || value < 0) throw expected(what);
    return value;
  }

  flag(id: number): boolean {
    return this.#at(id) === true;
  }

  bytes(id: number): Buffer | undefined {
    const value = this.#at(id);
    if (!(value instanceof Uint8Array)) return undefined;
    return Buffer.from(value.buffer, value.byteOffset, value.length);
  }

  text(id: number): string | undefined {
    return this.bytes(id)?.toString();
  }

  struct(id: number): Struct | undefined {
    return Struct.#from(this.#at(id));
  }

  structs(id: number): Struct[] {
    const list = this.#at(id);
    return Array.isArray(list) ? list.map((item) => Struct.#from(item) ?? new Struct({})) : [];
  }

  /** The number of a union's member. */
  get chosen(): number {
    return Number(Object.keys(this.#fields)[0]?.slice('field_'.length));
  }
}
