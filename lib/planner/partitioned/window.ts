import { settings } from '../../engine/settings.js';
import type { Sink } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import {
  ASCENDING,
  each,
  filled,
  fits,
  open,
  restore,
  rowsThatFit,
  scatterInOrder,
} from './shuffle.js';
import { feedOf, type Table, type Workspace } from './workspace.js';

/** A window function that has no partitions, a block of rows at a time. */
export function* inBlocks(work: Workspace, table: Table, window: Sink): Task<Table> {
  const feed = feedOf([]);
  const { results } = yield* work.stage(feed, {
    kind: 'blocks',
    folder: settings.spillFolder,
    window,
    columns: table.map(feed.slots.of),
    blockRows: rowsThatFit(table),
  });
  return results;
}

/**
 * A sink that works within groups of rows, which the table's last column numbers.
 * @param alone The same on the other columns of a single group that does not fit in memory.
 */
export function* withinGroups(
  work: Workspace,
  table: Table,
  sink: Sink,
  alone: (cells: Table) => Task<Table>,
): Task<Table> {
  const cells = table.slice(0, -1);
  const groups = table.slice(-1);
  if (fits(table)) {
    const renumbered = yield* work.apply(groups, { kind: 'group' });
    return yield* work.applyAndSpill([...cells, ...renumbered], sink);
  }
  const partitions = filled(yield* scatterInOrder(work, [...groups, ...cells], [ASCENDING]));
  if (partitions.length === 1) return yield* alone(cells);
  const results = yield* each(work, partitions, function* (partition) {
    const [[own, ...rest], numbers] = yield* open(work, partition);
    return [numbers, ...(yield* withinGroups(work, [...rest, own], sink, alone))];
  });
  return yield* restore(work, results, table[0].rows);
}
