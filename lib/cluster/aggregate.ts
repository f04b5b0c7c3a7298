// Aggregates on a cluster. Each shard is aggregated where it is read, and only the states of its
// groups move on: through a tree while they are few, and through a shuffle otherwise.
import type { Outcome } from '../engine/addon.js';
import { settings } from '../engine/settings.js';
import type { Aggregate, Storage } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import { type AggregateSink, groupby } from '../planner/partitioned/aggregate.js';
import { fits, weightOf } from '../planner/partitioned/shuffle.js';
import { type Feed, feedOf, type Table } from '../planner/partitioned/workspace.js';
import type { ClusterWorkspace } from './workspace.js';

/** Those whose accumulator can save its states. See native/kernels/aggregates/saved.h. */
const MERGEABLE = new Set(
  `count sum mean wholeMean prod decimalSum union min max first last argmin argmax
   var skew kurt cov corr`.split(/\s+/),
);

/** How many states are merged at once, if a partition has room for no more. */
const LEAST_FAN_IN = 4;
const SAMPLED_MORSELS = 16;

export function isMergeable({ aggregates }: AggregateSink): boolean {
  return aggregates.every(({ fn }) => MERGEABLE.has(fn));
}

/** Whether the first rows have few enough groups that their states are less to move than they are. */
export function* hasRepeats(work: ClusterWorkspace, feed: Feed, keys: number): Task<boolean> {
  const [first] = yield* work.tasks.shardsOf(feed);
  const head = { kind: 'head', start: 0, stop: SAMPLED_MORSELS * settings.chunkRows } as const;
  const onlyKeys = { ...feed, outputs: feed.outputs.slice(0, keys) };
  const [{ rows, sinkReport: distinct }] = yield* work.tasks.run([
    yield* work.tasks.draft(onlyKeys, first, head, 'sample'),
  ]);
  return 2 * (distinct as number) <= rows;
}

const saving = (sink: AggregateSink): AggregateSink => ({
  ...sink,
  aggregates: sink.aggregates.map((call) => ({ ...call, saves: true })),
});

/** The sink that takes another's keys and saved states. */
function merging(sink: AggregateSink, types: readonly Storage[]): AggregateSink {
  const aggregates = sink.aggregates.map(
    (call, a): Aggregate => ({
      ...call,
      args: [sink.keys + a],
      spread: undefined,
      savedFrom: call.args.map((output) => types[output]),
    }),
  );
  return { ...sink, aggregates };
}

export function* mergeInTree(
  work: ClusterWorkspace,
  feed: Feed,
  sink: AggregateSink,
): Task<Outcome> {
  if ((yield* work.tasks.shardsOf(feed)).length === 1) return (yield* work.stages([feed], sink))[0];
  const done = yield* work.tasks.onShards(feed, { ...saving(sink), reportTypes: true });
  const merge = merging(sink, done[0].sinkReport as Storage[]);
  let level: Table[] = done.map(({ blocks }) => work.joined(blocks));
  let all = yield* work.concat(level);
  // With no keys there is nothing to shuffle by.
  for (let shrinks = true; !fits(work, all) && level.length > 1; ) {
    const fanIn = Math.floor((work.partitionBytes * level.length) / weightOf(all));
    if (sink.keys > 0 && !(shrinks && fanIn >= LEAST_FAN_IN)) {
      const results = [...(yield* groupby(work, feedOf(all), weightOf(all), merge))];
      return { rows: results[0].rows, results, sinkReport: null, sourceReport: null };
    }
    const feeds: Feed[] = [];
    while (level.length > 0)
      feeds.push(feedOf(yield* work.concat(level.splice(0, Math.max(fanIn, LEAST_FAN_IN)))));
    level = (yield* work.stages(feeds, saving(merge))).map(({ results }) => results);
    const before = all[0].rows;
    all = yield* work.concat(level);
    shrinks = 2 * all[0].rows <= before;
  }
  return (yield* work.stages([feedOf(all)], merge))[0];
}
