// Turns the stages and jobs of one plan into tasks, and sends along the cells that only the driver has.
import type { Scan } from '../algebra/scan.js';
import type { Column, Handle } from '../engine/addon.js';
import type { Routing } from '../engine/spill.js';
import type { Instruction, Sink, Source } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import { AbortError, SunbearError } from '../errors.js';
import { isScratchPath } from '../io/scratch-file.js';
import { rowsRead } from '../planner/execute.js';
import type { Item, Job } from '../planner/partitioned/jobs.js';
import { type Feed, type Slice, type Workspace, whole } from '../planner/partitioned/workspace.js';
import { cutCsv, type Located } from './csv-shards.js';
import { Draft, type Drafted, slotsNamedIn, stampsOf } from './draft.js';
import { cutJson } from './json-shards.js';
import type { Layout } from './orders.js';
import { type Block, type Piece, RemoteColumn, RemoteIndex } from './remote.js';
import {
  cutColumns,
  cutIpc,
  cutParquet,
  type Shard,
  type Sharded,
  sumOf,
  uncut,
} from './shards.js';
import type { Done, Store } from './store.js';

/** A smaller shard is not worth a task of its own. */
const LEAST_SHARD_BYTES = 2 ** 24;
const SHARDS_PER_CORE = 2;

const locatedIn = new WeakMap<Scan, Located>();

interface RemoteSlice extends Slice {
  readonly table: readonly RemoteColumn[];
}

const blocksOf = (sink: Sink): number =>
  sink.kind !== 'scatter' ? 1 : sink.by.kind === 'order' ? 2 * sink.by.count - 1 : sink.by.count;

export class Dispatcher {
  readonly #work: Workspace;
  readonly #store: Store;
  readonly #cores: number;
  readonly #blocks: Block[] = [];
  readonly #sent = new Map<Handle, readonly Piece[]>();
  readonly #opened = new Map<Feed['source'], Sharded>();
  readonly #cut = new Map<Feed['source'], Sharded>();
  /** Kernels move references to JavaScript values blindly, so results keep all that inputs kept. */
  readonly #heaps = new Set<object>();

  constructor(work: Workspace, store: Store, cores: number) {
    this.#work = work;
    this.#store = store;
    this.#cores = cores;
  }

  close(): void {
    this.#store.leave(this.#blocks.splice(0));
  }

