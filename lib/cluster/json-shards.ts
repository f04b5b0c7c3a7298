// Cutting files of JSON lines into ranges of bytes. No value holds a line break, so the driver need
// only look for one near each cut.
import { closeSync, openSync, readSync } from 'node:fs';
import type { FilesSource } from '../engine/files.js';
import type { JsonReport, JsonSource } from '../engine/json.js';
import type { Task } from '../engine/task.js';
import { fileError } from '../io/paths.js';
import { batchesOf, type Shard, type Sharded, type ShareOf, sumOf } from './shards.js';

type LinesFile = Extract<JsonSource, { path: string }>;

/** A cut is not made within a line that is longer than this. */
const SOUGHT_BYTES = 2 ** 16;

const isLinesFile = (file: JsonSource): file is LinesFile =>
  file.kind === 'json' && file.framing === 'lines' && 'path' in file && file.limit === undefined;

const lengthOf = ({ start, end, size }: LinesFile): number => (end ?? size) - start;

/** The first line break from each of some offsets on. */
function breaksAfter(file: LinesFile, offsets: readonly number[]): number[] {
  const room = Buffer.allocUnsafe(SOUGHT_BYTES);
  try {
    const descriptor = openSync(file.path, 'r');
    try {
      return offsets.flatMap((offset) => {
        const found = room
          .subarray(0, readSync(descriptor, room, 0, room.length, offset))
          .indexOf(10);
        return found < 0 ? [] : offset + found;
      });
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw fileError('read', file, error);
  }
}

function rangesOf(file: LinesFile, share: number): LinesFile[] {
  const [length, last] = [lengthOf(file), file.start + lengthOf(file)];
  const count = Math.round(length / share);
  if (count <= 1) return [file];
  const even = Array.from({ length: count - 1 }, (_, i) => Math.ceil((length * (i + 1)) / count));
  const breaks = breaksAfter(
    file,
    even.map((offset) => file.start + offset),
  );
  const ends = [...new Set(breaks.filter((offset) => offset < last)), last];
  return ends.map((end, r) => ({ ...file, start: ends[r - 1] ?? file.start, end }));
}

/** @param survey Has workers read sources through, if the stage uses the rows' numbers. */
export function* cutJson(
  source: JsonSource | FilesSource,
  shareOf: ShareOf,
  survey?: (sources: readonly JsonSource[]) => Task<JsonReport[]>,
): Task<Sharded | undefined> {
  const files =
    source.kind === 'json'
      ? [source]
      : source.parts.map((part) => ({ ...source.common, ...part.source }) as JsonSource);
  if (!files.every(isLinesFile)) return undefined;
  const share = shareOf(sumOf(files.map(lengthOf)));
  const ranges = files.flatMap((file, f) => rangesOf(file, share).map((range) => ({ f, range })));
  const batches = batchesOf(
    ranges,
    ({ range }) => (source.kind === 'json' ? Infinity : lengthOf(range)),
    share,
  );
  if (batches.length <= 1) return undefined;

  const counts = survey ? yield* survey(ranges.map(({ range }) => ({ ...range, fields: [] }))) : [];
  let firstRow = 0;
  const shards = batches.map((batch): Shard => {
    const place = { firstRow, bytes: sumOf(batch.map(({ range }) => lengthOf(range))) };
    firstRow += sumOf(counts.splice(0, batch.length).map(({ rows }) => rows));
    if (source.kind === 'json') return { ...place, source: batch[0].range };
    const parts = batch.map(({ f, range }) => ({ ...source.parts[f], source: range }));
    return { ...place, source: { ...source, common: {}, parts } };
  });
  return { shards, reportOf: (reports) => reports.flat() };
}
