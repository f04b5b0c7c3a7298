// Writing Thrift's compact protocol, as much of it as a Parquet footer needs.

/** Fields by their id. Those that are `undefined` are left out. */
export type Struct = { readonly [id: number]: Value | undefined };

/** A number is an i32, which enums are too, and a bigint an i64. A list's items are of one kind. */
export type Value =
  boolean | Byte | number | bigint | string | Uint8Array | readonly Value[] | Struct;

export class Byte {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
}

const TYPE = { true: 1, false: 2, byte: 3, i32: 5, i64: 6, binary: 8, list: 9, struct: 12 };

function typeOf(value: Value): number {
  if (typeof value === 'number') return TYPE.i32;
  if (typeof value === 'bigint') return TYPE.i64;
  if (typeof value === 'boolean') return TYPE[`${value}`];
  if (typeof value === 'string' || value instanceof Uint8Array) return TYPE.binary;
  if (Array.isArray(value)) return TYPE.list;
  return value instanceof Byte ? TYPE.byte : TYPE.struct;
}

class Encoder {
  bytes = Buffer.allocUnsafe(4096);
  size = 0;

  #reserve(count: number): void {
    if (this.size + count > this.bytes.length)
      this.bytes = Buffer.concat([this.bytes], 2 * (this.size + count));
  }

  #byte(value: number): void {
    this.#reserve(1);
    this.bytes[this.size++] = value;
  }

  #varint(value: number): void {
    let rest = value;
    for (; rest >= 0x80; rest = Math.floor(rest / 0x80)) this.#byte((rest % 0x80) | 0x80);
    this.#byte(rest);
  }

  #binary(value: Uint8Array): void {
    this.#varint(value.length);
    this.#reserve(value.length);
    this.bytes.set(value, this.size);
    this.size += value.length;
  }

  #list(items: readonly Value[]): void {
    this.#byte((Math.min(items.length, 15) << 4) | typeOf(items[0] ?? {}));
    if (items.length >= 15) this.#varint(items.length);
    for (const item of items) this.#value(item);
  }

  /** No id here is more than 15 above the one before. */
  struct(fields: Struct): void {
    let last = 0;
    for (const key in fields) {
      const value = fields[key];
      if (value === undefined) continue;
      this.#byte(((Number(key) - last) << 4) | typeOf(value));
      last = Number(key);
      if (typeof value !== 'boolean') this.#value(value);
    }
    this.#byte(0);
  }

  /** No number in a footer is negative. */
  #value(value: Value): void {
    if (typeof value === 'number' || typeof value === 'bigint') this.#varint(2 * Number(value));
    else if (typeof value === 'string') this.#binary(Buffer.from(value));
    else if (value instanceof Uint8Array) this.#binary(value);
    else if (Array.isArray(value)) this.#list(value);
    else if (value instanceof Byte) this.#byte(value.value);
    else this.struct(value as Struct);
  }
}

export function thriftBytes(struct: Struct): Buffer {
  const encoder = new Encoder();
  encoder.struct(struct);
  return encoder.bytes.subarray(0, encoder.size);
}
