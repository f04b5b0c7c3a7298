// An Arrow file or stream as a lazy frame.
import { cast } from '../../algebra/cast.js';
import { categoriesAsListed } from '../../algebra/categories.js';
import type { Frame } from '../../algebra/frame.js';
import { gather } from '../../algebra/primitives.js';
import { ParserError, ValueError } from '../../errors.js';
import type { Content } from '../content.js';
import { Input } from '../input.js';
import { PANDAS_KEY, PandasMetadata } from '../pandas-metadata.js';
import { BatchLayout } from './layouts.js';
import { type Messages, messagesIn } from './messages.js';
import { IpcScan } from './scan.js';

function frameOf(input: Input, messages: Messages): Frame {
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
    const input = new Input(content);
    return frameOf(
      input,
      input.inspect((at) => messagesIn({ size: content.size, at })),
    );
  } catch (cause) {
    if (!(cause instanceof ParserError || cause instanceof ValueError)) throw cause;
    throw new ParserError(`${content.name}: ${cause.message}`, { cause });
  }
}
