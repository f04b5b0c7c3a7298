// FlatBuffers, in which Arrow's metadata is written. The package's builder is used as it is; its
// reader checks nothing, so untrusted bytes are read here.
import { createRequire } from 'node:module';
import type { Builder } from 'flatbuffers';
import { ParserError } from '../../errors.js';

const SIZES = { Int8: 1, Int16: 2, Int32: 4, Int64: 8 } as const;

export type Width = keyof typeof SIZES;

export function expected(what: string): ParserError {
  return new ParserError(`malformed Arrow data: expected ${what}`);
}

/** A count or an offset. */
export function lengthAt(bytes: Buffer, at: number): number {
  const length = Number(bytes.readBigInt64LE(at));
  if (length >= 0 && Number.isSafeInteger(length)) return length;
  throw expected(`a length, found ${length}`);
}

interface Document {
  readonly bytes: Buffer;
  /** Bytes that may yet be read. Tables can share parts, so a few could stand for a vast tree. */
  allowance: number;
}

function span(document: Document, at: number, size: number): Buffer {
  if (at < 0 || size < 0 || at + size > document.bytes.length)
    throw expected('metadata that lies within its message');
  document.allowance -= size;
  if (document.allowance < 0) throw expected('metadata that does not repeat itself');
  return document.bytes.subarray(at, at + size);
}

const follow = (document: Document, at: number): number =>
  at + span(document, at, 4).readUInt32LE();

/** Fields are known by their slot: their place in the format's definition. */
export class Table {
  readonly #document: Document;
  readonly #start: number;
  readonly #slots: number;

  private constructor(document: Document, reference: number) {
    this.#document = document;
    this.#start = follow(document, reference);
    this.#slots = this.#start - span(document, this.#start, 4).readInt32LE();
  }

  static root(bytes: Buffer): Table {
    return new Table({ bytes, allowance: 2 ** 16 + 16 * bytes.length }, 0);
  }

  #find(slot: number): number | undefined {
    const entry = (at: number): number => span(this.#document, this.#slots + at, 2).readUInt16LE();
    const offset = 4 + 2 * slot < entry(0) ? entry(4 + 2 * slot) : 0;
    return offset === 0 ? undefined : this.#start + offset;
  }

  integer(slot: number, width: Width, fallback = 0): number {
    const at = this.#find(slot);
    if (at === undefined) return fallback;
    const bytes = span(this.#document, at, SIZES[width]);
    return width === 'Int64' ? lengthAt(bytes, 0) : bytes.readIntLE(0, bytes.length);
  }

  table(slot: number): Table | undefined {
    const at = this.#find(slot);
    return at === undefined ? undefined : new Table(this.#document, at);
  }

  /** The bytes of its items, of `size` each, and where they start. */
  vector(slot: number, size: number): { first: number; bytes: Buffer } {
    const at = this.#find(slot);
    if (at === undefined) return { first: 0, bytes: Buffer.alloc(0) };
    const first = follow(this.#document, at) + 4;
    const count = span(this.#document, first - 4, 4).readUInt32LE();
    return { first, bytes: span(this.#document, first, count * size) };
  }

  /** The bytes of a vector of numbers or structs, of `size` each. */
  structs(slot: number, size: number): Buffer {
    return this.vector(slot, size).bytes;
  }

  text(slot: number): string {
    return this.structs(slot, 1).toString();
  }

  tables(slot: number): Table[] {
    const { first, bytes } = this.vector(slot, 4);
    const item = (_: unknown, i: number): Table => new Table(this.#document, first + 4 * i);
    return Array.from({ length: bytes.length / 4 }, item);
  }
}

/** What a slot is given. An array is a table's slots. */
export type Draft =
  | undefined
  | string
  | readonly Draft[]
  | { readonly integer: number; readonly width: Width }
  | { readonly tables: readonly (readonly Draft[])[] }
  | { readonly structs: Buffer; readonly size: number };

export const integer = (width: Width, value: number): Draft => ({ integer: value, width });

/** Writes what a slot refers to, and gives its offset. Numbers go in the table itself. */
function place(builder: Builder, draft: Draft): number {
  if (typeof draft === 'string') return builder.createString(draft);
  if (draft === undefined || 'integer' in draft) return 0;
  if ('structs' in draft) {
    const { structs, size } = draft;
    builder.startVector(size, structs.length / size, Math.min(size, 8));
    for (let at = structs.length - 4; at >= 0; at -= 4) builder.writeInt32(structs.readInt32LE(at));
    return builder.endVector();
  }
  if ('tables' in draft) {
    const offsets = draft.tables.map((table) => place(builder, table));
    builder.startVector(4, offsets.length, 4);
    for (const offset of offsets.reverse()) builder.addOffset(offset);
    return builder.endVector();
  }
  const offsets = draft.map((field) => place(builder, field));
  builder.startObject(draft.length);
  draft.forEach((field, slot) => {
    if (typeof field !== 'object' || !('integer' in field))
      builder.addFieldOffset(slot, offsets[slot], 0);
    else if (field.width === 'Int64') builder.addFieldInt64(slot, BigInt(field.integer), -1n);
    else builder[`addField${field.width}`](slot, field.integer, Number.NaN);
  });
  return builder.endObject();
}

/** The bytes of a root table, padded to a multiple of 8. */
export function built(root: readonly Draft[]): Buffer {
  const library: typeof import('flatbuffers') = createRequire(import.meta.url)('flatbuffers');
  const builder = new library.Builder();
  builder.finish(place(builder, root));
  const bytes = builder.asUint8Array();
  return Buffer.concat([bytes], Math.ceil(bytes.length / 8) * 8);
}
