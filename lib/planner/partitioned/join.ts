// Joins whose key table would not fit: both sides are partitioned by one hash, and the left's order
// is restored. Like those in memory they give positions, and a gather moves the cells.
import type { Column, Handle } from '../../engine/addon.js';
import type { Task } from '../../engine/task.js';
import { expand } from './expand.js';
import { gather } from './gather.js';
import { each, fits, open, partitionsFor, restore, scatter, weightOf } from './shuffle.js';
import { feedOf, type Table, type Workspace } from './workspace.js';

/** What was learnt of the right keys. */
export interface Survey {
  unique: boolean;
}

interface Join {
  readonly survey?: Survey;
  /**
   * From each left row's first match in a key table: a column of right positions, after one of left
   * positions if rows multiply.
   */
  finish(firsts: Table, table: Handle): Task<Table>;
}

function* inMemory(work: Workspace, left: Table, right: Table, join: Join): Task<Table> {
  const { results, sinkReport } = yield* work.stage(feedOf(right), { kind: 'index' });
  if (join.survey) join.survey.unique &&= (sinkReport as { unique: boolean }).unique;
  const feed = feedOf(left, (slots) => ({
    program: [{ op: 'match', args: left.map((_, k) => k), input: slots.of(results[0]) }],
    widths: [1],
  }));
  return yield* join.finish(yield* work.spill(feed), results[0]);
}

function* byHash(work: Workspace, left: Table, right: Table, join: Join, level = 0): Task<Table> {
  if (fits(right)) return yield* inMemory(work, left, right, join);
  const count = partitionsFor(weightOf(right));
  const by = { kind: 'hash', count, keys: right.length, level } as const;
  const rights = yield* scatter(work, feedOf(right), by);
  const lefts = yield* scatter(work, feedOf(left), by);
  const results = yield* each(work, lefts, function* (partition, p) {
    const [leftKeys, leftNumbers] = yield* open(work, partition);
    const [rightKeys, rightNumbers] = yield* open(work, rights[p]);
    const local = yield* rights[p].count === right[0].rows
      ? inMemory(work, leftKeys, rightKeys, join)
      : byHash(work, leftKeys, rightKeys, join, level + 1);
    const [onRight] = yield* gather(work, [rightNumbers], local[local.length - 1]);
    if (local.length === 1) return [leftNumbers, onRight];
    const [onLeft] = yield* gather(work, [leftNumbers], local[0]);
    return [onLeft, onLeft, onRight];
  });
  return yield* restore(work, results, left[0].rows);
}

/** For each left row, the first right row with its keys. */
export function match(work: Workspace, left: Table, right: Table, survey?: Survey): Task<Table> {
  return byHash(work, left, right, { survey, finish: (firsts) => work.concat([firsts]) });
}

/** The two sides' rows in every matching pair, from each left row's `match` among the right keys. */
export function* pairs(
  work: Workspace,
  matches: Column,
  right: Table,
  options: { keepUnmatched: boolean; bytesPerRow: number },
): Task<Table> {
  // A right row's own match stands for its keys.
  const firsts = yield* work.scoped(match(work, right, right));
  const tally = { rows: 0, bytesPerRow: options.bytesPerRow };
  return yield* byHash(work, [matches], firsts, {
    finish: (found, table) =>
      expand(work, found, tally, (slots) => ({
        ...options,
        kind: 'pairs',
        input: slots.of(table),
      })),
  });
}
