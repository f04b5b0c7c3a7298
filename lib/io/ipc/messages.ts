// Finds the schema and the batches of an Arrow file or stream. Only their headers are read.
import { ParserError } from '../../errors.js';
import { expected, lengthAt, Table } from './flatbuffer.js';
import { CONTINUATION, HEADER, type Schema, schemaIn, V4 } from './schema.js';

export const MAGIC = 'ARROW1';

/** A file's footer gives each batch an offset, the size of its header and that of its body. */
export const BLOCK_BYTES = 24;

const MOST_ROWS = 2 ** 31 - 1;
const LONGEST_HEADER = 2 ** 28;

/** Arrays of nulls and of runs take no room, so they could claim any length. */
const mostRowsIn = (bytes: number): number => 2 ** 26 + 2 ** 15 * bytes;

export interface Bytes {
  readonly size: number;
  /** The range is within `size`. */
  at(offset: number, count: number): Buffer;
}

export interface Block {
  readonly rows: number;
  /** As `IpcBlocks` lists them. */
  readonly numbers: readonly number[];
}

export interface Messages {
  readonly schema: Schema;
  /** Unions had a bitmap of validity, until version 5. */
  readonly isV4: boolean;
  readonly batches: readonly Block[];
  readonly dictionaries: ReadonlyMap<number, readonly Block[]>;
}

interface Message {
  readonly table: Table;
  /** The offsets of its header, of its body and of what follows. */
  readonly start: number;
  readonly body: number;
  readonly end: number;
}

function cutShort(what: string): ParserError {
  return new ParserError(`the Arrow data is cut short or corrupt: expected ${what}`);
}

function headerAt(bytes: Bytes, start: number, size: number): Table {
  if (size < 0 || size > LONGEST_HEADER || start < 0 || start + size > bytes.size)
    throw cutShort(`a header of ${size} bytes at offset ${start}`);
  return Table.root(bytes.at(start, size));
}

/** For the mark that ends a stream, it gives the offset that follows. */
function messageAt(bytes: Bytes, offset: number): Message | number {
  const word = (at: number): number => {
    if (at + 4 > bytes.size) throw cutShort(`a message at offset ${offset}`);
    return bytes.at(at, 4).readInt32LE();
  };
  const start = offset + (word(offset) === CONTINUATION ? 8 : 4);
  const size = word(start - 4);
  if (size === 0) return start;
  const table = headerAt(bytes, start, size);
  const [body, end] = [start + size, start + size + table.integer(3, 'Int64')];
  if (end > bytes.size) throw cutShort(`a batch that ends at offset ${end}`);
  return { table, start, body, end };
}

class Index implements Messages {
  readonly schema: Schema;
  readonly isV4: boolean;
  readonly batches: Block[] = [];
  readonly dictionaries = new Map<number, Block[]>();
  /** For each dictionary, the entries that it has had, and how many of them have been replaced. */
  readonly #entries = new Map<number, { all: number; replaced: number }>();
  #order = 0;
  #spareRows: number;
  #spareBytes: number;

  /** @param holder A message or a footer: both start with the version. */
  constructor({ size }: Bytes, holder: Table, schema: Table | undefined) {
    const version = holder.integer(0, 'Int16');
    this.schema = schemaIn(schema);
    if (version < V4) throw new ParserError('data from before Arrow 0.8 cannot be read');
    this.isV4 = version === V4;
    [this.#spareRows, this.#spareBytes] = [mostRowsIn(size), size];
  }

  add(message: Message): void {
    const [kind, header] = [message.table.integer(1, 'Int8'), message.table.table(2)];
    if (header && kind === HEADER.batch) {
      this.batches.push(this.#block(message, header, 0));
      return;
    }
    const batch = kind === HEADER.dictionary && header?.table(1);
    if (!header || !batch) throw expected(`a batch at offset ${message.start}`);
    const id = header.integer(0, 'Int64');
    const entries = this.#entries.get(id) ?? { all: 0, replaced: 0 };
    if (header.integer(2, 'Int8') === 0) entries.replaced = entries.all;
    const block = this.#block(message, batch, entries.replaced);
    entries.all += block.rows;
    this.#entries.set(id, entries);
    if (!this.dictionaries.has(id)) this.dictionaries.set(id, []);
    this.dictionaries.get(id)?.push(block);
  }

  #block({ start, body, end }: Message, batch: Table, replaced: number): Block {
    const rows = batch.integer(0, 'Int64');
    const nodes = batch.structs(1, 16);
    if (nodes.length > 0 && lengthAt(nodes, 0) !== rows) throw expected('a cell for each row');
    this.#spareRows -= rows;
    this.#spareBytes -= end - start;
    if (rows > MOST_ROWS || this.#spareRows < 0)
      throw expected(`rows in proportion to its size, found a batch of ${rows}`);
    if (this.#spareBytes < 0) throw expected('batches that do not overlap');
    const compression = batch.table(3);
    const codec = compression ? compression.integer(0, 'Int8') + 1 : 0;
    if (compression && codec !== 1 && codec !== 2) throw expected('LZ4 or Zstandard as its codec');
    const lists = [batch.vector(1, 16), batch.vector(2, 16), batch.vector(4, 8)];
    const extents = lists.flatMap(({ first, bytes }) => [start + first, bytes.length]);
    return { rows, numbers: [rows, this.#order++, replaced, codec, ...extents, body, end - body] };
  }
}

function fileMessages(bytes: Bytes): Messages {
  const tail = bytes.size - 4 - MAGIC.length;
  if (tail < 8 || bytes.at(tail + 4, MAGIC.length).toString() !== MAGIC)
    throw cutShort('the footer of a file');
  const size = bytes.at(tail, 4).readInt32LE();
  const footer = headerAt(bytes, tail - size, size);
  const index = new Index(bytes, footer, footer.table(1));
  // Each dictionary is whole for every batch, wherever in the file its parts are.
  for (const blocks of [footer.structs(2, BLOCK_BYTES), footer.structs(3, BLOCK_BYTES)]) {
    for (let at = 0; at < blocks.length; at += BLOCK_BYTES) {
      const message = messageAt(bytes, lengthAt(blocks, at));
      if (typeof message === 'number') throw expected('a batch where the footer says there is one');
      index.add(message);
    }
  }
  return index;
}

function streamMessages(bytes: Bytes): Messages {
  let message = messageAt(bytes, 0);
  if (typeof message === 'number' || message.table.integer(1, 'Int8') !== HEADER.schema)
    throw expected('a schema');
  const index = new Index(bytes, message.table, message.table.table(2));
  // The format lets a stream end after any message, with no mark.
  while (message.end < bytes.size) {
    message = messageAt(bytes, message.end);
    if (message === bytes.size) break;
    if (typeof message === 'number')
      throw expected(`no more bytes after its end, at offset ${message}`);
    index.add(message);
  }
  return index;
}

export function messagesIn(bytes: Bytes): Messages {
  const start = bytes.at(0, Math.min(bytes.size, 8));
  const startsWith = (magic: string): boolean => start.toString('latin1').startsWith(magic);
  if (startsWith(MAGIC)) return fileMessages(bytes);
  if (startsWith('FEA1'))
    throw new ParserError('this is Feather version 1, which cannot be read. Save it as version 2');
  if (startsWith('PAR1')) throw new ParserError('this is a Parquet file. Use readParquet');
  const first = start.length < 8 ? 0 : start.readInt32LE();
  if (first !== CONTINUATION && !(first > 0 && first < bytes.size))
    throw new ParserError('expected an Arrow file or stream, found other bytes');
  return streamMessages(bytes);
}
