// Columns to the parts of a block, and back.
import { addon, type Column, native } from '../engine/addon.js';
import { importColumn } from '../engine/local.js';
import { settings } from '../engine/settings.js';
import type { Instruction, Source, Storage } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import { messagesIn } from '../io/ipc/messages.js';
import { type Field, plainField, schemaMessage } from '../io/ipc/schema.js';
import { shifting } from '../planner/partitioned/expand.js';
import { cutEvery } from '../planner/partitioned/shuffle.js';
import {
  feedOf,
  type Slice,
  type Table,
  type Workspace,
} from '../planner/partitioned/workspace.js';
import { PLAIN } from '../types/dtype.js';
import { openedFeed } from './opened.js';
import type { ColumnSpec, Extent, Layout, Reading } from './orders.js';

const MORSELS_IN_PART = 4;

const schemas = new Map<Storage, Buffer>();

function schemaOf(storage: Storage): Buffer {
  if (!schemas.has(storage)) {
    const plain = plainField('cells', PLAIN[storage]);
    // Decimals, objects and the states of aggregates are stored as text is, but are not UTF-8.
    const field: Field = storage === 'str' ? { ...plain, type: { kind: 'Binary' } } : plain;
    schemas.set(storage, schemaMessage({ fields: [field], metadata: new Map() }));
  }
  return schemas.get(storage) as Buffer;
}

/** The bytes of a uint8 column in memory. */
export function bytesOf(column: Column): Buffer {
  return native(() => addon.readColumn(column.id, 0, column.rows)).values;
}

/** A part is given as runs of bytes, which follow one another. */
type Emit = (part: readonly Buffer[]) => void;

function* writePart(work: Workspace, part: Slice, emit: Emit): Task<Table> {
  const feed = feedOf(yield* work.splice([part]));
  const { results, sinkReport } = yield* work.stage(feed, { kind: 'part', outlet: { offset: 0 } });
  emit([schemaOf((sinkReport as { sink: Storage }).sink), bytesOf(results[0])]);
  return [];
}

/** Calls `emit` on each part of a block of some columns, which may differ in length. */
export function* writeBlock(
  work: Workspace,
  columns: readonly Slice[],
  emit: Emit,
): Task<Extent[]> {
  const extents: Extent[] = [];
  let parts = 0;
  for (const slice of columns) {
    const [{ storage, width, bytes, rows }] = slice.table;
    const cells = MORSELS_IN_PART * settings.chunkRows * (storage === 'uint8' ? 8 : 1);
    const partRows = Math.ceil(cells / width);
    const share = Math.ceil((bytes * slice.count) / (rows || 1));
    extents.push({ storage, width, part: parts, partRows, rows: slice.count, bytes: share });
    if (slice.count === 0) continue;
    for (const part of cutEvery(partRows, slice)) {
      yield* work.scoped(writePart(work, part, emit));
      parts++;
    }
  }
  return extents;
}

/** At most `rows` rows of a part, after the first `skip`. */
function* readPart(
  work: Workspace,
  part: Buffer,
  { storage, width }: Layout,
  { skip, rows, shift }: Pick<Reading, 'skip' | 'rows' | 'shift'>,
): Task<Table> {
  const at = (offset: number, count: number): Buffer => part.subarray(offset, offset + count);
  const { schema, batches } = messagesIn({ size: part.length, at });
  const [{ kind, bits, signed }] = schema.fields.map(({ type }) => type);
  const sent = kind === 'Int' ? (`${signed ? 'int' : 'uint'}${bits}` as Storage) : storage;
  const layout = storage === 'str' ? 'storedBytes' : storage === 'bool' ? 'booleans' : 'numbers';
  const place = { children: 0, node: 0, buffer: 0, views: 0 };
  const source: Source = {
    kind: 'ipc',
    input: 0,
    name: 'a partition',
    blocks: batches[0].numbers,
    skipped: skip * width,
    firstRow: 0,
    rows: Math.min(batches[0].rows - skip * width, rows * width),
    fields: [{ ...place, layout, name: 'cells', storage: sent, type: sent, size: 4 }],
  };
  const program: Instruction[] = [{ op: 'read', field: 0 }];
  if (shift !== 0) program.push(...shifting(shift, 1));
  else if (sent !== storage) program.push({ op: 'call', fn: 'cast', args: [0], type: storage });
  const outputs = [{ register: program.length - 1, width: 1 }];
  const bytes = work.hold([importColumn('uint8', [{ length: part.length, values: part }])]);
  const { feed } = openedFeed({ source, program, outputs }, bytes, part.length);
  return (yield* work.stage(feed, width > 1 ? { kind: 'fold', width } : { kind: 'collect' }))
    .results;
}

export function emptyColumn({ storage, width }: Layout): Column {
  return importColumn(storage, [], width);
}

/**
 * A column, from the parts that `fetch` gives. Each is only lent, until the next is asked for.
 * @param maySpill Whether it goes to disk as it comes, once half of the memory limit is in use.
 */
export function* readColumn(
  work: Workspace,
  column: ColumnSpec,
  fetch: (reading: Reading) => Task<{ parts: Iterable<Buffer> }>,
  maySpill: boolean,
): Task<Table> {
  const tables: Table[] = [];
  let spilled = false;
  function* take(part: Buffer, rest: Pick<Reading, 'skip' | 'rows' | 'shift'>): Task<Table> {
    const cells = yield* readPart(work, part, column, rest);
    spilled ||= maySpill && addon.liveBytes() > settings.memoryLimit / 2;
    const sink = { kind: 'spill', folder: settings.spillFolder } as const;
    return spilled ? (yield* work.stage(feedOf(cells), sink)).results : cells;
  }
  for (const reading of column.readings) {
    let rest = reading;
    for (const part of (yield* fetch(reading)).parts) {
      const table = yield* work.scoped(take(part, rest));
      rest = { ...rest, skip: 0, rows: rest.rows - table[0].rows };
      tables.push(table);
    }
  }
  if (tables.length <= 1) return tables[0] ?? work.hold([emptyColumn(column)]);
  const all = yield* work.concat(tables);
  return spilled ? all : yield* work.load(all);
}
