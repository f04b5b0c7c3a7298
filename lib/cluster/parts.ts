// Columns to the parts of a block, and back. No cell passes through JavaScript.
import { addon, type Column, native } from '../engine/addon.js';
import type { IpcField, PartsReport, PartsSink, PartsSource } from '../engine/ipc.js';
import { importColumn } from '../engine/local.js';
import { settings } from '../engine/settings.js';
import type { OutletSpec, Storage } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import { type Field, plainField, schemaMessage } from '../io/ipc/schema.js';
import { cutEvery } from '../planner/partitioned/shuffle.js';
import {
  feedOf,
  type Slice,
  type Table,
  type Workspace,
} from '../planner/partitioned/workspace.js';
import { PLAIN } from '../types/dtype.js';
import { openedFeed } from './opened.js';
import type { ColumnSpec, Extent, Layout, Lend, Reading, Shelf } from './orders.js';

const MORSELS_IN_PART = 4;
/** A stage for each part would cost more than its cells do, and all at once might not fit. */
const PARTS_AT_ONCE = 32;

/** What cells may be sent as: narrower integers, and last their own storage. */
function formsOf(storage: Storage): Storage[] {
  const bits = Number(/int(\d+)/.exec(storage)?.[1] ?? 0);
  return [...[8, 16, 32].filter((it) => it < bits).map((it) => `int${it}` as Storage), storage];
}

const schemas = new Map<Storage, PartsSink['schemas'][number]>();

function schemaOf(type: Storage): PartsSink['schemas'][number] {
  if (!schemas.has(type)) {
    const plain = plainField('cells', PLAIN[type]);
    // Decimals, objects and the states of aggregates are stored as text is, but are not UTF-8.
    const field: Field = type === 'str' ? { ...plain, type: { kind: 'Binary' } } : plain;
    const bytes = schemaMessage({ fields: [field], metadata: new Map() });
    const words = Array.from({ length: bytes.length / 4 }, (_, i) => bytes.readInt32LE(4 * i));
    schemas.set(type, { type, words });
  }
  return schemas.get(type) as PartsSink['schemas'][number];
}

function fieldOf(type: Storage): IpcField {
  const layout = type === 'str' ? 'storedBytes' : type === 'bool' ? 'booleans' : 'numbers';
  const place = { children: 0, node: 0, buffer: 0, views: 0 };
  return { ...place, layout, name: 'cells', storage: type, type, size: 4 };
}

/** The bytes of a uint8 column in memory. */
export function bytesOf(column: Column): Buffer {
  return native(() => addon.readColumn(column.id, 0, column.rows)).values;
}

export interface Written {
  readonly extents: Extent[];
  /** Those of the parts, which follow one another. */
  readonly sizes: number[];
  /** Their bytes, unless the outlet is a file. */
  readonly bytes: Buffer[];
}

/** Writes a block of some columns, which may differ in length. */
export function* writeBlock(
  work: Workspace,
  columns: readonly Slice[],
  outlet: OutletSpec,
): Task<Written> {
  const block: Written = { extents: [], sizes: [], bytes: [] };
  let { offset } = outlet;
  for (const slice of columns) {
    const [{ storage, width, bytes, rows }] = slice.table;
    const cells = MORSELS_IN_PART * settings.chunkRows * (storage === 'uint8' ? 8 : 1);
    const partRows = Math.ceil(cells / width);
    const sink = { kind: 'parts', partRows, schemas: formsOf(storage).map(schemaOf) } as const;
    const part = block.sizes.length;
    let missing = false;
    function* write({ table, start, count }: Slice): Task<Table> {
      const feed = feedOf(table);
      const { results, sinkReport } = yield* work.stage(
        { ...feed, source: { ...feed.source, first: start, rows: count } as typeof feed.source },
        { ...sink, outlet: { ...outlet, offset } },
      );
      const report = sinkReport as { size: number; sink: PartsReport };
      offset = report.size;
      missing ||= report.sink.missing;
      block.sizes.push(...report.sink.sizes);
      if (outlet.path === undefined) block.bytes.push(bytesOf(results[0]));
      return [];
    }
    if (slice.count > 0)
      for (const range of cutEvery(PARTS_AT_ONCE * partRows, slice))
        yield* work.scoped(write(range));
    const share = Math.ceil((bytes * slice.count) / (rows || 1));
    block.extents.push({
      storage,
      width,
      part,
      partRows,
      rows: slice.count,
      bytes: share,
      missing,
    });
  }
  return block;
}

/** The same rows, as a reading of each part. */
function partsOf({ block, part, partRows, skip, rows, shift }: Reading): Reading[] {
  return Array.from({ length: Math.ceil((skip + rows) / partRows) }, (_, p) => {
    const [first, end] = [Math.max(skip - p * partRows, 0), skip + rows - p * partRows];
    const count = Math.min(end, partRows) - first;
    return { block, part: part + p, partRows, skip: first, rows: count, shift };
  });
}

function* readShelf(
  work: Workspace,
  { path, sizes }: Shelf,
  { storage, width }: Layout,
  readings: readonly Reading[],
): Task<Table> {
  let size = 0;
  const parts = readings.map(({ skip, rows, shift }, p) => {
    size += sizes[p];
    return { offset: size - sizes[p], skip: skip * width, cells: rows * width, shift };
  });
  const fields = formsOf(storage).map(fieldOf);
  const name = 'a partition';
  const source: PartsSource = { kind: 'parts', path, size, name, storage, fields, parts };
  const { feed } = openedFeed(
    { source, program: [{ op: 'read', field: 0 }], outputs: [{ register: 0, width: 1 }] },
    [],
    size,
  );
  return (yield* work.stage(feed, width > 1 ? { kind: 'fold', width } : { kind: 'collect' }))
    .results;
}

export function emptyColumn({ storage, width }: Layout): Column {
  return importColumn(storage, [], width);
}

/** @param maySpill Whether it goes to disk as it comes, once half of the memory limit is in use. */
export function* readColumn(
  work: Workspace,
  column: ColumnSpec,
  lend: Lend,
  maySpill: boolean,
): Task<Table> {
  const tables: Table[] = [];
  let spilled = false;
  function* take(readings: readonly Reading[]): Task<Table> {
    const cells = yield* lend(
      readings.map(({ block, part }) => [block, part]),
      (shelf) => readShelf(work, shelf, column, readings),
    );
    spilled ||= maySpill && addon.liveBytes() > settings.memoryLimit / 2;
    const sink = { kind: 'spill', folder: settings.spillFolder } as const;
    return spilled ? (yield* work.stage(feedOf(cells), sink)).results : cells;
  }
  const parts = column.readings.flatMap(partsOf);
  for (let p = 0; p < parts.length; p += PARTS_AT_ONCE)
    tables.push(yield* work.scoped(take(parts.slice(p, p + PARTS_AT_ONCE))));
  if (tables.length <= 1) return tables[0] ?? work.hold([emptyColumn(column)]);
  const all = yield* work.concat(tables);
  return spilled ? all : yield* work.load(all);
}
