import type { Sink } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { defineJob, type Job } from './jobs.js';
import { rank } from './rank.js';
import {
  ASCENDING,
  eachInOrder,
  filled,
  fits,
  rowsThatFit,
  scatterInOrder,
  unnumbered,
  weightOf,
} from './shuffle.js';
import type { Table, Workspace } from './workspace.js';

type WithinGroups = Extract<Sink, { kind: 'window' | 'rank' }>;

/** A window or a rank, over cells that are all in one group. */
export function alone(work: Workspace, cells: Table, sink: WithinGroups): Task<Table> {
  if (sink.kind === 'rank') return rank(work, cells, sink);
  return work.inBlocks(cells, { ...sink, partitioned: false }, rowsThatFit(work, cells));
}

const groupsOfPartition: Job<WithinGroups> = defineJob(
  'withinGroups',
  function* (work, [partition], sink) {
    const [[groups, ...cells], numbers] = unnumbered(partition);
    return [numbers, ...(yield* withinGroups(work, [...cells, groups], sink))];
  },
);

/** The same within groups of rows, which the table's last column numbers. */
export function* withinGroups(work: Workspace, table: Table, sink: WithinGroups): Task<Table> {
  const cells = table.slice(0, -1);
  const groups = table.slice(-1);
  if (fits(work, table)) {
    const renumbered = yield* work.apply(groups, { kind: 'group' });
    return yield* work.applyAndSpill([...cells, ...renumbered], sink);
  }
  const partitions = filled(
    yield* scatterInOrder(work, [...groups, ...cells], [ASCENDING], 'order'),
  );
  if (partitions.length === 1) return yield* alone(work, cells, sink);
  const items = partitions.map((partition) => ({ slices: [partition], params: sink }));
  return yield* eachInOrder(work, groupsOfPartition, items, table[0].rows, weightOf(table));
}
