// The sinks that multiply rows, run on ranges of their input whose results fit in memory.
import { statfsSync } from 'node:fs';
import type { RowRange } from '../../algebra/scan.js';
import { settings } from '../../engine/settings.js';
import type { Sink } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { MemoryError } from '../../errors.js';
import type { Slots } from '../compile.js';
import { each, rowsThatFit } from './shuffle.js';
import { feedOf, type Table, type Workspace } from './workspace.js';

const MOST_ROWS = 2 ** 31 - 1;

type Expansion = (slots: Slots) => Extract<Sink, { kind: 'pairs' | 'repeat' }>;

/** The rows that an operator has been found to make so far, and what each will come to hold. */
export interface Tally {
  rows: number;
  readonly bytesPerRow: number;
}

/** Refuses a result that could not be spilled either. */
export function checkDiskRoom({ rows, bytesPerRow }: Tally): void {
  const bytes = rows * bytesPerRow;
  if (rows <= MOST_ROWS && bytes <= settings.memoryLimit) return;
  const { bavail, bsize } = statfsSync(settings.spillFolder);
  if (rows <= MOST_ROWS && bytes <= bavail * bsize) return;
  throw new MemoryError(
    `the result, with ${rows} rows, needs ${(bytes / 1e9).toFixed(1)} GB. Over memoryLimit, a result may have ${MOST_ROWS} rows and must fit in ${settings.spillFolder}. Select fewer rows or columns.`,
  );
}

/** Ranges that cover a table, each of which fits in memory. There is at least one. */
export function rangesOf(table: Table): RowRange[] {
  const [{ rows }] = table;
  const size = rowsThatFit(table);
  return Array.from({ length: Math.ceil(rows / size) || 1 }, (_, i) => ({
    start: i * size,
    count: Math.min(size, rows - i * size),
  }));
}

/** Each new row's origin in `input`, and the sink's other result. */
export function* expand(
  work: Workspace,
  input: Table,
  tally: Tally,
  sinkOf: Expansion,
): Task<Table> {
  function* run({ start, count }: RowRange, countOnly: boolean) {
    const feed = feedOf(yield* work.slice(input, start, count));
    return yield* work.stage(feed, { ...sinkOf(feed.slots), bytesPerRow: 0, countOnly });
  }

  function* expanded(range: RowRange, made: number): Task<Table> {
    const { start, count } = range;
    if (made > 4 * rowsThatFit(input) && count > 1) {
      const half = { start, count: count >> 1 };
      const rest = { start: start + half.count, count: count - half.count };
      const { rows } = yield* run(half, true);
      const first = yield* work.scoped(expanded(half, rows));
      return yield* work.concat([first, yield* work.scoped(expanded(rest, made - rows))]);
    }
    const feed = feedOf((yield* run(range, false)).results, () => ({
      program: [
        { op: 'literal', type: 'int64', value: String(start) },
        { op: 'call', fn: 'cast', args: [0], type: 'int64' },
        { op: 'call', fn: 'add', args: [3, 2] },
        { op: 'call', fn: 'cast', args: [4], type: 'int32' },
        { op: 'read', field: 1 },
      ],
      widths: [1, 1],
    }));
    return yield* work.spill(feed);
  }

  const ranges = rangesOf(input);
  const made: number[] = [];
  for (const range of ranges) made.push((yield* run(range, true)).rows);
  tally.rows += made.reduce((sum, rows) => sum + rows);
  checkDiskRoom(tally);
  return yield* work.concat(yield* each(work, ranges, (range, r) => expanded(range, made[r])));
}
