// Carries out one order, with the same plans that spill on one machine: so a partition that is too
// large, or skewed, is cut again here.
import { closeSync, openSync, statSync, writeSync } from 'node:fs';
import { openedFeed } from '../cluster/opened.js';
import type { Extent, InputSpec, Lend, Order, Report, Stamp, Work } from '../cluster/orders.js';
import { bytesOf, emptyColumn, readColumn, writeBlock } from '../cluster/parts.js';
import { sumOf } from '../cluster/shards.js';
import { fromText, toText } from '../cluster/udf.js';
import type { Column, Handle, Outcome } from '../engine/addon.js';
import { release, retain } from '../engine/memory.js';
import type { Sink } from '../engine/stage.js';
import { runSync, type Task } from '../engine/task.js';
import { FileError } from '../errors.js';
import { fileError } from '../io/paths.js';
import { beginQuery, endQuery, withinBudget } from '../planner/budget.js';
import { JOBS, type Job } from '../planner/partitioned/jobs.js';
import { rangesOf } from '../planner/partitioned/shuffle.js';
import { partitionedPlanOf } from '../planner/partitioned/sinks.js';
import {
  type Feed,
  feedOf,
  type Slice,
  slicesOf,
  spillingHere,
  type Table,
  Workspace,
  whole,
} from '../planner/partitioned/workspace.js';
import { localRunner } from '../planner/runner.js';
import { runStep } from './run-step.js';

/** A task's way to its blocks. */
export interface Blocks {
  readonly lend: Lend;
  /** The file that takes the parts of the blocks that it makes, one after another. */
  readonly outbox: string;
  /** Notes the parts of the next of those blocks. */
  made(sizes: readonly number[]): void;
}

/** A wave that stays in memory need only fill the cache, and leave each partition a fair chunk. */
const WAVE_BYTES_PER_PARTITION = 2 ** 19;

/** A task's results are on their way to the scheduler, so they go to disk only if they must. */
class TaskWorkspace extends Workspace {
  override *stage(feed: Feed, sink: Sink): Task<Outcome> {
    const wave = sink.kind === 'scatter' && {
      waveBytes: Math.min(sink.waveBytes, sink.by.count * WAVE_BYTES_PER_PARTITION),
    };
    const inMemory = 'folder' in sink && { ...feed, sink: { ...sink, ...wave, folder: undefined } };
    const outcome = inMemory && (yield* withinBudget(inMemory));
    if (!outcome) return yield* super.stage(feed, sink);
    this.hold(outcome.results);
    return outcome;
  }
}

interface Done extends Partial<Omit<Outcome, 'results'>> {
  /** The columns of each block. */
  readonly blocks: readonly (readonly Slice[])[];
}

const columnsOf = (table: Table): Slice[] => table.map((column) => whole([column]));

const columnsOfEach = (partitions: readonly Slice[]): Slice[][] =>
  partitions.map((slice) => slice.table.map((column) => ({ ...slice, table: [column] })));

function checkFile({ path, size, mtimeMs }: Stamp): void {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.size === size && found.mtimeMs === mtimeMs) return;
  throw new FileError(
    `${path} ${found ? 'has changed, or is another file' : 'is not there'} on a worker. ` +
      'Every node must see the same file at the same path.',
  );
}

type Performer<W> = (work: Workspace, spec: W, inputs: readonly Column[]) => Task<Done>;

