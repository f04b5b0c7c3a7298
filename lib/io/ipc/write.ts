// toFeather: the schema and the footer are made here, and a native sink writes the batches between.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import type { Rows } from '../../algebra/rows.js';
import type { IpcArray, IpcReport, IpcSink } from '../../engine/ipc.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { materialize } from '../../planner/look.js';
import { OBJECT } from '../../types/dtype.js';
import { NANOSECONDS } from '../../values/time-unit.js';
import { nestedLayout } from '../objects/layout.js';
import { surveyObjects } from '../objects/survey.js';
import type { Outlet } from '../outlet.js';
import { PANDAS_KEY, toStored } from '../pandas-metadata.js';
import { withCells } from '../shared-chunks.js';
import { built, type Draft, integer } from './flatbuffer.js';
import { BLOCK_BYTES, MAGIC } from './messages.js';
import {
  CONTINUATION,
  dictionaryField,
  type Field,
  type Kind,
  plainField,
  type Schema,
  schemaDraft,
  schemaMessage,
  UNITS,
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

/** A column as the sink takes it. */
interface Encoded {
  readonly cells: Expr;
  readonly field: Field;
}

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
    nanosecondsPerTick: unit === undefined ? undefined : Number(NANOSECONDS[UNITS[unit]]),
    names: children.map(({ name }) => name),
  };
  return [array, ...children.flatMap((child) => arraysOf(child, boxed))];
}

function* encoded(rows: Rows, columns: readonly Expr[], names: readonly string[]): Task<Encoded[]> {
  const objects = yield* surveyObjects(rows, columns, names);
  return columns.map((cells, j) => {
    const object = objects.get(j);
    if (!object) return { cells, field: plainField(names[j], cells.type) };
    return { cells: object.cells, field: nestedLayout(names[j], object.shape).field };
  });
}

function* entriesOf(name: string, categories: Expr): Task<Encoded> {
  const [values] = yield* materialize([withCells(categories)]);
  return (yield* encoded(rowsOf(values), [values], [name]))[0];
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

function codecOf({
  compression,
  compressionLevel: level,
}: FeatherOptions): Pick<IpcSink, 'codec' | 'level'> {
  if (level !== undefined && !(compression === 'zstd' && level >= 1 && level <= 22))
    throw new ValueError(
      "toFeather: a compressionLevel is for compression 'zstd', and is from 1 to 22",
    );
  return { codec: CODECS[compression ?? 'uncompressed'], level };
}

export function* writeIpc(frame: Frame, outlet: Outlet, options: FeatherOptions): Task<void> {
  const codec = codecOf(options);
  function* batchesOf(
    rows: Rows,
    columns: readonly Encoded[],
    dictionary?: number,
  ): Task<IpcReport> {
    const arrays = columns.flatMap(({ cells, field }) => arraysOf(field, cells.type === OBJECT));
    const outputs = columns.map(({ cells }) => cells);
    return (yield* outlet.drain(rows, outputs, { kind: 'ipc', ...codec, arrays, dictionary }))
      .report as IpcReport;
  }

  const { rows, names, ...stored } = toStored(frame, 'toFeather', options.index);
  const columns = yield* encoded(rows, stored.columns, names);
  const fields = columns.map(({ field }) => field);
  const dictionaries = new Map<number, Encoded>();
  for (const [j, { type }] of stored.columns.entries()) {
    if (type.kind !== 'category') continue;
    const entries = yield* entriesOf(names[j], type.categories.values);
    dictionaries.set(j, entries);
    fields[j] = dictionaryField(entries.field, j, type.ordered);
  }

  const schemaWith = (pandas: string): Schema => ({
    fields,
    metadata: new Map([[PANDAS_KEY, pandas]]),
  });
  if (options.format === 'file') yield* outlet.write(`${MAGIC}\0\0`);
  yield* outlet.write(schemaMessage(schemaWith(stored.metadata())));
  const entryBlocks: number[] = [];
  for (const [id, entries] of dictionaries)
    entryBlocks.push(...(yield* batchesOf(rowsOf(entries.cells), [entries], id)).blocks);
  const { blocks, missing } = yield* batchesOf(rows, columns);
  yield* outlet.write(words(CONTINUATION, 0));
  if (options.format === 'stream') return;
  // Readers of a file go by its footer, and only now is it known which columns have missing cells.
  yield* outlet.write(
    footerOf(schemaWith(stored.metadata((j) => missing[j])), entryBlocks, blocks),
  );
}
