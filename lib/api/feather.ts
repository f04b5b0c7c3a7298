// Arrow's IPC format, which pandas calls Feather.
import { contentOf } from '../io/content.js';
import { readIpc } from '../io/ipc/read.js';
import { COMPRESSIONS, type FeatherOptions, writeIpc } from '../io/ipc/write.js';
import { Recipe } from '../planner/recipe.js';
import type { Label } from '../values/value.js';
import { selectColumns } from '../verbs/columns.js';
import { DataFrame } from './dataframe.js';
import { wrap } from './labelled.js';
import { mixin } from './mixin.js';
import { aFlag, aList, anInteger, oneOf, orNull, parseOptions } from './options.js';
import type { FileSource } from './read-csv.js';
import type { AnyRow } from './typing.js';
import { type DeliveryOptions, type Destination, writerMethod } from './writer.js';

export interface ReadFeatherOptions {
  /** The columns to keep, in this order. The index is kept too. */
  columns?: readonly Label[];
}

/**
 * Reads an Arrow IPC file or stream, which may be compressed. Only its headers are read now; rows and
 * columns are read when they are needed, and no others.
 * @example sb.readFeather(new sb.DataFrame({ a: [1, 2] }).toFeather()).values // [[1], [2]]
 */
export function readFeather<Row = AnyRow>(
  source: FileSource,
  options?: ReadFeatherOptions,
): DataFrame<Row> {
  const { columns } = parseOptions('readFeather', options, { columns: aList() });
  const frame = readIpc(contentOf('readFeather', source));
  return wrap<DataFrame<Row>>(
    DataFrame,
    Recipe.of(columns ? selectColumns(frame, columns) : frame),
  );
}

export interface ToFeatherOptions {
  /** By default there is none, which every reader takes and which is the quickest to read. */
  compression?: FeatherOptions['compression'];
  /** For zstd, from 1 to 22. Higher is smaller and slower. */
  compressionLevel?: number;
  /** A `'file'`, the default, ends with a list of its batches. A `'stream'` can be read as it arrives. */
  format?: FeatherOptions['format'];
  /** `false` leaves the index out, and `true` stores even a range as a column. */
  index?: boolean;
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Writes Arrow's IPC format on other threads, a batch at a time. A file is replaced at one stroke
     * once all is written, so it may be the one that this frame reads.
     */
    toFeather(
      destination: Destination,
      options?: ToFeatherOptions & DeliveryOptions,
    ): Promise<void>;
    /**
     * The frame as the bytes of an Arrow file or stream.
     * @example new sb.DataFrame({ a: [1, 2] }).toFeather().toString('latin1', 0, 6) // 'ARROW1'
     */
    toFeather(options?: ToFeatherOptions): Buffer;
  }
}

const OPTIONS = {
  compression: orNull(oneOf(COMPRESSIONS, 'uncompressed')),
  compressionLevel: anInteger(),
  format: oneOf(['file', 'stream'], 'file'),
  index: aFlag(),
};

const toFeather = writerMethod({
  method: 'toFeather',
  options: OPTIONS,
  gives: 'bytes',
  prepare: (object, options) => [object, (frame, outlet) => writeIpc(frame, outlet, options)],
});

mixin(DataFrame, { toFeather });
