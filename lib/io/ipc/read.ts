// An Arrow file or stream as a lazy frame.
import { closeSync, openSync, readSync } from 'node:fs';
import { cast } from '../../algebra/cast.js';
import { categoriesAsListed } from '../../algebra/categories.js';
import type { Frame } from '../../algebra/frame.js';
import { gather } from '../../algebra/primitives.js';
import { ParserError, ValueError } from '../../errors.js';
import type { Content } from '../content.js';
import { PANDAS_KEY, PandasMetadata } from '../pandas-metadata.js';
import { fileError } from '../paths.js';
import { BatchLayout } from './layouts.js';
import { type Messages, messagesIn } from './messages.js';
import { IpcInput, IpcScan } from './scan.js';

function messagesOf(content: Content): Messages {
  const { name, path, size } = content;
  if (path === undefined) {
    const { bytes } = content.head(size);
    return messagesIn({ size, at: (offset, count) => bytes.subarray(offset, offset + count) });
  }
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    const at = (offset: number, count: number): Buffer => {
      const bytes = Buffer.alloc(count);
      readSync(file as number, bytes, 0, count, offset);
      return bytes;
    };
    return messagesIn({ size, at });
  } catch (error) {
    throw fileError('read', { name, path }, error);
  } finally {
    if (file !== undefined) closeSync(file);
    content.verify();
  }
}

function frameOf(input: IpcInput, messages: Messages): Frame {
  const { fields, metadata } = messages.schema;
  const layout = new BatchLayout(messages);
  const stored = fields.map((field) => layout.next(field));
  const scan = new IpcScan(input, messages.batches, stored);
  const columns = stored.map(({ coded }, j) => {
    if (!coded?.dictionary) return scan.fields[j];
    const blocks = messages.dictionaries.get(coded.dictionary.id) ?? [];
    const [entries] = new IpcScan(input, blocks, [layout.entriesOf(coded)]).fields;
    return gather(
      cast(entries, categoriesAsListed(entries, coded.dictionary.ordered)),
      scan.fields[j],
    );
  });
  const names = fields.map(({ name }) => name);
  return new PandasMetadata(metadata.get(PANDAS_KEY)).restore({ rows: scan.rows, columns, names });
}

export function readIpc(content: Content): Frame {
  try {
    return frameOf(new IpcInput(content), messagesOf(content));
  } catch (cause) {
    if (!(cause instanceof ParserError || cause instanceof ValueError)) throw cause;
    throw new ParserError(`${content.name}: ${cause.message}`, { cause });
  }
}
