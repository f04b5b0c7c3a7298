// Runs a query's stages on a cluster, each by the plan that its sink has there.
import type { Rows } from '../algebra/rows.js';
import type { Column, Outcome } from '../engine/addon.js';
import { release } from '../engine/memory.js';
import { settings } from '../engine/settings.js';
import type { Sink } from '../engine/stage.js';
import { after, type Task } from '../engine/task.js';
import { Slots } from '../planner/compile.js';
import { execute, load, type PlannedStage } from '../planner/execute.js';
import { fits, rangesOf } from '../planner/partitioned/shuffle.js';
import { partitionedPlanOf } from '../planner/partitioned/sinks.js';
import { type Feed, feedOf, type Table } from '../planner/partitioned/workspace.js';
import { localRunner, type Runner } from '../planner/runner.js';
import { hasRepeats, isMergeable, mergeInTree } from './aggregate.js';
import type { Scheduler } from './orders.js';
import { measurePairs } from './pairwise.js';
import type { RemoteColumn } from './remote.js';
import { batchesOf } from './shards.js';
import { type Done, Store } from './store.js';
import { countSteps, runSteps } from './udf.js';
import { unfiltered } from './unfiltered.js';
import { ClusterWorkspace } from './workspace.js';
import { type WriterSink, write } from './writers.js';

/** It gives nothing for a stage that the ordinary partitioned plan suits. */
type Plan<S> = (work: ClusterWorkspace, feed: Feed, sink: S) => Task<Outcome | undefined>;

const MERGED_AT_ONCE = 8;

function outcomeOf(table: Table, rows = table[0]?.rows ?? 0): Outcome {
  return { rows, results: [...table], sinkReport: null, sourceReport: null };
}

function* collected(work: ClusterWorkspace, given: Feed): Task<Outcome> {
  const feed = unfiltered(given);
  if (feed.outputs.length > 0) return outcomeOf(yield* work.tableOf(feed));
  if (feed.source.kind !== 'scan' && feed.selection === undefined)
    return outcomeOf([], feed.source.rows);
  return yield* work.stage(feed, { kind: 'collect' });
}

/** For a sink that can also merge its own results, when it is given them one below another. */
function* mergedByItself(work: ClusterWorkspace, feed: Feed, sink: Sink): Task<Outcome> {
  let done = yield* work.tasks.onShards(feed, sink);
  while (done.length > 1) {
    const groups = batchesOf(done, () => 1, MERGED_AT_ONCE);
    const feeds = groups.map((group) => feedOf(work.outcomeOf(group).results));
    done = yield* work.tasks.onWholes(feeds, sink);
  }
  return work.outcomeOf(done);
}

const PLANS: { readonly [Kind in Sink['kind']]?: Plan<Extract<Sink, { kind: Kind }>> } = {
  collect: collected,
  earliest: mergedByItself,
  inflow: mergedByItself,
  pairwise: measurePairs,
  triangle: mergedByItself,

  /** A key table is broadcast if it is small. Otherwise it is not built, and both sides are shuffled. */
  *index(work, feed, sink) {
    const keys = yield* work.tableOf(feed);
    return fits(work, keys) ? yield* work.stage(feedOf(keys), sink) : outcomeOf([]);
  },

  *aggregate(work, feed, sink) {
    if (!isMergeable(sink) || (yield* work.tasks.shardsOf(feed)).length === 1) return undefined;
    if (sink.keys > 0 && !(yield* hasRepeats(work, feed, sink.keys))) return undefined;
    return yield* mergeInTree(work, feed, sink);
  },

  /** A model's totals on the shards add up to those on all. */
  *totals(work, feed, sink) {
    const { results } = work.outcomeOf(yield* work.tasks.onShards(feed, sink));
    if (results[0].rows === 1) return outcomeOf(results);
    const aggregates = [{ fn: 'sum', args: [0] }];
    return yield* work.stage(feedOf(results), { kind: 'aggregate', keys: 0, aggregates });
  },

  /** Shards are read in rounds, each twice the last, until enough rows have come. */
  *head(work, feed, { start, stop }) {
    const shards = [...(yield* work.tasks.shardsOf(feed, { sure: true }))];
    if (shards.length === 1) return undefined;
    const done: Done[] = [];
    let found = 0;
    do {
      const tasks = [];
      for (const shard of shards.splice(0, done.length + 1))
        tasks.push(
          yield* work.tasks.draft(feed, shard, { kind: 'head', start: 0, stop: stop - found }),
        );
      for (const task of yield* work.tasks.run(tasks)) found += done[done.push(task) - 1].rows;
    } while (found < stop && shards.length > 0);
    const end = Math.min(found, stop);
    const first = Math.min(start, end);
    const { results } = work.outcomeOf(done);
    return outcomeOf(
      results.length > 0 ? yield* work.slice(results, first, end - first) : [],
      end - first,
    );
  },

  /** The rows are computed on the cluster, and then fetched a range at a time. */
  *batches(work, feed, sink) {
    const { rows, results } = yield* collected(work, feed);
    function* send(table: Table, count: number): Task<Table> {
      const cells: Column[] = [];
      for (const column of table)
        cells.push(column.home ? work.hold([yield* load(column)])[0] : column);
      const part = feedOf(cells);
      yield* execute({ ...part, source: { ...part.source, rows: count } as Feed['source'], sink });
      return [];
    }
    if (!results.some(({ home }) => home)) yield* send(results, rows);
    else
      for (const range of rangesOf(work, results))
        yield* work.scoped(send(yield* work.splice([range]), range.count));
    return outcomeOf([], rows);
  },
};

