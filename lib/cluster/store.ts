// A cluster's blocks, as the driver names and counts them; and the way of cells to and from them.
import type { Column } from '../engine/addon.js';
import { mapEffects, type Task } from '../engine/task.js';
import { cutEvery, rowsThatFit } from '../planner/partitioned/shuffle.js';
import { type Slice, Workspace } from '../planner/partitioned/workspace.js';
import type { Drafted } from './draft.js';
import type { Report, Scheduler } from './orders.js';
import { readColumn, writeBlock } from './parts.js';
import { type Block, type Keeper, type Piece, pieceOf, type RemoteColumn } from './remote.js';

/** A task's report, and the columns of each of its blocks. */
export interface Done extends Omit<Report, 'blocks'> {
  readonly blocks: readonly (readonly Piece[])[];
}

/** New blocks have one user, and are added to a list of those that it must leave. */
export abstract class Store implements Keeper {
  readonly scheduler: Scheduler;
  readonly partitionBytes: number;
  #names = 0;

  constructor(scheduler: Scheduler, partitionBytes: number) {
    this.scheduler = scheduler;
    this.partitionBytes = partitionBytes;
  }

  abstract load(column: Column): Task<Column>;

  #newBlock(owned: Block[]): Block {
    return owned[owned.push({ name: this.#names++, users: 1 }) - 1];
  }

  leave(blocks: Iterable<Block>): void {
    const unused = [...blocks].filter((block) => --block.users === 0);
    if (unused.length > 0) this.scheduler.free(unused.map(({ name }) => name));
  }

  /** @param rows About how many the tasks go through. */
  *submit(tasks: readonly Drafted[], owned: Block[], rows: number): Task<Done[]> {
    if (tasks.length === 0) return [];
    const made = tasks.map(({ blocks }) =>
      Array.from({ length: blocks }, () => this.#newBlock(owned)),
    );
    const running = this.scheduler.run(
      tasks.map(({ order, reads }, t) => ({
        order,
        reads,
        makes: made[t].map(({ name }) => name),
      })),
    );
    const reports = yield* mapEffects(running, (effect) => ({ ...effect, rows }));
    return reports.map((report, t) => ({
      ...report,
      blocks: report.blocks.map((extents, b) => extents.map((it) => pieceOf(made[t][b], it))),
    }));
  }

  /** Sends some rows of this process's columns, and gives each column's pieces. */
  *upload(work: Workspace, slice: Slice, owned: Block[]): Task<Piece[][]> {
    const pieces = slice.table.map((): Piece[] => []);
    for (const range of slice.count > 0 ? cutEvery(rowsThatFit(work, slice.table), slice) : []) {
      const columns = range.table.map((column) => ({ ...range, table: [column] }));
      const { extents, sizes, bytes } = yield* writeBlock(new Workspace(), columns, { offset: 0 });
      const block = this.#newBlock(owned);
      yield* this.scheduler.put(block.name, sizes, bytes);
      extents.forEach((extent, c) => void pieces[c].push(pieceOf(block, extent)));
    }
    return pieces;
  }

  /** A column, in this process's memory. The caller owns it. */
  *download(column: RemoteColumn): Task<Column> {
    const { lend } = this.scheduler;
    const spec = column.specOf(({ name }) => name);
    const [cells] = yield* new Workspace().run((work) => readColumn(work, spec, lend, false));
    if (column.heaps) cells.heaps = column.heaps;
    return cells;
  }
}
