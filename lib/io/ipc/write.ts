// toFeather: the schema and the footer are made here, and a native sink writes the batches between.

import { rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import type { Rows } from '../../algebra/rows.js';
import type { IpcArray, IpcReport, IpcSink } from '../../engine/ipc.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { OBJECT } from '../../types/dtype.js';
import { NANOSECONDS, TIME_UNITS } from '../../values/time-unit.js';
import type { Outlet } from '../outlet.js';
import { type Encoded, type Encoding, encodingOf } from './encoding.js';
import { built, type Draft, integer } from './flatbuffer.js';
import { BLOCK_BYTES, MAGIC } from './messages.js';
import {
  CONTINUATION,
  type Field,
  type Kind,
  type Schema,
  schemaDraft,
  schemaMessage,
  V5,
} from './schema.js';

export const COMPRESSIONS = ['uncompressed', 'lz4', 'zstd'] as const;

const CODECS = { uncompressed: 'none', lz4: 'lz4_frame', zstd: 'zstd' } as const;

export interface FeatherOptions {
  readonly compression: (typeof COMPRESSIONS)[number] | null;
  readonly compressionLevel: number | undefined;
  readonly format: 'file' | 'stream';
  readonly index: boolean | undefined;
}

/** How batches are compressed and cut. */
type Packing = Pick<IpcSink, 'codec' | 'level' | 'mostBytes'>;

/** What the values inside `object` cells are stored as; integers aside. */
const STORAGES: Partial<Record<Kind, IpcArray['type']>> = {
  Bool: 'bool',
  Float: 'float64',
  Utf8: 'str',
  Binary: 'str',
};

function arraysOf({ type: { kind, unit }, children }: Field, boxed: boolean): IpcArray[] {
  const array = {
    kind,
    boxed,
    type: STORAGES[kind] ?? 'int64',
    nanosecondsPerTick: unit === undefined ? undefined : Number(NANOSECONDS[TIME_UNITS[unit]]),
    names: children.map(({ name }) => name),
  };
  return [array, ...children.flatMap((child) => arraysOf(child, boxed))];
}

function blocksDraft(numbers: readonly number[]): Draft {
  const structs = Buffer.alloc(8 * numbers.length);
  numbers.forEach((number, i) => void structs.writeBigInt64LE(BigInt(number), 8 * i));
  return { structs, size: BLOCK_BYTES };
}

const words = (...numbers: number[]): Buffer => Buffer.from(Int32Array.from(numbers).buffer);

function footerOf(
  schema: Schema,
  dictionaries: readonly number[],
  batches: readonly number[],
): Buffer {
  const footer = built([
    integer('Int16', V5),
    schemaDraft(schema),
    blocksDraft(dictionaries),
    blocksDraft(batches),
  ]);
  return Buffer.concat([footer, words(footer.length), Buffer.from(MAGIC)]);
}

function codecOf({ compression, compressionLevel: level }: FeatherOptions): Packing {
  if (level !== undefined && !(compression === 'zstd' && level >= 1 && level <= 22))
    throw new ValueError(
      "toFeather: a compressionLevel is for compression 'zstd', and is from 1 to 22",
    );
  return { codec: CODECS[compression ?? 'uncompressed'], level };
}

/** The messages of a stream, up to the mark that ends it. */
export function* writeMessages(
  encoding: Encoding,
  outlet: Outlet,
  packing: Packing,
): Task<IpcReport & { entryBlocks: number[] }> {
  function* batchesOf(
    rows: Rows,
    columns: readonly Encoded[],
    dictionary?: number,
  ): Task<IpcReport> {
    const arrays = columns.flatMap(({ cells, field }) => arraysOf(field, cells.type === OBJECT));
    const outputs = columns.map(({ cells }) => cells);
    return (yield* outlet.drain(rows, outputs, { kind: 'ipc', ...packing, arrays, dictionary }))
      .report as IpcReport;
  }

  yield* outlet.write(schemaMessage(encoding.schema()));
  const entryBlocks: number[] = [];
  for (const [id, entries] of encoding.dictionaries)
    entryBlocks.push(...(yield* batchesOf(rowsOf(entries.cells), [entries], id)).blocks);
  return { ...(yield* batchesOf(encoding.rows, encoding.columns)), entryBlocks };
}

export function* writeIpc(frame: Frame, outlet: Outlet, options: FeatherOptions): Task<void> {
  const codec = codecOf(options);
  const encoding = yield* encodingOf(frame, 'toFeather', options.index);
  if (options.format === 'file') yield* outlet.write(`${MAGIC}\0\0`);
  const { blocks, missing, entryBlocks } = yield* writeMessages(encoding, outlet, codec);
  yield* outlet.write(words(CONTINUATION, 0));
  if (options.format === 'stream') return;
  // Readers of a file go by its footer, and only now is it known which columns have missing cells.
  yield* outlet.write(
    footerOf(
      encoding.schema((j) => missing[j]),
      entryBlocks,
      blocks,
    ),
  );
}
