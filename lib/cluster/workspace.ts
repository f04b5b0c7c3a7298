// The workspace whose columns lie on a cluster. Partitioned plans run in it unchanged: a splice is
// metadata, a stage that keeps its rows is a task for each shard, and a job is a task.
import type { Column, Handle, Outcome } from '../engine/addon.js';
import type { Routing } from '../engine/spill.js';
import type { Sink, Storage } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import { checkDiskRoom } from '../planner/partitioned/expand.js';
import type { Item, Job } from '../planner/partitioned/jobs.js';
import {
  type Feed,
  feedOf,
  type Numbering,
  type Slice,
  slicesOf,
  type Table,
  Workspace,
} from '../planner/partitioned/workspace.js';
import { isMergeable, mergeInTree } from './aggregate.js';
import { Dispatcher } from './dispatcher.js';
import type { Size } from './orders.js';
import { type Piece, RemoteColumn, RemoteIndex } from './remote.js';
import { sumOf } from './shards.js';
import type { Done, Store } from './store.js';
import { inParts } from './window.js';

/** Rows routed by an order go to twice as many partitions, and a router has at most 4,096. */
const MOST_PARTITIONS = 2048;

const rowsOf = ([{ rows }]: readonly Piece[]): number => rows;

export class ClusterWorkspace extends Workspace {
  override readonly isLocal = false;
  override readonly partitionBytes: number;
  override readonly mostPartitions: number;
  override readonly machines: number;
  override readonly cores: number;
  readonly tasks: Dispatcher;

  constructor(store: Store, { cores, machines }: Size) {
    super();
    this.partitionBytes = store.partitionBytes;
    this.mostPartitions = Math.min(Math.max(256, cores), MOST_PARTITIONS);
    this.machines = machines;
    this.cores = cores;
    this.tasks = new Dispatcher(this, store, cores);
  }

  override *run(plan: (work: this) => Task<Table>): Task<Column[]> {
    try {
      return yield* super.run(plan);
    } finally {
      this.tasks.close();
    }
  }

  /** The table whose rows are those of some blocks, in turn. */
  joined(blocks: readonly (readonly Piece[])[]): RemoteColumn[] {
    return blocks[0].map(({ extent }, c) =>
      this.tasks.column(
        extent,
        blocks.map((pieces) => pieces[c]),
      ),
    );
  }

  /** The outcome of a stage whose tasks each made one block. */
  outcomeOf(done: readonly Done[]): Outcome {
    const results = this.joined(done.map(({ blocks }) => blocks[0]));
    const { sinkReport } = done[0];
    return { rows: sumOf(done.map(({ rows }) => rows)), results, sinkReport, sourceReport: null };
  }

  override *stage(feed: Feed, sink: Sink): Task<Outcome> {
    if (sink.kind === 'collect' || sink.kind === 'spill')
      return this.outcomeOf(yield* this.tasks.onShards(feed, { kind: 'collect' }));
    if (sink.kind === 'aggregate' && sink.keys === 0 && isMergeable(sink))
      return yield* mergeInTree(this, feed, sink);
    if (sink.kind !== 'index') return (yield* this.stages([feed], sink))[0];
    const keys = yield* this.tasks.remote(yield* this.tableOf(feed));
    const [outcome] = yield* this.stages([feedOf(keys)], sink);
    return { ...outcome, results: this.hold([new RemoteIndex(keys) as Handle as Column]) };
  }

  override *stages(feeds: readonly Feed[], sink: Sink): Task<Outcome[]> {
    return (yield* this.tasks.onWholes(feeds, sink)).map((done) => this.outcomeOf([done]));
  }

  override *splice(slices: readonly Slice[]): Task<Table> {
    const sent = yield* this.tasks.remoteSlices(slices);
    return sent[0].table.map((layout, c) =>
      this.tasks.column(
        layout,
        sent.flatMap(({ table, start, count }) => table[c].piecesOf(start, count)),
      ),
    );
  }

  /** Tasks load what they look in. But a few rows of many blocks are brought together first. */
  override *load(table: Table): Task<Table> {
    const isSparse = (column: Column): boolean =>
      column instanceof RemoteColumn &&
      column.pieces.some(
        ({ rows, extent }) => rows < extent.rows / 2 && extent.rows > extent.partRows,
      );
    return table.some(isSparse) ? yield* this.spill(feedOf(table)) : table;
  }

  override applyAndSpill(table: Table, sink: Sink): Task<Table> {
    return this.apply(table, sink);
  }

  override *scatter(feed: Feed, by: Routing, numbering: Numbering): Task<Slice[]> {
    const numbered = numbering !== 'none';
    const sink = { kind: 'scatter', folder: '', by, numbered, waveBytes: 0 } as const;
    const done = yield* this.tasks.onShards(feed, sink);
    let rows = 0;
    const shifts = done.map((task) => {
      rows += task.rows;
      return rows - task.rows;
    });
    if (numbering === 'positions') checkDiskRoom(this, rows, 0);
    const storage: Storage = numbering === 'order' ? 'int64' : 'int32';
    const partitions = done[0].blocks.map((_, p) =>
      done.map(({ blocks }, t) =>
        blocks[p].map((piece, c) =>
          c < feed.outputs.length
            ? piece
            : { ...piece, extent: { ...piece.extent, storage }, shift: shifts[t] },
        ),
      ),
    );
    const counts = partitions.map((blocks) => sumOf(blocks.map(rowsOf)));
    return slicesOf(this.joined(partitions.flat()), counts);
  }

  override *each<P>(job: Job<P>, items: readonly Item<P>[]): Task<Table[]> {
    return (yield* this.tasks.onItems(job, items)).map(({ blocks }) => this.joined(blocks));
  }

  override *eachCut<P>(job: Job<P>, items: readonly Item<P>[], by: Routing): Task<Slice[][]> {
    const done = yield* this.tasks.onItems(job, items, by);
    return done.map(({ blocks }) => slicesOf(this.joined(blocks), blocks.map(rowsOf)));
  }

  override inBlocks(table: Table, window: Sink, blockRows: number): Task<Table> {
    return inParts(this, table, window, blockRows);
  }
}
