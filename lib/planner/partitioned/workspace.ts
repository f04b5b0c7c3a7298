// Runs the small stages of a partitioned plan, and owns the columns that pass between them.
import type { RowRange } from '../../algebra/scan.js';
import type { Column, Outcome } from '../../engine/addon.js';
import { release, retain } from '../../engine/memory.js';
import { settings } from '../../engine/settings.js';
import type { Instruction, Sink } from '../../engine/stage.js';
import { mapEffects, type Task } from '../../engine/task.js';
import { Slots } from '../compile.js';
import { execute, type PlannedStage } from '../execute.js';

/** Columns with the same rows, in memory or spilled. There is at least one. */
export type Table = readonly Column[];

/** A stage with no sink yet. */
export type Feed = Omit<PlannedStage, 'sink'>;

export interface Slice extends RowRange {
  readonly table: Table;
}

export const whole = (table: Table): Slice => ({ table, start: 0, count: table[0].rows });

/**
 * The rows of a table, or what a program makes of them.
 * @param steps Gives the instructions that follow a `read` of each column, and the outputs' widths.
 *   The last instructions are the outputs.
 */
export function feedOf(
  table: Table,
  steps?: (slots: Slots) => { program: Instruction[]; widths: number[] },
): Feed {
  const slots = new Slots();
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

export class Workspace {
  /** A stack, of which each `scoped` task owns the top. */
  readonly #held: Column[] = [];

  /** Runs a plan. The caller owns its results, and all else is freed. */
  static *run(plan: (work: Workspace) => Task<Table>): Task<Column[]> {
    const work = new Workspace();
    try {
      return (yield* mapEffects(plan(work), (effect) => ({ ...effect, partOf: work }))).map(retain);
    } finally {
      work.#held.forEach(release);
    }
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
    for (const result of outcome.results) this.#held.push(result);
    return outcome;
  }

  /** A sink's results on the rows of a table. */
  *apply(table: Table, sink: Sink): Task<Table> {
    return (yield* this.stage(feedOf(table), sink)).results;
  }

  *spill(feed: Feed): Task<Table> {
    return (yield* this.stage(feed, { kind: 'spill', folder: settings.spillFolder })).results;
  }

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
