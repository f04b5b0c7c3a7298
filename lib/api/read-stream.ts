// Streaming in.
import { settings } from '../engine/settings.js';
import { ValueError } from '../errors.js';
import { asSource } from '../io/content.js';
import { type Readable, withContentOf } from '../io/readable.js';
import { quote } from '../values/describe.js';
import { isPlainObject } from '../values/value.js';
import type { DataFrame } from './dataframe.js';
import { CONTROL, type CollectOptions } from './execution.js';
import { type ReadFeatherOptions, readFeather } from './feather.js';
import { aCount, oneOf, parseOptions } from './options.js';
import { type ReadCsvOptions, readCsv } from './read-csv.js';
import { type ReadExcelOptions, readExcel } from './read-excel.js';
import { type ReadJsonOptions, readJson } from './read-json.js';
import { type ReadParquetOptions, readParquet } from './read-parquet.js';
import type { AnyRow } from './typing.js';

/** A format, with the options of its reader. */
type Formatted =
  | ({ format: 'csv' } & ReadCsvOptions)
  | ({ format: 'json' | 'jsonl' } & Omit<ReadJsonOptions, 'typ'>)
  | ({ format: 'parquet' } & ReadParquetOptions)
  | ({ format: 'excel'; sheetName?: string | number } & Omit<ReadExcelOptions, 'sheetName'>)
  | ({ format: 'feather' | 'arrow' } & ReadFeatherOptions);

export type ReadStreamOptions = Formatted &
  CollectOptions & {
    /** The longest stream that is accepted; by default, `memoryLimit`. */
    maxBytes?: number;
  };

type Reader = (source: never, options: never) => DataFrame;

function readSheet(
  source: never,
  options: ReadExcelOptions & { sheetName?: string | number },
): DataFrame {
  if (typeof options.sheetName !== 'object') return readExcel(source, options);
  throw new ValueError(
    `readStream: expected the sheetName of one sheet, found ${quote(options.sheetName)}`,
  );
}

const READERS: Readonly<Record<Formatted['format'], Reader>> = {
  csv: readCsv,
  json: (source, options) => readJson(source, options as object),
  jsonl: (source, options) => readJson(source, { lines: true, ...(options as object) }),
  parquet: readParquet,
  excel: readSheet,
  feather: readFeather,
  arrow: readFeather,
};

/**
 * Reads a Node or web stream to its end, and resolves to a frame in memory.
 * @example (await sb.readStream(new Blob(['a\n1\n2\n']).stream(), { format: 'csv' })).get('a').sum() // 3
 */
export async function readStream<Row = AnyRow>(
  stream: Readable,
  options: ReadStreamOptions,
): Promise<DataFrame<Row>> {
  const formats = Object.keys(READERS) as Formatted['format'][];
  if (!isPlainObject(options) || options.format === undefined)
    throw new ValueError(
      `readStream: expected { format }, one of ${formats.map(quote).join(', ')}`,
    );
  const { format, maxBytes, signal, onProgress, progress, engine, ...others } = options;
  const own = { format: oneOf(formats), maxBytes: aCount(), ...CONTROL };
  parseOptions('readStream', { format, maxBytes, signal, onProgress, progress, engine }, own);
  const limits = { maxBytes: maxBytes ?? settings.memoryLimit, signal };
  return withContentOf(stream, limits, (content) => {
    const frame = READERS[format](asSource(content) as never, others as never);
    return (frame as DataFrame<Row>).collect({ signal, onProgress, progress, engine });
  });
}
