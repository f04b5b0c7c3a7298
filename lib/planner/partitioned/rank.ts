// Ranks within one group. Equal cells share a range of the order, so each range is ranked by itself.
import type { Instruction, Sink } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { defineJob, type Job } from './jobs.js';
import { eachInOrder, filled, fits, scatterInOrder, unnumbered, weightOf } from './shuffle.js';
import { feedOf, type Table, type Workspace } from './workspace.js';

type RankSink = Extract<Sink, { kind: 'rank' }>;

/** @param before The rows of the ranges that come earlier. */
const rankRange: Job<{ sink: RankSink; before: number }> = defineJob(
  'rank',
  function* (work, [partition], { sink, before }) {
    const [cells, numbers] = unnumbered(partition);
    const ranks = yield* rank(work, cells, sink);
    const program: Instruction[] = [
      { op: 'literal', type: 'float64', value: String(before) },
      { op: 'call', fn: 'add', args: [0, 1] },
    ];
    return [numbers, ...(yield* work.spill(feedOf(ranks, () => ({ program, widths: [1] }))))];
  },
);

export function* rank(work: Workspace, cells: Table, sink: RankSink): Task<Table> {
  const [{ rows, width }] = cells;
  // These would have to know more of the other ranges than their lengths.
  const needsAll = sink.method === 'dense' || sink.fraction || width > 1;
  if (needsAll || fits(work, cells)) return yield* work.applyAndSpill(cells, sink);
  const order = [{ descending: sink.descending, missingFirst: sink.missing === 'top' }];
  const partitions = filled(yield* scatterInOrder(work, cells, order, 'order'));
  if (partitions.length === 1) return yield* work.applyAndSpill(cells, sink);
  const items = partitions.map((it) => ({ slices: [it], params: { sink, before: it.start } }));
  return yield* eachInOrder(work, rankRange, items, rows, weightOf(cells));
}