const PERFORMERS: { readonly [Kind in Work['kind']]: Performer<Extract<Work, { kind: Kind }>> } = {
  *stage(work, { stage, bytes, files }, inputs) {
    files.forEach(checkFile);
    const { sink } = stage;
    const { feed, scan } = openedFeed(stage, inputs, bytes);
    const planned = { ...feed, sink };
    const mayOverflow = partitionedPlanOf(planned) !== undefined;
    const own = 'folder' in sink ? { ...sink, ...spillingHere() } : sink;
    const outcome = yield* mayOverflow ? localRunner.run(planned) : work.stage(feed, own);
    const { rows, results, sinkReport } = outcome;
    if (mayOverflow) work.hold(results);
    const blocks =
      sink.kind === 'scatter'
        ? columnsOfEach(slicesOf(results, sinkReport as number[]))
        : [sink.kind === 'index' ? [] : columnsOf(results)];
    return { rows, sinkReport, sourceReport: scan.report, blocks };
  },

  *sample(work, { stage, bytes, files }, inputs) {
    files.forEach(checkFile);
    const { rows, results } = yield* work.stage(openedFeed(stage, inputs, bytes).feed, stage.sink);
    const distinct = { kind: 'aggregate', keys: results.length, aggregates: [] } satisfies Sink;
    return { rows, sinkReport: (yield* work.stage(feedOf(results), distinct)).rows, blocks: [] };
  },

  *job(work, { name, params, tables, whole: broadcast, cut }, inputs) {
    const pick = (slots: readonly number[]): Table => slots.map((slot) => inputs[slot]);
    const job = JOBS.get(name) as Job<unknown>;
    const result = yield* work.scoped(job.run(work, tables.map(pick), params, pick(broadcast)));
    return { blocks: cut ? columnsOfEach(yield* work.cut(result, cut)) : [columnsOf(result)] };
  },

  *udf(work, { step }, inputs) {
    // The function may keep what it is given, so the garbage collector frees these.
    const given = (yield* work.load(inputs)).map(retain);
    const apart: Slice[] = [];
    return { sinkReport: toText(runStep(fromText(step), given, apart)), blocks: [apart] };
  },

  *write(work, place, inputs) {
    function* writeRange(file: number, range: Slice): Task<Table> {
      const bytes = bytesOf((yield* work.load(yield* work.splice([range])))[0]);
      for (let done = 0; done < bytes.length; )
        done += writeSync(
          file,
          bytes,
          done,
          bytes.length - done,
          place.offset + range.start + done,
        );
      return [];
    }
    try {
      const file = openSync(place.path, 'r+');
      try {
        for (const range of rangesOf(work, inputs)) yield* work.scoped(writeRange(file, range));
      } finally {
        closeSync(file);
      }
    } catch (error) {
      throw fileError('write', place, error);
    }
    return { blocks: [] };
  },
};

export class Worker {
  /** What the last order was sent whole. The next is likely to be of the same stage. */
  readonly #broadcast = new Map<number, Handle>();

  perform(order: Order, blocks: Blocks): Report {
    const wanted = new Set(order.inputs.map((input) => input?.key));
    for (const [key, handle] of this.#broadcast) {
      if (wanted.has(key)) continue;
      this.#broadcast.delete(key);
      release(handle);
    }
    const reports: Report[] = [];
    beginQuery();
    try {
      const task = new TaskWorkspace().run((work) => this.#perform(work, order, blocks, reports));
      runSync(task, 'cpu');
      return reports[0];
    } finally {
      endQuery();
    }
  }

  *#perform(work: Workspace, order: Order, blocks: Blocks, reports: Report[]): Task<Table> {
    const inputs: Column[] = [];
    for (const spec of order.inputs)
      inputs.push(...(yield* work.scoped(this.#input(work, spec, blocks))));
    const performer = PERFORMERS[order.work.kind] as Performer<Work>;
    const done = yield* performer(work, order.work, inputs);
    const made: Extent[][] = [];
    const outlet = { path: blocks.outbox, name: "a task's results", offset: 0 };
    for (const columns of done.blocks) {
      const { extents, sizes } = yield* writeBlock(work, columns, outlet);
      outlet.offset += sumOf(sizes);
      made.push(extents);
      blocks.made(sizes);
    }
    const { rows = 0, sinkReport = null, sourceReport = null } = done;
    reports.push({ rows, sinkReport, sourceReport, tally: work.tally, blocks: made });
    return [];
  }

  *#input(work: Workspace, spec: InputSpec | null, blocks: Blocks): Task<Table> {
    if (!spec) return work.hold([emptyColumn({ storage: 'bool', width: 1 })]);
    const { columns, indexed, key } = spec;
    if (key !== undefined && this.#broadcast.has(key)) return [this.#broadcast.get(key) as Column];
    const table: Column[] = [];
    for (const column of columns)
      table.push(...(yield* readColumn(work, column, blocks.lend, key === undefined)));
    const [input] = indexed ? yield* work.apply(table, { kind: 'index' }) : table;
    if (key !== undefined) this.#broadcast.set(key, retain(input));
    return [input];
  }
}
