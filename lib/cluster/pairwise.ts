// `corr` and `cov` of some columns, as an aggregate for each pair, whose states merge in a tree.
import type { Outcome } from '../engine/addon.js';
import type { Aggregate, Sink } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import { type Feed, feedOf } from '../planner/partitioned/workspace.js';
import { mergeInTree } from './aggregate.js';
import type { ClusterWorkspace } from './workspace.js';

/** Each pair's state is a column of its own. */
const MOST_PAIRS = 2 ** 12;

const AGGREGATES: Readonly<Record<string, string>> = { pearson: 'corr', cov: 'cov' };

/** Nothing, for a measure that needs all the rows at once. */
export function* measurePairs(
  work: ClusterWorkspace,
  feed: Feed,
  { method, matched, minPeriods, ddof }: Extract<Sink, { kind: 'pairwise' }>,
): Task<Outcome | undefined> {
  const fn = AGGREGATES[method];
  const rows = feed.outputs.length / (matched ? 2 : 1);
  const width = matched ? 1 : rows;
  if (!fn || minPeriods > 1 || rows * width > 2 * MOST_PAIRS) return undefined;
  if (feed.outputs.some((output) => output.width > 1)) return undefined;
  if ((yield* work.tasks.shardsOf(feed)).length === 1) return undefined;

  const aggregates: Aggregate[] = [];
  const grid: number[] = [];
  for (let x = 0; x < rows; x++) {
    if (matched) grid[x] = aggregates.push({ fn, args: [x, rows + x], ddof }) - 1;
    for (let y = 0; !matched && y <= x; y++)
      grid[x * width + y] = grid[y * width + x] = aggregates.push({ fn, args: [x, y], ddof }) - 1;
  }
  const { results } = yield* mergeInTree(work, feed, { kind: 'aggregate', keys: 0, aggregates });
  const cells = yield* work.concat(grid.map((pair) => [results[pair]]));
  return yield* work.stage(feedOf(cells), { kind: 'fold', width });
}
