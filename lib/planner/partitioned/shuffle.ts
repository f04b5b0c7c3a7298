// Cutting a table into partitions that fit in memory, and putting their results back in order.
import type { Column } from '../../engine/addon.js';
import { settings } from '../../engine/settings.js';
import type { Routing } from '../../engine/spill.js';
import type { Direction } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import {
  type Feed,
  feedOf,
  gatherFeed,
  type Slice,
  type Table,
  type Workspace,
  whole,
} from './workspace.js';

/** What a row costs a sort or a key table, besides its cells. */
const ROW_BYTES = 32;
/** With more, each one's share of a wave is too small to write. A partition is cut again instead. */
const MOST_PARTITIONS = 256;
const MOST_WAVE_BYTES = 64 * 2 ** 20;
const SAMPLES_PER_PARTITION = 32;

export const ASCENDING: Direction = { descending: false, missingFirst: false };

/** Working on a partition takes up to twice its weight. */
function partitionWeight(): number {
  return Math.max(settings.memoryLimit / 4, settings.chunkRows * ROW_BYTES);
}

export function weightOf(table: Table): number {
  return table.reduce((sum, { bytes }) => sum + bytes, table[0].rows * ROW_BYTES);
}

export function fits(table: Table): boolean {
  return table[0].rows <= settings.chunkRows || weightOf(table) <= partitionWeight();
}

/** How many rows of a table fit at a time. */
export function rowsThatFit(table: Table): number {
  const rows = Math.floor((partitionWeight() * table[0].rows) / weightOf(table)) || 0;
  return Math.max(rows, settings.chunkRows);
}

/** Enough that chance leaves none too large. */
export function partitionsFor(weight: number): number {
  return Math.min(Math.max(Math.ceil((1.25 * weight) / partitionWeight()), 2), MOST_PARTITIONS);
}

/** The partitions of a feed. If `numbered`, their last column is each row's number in the feed. */
export function* scatter(work: Workspace, feed: Feed, by: Routing, numbered = true): Task<Slice[]> {
  const { results, sinkReport } = yield* work.stage(feed, {
    kind: 'scatter',
    folder: settings.spillFolder,
    by,
    numbered,
    waveBytes: Math.min(Math.floor(settings.memoryLimit / 8), MOST_WAVE_BYTES),
  });
  let end = 0;
  return (sinkReport as number[]).map((count) => {
    end += count;
    return { table: results, start: end - count, count };
  });
}

/** One place in each of `size` even strides, on no fixed period, which data might share. */
function samplePlaces(rows: number, size: number): number[] {
  return Array.from({ length: size }, (_, i) =>
    Math.floor(((i + ((i * i * Math.SQRT2) % 1)) * rows) / size),
  );
}

/**
 * Numbered partitions by ranges of the order of a table's first columns. If one has all the rows,
 * they are all equal in those columns.
 */
export function* scatterInOrder(
  work: Workspace,
  table: Table,
  order: readonly Direction[],
): Task<Slice[]> {
  const [{ rows }] = table;
  const count = partitionsFor(weightOf(table));
  const keys = table.slice(0, order.length);
  const places = samplePlaces(rows, Math.min(rows, count * SAMPLES_PER_PARTITION));
  const sample = yield* work.load(
    yield* work.splice(places.map((start) => ({ table: keys, start, count: 1 }))),
  );
  const feed = feedOf(table);
  const sampled = order.map((way, k) => ({ ...way, sample: feed.slots.of(sample[k]) }));
  return yield* scatter(work, feed, { kind: 'order', count, keys: sampled });
}

/** A numbered partition's own columns, and its numbers. */
export function* open(work: Workspace, partition: Slice): Task<[Table, Column]> {
  const table = yield* work.splice([partition]);
  return [table.slice(0, -1), table[table.length - 1]];
}

/** The results of `task` on each item, one at a time. What each needed is freed before the next. */
export function* each<T>(
  work: Workspace,
  items: readonly T[],
  task: (item: T, at: number) => Task<Table>,
): Task<Table[]> {
  const results: Table[] = [];
  for (const [at, item] of items.entries()) results.push(yield* work.scoped(task(item, at)));
  return results;
}

export const filled = (slices: readonly Slice[]): Slice[] =>
  slices.filter(({ count }) => count > 0);

/** The rows at `positions` of a table that fits in memory. */
export function* take(work: Workspace, table: Table, positions: Column): Task<Table> {
  return yield* work.spill(gatherFeed(yield* work.load(table), positions));
}

function* merged(work: Workspace, runs: readonly Slice[], span: number): Task<Table> {
  const all = yield* work.splice(runs);
  if (filled(runs).length <= 1) return all.slice(1);
  if (fits(all)) {
    const [order] = yield* work.apply([all[0]], { kind: 'sort', order: [ASCENDING] });
    return yield* take(work, all.slice(1), order);
  }
  const count = partitionsFor(weightOf(all));
  const by = { kind: 'position', count, size: Math.ceil(span / count) } as const;
  // A run's numbers ascend, so only they are scattered: its other columns are cut where they lie.
  const ranges = Array.from({ length: count }, (): Slice[] => []);
  for (const run of filled(runs)) {
    const [numbers, ...columns] = yield* work.splice([run]);
    const cuts = yield* scatter(work, feedOf([numbers]), by, false);
    for (const [r, cut] of cuts.entries())
      if (cut.count > 0) ranges[r].push({ ...cut, table: [...cut.table, ...columns] });
  }
  const parts = ranges.filter((range) => range.length > 0);
  return yield* work.concat(yield* each(work, parts, (part) => merged(work, part, by.size)));
}

/**
 * Merges tables by their first column, which it drops. That holds row numbers below `rows`, which
 * never fall within a table; no number is in two tables.
 */
export function restore(work: Workspace, tables: readonly Table[], rows: number): Task<Table> {
  return merged(work, tables.map(whole), rows);
}
