// Runs the small stages of a partitioned plan, and owns the columns that pass between them. They
// lie on this machine's disk; lib/cluster has the workspace whose columns lie on many machines.
import type { RowRange } from '../../algebra/scan.js';
import type { Column, Outcome } from '../../engine/addon.js';
import { release, retain } from '../../engine/memory.js';
import { settings } from '../../engine/settings.js';
import type { Routing } from '../../engine/spill.js';
import type { Instruction, Sink } from '../../engine/stage.js';
import { mapEffects, type Task } from '../../engine/task.js';
import { Slots } from '../compile.js';
import { execute, type PlannedStage } from '../execute.js';
import type { Item, Job } from './jobs.js';

const MOST_WAVE_BYTES = 64 * 2 ** 20;

/** Columns with the same rows, in memory or spilled. There is at least one. */
export type Table = readonly Column[];

/** A stage with no sink yet. */
export type Feed = Omit<PlannedStage, 'sink'>;

export interface Slice extends RowRange {
  readonly table: Table;
}

/**
 * What the numbers of a shuffle's rows are for. Positions are int32. Those that only restore an order
 * are int64 on a cluster, which can have more rows than that.
 */
export type Numbering = 'positions' | 'order' | 'none';

export const whole = (table: Table): Slice => ({ table, start: 0, count: table[0].rows });

/**
 * The rows of a table, or what a program makes of them.
 * @param steps Gives the instructions that follow a `read` of each column, and the outputs' widths.
 *   The last instructions are the outputs.
 */
export function feedOf(
  table: Table,
  steps?: (slots: Slots) => { program: Instruction[]; widths: number[] },
  slots = new Slots(),
): Feed {
  const reads = table.map((_, field): Instruction => ({ op: 'read', field }));
  const own = table.map(({ width }) => width);
  const { program, widths } = steps?.(slots) ?? { program: [], widths: own };
  const first = reads.length + program.length - widths.length;
  const widest = [...own, ...widths].reduce((a, b) => Math.max(a, b), 1);
  return {
    source: {
      kind: 'memory',
      columns: table.map(slots.of),
      first: 0,
      rows: table[0]?.rows ?? 0,
      morselRows: Math.ceil(settings.chunkRows / widest),
    },
    program: [...reads, ...program],
    outputs: widths.map((width, i) => ({ register: first + i, width })),
    slots,
  };
}

/** The rows at `positions` of a table in memory. */
export function gatherFeed(table: Table, positions: Column): Feed {
  return feedOf([positions], (slots) => ({
    program: table.map((column) => ({
      op: 'gather',
      args: [0],
      input: slots.of(column),
      width: column.width,
    })),
    widths: table.map(({ width }) => width),
  }));
}

/** What a sink that spills must know of the machine that runs it. */
export function spillingHere(): { folder: string; waveBytes: number } {
  const waveBytes = Math.min(Math.floor(settings.memoryLimit / 8), MOST_WAVE_BYTES);
  return { folder: settings.spillFolder, waveBytes };
}

/** Consecutive slices of a table, of these lengths. */
export function slicesOf(table: Table, counts: readonly number[]): Slice[] {
  let end = 0;
  return counts.map((count) => {
    end += count;
    return { table, start: end - count, count };
  });
}

export class Workspace {
  /** What a plan counts as it goes, wherever its jobs run. */
  readonly tally = { tablesWithRepeats: 0, rowsMade: 0 };
  /** What a partition may weigh. Working on it takes up to twice that. */
  readonly partitionBytes: number = settings.memoryLimit / 4;
  /** With more, each one's share of a wave is too small to write. A partition is cut again instead. */
  readonly mostPartitions: number = 256;
  readonly machines: number = 1;
  /** Whether the results of its stages lie in this process. */
  readonly isLocal: boolean = true;
  /** How many jobs run at once. */
  readonly cores: number = 1;
  /** A stack, of which each `scoped` task owns the top. */
  readonly #held: Column[] = [];

  /** Runs a plan. The caller owns its results, and all else is freed. */
  *run(plan: (work: this) => Task<Table>): Task<Column[]> {
    try {
      return (yield* mapEffects(plan(this), (effect) => ({ ...effect, partOf: this }))).map(retain);
    } finally {
      this.#held.splice(0).forEach(release);
    }
  }

  /** Takes over some columns, until the end of the scope. */
  hold<T extends Table>(columns: T): T {
    for (const column of columns) this.#held.push(column);
    return columns;
  }

  /** Frees all that a task made, but for its results. */
  *scoped(task: Task<Table>): Task<Table> {
    const mark = this.#held.length;
    const results = yield* task;
    const wanted = new Set(results);
    for (const column of this.#held.splice(mark)) {
      if (wanted.has(column)) this.#held.push(column);
      else release(column);
    }
    return results;
  }

  *stage(feed: Feed, sink: Sink): Task<Outcome> {
    const outcome = yield* execute({ ...feed, sink });
    this.hold(outcome.results);
    return outcome;
  }

