// How each sink runs when its input or its work does not fit in memory.
import type { Column } from '../../engine/addon.js';
import type { Sink } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import type { PlannedStage } from '../execute.js';
import { groupby, groupIds, isHolistic, reduce } from './aggregate.js';
import { checkDiskRoom, expand } from './expand.js';
import { defineJob, type Job } from './jobs.js';
import { rangesOf, weightOf } from './shuffle.js';
import { sort } from './sort.js';
import { transpose } from './transpose.js';
import { alone, withinGroups } from './window.js';
import type { Feed, Table, Workspace } from './workspace.js';

type Plan<S extends Sink> = (work: Workspace, feed: Feed, sink: S) => Task<Table>;

/** Roughly what a feed's outputs will weigh, before any filter. */
function expectedWeight({ source, outputs, slots }: Feed): number {
  if (source.kind === 'scan') {
    const { bytes, fields } = source.rows.scan;
    return bytes * Math.min((outputs.length + 4) / fields.length, 2);
  }
  const { inputs } = slots;
  const columns = source.columns.flat().map((slot) => inputs[slot] as Column);
  return columns.length > 0 ? weightOf(columns) : source.rows * 64;
}

const applyToRange: Job<Sink> = defineJob('apply', (work, [range], sink) =>
  work.applyAndSpill(range, sink),
);

/** For a sink whose results on ranges of the rows can simply follow one another. */
function* byRanges(work: Workspace, feed: Feed, sink: Sink): Task<Table> {
  const table = yield* work.tableOf(feed);
  const items = rangesOf(work, table).map((range) => ({ slices: [range], params: sink }));
  return yield* work.concat(yield* work.each(applyToRange, items));
}

const PLANS: { readonly [Kind in Sink['kind']]?: Plan<Extract<Sink, { kind: Kind }>> } = {
  isna: byRanges,
  leaders: byRanges,
  unnest: byRanges,

  collect(work, feed) {
    const { source, outputs, selection } = feed;
    if (source.kind !== 'scan' && selection === undefined) {
      const bytesPerRow = outputs.reduce((sum, { width }) => sum + width, 0);
      checkDiskRoom(work, source.rows, bytesPerRow);
    }
    return work.tableOf(feed);
  },

  *aggregate(work, feed, sink) {
    return sink.keys > 0
      ? yield* groupby(work, feed, expectedWeight(feed), sink)
      : yield* reduce(work, yield* work.tableOf(feed), sink);
  },

  *group(work, feed) {
    return yield* groupIds(work, yield* work.tableOf(feed));
  },

  *sort(work, feed, { order, limit = Infinity }) {
    return yield* sort(work, yield* work.tableOf(feed), order, { start: 0, count: limit });
  },

  *pairs(work, feed, sink) {
    const table = feed.slots.inputs[sink.input];
    return yield* expand(work, yield* work.tableOf(feed), { ...sink, input: 0 }, [table]);
  },

  *repeat(work, feed, sink) {
    return yield* expand(work, yield* work.tableOf(feed), sink, []);
  },

  *transpose(work, feed) {
    return yield* transpose(work, yield* work.tableOf(feed));
  },

  *window(work, feed, sink) {
    const table = yield* work.tableOf(feed);
    return yield* (sink.partitioned ? withinGroups : alone)(work, table, sink);
  },

  *rank(work, feed, sink) {
    if (sink.across) return yield* byRanges(work, feed, sink);
    const table = yield* work.tableOf(feed);
    return yield* (table.length > 1 ? withinGroups : alone)(work, table, sink);
  },
};

/** Nothing for a sink that streams, or that cannot do without all of its input or its result. */
export function partitionedPlanOf({
  source,
  outputs,
  sink,
  final,
}: PlannedStage): Plan<Sink> | undefined {
  if (outputs.length === 0) return undefined;
  if (sink.kind === 'collect' && final && source.kind !== 'concat') return undefined;
  if (sink.kind === 'aggregate' && sink.keys === 0 && !sink.aggregates.some(isHolistic))
    return undefined;
  return PLANS[sink.kind] as Plan<Sink> | undefined;
}
