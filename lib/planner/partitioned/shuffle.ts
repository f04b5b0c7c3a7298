// Cutting a table into partitions that fit in memory, and putting their results back in order.
import type { Column } from '../../engine/addon.js';
import { settings } from '../../engine/settings.js';
import type { Routing } from '../../engine/spill.js';
import type { Direction } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { defineJob, type Item, type Job } from './jobs.js';
import {
  feedOf,
  gatherFeed,
  type Numbering,
  type Slice,
  type Table,
  type Workspace,
  whole,
} from './workspace.js';

/** What a row costs a sort or a key table, besides its cells. */
export const ROW_BYTES = 32;
const SAMPLES_PER_PARTITION = 32;

export const ASCENDING: Direction = { descending: false, missingFirst: false };

export function partitionWeight(work: Workspace): number {
  return Math.max(work.partitionBytes, settings.chunkRows * ROW_BYTES);
}

export function weightOf(table: Table): number {
  return table.reduce((sum, { bytes }) => sum + bytes, table[0].rows * ROW_BYTES);
}

export function fits(work: Workspace, table: Table): boolean {
  return table[0].rows <= settings.chunkRows || weightOf(table) <= partitionWeight(work);
}

/** How many rows of a table fit at a time. */
export function rowsThatFit(work: Workspace, table: Table): number {
  const rows = Math.floor((partitionWeight(work) * table[0].rows) / weightOf(table)) || 0;
  return Math.max(rows, settings.chunkRows);
}

/** Enough that chance leaves none too large; or the nearest number that fills the cores' last turn. */
export function partitionsFor(work: Workspace, weight: number): number {
  const { cores } = work;
  const needed = Math.ceil((1.25 * weight) / partitionWeight(work));
  // A tie goes down, as a shuffle's blocks grow with the square of the count.
  const count = needed > cores ? Math.ceil(needed / cores - 0.5) * cores : needed;
  return Math.min(Math.max(count, 2), work.mostPartitions);
}

/** By a hash of the first `keys` columns, which input cannot be made to defeat. */
export function hashing(count: number, keys: number, level: number): Routing {
  return { kind: 'hash', count, keys, level, seed: Math.floor(Math.random() * 2 ** 48) };
}

/** Slices of at most `size` rows that cover one. There is at least one. */
export function cutEvery(size: number, { table, start, count }: Slice): Slice[] {
  return Array.from({ length: Math.ceil(count / size) || 1 }, (_, i) => ({
    table,
    start: start + i * size,
    count: Math.min(size, count - i * size),
  }));
}

/** Slices that cover a table, each of which fits in memory. */
export function rangesOf(work: Workspace, table: Table): Slice[] {
  return cutEvery(rowsThatFit(work, table), whole(table));
}

/** One place in each of `size` even strides, on no fixed period, which data might share. */
function samplePlaces(rows: number, size: number): number[] {
  return Array.from({ length: size }, (_, i) =>
    Math.floor(((i + ((i * i * Math.SQRT2) % 1)) * rows) / size),
  );
}

/** At most `size` rows from all over a table, in memory. */
export function* sampleOf(work: Workspace, table: Table, size: number): Task<Table> {
  const places = samplePlaces(table[0].rows, Math.min(table[0].rows, size));
  return yield* work.load(yield* work.splice(places.map((start) => ({ table, start, count: 1 }))));
}

/**
 * Numbered partitions by ranges of the order of a table's first columns. If one has all the rows,
 * they are all equal in those columns.
 */
export function* scatterInOrder(
  work: Workspace,
  table: Table,
  order: readonly Direction[],
  numbering: Numbering,
): Task<Slice[]> {
  const count = partitionsFor(work, weightOf(table));
  const keys = table.slice(0, order.length);
  const sample = yield* sampleOf(work, keys, count * SAMPLES_PER_PARTITION);
  const feed = feedOf(table);
  const sampled = order.map((way, k) => ({ ...way, sample: feed.slots.of(sample[k]) }));
  return yield* work.scatter(feed, { kind: 'order', count, keys: sampled }, numbering);
}

/** A numbered partition's own columns, and its numbers. */
export function unnumbered(table: Table): [Table, Column] {
  return [table.slice(0, -1), table[table.length - 1]];
}

export const filled = (slices: readonly Slice[]): Slice[] =>
  slices.filter(({ count }) => count > 0);

/** The rows at `positions` of a table that fits in memory. */
export function* take(work: Workspace, table: Table, positions: Column): Task<Table> {
  return yield* work.spill(gatherFeed(yield* work.load(table), positions));
}

/** Merges runs by their first column, which it drops. That holds row numbers below `span`. */
const merge: Job<number> = defineJob('merge', function* (work, runs, span) {
  const all = yield* work.concat(runs);
  if (filled(runs.map(whole)).length <= 1) return all.slice(1);
  if (fits(work, all)) {
    const [order] = yield* work.apply([all[0]], { kind: 'sort', order: [ASCENDING] });
    return yield* take(work, all.slice(1), order);
  }
  const items = runs.map((run) => ({ slices: [whole(run)], params: null }));
  return yield* eachInOrder(work, unchanged, items, span, weightOf(all));
});

// biome-ignore lint/correctness/useYield: a job is a task
const unchanged: Job<null> = defineJob('unchanged', function* (_, [table]) {
  return table;
});

/**
 * A job's results on some items, merged by their first column, which is dropped. That holds row
 * numbers below `rows`, which never fall within a result; no number is in two results.
 * @param weight Roughly that of all the results.
 */
export function* eachInOrder<P>(
  work: Workspace,
  job: Job<P>,
  items: readonly Item<P>[],
  rows: number,
  weight: number,
): Task<Table> {
  if (items.length === 1) return (yield* work.each(job, items))[0].slice(1);
  const count = partitionsFor(work, weight);
  const size = Math.ceil(rows / count) || 1;
  const cuts = yield* work.eachCut(job, items, { kind: 'position', count, size });
  const ranges = cuts[0].map((_, r) => filled(cuts.map((run) => run[r])));
  const merges = ranges.flatMap((slices) => (slices.length > 0 ? { slices, params: size } : []));
  if (merges.length === 0) return (yield* work.splice([cuts[0][0]])).slice(1);
  return yield* work.concat(yield* work.each(merge, merges));
}
