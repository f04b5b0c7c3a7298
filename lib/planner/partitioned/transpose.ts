import type { Instruction } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { defineJob, type Job } from './jobs.js';
import { partitionWeight } from './shuffle.js';
import { feedOf, type Table, type Workspace, whole } from './workspace.js';

const transposeBand: Job<null> = defineJob('transpose', (work, [band]) =>
  work.applyAndSpill(band, { kind: 'transpose' }),
);

/** The same cells, with each block that is too large for a partition cut into narrower ones. */
function* narrowed(work: Workspace, table: Table): Task<Table> {
  const columns = [];
  for (const run of table) {
    const size = Math.max(Math.floor((run.width * partitionWeight(work)) / (run.bytes || 1)), 1);
    const widths: number[] = [];
    const program: Instruction[] = [];
    for (let start = 0; start < run.width; start += size) {
      const count = Math.min(size, run.width - start);
      widths.push(count);
      program.push({ op: 'call', fn: 'pick', args: [0], widths: [run.width], start, count });
    }
    if (widths.length === 1) columns.push([run]);
    else columns.push(yield* work.spill(feedOf([run], () => ({ program, widths }))));
  }
  return columns.flat();
}

/** Each band of columns becomes a range of the result's rows. */
export function* transpose(work: Workspace, table: Table): Task<Table> {
  const bands = [];
  let room = -1;
  for (const run of yield* narrowed(work, table)) {
    if (run.bytes <= room) {
      bands[bands.length - 1].push(run);
      room -= run.bytes;
    } else {
      bands.push([run]);
      room = partitionWeight(work) - run.bytes;
    }
  }
  const items = bands.map((band) => ({ slices: [whole(band)], params: null }));
  return yield* work.concat(yield* work.each(transposeBand, items));
}
