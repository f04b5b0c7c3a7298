import type { Column } from '../../engine/addon.js';
import type { Task } from '../../engine/task.js';
import { defineJob, type Job } from './jobs.js';
import { cutEvery, eachInOrder, fits, partitionsFor, take, weightOf } from './shuffle.js';
import { feedOf, type Table, type Workspace, whole } from './workspace.js';

const gatherRange: Job<null> = defineJob('gather', function* (work, [range, [places, numbers]]) {
  return [numbers, ...(yield* gather(work, range, places))];
});

/** The rows of a table at `positions`: each range of the table is sent the positions that lie in it. */
export function* gather(work: Workspace, table: Table, positions: Column): Task<Table> {
  if (fits(work, table)) return yield* take(work, table, positions);
  if (positions.rows === 0) return yield* work.slice(table, 0, 0);
  const [{ rows }] = table;
  const size = Math.ceil(rows / partitionsFor(work, weightOf(table)));
  const ranges = cutEvery(size, whole(table));
  const by = { kind: 'position', count: ranges.length, size } as const;
  const partitions = yield* work.scatter(feedOf([positions]), by, 'order');
  const items = partitions.flatMap((partition, r) =>
    partition.count > 0 ? { slices: [ranges[r], partition], params: null } : [],
  );
  const weight = (weightOf(table) * positions.rows) / rows;
  return yield* eachInOrder(work, gatherRange, items, positions.rows, weight);
}
