import type { Column } from '../../engine/addon.js';
import type { Aggregate, Sink } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { defineJob, type Job } from './jobs.js';
import { match } from './join.js';
import { quantile } from './quantile.js';
import { eachInOrder, filled, fits, hashing, partitionsFor, weightOf } from './shuffle.js';
import { type Feed, feedOf, type Table, type Workspace } from './workspace.js';

export type AggregateSink = Extract<Sink, { kind: 'aggregate' }>;

/** The sink's last aggregate is each group's first row. With no `level`, no hash has parted the rows. */
const groupPartition: Job<{ sink: AggregateSink; level?: number }> = defineJob(
  'groupby',
  function* (work, [table], { sink, level }) {
    // Rows that no hash parts have few keys, and the sink streams those.
    const groups =
      level === undefined || fits(work, table)
        ? yield* work.applyAndSpill(table, sink)
        : yield* groupby(work, feedOf(table), weightOf(table), sink, level);
    return [groups[groups.length - 1], ...groups.slice(0, -1)];
  },
);

/** Groups by hash partitions, and restores the order of first appearance by each group's first row. */
export function* groupby(
  work: Workspace,
  feed: Feed,
  weight: number,
  sink: AggregateSink,
  level = 0,
): Task<Table> {
  const by = hashing(partitionsFor(work, weight), sink.keys, level);
  const partitions = yield* work.scatter(feed, by, 'order');
  const { table } = partitions[0];
  const [{ rows }] = table;
  const first = { fn: 'min', args: [feed.outputs.length] };
  const withFirst = { ...sink, aggregates: [...sink.aggregates, first] };
  const items = (rows === 0 ? [partitions[0]] : filled(partitions)).map((partition) => ({
    slices: [partition],
    params: { sink: withFirst, level: partition.count === rows ? undefined : level + 1 },
  }));
  return yield* eachInOrder(work, groupPartition, items, rows, weightOf(table));
}

function distinct(work: Workspace, keys: Table): Task<Table> {
  const sink: Sink = { kind: 'aggregate', keys: keys.length, aggregates: [] };
  return groupby(work, feedOf(keys), weightOf(keys), sink);
}

/** Each row's group, numbered in order of first appearance. */
export function* groupIds(work: Workspace, keys: Table): Task<Table> {
  return yield* match(work, keys, yield* work.scoped(distinct(work, keys)));
}

function reduceOne(work: Workspace, table: Table, aggregate: Aggregate): Task<Table> {
  return work.apply(table, { kind: 'aggregate', keys: 0, aggregates: [aggregate] });
}

/** The aggregates that would hold all of a column, and how to do without. */
const HOLISTIC: Record<string, (work: Workspace, column: Column, call: Aggregate) => Task<Table>> =
  {
    *nunique(work, column, { dropna }) {
      const values = yield* distinct(work, [column]);
      const numbers = feedOf(values, () => ({
        program: [{ op: 'range', start: 0, step: 1 }],
        widths: [1],
      }));
      const counted = dropna ? feedOf(values) : numbers;
      const aggregates = [{ fn: 'count', args: [0] }];
      return (yield* work.stage(counted, { kind: 'aggregate', keys: 0, aggregates })).results;
    },

    quantile,
  };

export const isHolistic = ({ fn }: Aggregate): boolean => Object.hasOwn(HOLISTIC, fn);

/** Aggregates with no keys, one at a time. */
export function* reduce(work: Workspace, table: Table, { aggregates }: AggregateSink): Task<Table> {
  const results: Column[] = [];
  for (const call of aggregates) {
    const columns = call.args.map((arg) => table[arg]);
    const own = { ...call, args: columns.map((_, k) => k) };
    const splits =
      isHolistic(call) && !call.spread && columns[0].width === 1 && !fits(work, columns);
    const task = splits
      ? HOLISTIC[call.fn](work, columns[0], call)
      : call.spread
        ? reduceOne(work, table, call)
        : reduceOne(work, columns, own);
    results.push(...(yield* work.scoped(task)));
  }
  return results;
}
