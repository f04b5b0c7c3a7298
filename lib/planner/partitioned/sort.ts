import type { RowRange } from '../../algebra/scan.js';
import type { Direction } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { gather } from './gather.js';
import { each, filled, fits, open, scatterInOrder } from './shuffle.js';
import type { Table, Workspace } from './workspace.js';

/** A range of the positions that sort some keys, stably. Partitions outside it are never sorted. */
export function* sort(
  work: Workspace,
  keys: Table,
  order: Direction[],
  { start, count }: RowRange,
): Task<Table> {
  const [{ rows }] = keys;
  const end = Math.min(start + count, rows);
  if (fits(keys)) {
    const positions = yield* work.applyAndSpill(keys, { kind: 'sort', order, limit: end });
    return yield* work.slice(positions, start, count);
  }
  const partitions = filled(yield* scatterInOrder(work, keys, order));
  const wanted = partitions.filter((it) => it.start <= end && it.start + it.count >= start);
  const results = yield* each(work, wanted, function* (partition) {
    const [own, numbers] = yield* open(work, partition);
    const first = Math.max(start - partition.start, 0);
    const range = { start: first, count: end - partition.start - first };
    if (partitions.length === 1) return yield* work.slice([numbers], range.start, range.count);
    const [local] = yield* sort(work, own, order, range);
    return yield* gather(work, [numbers], local);
  });
  return yield* work.concat(results);
}
