// Joins whose key table would not fit: both sides are partitioned by one hash, and the left's order
// is restored. Like those in memory they give positions, and a gather moves the cells.
import type { Column } from '../../engine/addon.js';
import type { Task } from '../../engine/task.js';
import { expand } from './expand.js';
import { gather } from './gather.js';
import { defineJob, type Job } from './jobs.js';
import {
  cutEvery,
  eachInOrder,
  fits,
  hashing,
  partitionsFor,
  ROW_BYTES,
  rowsThatFit,
  unnumbered,
  weightOf,
} from './shuffle.js';
import { feedOf, type Table, type Workspace } from './workspace.js';

interface Pairing {
  readonly keepUnmatched: boolean;
  readonly bytesPerRow: number;
}

interface Join {
  /** Without it, the result is each left row's first match. With it, left positions come before. */
  readonly pairing?: Pairing;
  /** That of the next hash; or none, if no hash has parted the right keys. */
  readonly level?: number;
}

function* inMemory(work: Workspace, left: Table, right: Table, pairing?: Pairing): Task<Table> {
  const { results, sinkReport } = yield* work.stage(feedOf(right), { kind: 'index' });
  if (!(sinkReport as { unique: boolean }).unique) work.tally.tablesWithRepeats++;
  const feed = feedOf(left, (slots) => ({
    program: [{ op: 'match', args: left.map((_, k) => k), input: slots.of(results[0]) }],
    widths: [1],
  }));
  const firsts = yield* work.spill(feed);
  if (!pairing) return firsts;
  return yield* expand(work, firsts, { ...pairing, kind: 'pairs', input: 0 }, results);
}

const joinPartition: Job<Join> = defineJob('join', function* (work, [left, right], join) {
  const [leftKeys, leftNumbers] = unnumbered(left);
  const [rightKeys, rightNumbers] = unnumbered(right);
  const local = yield* byHash(work, leftKeys, rightKeys, join);
  const [onRight] = yield* gather(work, [rightNumbers], local[local.length - 1]);
  if (local.length === 1) return [leftNumbers, onRight];
  const [onLeft] = yield* gather(work, [leftNumbers], local[0]);
  return [onLeft, onLeft, onRight];
});

function* byHash(work: Workspace, left: Table, right: Table, join: Join): Task<Table> {
  const { pairing, level } = join;
  if (level === undefined || fits(work, right)) return yield* inMemory(work, left, right, pairing);
  const by = hashing(partitionsFor(work, weightOf(right)), right.length, level);
  const rights = yield* work.scatter(feedOf(right), by, 'positions');
  const lefts = yield* work.scatter(feedOf(left), by, pairing ? 'positions' : 'order');
  const items = rights.flatMap((partition, p) => {
    const params = { pairing, level: partition.count === right[0].rows ? undefined : level + 1 };
    // The left rows of a common key are shared among several jobs, each with all their right rows.
    const size = Math.max(2 * rowsThatFit(work, left), partition.count);
    return cutEvery(size, lefts[p]).map((some) => ({ slices: [some, partition], params }));
  });
  const [{ rows }] = left;
  return yield* eachInOrder(work, joinPartition, items, rows, rows * (ROW_BYTES + 8));
}

/** For each left row, the first right row with its keys. The tally shows whether those are unique. */
export function match(work: Workspace, left: Table, right: Table): Task<Table> {
  return byHash(work, left, right, { level: 0 });
}

/** The two sides' rows in every matching pair, from each left row's `match` among the right keys. */
export function* pairs(
  work: Workspace,
  matches: Column,
  right: Table,
  pairing: Pairing,
): Task<Table> {
  // A right row's own match stands for its keys.
  const firsts = yield* work.scoped(match(work, right, right));
  return yield* byHash(work, [matches], firsts, { pairing, level: 0 });
}
