// Flight's messages as a frame: they are joined into the stream that `readFeather` reads.
import { isDeepStrictEqual } from 'node:util';
import type { DataFrame } from '../api/dataframe.js';
import { readStream } from '../api/read-stream.js';
import { ParserError } from '../errors.js';
import { expected, lengthAt, Table } from '../io/ipc/flatbuffer.js';
import { CONTINUATION, HEADER, type Schema, schemaIn } from '../io/ipc/schema.js';
import type { Data } from './protocol.js';

export type Messages = AsyncIterable<Data> | Iterable<Data>;

/** A message with no header has only notes for some application. */
const isArrow = ({ header }: Data): boolean => header.length > 0;

/** The bytes of a message once it is unpacked; at least one for each row, as nulls take none. */
export function sizeOf(data: Data): number {
  const { header, body } = data;
  const message = isArrow(data) ? Table.root(header) : undefined;
  const kind = message?.integer(1, 'Int8');
  const content = kind === HEADER.schema ? undefined : message?.table(2);
  const batch = kind === HEADER.dictionary ? content?.table(1) : content;
  let unpacked = 0;
  if (batch?.table(3)) {
    const buffers = batch.structs(2, 16);
    for (let at = 0; at < buffers.length; at += 16) {
      const [start, length] = [lengthAt(buffers, at), lengthAt(buffers, at + 8)];
      if (length >= 8 && start + 8 <= body.length)
        unpacked += Math.max(Number(body.readBigInt64LE(start)), length);
    }
  }
  return header.length + Math.max(body.length, unpacked, batch?.integer(0, 'Int64') ?? 0);
}

function framed({ header, body }: Data, message: Table): Buffer[] {
  const length = message.integer(3, 'Int64');
  if (body.length < length) throw expected(`a body of ${length} bytes, found ${body.length}`);
  const head = Buffer.alloc(8 + Math.ceil(header.length / 8) * 8);
  header.copy(head, head.writeInt32LE(head.length - 8, head.writeInt32LE(CONTINUATION)));
  return [head, body.subarray(0, length)];
}

/** Only the first schema is kept. The dictionaries of a later part then replace those before. */
async function* joined(
  parts: AsyncIterable<Messages> | Iterable<Messages>,
): AsyncGenerator<Buffer> {
  let first: Schema | undefined;
  for await (const part of parts) {
    let schema: Schema | undefined;
    for await (const data of part) {
      if (!isArrow(data)) continue;
      const message = Table.root(data.header);
      const isSchema = message.integer(1, 'Int8') === HEADER.schema;
      if (isSchema === (schema !== undefined)) throw expected('one schema, and then batches');
      schema ??= schemaIn(message.table(2));
      if (!isSchema || !first) yield* framed(data, message);
      else if (!isDeepStrictEqual(schema.fields, first.fields))
        throw new ParserError('expected endpoints with the same columns and types');
      first ??= schema;
    }
  }
  if (!first) throw expected('a schema, found no messages');
}

/** The rows of each stream in turn, as one collected frame. */
export function frameOf<Row>(
  parts: AsyncIterable<Messages> | Iterable<Messages>,
  signal: AbortSignal | undefined,
): Promise<DataFrame<Row>> {
  const maxBytes = Number.MAX_SAFE_INTEGER;
  return readStream<Row>(joined(parts), { format: 'arrow', maxBytes, signal, engine: 'cpu' });
}
