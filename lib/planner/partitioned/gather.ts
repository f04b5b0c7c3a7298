import type { Column } from '../../engine/addon.js';
import type { Task } from '../../engine/task.js';
import { each, fits, open, partitionsFor, restore, scatter, take, weightOf } from './shuffle.js';
import { feedOf, type Table, type Workspace } from './workspace.js';

/** The rows of a table at `positions`: each range of the table is sent the positions that lie in it. */
export function* gather(work: Workspace, table: Table, positions: Column): Task<Table> {
  if (fits(table)) return yield* take(work, table, positions);
  if (positions.rows === 0) return yield* work.slice(table, 0, 0);
  const size = Math.ceil(table[0].rows / partitionsFor(weightOf(table)));
  const by = { kind: 'position', count: Math.ceil(table[0].rows / size), size } as const;
  const partitions = yield* scatter(work, feedOf([positions]), by);
  const wanted = [...partitions.entries()].filter(([, { count }]) => count > 0);
  const results = yield* each(work, wanted, function* ([range, partition]) {
    const [[local], numbers] = yield* open(work, partition);
    return [numbers, ...(yield* gather(work, yield* work.slice(table, range * size, size), local))];
  });
  return yield* restore(work, results, positions.rows);
}