/** The same stage, with its rows read by the driver and spilled to its disk. */
function* readHere(work: ClusterWorkspace, stage: PlannedStage): Task<PlannedStage> {
  const { source, slots } = stage;
  const { fields, pushdown } = source as Extract<typeof source, { kind: 'scan' }>;
  const { rows, results } = yield* execute({
    source: { ...source, pushdown: { conditions: [] } } as typeof source,
    program: fields.map((_, field) => ({ op: 'read', field })),
    outputs: fields.map(({ width }, register) => ({ register, width })),
    sink: { kind: 'spill', folder: settings.spillFolder },
    slots: new Slots(),
  });
  const columns = work.hold(results).map(slots.of);
  const morselRows = settings.chunkRows;
  const { start = 0, count = rows } = pushdown.range ?? {};
  return { ...stage, source: { kind: 'memory', columns, first: start, rows: count, morselRows } };
}

function* perform(work: ClusterWorkspace, given: PlannedStage): Task<Outcome> {
  const stage = (yield* work.tasks.readsScratchFile(given)) ? yield* readHere(work, given) : given;
  const { sink } = stage;
  if ('outlet' in sink) return yield* write(work, stage, sink as WriterSink);
  const own = PLANS[sink.kind] as Plan<Sink> | undefined;
  const outcome = own && (yield* own(work, stage, sink));
  if (outcome) return outcome;
  const plan = partitionedPlanOf(stage);
  const multiplies = sink.kind === 'pairs' || sink.kind === 'repeat';
  if (plan && (multiplies || (yield* work.tasks.shardsOf(stage)).length > 1))
    return outcomeOf(yield* plan(work, stage, sink));
  return (yield* work.stages([stage], sink))[0];
}

class ClusterRunner extends Store implements Runner {
  readonly home = this;

  *workspace(): Task<ClusterWorkspace> {
    return new ClusterWorkspace(this, yield* this.scheduler.size());
  }

  *run(stage: PlannedStage): Task<Outcome> {
    let outcome = outcomeOf([]);
    const results = yield* (yield* this.workspace()).run(function* (work) {
      outcome = yield* perform(work, stage);
      return outcome.results;
    });
    return { ...outcome, results };
  }

  *load(column: Column): Task<Column> {
    const [compact] = yield* (yield* this.workspace()).run((work) => work.load([column]));
    try {
      return yield* this.download(compact as RemoteColumn);
    } finally {
      release(compact);
    }
  }

  readonly steps: Runner['steps'] = {
    count: (cells) => after(this.scheduler.size(), ({ cores }) => countSteps(cores, cells)),
    run: (steps) => after(this.workspace(), (work) => runSteps(work, steps)),
  };

  readonly runScript = localRunner.runScript;

  computed(node: Parameters<Runner['computed']>[0], result: unknown): void {
    if (typeof result === 'number') (node as Rows).length = result;
  }

  streamed(): void {}
}

/** @param partitionBytes What the partition of one task may weigh. */
export function clusterRunner(scheduler: Scheduler, partitionBytes: number): Runner {
  return new ClusterRunner(scheduler, partitionBytes);
}
