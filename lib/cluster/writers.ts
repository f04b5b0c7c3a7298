// A writer's sink on a cluster. Each shard is encoded where it is read; once all their sizes are
// known, each is written at its own offset. So a task that runs again writes the same bytes to the
// same place, in a draft that only the driver puts in place.
import type { Column, Outcome } from '../engine/addon.js';
import type { IpcReport } from '../engine/ipc.js';
import type { Json, OutletSpec, Sink } from '../engine/stage.js';
import { perform, type Receiver, type Task } from '../engine/task.js';
import { load } from '../planner/execute.js';
import type { Feed } from '../planner/partitioned/workspace.js';
import { Draft } from './draft.js';
import { emptyColumn } from './parts.js';
import type { RemoteColumn } from './remote.js';
import type { ClusterWorkspace } from './workspace.js';

export type WriterSink = Sink & { outlet: OutletSpec };

type Written = { size: number; sink: Json };

/** For the formats whose shards can follow one another: one report, from theirs and their offsets. */
const REPORTS: Partial<Record<Sink['kind'], (reports: Json[], offsets: number[]) => Json>> = {
  csv: () => null,
  json: () => null,
  parquet: (reports) => reports.flat(),
  ipc(given, offsets) {
    const reports = given as IpcReport[];
    return {
      blocks: reports.flatMap(({ blocks }, s) =>
        blocks.map((n, i) => (i % 3 === 0 ? n + offsets[s] : n)),
      ),
      missing: reports[0].missing.map((_, c) => reports.some(({ missing }) => missing[c])),
    };
  },
};

/** Hands some bytes to the stream that the query was started for. */
function send(bytes: Column): Task<void> {
  const part = { rows: 0, results: [bytes], sinkReport: null, sourceReport: null };
  return perform({
    run() {
      throw new TypeError('a stream cannot be written to while blocking');
    },
    start: (_signal, _report, receive) => (receive as Receiver)(part),
  });
}

export function* write(work: ClusterWorkspace, feed: Feed, sink: WriterSink): Task<Outcome> {
  const { path, name = '', stream, offset } = sink.outlet;
  const nothing = (): Column[] => work.hold([emptyColumn({ storage: 'uint8', width: 1 })]);
  const merge =
    sink.kind === 'ipc' && sink.dictionary !== undefined ? undefined : REPORTS[sink.kind];
  const isCut = merge !== undefined && (yield* work.tasks.shardsOf(feed)).length > 1;
  if (!isCut && path !== undefined)
    return { ...(yield* work.stages([feed], sink))[0], results: nothing() };

  // Every row of JSON is given the comma that only the first of all must lack.
  const own = sink.kind === 'json' ? { ...sink, separator: 0 } : sink;
  const inMemory: WriterSink = { ...own, outlet: { offset: isCut ? 0 : offset } };
  const done = yield* isCut
    ? work.tasks.onShards(feed, inMemory)
    : work.tasks.onWholes([feed], inMemory);
  const { rows, results } = work.outcomeOf(done);
  const surplus = sink.kind === 'json' ? Math.min(sink.separator, results[0].rows) : 0;
  const [bytes] = (yield* work.slice(results, surplus, Infinity)) as RemoteColumn[];

  let end = offset;
  const offsets = done.map(({ blocks: [[{ rows: size }]] }) => {
    end += size;
    return end - size;
  });
  const reports = done.map(({ sinkReport }) => (sinkReport as Written).sink);
  const sinkReport = {
    size: offset + bytes.rows,
    sink: isCut ? merge(reports, offsets) : reports[0],
  };
  const outcome = { rows, sinkReport, sourceReport: null };
  if (path === undefined && !stream)
    return { ...outcome, results: work.hold([yield* load(bytes)]) };

  const tasks = [];
  let start = 0;
  for (const { rows: count } of bytes.pieces) {
    if (path === undefined) {
      yield* send(yield* load((yield* work.slice([bytes], start, count))[0]));
    } else {
      const draft = new Draft();
      draft.addRows(bytes, start, count);
      tasks.push(draft.finish({ kind: 'write', path, name, offset: offset + start }, 0));
    }
    start += count;
  }
  yield* work.tasks.run(tasks);
  return { ...outcome, results: nothing() };
}