  /** A new column, which the workspace holds. */
  column(layout: Layout, pieces: readonly Piece[]): RemoteColumn {
    const column = new RemoteColumn(this.#store, layout, pieces);
    if (this.#heaps.size > 0) column.heaps = this.#heaps;
    return this.#work.hold([column])[0];
  }

  #noteHeaps(inputs: readonly Handle[]): void {
    for (const { heaps = [] } of inputs) for (const heap of heaps) this.#heaps.add(heap);
  }

  /** Columns of the same rows, on the cluster. */
  *remote(table: readonly Column[]): Task<RemoteColumn[]> {
    this.#noteHeaps(table);
    const unsent = table.filter((column) => !column.home && !this.#sent.has(column));
    if (unsent.length > 0) {
      const pieces = yield* this.#store.upload(this.#work, whole(unsent), this.#blocks);
      unsent.forEach((column, c) => void this.#sent.set(column, pieces[c]));
    }
    return table.map((column) =>
      column instanceof RemoteColumn ? column : this.column(column, this.#sent.get(column) ?? []),
    );
  }

  /** The same for slices. Of a lone one that only the driver has, just its own rows are sent. */
  *remoteSlices(slices: readonly Slice[]): Task<RemoteSlice[]> {
    const [{ table, count }] = slices;
    const isUnsent = (column: Column): boolean => !column.home && !this.#sent.has(column);
    if (slices.length === 1 && count < table[0].rows && table.every(isUnsent)) {
      this.#noteHeaps(table);
      const pieces = yield* this.#store.upload(this.#work, slices[0], this.#blocks);
      return [{ table: table.map((column, c) => this.column(column, pieces[c])), start: 0, count }];
    }
    const sent: RemoteSlice[] = [];
    for (const slice of slices) sent.push({ ...slice, table: yield* this.remote(slice.table) });
    return sent;
  }

  *#broadcast(input: Handle): Task<RemoteColumn | RemoteIndex> {
    return input instanceof RemoteIndex ? input : (yield* this.remote([input as Column]))[0];
  }

  *run(tasks: readonly Drafted[], rows = 0): Task<Done[]> {
    const done = yield* this.#store.submit(tasks, this.#blocks, rows);
    const { tally } = this.#work;
    for (const task of done) {
      tally.tablesWithRepeats += task.tally.tablesWithRepeats;
      tally.rowsMade += task.tally.rowsMade;
    }
    return done;
  }

  *onItems<P>({ name }: Job<P>, items: readonly Item<P>[], cut?: Routing): Task<Done[]> {
    const tasks: Drafted[] = [];
    for (const { slices, params, inputs = [] } of items) {
      const draft = new Draft();
      const tables = (yield* this.remoteSlices(slices)).map(({ table, start, count }) =>
        table.map((column) => draft.addRows(column, start, count)),
      );
      const all: number[] = [];
      for (const input of inputs) all.push(draft.addWhole(yield* this.#broadcast(input)));
      tasks.push(
        draft.finish({ kind: 'job', name, params, tables, whole: all, cut }, cut?.count ?? 1),
      );
    }
    return yield* this.run(tasks, sumOf(items.map(({ slices }) => slices[0].count)));
  }

  /** A task that runs a sink on one shard of a feed. */
  *draft(
    feed: Omit<Feed, 'source'>,
    shard: Shard,
    sink: Sink,
    kind: 'stage' | 'sample' = 'stage',
  ): Task<Drafted> {
    const { outputs, selection, slots } = feed;
    const { inputs } = slots;
    const program = feed.program.map(
      (it): Instruction =>
        it.op === 'range' ? { ...it, start: it.start + it.step * shard.firstRow } : it,
    );
    const draft = new Draft();
    const named = slotsNamedIn([shard.source, program, sink]);
    for (const [slot, input] of inputs.entries()) {
      if (named.has(slot)) draft.addWhole(yield* this.#broadcast(input));
      else draft.inputs.push(null);
    }
    let source: Source = shard.source;
    if (source.kind === 'memory' && source.columns.length > 0) {
      const table = source.columns.map((slot) => inputs[slot] as Column);
      const [own] = yield* this.remoteSlices([{ table, start: source.first, count: source.rows }]);
      const columns = own.table.map((column) => draft.addRows(column, own.start, own.count));
      source = { ...source, columns };
    }
    if (source.kind === 'memory') source = { ...source, first: 0 };
    const stage = { source, program, outputs, selection, sink };
    const work = { kind, stage, bytes: shard.bytes, files: stampsOf(source) };
    return draft.finish(work, kind === 'stage' ? blocksOf(sink) : 0);
  }

  /** A feed's source as one shard. */
  *#open({ source, slots }: Feed): Task<Sharded> {
    if (source.kind !== 'scan') return uncut(source, 0);
    if (!this.#opened.has(source)) {
      const { scan } = source.rows;
      const opened = yield* scan.open(source.fields, slots.of, source.pushdown);
      this.#opened.set(source, uncut(opened, scan.bytes));
    }
    return this.#opened.get(source) as Sharded;
  }

  /** Whether a feed reads a file that the driver has unpacked, and that has no name to open it by. */
  *readsScratchFile(feed: Feed): Task<boolean> {
    const [{ source }] = (yield* this.#open(feed)).shards;
    return stampsOf(source).some(({ path }) => isScratchPath(path));
  }

  readonly #shareOf = (bytes: number): number => {
    const even = Math.max(bytes / (SHARDS_PER_CORE * this.#cores), LEAST_SHARD_BYTES);
    return Math.max(Math.ceil(Math.min(even, this.#store.partitionBytes)), 1);
  };

  *#survey<Report>(feed: Feed, sources: readonly Source[]): Task<Report[]> {
    const bare = { program: [], outputs: [], slots: feed.slots };
    const tasks: Drafted[] = [];
    for (const source of sources)
      tasks.push(yield* this.draft(bare, { source, firstRow: 0, bytes: 0 }, { kind: 'collect' }));
    return (yield* this.run(tasks)).map(({ sourceReport }) => sourceReport as Report);
  }

  *#cutSource(feed: Feed, mayGuess: boolean): Task<Sharded | undefined> {
    const [{ source }] = (yield* this.#open(feed)).shards;
    if (source.kind === 'parquet') return cutParquet(source, this.#shareOf);
    if (source.kind === 'ipc') return cutIpc(source, this.#shareOf);
    if (source.kind === 'memory') {
      const { inputs } = feed.slots;
      const table = source.columns.map((slot) => inputs[slot] as Column);
      return cutColumns(source, table, this.#shareOf);
    }
    const numbered = feed.program.some(({ op }) => op === 'range');
    const survey = <Report>(sources: readonly Source[]) => this.#survey<Report>(feed, sources);
    if (source.kind === 'json' || source.kind === 'files') {
      const lines = yield* cutJson(source, this.#shareOf, numbered ? survey : undefined);
      if (lines) return lines;
    }
    if (feed.source.kind !== 'scan' || (source.kind !== 'csv' && source.kind !== 'files')) return;
    const { scan } = feed.source.rows;
    const located: Located = locatedIn.get(scan) ?? new Map();
    locatedIn.set(scan, located);
    return yield* cutCsv(source, this.#shareOf, { numbered, mayGuess, located, survey });
  }

  /** Unless they must be `sure`, all but the first may start at a guess, which only `onShards` checks. */
  *shardsOf(feed: Feed, { sure = false } = {}): Task<readonly Shard[]> {
    const { source } = feed;
    if (!this.#cut.has(source) || (sure && this.#cut.get(source)?.held))
      this.#cut.set(source, (yield* this.#cutSource(feed, !sure)) ?? (yield* this.#open(feed)));
    return (this.#cut.get(source) as Sharded).shards;
  }

  #settle({ source }: Feed, { reportOf }: Sharded, done: readonly Done[]): void {
    if (source.kind === 'scan')
      source.rows.scan.settle(source.fields, reportOf(done.map((it) => it.sourceReport)));
  }

  /** Runs a sink on each shard of a feed. It must have no effect but its results. */
  *onShards(feed: Feed, sink: Sink, { sure = false } = {}): Task<Done[]> {
    const tasks: Drafted[] = [];
    for (const shard of yield* this.shardsOf(feed, { sure }))
      tasks.push(yield* this.draft(feed, shard, sink));
    const sharded = this.#cut.get(feed.source) as Sharded;
    let done: Done[] | undefined;
    try {
      done = yield* this.run(tasks, rowsRead({ ...feed, sink }));
    } catch (error) {
      // What a wrong guess reads may fail in any way. A true failure is met again.
      if (!sharded.held || !(error instanceof SunbearError) || error instanceof AbortError)
        throw error;
    }
    if (!done || sharded.held?.(done.map(({ sourceReport }) => sourceReport)) === false)
      return yield* this.onShards(feed, sink, { sure: true });
    this.#settle(feed, sharded, done);
    return done;
  }

  /** Runs a sink on all of each feed. */
  *onWholes(feeds: readonly Feed[], sink: Sink): Task<Done[]> {
    const sources: Sharded[] = [];
    const tasks: Drafted[] = [];
    for (const [f, feed] of feeds.entries()) {
      sources.push(yield* this.#open(feed));
      tasks.push(yield* this.draft(feed, sources[f].shards[0], sink));
    }
    const done = yield* this.run(tasks, sumOf(feeds.map((feed) => rowsRead({ ...feed, sink }))));
    feeds.forEach((feed, f) => void this.#settle(feed, sources[f], [done[f]]));
    return done;
  }
}
