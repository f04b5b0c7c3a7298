// A quantile of a column that does not fit in memory: the same quantile of the two cells around it.
import { decodeColumn } from '../../columns/decode.js';
import type { Column } from '../../engine/addon.js';
import type { Aggregate, Instruction } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { INT64 } from '../../types/dtype.js';
import { gather } from './gather.js';
import { ASCENDING, sampleOf } from './shuffle.js';
import { sort } from './sort.js';
import { type Feed, feedOf, type Table, type Workspace } from './workspace.js';

const call = (fn: string, ...args: number[]): Instruction => ({ op: 'call', fn, args });

/** The cells of a feed's column that the last of some instructions is true for. */
function where(work: Workspace, feed: Feed): Task<Table> {
  const selection = feed.program.length;
  const program: Instruction[] = [
    ...feed.program,
    { op: 'select', args: [selection - 1] },
    { op: 'filter', args: [0, selection], width: 1 },
  ];
  return work.spill({
    ...feed,
    program,
    selection,
    outputs: [{ register: selection + 1, width: 1 }],
  });
}

function present(work: Workspace, table: Table): Task<Table> {
  const program = [call('isna', 0), call('not', 1)];
  return where(
    work,
    feedOf(table, () => ({ program, widths: [1] })),
  );
}

/** `count` cells from rank `start` on. None is missing. */
function* ranked(work: Workspace, cells: Table, start: number, count: number): Task<Table> {
  return yield* gather(work, cells, (yield* sort(work, cells, [ASCENDING], { start, count }))[0]);
}

/** Two cells of a sample, in memory, that all but surely have the quantile between them. */
function* bracket(work: Workspace, column: Column, q: number): Task<Table | undefined> {
  const size = Math.min(Math.max(Math.floor(column.rows / 2 ** 15), 256), 4096);
  const sample = yield* present(work, yield* sampleOf(work, [column], size));
  const [{ rows }] = sample;
  // Three standard deviations of the sample's rank.
  const margin = 3 * Math.sqrt(rows * q * (1 - q)) + 1;
  const ends = [Math.floor(q * rows - margin), Math.ceil(q * rows + margin)];
  if (ends[0] < 0 || ends[1] >= rows) return undefined;
  const table = yield* ranked(work, sample, 0, rows);
  return yield* work.load(yield* work.splice(ends.map((start) => ({ table, start, count: 1 }))));
}

/** A program on a column, which finds the low end in register 2 and the high one in 4, and starts at 5. */
function beside(column: Column, ends: Column, program: Instruction[], outputs = 1): Feed {
  return feedOf([column], (slots) => ({
    program: [
      ...[0, 1].flatMap((end): Instruction[] => [
        { op: 'literal', type: 'int64', value: String(end) },
        { op: 'gather', args: [1 + 2 * end], input: slots.of(ends), width: 1 },
      ]),
      ...program,
    ],
    widths: new Array<number>(outputs).fill(1),
  }));
}

interface Around {
  readonly cells: Table;
  /** The quantile's rank among all the cells. */
  readonly place: number;
}

/** Counts the cells outside a bracket, and sorts only those inside. Nothing, if the bracket misses. */
function* aroundBySample(work: Workspace, column: Column, q: number): Task<Around | undefined> {
  const table = yield* bracket(work, column, q);
  if (!table) return undefined;
  const tests = [2, 4].flatMap((end) => [call('lt', 0, end), call('le', 0, end)]);
  tests.push(call('isna', 0));
  const ones = tests.map(
    (_, k): Instruction => ({ op: 'call', fn: 'cast', args: [5 + k], type: 'int32' }),
  );
  const aggregates = tests.map((_, k) => ({ fn: 'sum', args: [k] }));
  const feed = beside(column, table[0], [...tests, ...ones], ones.length);
  const { results } = yield* work.stage(feed, { kind: 'aggregate', keys: 0, aggregates });
  const [belowLow, upToLow, belowHigh, upToHigh, missing] = results.map(
    (total) => decodeColumn(total, INT64, 1, 0, 1)[0] as number,
  );
  const place = q * (column.rows - missing - 1);
  const ranks = [Math.floor(place), Math.floor(place) + 1];
  if (ranks[0] < belowLow || ranks[1] >= upToHigh) return undefined;

  const parts: Table[] = [];
  const inside = ranks.filter((rank) => rank >= upToLow && rank < belowHigh);
  for (const rank of ranks) {
    if (!inside.includes(rank)) {
      parts.push(yield* work.slice(table, Number(rank >= upToLow), 1));
    } else if (rank === inside[0]) {
      const between = [call('lt', 2, 0), call('lt', 0, 4), call('and', 5, 6)];
      const cells = yield* where(work, beside(column, table[0], between));
      parts.push(yield* ranked(work, cells, rank - upToLow, inside.length));
    }
  }
  return { cells: yield* work.concat(parts), place };
}

function* aroundBySorting(work: Workspace, column: Column, q: number): Task<Around> {
  const all = yield* present(work, [column]);
  const place = q * Math.max(all[0].rows - 1, 0);
  return { cells: yield* ranked(work, all, Math.floor(place), 2), place };
}

export function* quantile(work: Workspace, column: Column, aggregate: Aggregate): Task<Table> {
  const wanted = aggregate.q as number;
  // A cluster spreads a sort over its machines, and would count in one task.
  const sampled = work.isLocal ? yield* aroundBySample(work, column, wanted) : undefined;
  const { cells, place } = sampled ?? (yield* aroundBySorting(work, column, wanted));
  const start = Math.floor(place);
  // A tie for the nearest goes to the even rank.
  const roundsUp =
    aggregate.interpolation === 'nearest' && place - start === 0.5 && start % 2 === 1;
  const aggregates = [{ ...aggregate, args: [0], q: roundsUp ? 1 : place - start }];
  return yield* work.apply(cells, { kind: 'aggregate', keys: 0, aggregates });
}
