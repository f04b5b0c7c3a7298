// The sinks that multiply rows, run on ranges of their input whose results fit in memory.
import { statfsSync } from 'node:fs';
import type { Handle } from '../../engine/addon.js';
import { settings } from '../../engine/settings.js';
import type { Instruction, Sink } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { MemoryError } from '../../errors.js';
import { Slots } from '../compile.js';
import { defineJob, type Job } from './jobs.js';
import { cutEvery, rangesOf, rowsThatFit } from './shuffle.js';
import { type Feed, feedOf, type Slice, type Table, type Workspace } from './workspace.js';

const MOST_ROWS = 2 ** 31 - 1;

const TOO_MANY_PAIRS =
  'A join pairs all the rows that have equal keys, and with no equality every row with every other. Join on more keys, or filter first.';

/** The key table of `pairs` is the first input. */
type Expansion = Extract<Sink, { kind: 'pairs' | 'repeat' }>;

/** Refuses a result that could not be spilled either. */
export function checkDiskRoom(
  { machines }: Workspace,
  rows: number,
  bytesPerRow: number,
  advice = 'Select fewer rows or columns.',
): void {
  const bytes = rows * bytesPerRow;
  if (rows <= MOST_ROWS && bytes <= settings.memoryLimit) return;
  const { bavail, bsize } = statfsSync(settings.spillFolder);
  if (rows <= MOST_ROWS && bytes <= machines * bavail * bsize) return;
  throw new MemoryError(
    `the result, with ${rows} rows, needs ${(bytes / 1e9).toFixed(1)} GB. Over memoryLimit, a result may have ${MOST_ROWS} rows and must fit in ${settings.spillFolder}. ${advice}`,
  );
}

/** Instructions from register `next` on, the last of which is the positions in register 0 plus `shift`. */
function shifting(shift: number, next: number): Instruction[] {
  return [
    { op: 'literal', type: 'int64', value: String(shift) },
    { op: 'call', fn: 'cast', args: [0], type: 'int64' },
    { op: 'call', fn: 'add', args: [next + 1, next] },
    { op: 'call', fn: 'cast', args: [next + 2], type: 'int32' },
  ];
}

function feedWith(inputs: readonly Handle[], table: Table): Feed {
  const slots = new Slots();
  inputs.forEach(slots.of);
  return feedOf(table, undefined, slots);
}

const expandRange: Job<{ sink: Expansion; start: number }> = defineJob(
  'expand',
  function* (work, [range], { sink, start }, inputs) {
    const { results } = yield* work.stage(feedWith(inputs, range), sink);
    const program: Instruction[] = [...shifting(start, 2), { op: 'read', field: 1 }];
    return yield* work.spill(feedOf(results, () => ({ program, widths: [1, 1] })));
  },
);

/** Each new row's origin in `table`, and the sink's other result. */
export function* expand(
  work: Workspace,
  table: Table,
  { bytesPerRow, ...rest }: Expansion,
  inputs: readonly Handle[],
): Task<Table> {
  const sink = { ...rest, bytesPerRow: 0 };
  function* countsOf(ranges: readonly Slice[]): Task<number[]> {
    const feeds: Feed[] = [];
    for (const range of ranges) feeds.push(feedWith(inputs, yield* work.splice([range])));
    return (yield* work.stages(feeds, { ...sink, countOnly: true })).map(({ rows }) => rows);
  }

  let ranges = rangesOf(work, table);
  let made = yield* countsOf(ranges);
  work.tally.rowsMade += made.reduce((sum, rows) => sum + rows);
  checkDiskRoom(
    work,
    work.tally.rowsMade,
    bytesPerRow,
    sink.kind === 'pairs' ? TOO_MANY_PAIRS : undefined,
  );

  const most = 4 * rowsThatFit(work, table);
  const settled: Slice[] = [];
  while (ranges.length > 0) {
    const cuts = ranges.map((range, r) =>
      made[r] > most ? cutEvery(Math.ceil((range.count * most) / (2 * made[r])), range) : [range],
    );
    for (const cut of cuts) if (cut.length === 1) settled.push(cut[0]);
    ranges = cuts.filter((cut) => cut.length > 1).flat();
    made = yield* countsOf(ranges);
  }
  const items = settled
    .sort((a, b) => a.start - b.start)
    .map((range) => ({ slices: [range], params: { sink, start: range.start }, inputs }));
  return yield* work.concat(yield* work.each(expandRange, items));
}