  /** One sink on each of some feeds. */
  *stages(feeds: readonly Feed[], sink: Sink): Task<Outcome[]> {
    const outcomes: Outcome[] = [];
    for (const feed of feeds) outcomes.push(yield* this.stage(feed, sink));
    return outcomes;
  }

  /** The partitions of a feed. If they are numbered, their last column is each row's number in the feed. */
  *scatter(feed: Feed, by: Routing, numbering: Numbering): Task<Slice[]> {
    const numbered = numbering !== 'none';
    const sink = { kind: 'scatter', by, numbered, ...spillingHere() } as const;
    const { results, sinkReport } = yield* this.stage(feed, sink);
    return slicesOf(results, sinkReport as number[]);
  }

  /** Partitions by position, of a table whose first column ascends. Its others are cut where they lie. */
  *cut([numbers, ...columns]: Table, by: Routing): Task<Slice[]> {
    const cuts = yield* this.scatter(feedOf([numbers]), by, 'none');
    const table = [...cuts[0].table, ...columns];
    return cuts.map((cut) => ({ ...cut, table }));
  }

  *#perform<P>(job: Job<P>, { slices, params, inputs = [] }: Item<P>): Task<Table> {
    const tables: Table[] = [];
    for (const slice of slices) tables.push(yield* this.splice([slice]));
    return yield* job.run(this, tables, params, inputs);
  }

  /** A job's result on each item. What one needed is freed before the next. */
  *each<P>(job: Job<P>, items: readonly Item<P>[]): Task<Table[]> {
    const results: Table[] = [];
    for (const item of items) results.push(yield* this.scoped(this.#perform(job, item)));
    return results;
  }

  /** The same, with each result `cut`. */
  *eachCut<P>(job: Job<P>, items: readonly Item<P>[], by: Routing): Task<Slice[][]> {
    const cuts: Slice[][] = [];
    for (const result of yield* this.each(job, items)) cuts.push(yield* this.cut(result, by));
    return cuts;
  }

  /** A window function that has no partitions, so many rows at a time. */
  *inBlocks(table: Table, window: Sink, blockRows: number): Task<Table> {
    const feed = feedOf([]);
    const columns = table.map(feed.slots.of);
    const sink = { folder: settings.spillFolder, window, columns, blockRows };
    return (yield* this.stage(feed, { kind: 'blocks', ...sink })).results;
  }

  /** A sink's results on the rows of a table. */
  *apply(table: Table, sink: Sink): Task<Table> {
    return (yield* this.stage(feedOf(table), sink)).results;
  }

  *spill(feed: Feed): Task<Table> {
    return (yield* this.stage(feed, { kind: 'spill', folder: settings.spillFolder })).results;
  }

  /** A table in the form that a stage can look rows up in. */
  *load(table: Table): Task<Table> {
    return table.some(({ spilled }) => spilled)
      ? yield* this.apply(table, { kind: 'collect' })
      : table;
  }

  /** A sink's results on a table that is small enough for it, spilled. */
  *applyAndSpill(table: Table, sink: Sink): Task<Table> {
    return yield* this.spill(feedOf(yield* this.apply(table, sink)));
  }

  /** Some slices, one after another. It moves no cells. */
  *splice(slices: readonly Slice[]): Task<Table> {
    const feed = feedOf([]);
    const columns = slices[0].table.map((_, c) =>
      slices.map(({ table, start, count }) => ({
        input: feed.slots.of(table[c]),
        first: start,
        rows: count,
      })),
    );
    return (yield* this.stage(feed, { kind: 'splice', columns })).results;
  }

  slice(table: Table, start: number, count: number): Task<Table> {
    return this.splice([{ table, start, count: Math.min(count, table[0].rows - start) }]);
  }

  concat(tables: readonly Table[]): Task<Table> {
    return this.splice(tables.map(whole));
  }

  /** A feed's outputs as a table. Those that are columns already stay as they are. */
  *tableOf(feed: Feed): Task<Table> {
    const { source, program, outputs, selection, slots } = feed;
    if (source.kind === 'scan' || selection !== undefined) return yield* this.spill(feed);
    const inputs = slots.inputs as Column[];
    if (source.kind === 'concat') {
      const { columns } = source;
      return yield* this.concat(columns[0].map((_, i) => columns.map((parts) => inputs[parts[i]])));
    }
    const stored = outputs.map(({ register, width }) => {
      const instruction = program[register];
      const column = instruction.op === 'read' && inputs[source.columns[instruction.field]];
      return column && column.width === width ? column : undefined;
    });
    const rest = outputs.filter((_, i) => !stored[i]);
    const computed = rest.length > 0 ? [...(yield* this.spill({ ...feed, outputs: rest }))] : [];
    const table: Column[] = [];
    for (const column of stored) {
      if (!column) table.push(computed.shift() as Column);
      else if (column.rows === source.rows) table.push(column);
      else table.push(...(yield* this.slice([column], source.first, source.rows)));
    }
    return table;
  }
}
