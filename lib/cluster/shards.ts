// Cutting a stage's source into shards, one for each task.
import type { Column } from '../engine/addon.js';
import type { IpcSource } from '../engine/ipc.js';
import type { ParquetGroup, ParquetSource } from '../engine/parquet-source.js';
import { settings } from '../engine/settings.js';
import type { Json, MemorySource, Source } from '../engine/stage.js';
import { ROW_BYTES } from '../planner/partitioned/shuffle.js';
import { RemoteColumn } from './remote.js';

export interface Shard {
  readonly source: Source;
  /** The number of its first row, for a source that would count from 0. */
  readonly firstRow: number;
  /** Roughly what it holds. */
  readonly bytes: number;
}

export interface Sharded {
  /** At least one, in the order of their rows. */
  readonly shards: readonly Shard[];
  /** The whole source's report, from theirs. */
  reportOf(reports: readonly Json[]): Json;
  /** For shards that start at guesses: whether their reports show that all were right. */
  readonly held?: (reports: readonly Json[]) => boolean;
}

/** The bytes for each task, of a source that has so many in all. */
export type ShareOf = (bytes: number) => number;

export function uncut(source: Source, bytes: number): Sharded {
  const firstRow = source.kind === 'memory' ? source.first : 0;
  return { shards: [{ source, firstRow, bytes }], reportOf: ([report]) => report };
}

export const sumOf = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);

/** Runs of consecutive items, each as near as may be to `size` in all. */
export function batchesOf<T>(
  items: readonly T[],
  sizeOf: (item: T) => number,
  size: number,
): T[][] {
  const batches: T[][] = [];
  let load = Infinity;
  for (const item of items) {
    if (load + sizeOf(item) / 2 > size) {
      batches.push([]);
      load = 0;
    }
    batches[batches.length - 1].push(item);
    load += sizeOf(item);
  }
  return batches;
}

/** Ranges of rows that follow the blocks of the first column, so that few are read twice. */
export function cutColumns(
  source: Extract<MemorySource, { kind: 'memory' }>,
  columns: readonly Column[],
  shareOf: ShareOf,
): Sharded {
  const rowBytes = ROW_BYTES + sumOf(columns.map(({ bytes, rows }) => bytes / (rows || 1)));
  const size = Math.max(Math.ceil(shareOf(rowBytes * source.rows) / rowBytes), settings.chunkRows);
  const leader = columns.find((column) => column instanceof RemoteColumn);
  const pieces = leader?.piecesOf(source.first, source.rows) ?? [
    { rows: source.rows, extent: { rows: 0, partRows: 0 } },
  ];
  // A few rows of a part cost as much to read as all of it.
  const runs = pieces.flatMap(({ rows, extent }) => {
    const cuts = Math.max(Math.round(rows / size), 1);
    const at = (cut: number): number => Math.floor((rows * cut) / cuts);
    const least = Math.min(extent.rows, extent.partRows, size);
    return Array.from({ length: cuts }, (_, c) => ({ rows: at(c + 1) - at(c), least }));
  });
  let end = source.first;
  const shards = batchesOf(runs, ({ rows, least }) => Math.max(rows, least), size).map((batch) => {
    const [first, rows] = [end, sumOf(batch.map((run) => run.rows))];
    end += rows;
    return { source: { ...source, first, rows }, firstRow: first, bytes: rows * rowBytes };
  });
  return shards.length > 0 ? { shards, reportOf: () => null } : uncut(source, 0);
}

/** Roughly the memory that a row group's wanted columns take. */
function bytesOf({ rows, chunks }: ParquetGroup): number {
  const stored = sumOf(chunks.flat().map(([, size]) => size));
  return Math.max(2 * stored, rows * (8 * chunks.length + 1));
}

/** Runs of row groups, which know the numbers of their rows. */
export function cutParquet(source: ParquetSource, shareOf: ShareOf): Sharded {
  const groups = source.files.flatMap((file) =>
    file.groups.map((group) => ({ file, group, bytes: bytesOf(group) })),
  );
  const total = sumOf(groups.map(({ bytes }) => bytes));
  if (source.entries || groups.length === 0) return uncut(source, total);
  const shards = batchesOf(groups, ({ bytes }) => bytes, shareOf(total)).map((batch) => {
    const files = new Map(
      batch.map(({ file }) => [file, { ...file, groups: [] as ParquetGroup[] }]),
    );
    for (const { file, group } of batch) files.get(file)?.groups.push(group);
    const bytes = sumOf(batch.map((it) => it.bytes));
    return { source: { ...source, files: [...files.values()] }, firstRow: 0, bytes };
  });
  return { shards, reportOf: () => null };
}

/** The numbers that `IpcBlocks` has for each batch. Its rows are the first, and its size the last. */
const BATCH_NUMBERS = 12;

/** Runs of the batches of an Arrow file. */
export function cutIpc(source: IpcSource, shareOf: ShareOf): Sharded | undefined {
  if (!('path' in source) || source.rows === 0) return undefined;
  let done = 0;
  const all = Array.from({ length: source.blocks.length / BATCH_NUMBERS }, (_, b) => {
    const numbers = source.blocks.slice(b * BATCH_NUMBERS, (b + 1) * BATCH_NUMBERS);
    const skipped = b === 0 ? source.skipped : 0;
    const rows = Math.min(numbers[0] - skipped, source.rows - done);
    const bytes = Math.max(numbers[BATCH_NUMBERS - 1], 8 * rows * source.fields.length);
    done += rows;
    return { numbers, skipped, firstRow: source.firstRow + done - rows, rows, bytes };
  });
  const share = shareOf(sumOf(all.map(({ bytes }) => bytes)));
  const shards = batchesOf(all, ({ bytes }) => bytes, share).map((run): Shard => {
    const [{ skipped, firstRow }] = run;
    const [rows, bytes] = [sumOf(run.map((it) => it.rows)), sumOf(run.map((it) => it.bytes))];
    const blocks = run.flatMap(({ numbers }) => numbers);
    return { source: { ...source, blocks, skipped, firstRow, rows }, firstRow: 0, bytes };
  });
  return { shards, reportOf: () => null };
}
