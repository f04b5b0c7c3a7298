// A window function on a cluster. Each task computes a range of the rows, and is sent either a halo
// of its neighbours' rows or the states that the ranges before it come to.
import { settings } from '../engine/settings.js';
import type { BlocksReport, WindowPart } from '../engine/spill.js';
import type { Sink } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import { cutEvery } from '../planner/partitioned/shuffle.js';
import { type Slice, type Table, whole } from '../planner/partitioned/workspace.js';
import { Draft, type Drafted } from './draft.js';
import type { RemoteColumn } from './remote.js';
import type { Done } from './store.js';
import type { ClusterWorkspace } from './workspace.js';

/** How far a window reaches may depend on the data. A halo that proves too short grows so much. */
const GROWTH = 8;

const reportOf = ({ sinkReport }: Done): BlocksReport => sinkReport as BlocksReport;

function* endsOf(work: ClusterWorkspace, column: RemoteColumn): Task<RemoteColumn> {
  const count = Math.min(column.rows, 1);
  const slices = [0, column.rows - count].map((start) => ({ table: [column], start, count }));
  return (yield* work.load(yield* work.splice(slices)))[0] as RemoteColumn;
}

export function* inParts(
  work: ClusterWorkspace,
  given: Table,
  window: Sink,
  blockRows: number,
): Task<Table> {
  const table = yield* work.tasks.remote(given);
  const [{ rows }] = table;
  const ends = 'fn' in window && window.fn === 'search' ? yield* endsOf(work, table[0]) : undefined;

  function taskFor({ start, count }: Slice, halo: number, more?: Partial<WindowPart>): Drafted {
    const [before, end] = [Math.max(start - halo, 0), Math.min(start + count + halo, rows)];
    const place = { first: start - before, rows: count, before, after: rows - end };
    const draft = new Draft();
    const part = {
      ...place,
      ends: ends && draft.addWhole(ends),
      states: [],
      foldsOnly: false,
      ...more,
    };
    const columns = table.map((column) => draft.addRows(column, before, end - before));
    const stage = {
      source: { kind: 'memory', columns: [] as number[], first: 0, rows: 0, morselRows: 1 },
      program: [],
      outputs: [],
      sink: { kind: 'blocks', folder: '', window, columns, blockRows, part },
    } as const;
    return draft.finish({ kind: 'stage', stage, bytes: 0, files: [] }, 1);
  }

  const ranges = cutEvery(blockRows, whole(table));
  const probe = ranges.length > 1 ? [taskFor({ ...ranges[0], count: 0 }, 0)] : [];
  const [{ needs } = { needs: 'everything' }] = (yield* work.tasks.run(probe)).map(reportOf);
  let done: Done[] = [];
  if (needs === 'everything') {
    done = yield* work.tasks.run([taskFor(whole(table), 0)]);
  } else if (needs === 'state') {
    const folds = ranges.slice(0, -1).map((range) => taskFor(range, 0, { foldsOnly: true }));
    const states = (yield* work.tasks.run(folds)).map((task) => reportOf(task).state);
    done = yield* work.tasks.run(
      ranges.map((range, r) => taskFor(range, 0, { states: states.slice(0, r).flat() })),
    );
  } else {
    let wanted = [...ranges.keys()];
    for (
      let halo = needs === 'nothing' ? 0 : settings.chunkRows;
      wanted.length > 0;
      halo *= GROWTH
    ) {
      const tried = yield* work.tasks.run(wanted.map((r) => taskFor(ranges[r], halo)));
      for (const [t, r] of wanted.entries()) done[r] = tried[t];
      wanted = wanted.filter((r) => reportOf(done[r]).lacksHalo);
    }
  }
  return work.outcomeOf(done).results;
}
