import type { RowRange } from '../../algebra/scan.js';
import type { Direction } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { gather } from './gather.js';
import { defineJob, type Job } from './jobs.js';
import { filled, fits, scatterInOrder, unnumbered } from './shuffle.js';
import type { Table, Workspace } from './workspace.js';

const sortPartition: Job<{ order: Direction[]; range: RowRange }> = defineJob(
  'sort',
  function* (work, [partition], { order, range }) {
    const [keys, numbers] = unnumbered(partition);
    const [local] = yield* sort(work, keys, order, range);
    return yield* gather(work, [numbers], local);
  },
);

/** A range of the positions that sort some keys, stably. Partitions outside it are never sorted. */
export function* sort(
  work: Workspace,
  keys: Table,
  order: Direction[],
  { start, count }: RowRange,
): Task<Table> {
  const [{ rows }] = keys;
  const end = Math.min(start + count, rows);
  if (fits(work, keys)) {
    const positions = yield* work.applyAndSpill(keys, { kind: 'sort', order, limit: end });
    return yield* work.slice(positions, start, count);
  }
  const partitions = filled(yield* scatterInOrder(work, keys, order, 'positions'));
  if (partitions.length === 1)
    return yield* work.slice(partitions[0].table.slice(-1), start, count);
  const wanted = partitions.filter((it) => it.start <= end && it.start + it.count >= start);
  const items = wanted.map((partition) => {
    const first = Math.max(start - partition.start, 0);
    const range = { start: first, count: end - partition.start - first };
    return { slices: [partition], params: { order, range } };
  });
  return yield* work.concat(yield* work.each(sortPartition, items));
}
