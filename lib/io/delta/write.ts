// toDelta: the data files first, which no reader knows of, and then one commit.
import { isDeepStrictEqual } from 'node:util';
import { singleColumns } from '../../algebra/runs.js';
import { version } from '../../engine/addon.js';
import { abortError, type Control, runAsync } from '../../engine/task.js';
import { FileError, ValueError } from '../../errors.js';
import { confirmByScanning } from '../../planner/guesses.js';
import { Recipe } from '../../planner/recipe.js';
import { quote } from '../../values/describe.js';
import { Timestamp } from '../../values/timestamp.js';
import { folderName, LONGEST_NAME } from '../dataset/hive.js';
import {
  keyPositions,
  type Layout,
  removeFiles,
  type Written,
  writeFiles,
} from '../dataset/write.js';
import { type ParquetOptions, writeParquet } from '../parquet/write.js';
import type { Place } from '../paths.js';
import type { Action } from './actions.js';
import { tryCommit } from './commit.js';
import { type Table, writableTableIn } from './features.js';
import { fitted, tableFor } from './plan.js';
import { type Column, daysOf } from './schema.js';
import { type Snapshot, snapshotOf } from './snapshot.js';
import { measuresOf, statisticsText } from './statistics.js';

export const MODES = ['error', 'append', 'overwrite'] as const;

type Mode = (typeof MODES)[number];

export interface WriteOptions extends Control, Pick<ParquetOptions, 'compression'> {
  readonly mode: Mode;
  readonly partitionCols: readonly string[] | undefined;
}

/** A partition's value, as the protocol spells it. */
function partitionText(value: unknown, { name, type }: Column): string | null {
  if (value === '') {
    throw new ValueError(
      `toDelta: the partition column ${quote(name)} has empty text, which Delta reads as missing. Replace it first.`,
    );
  }
  if (!(value instanceof Timestamp)) return value === null ? null : String(value);
  const [day, clock] = value.isoformat().split(/[T.+]/);
  if (type === 'date') return day;
  const time = `${clock}.${String(value.microsecond).padStart(6, '0')}`;
  return type === 'timestamp' ? `${day}T${time}Z` : `${day} ${time}`;
}

/** Readers go by the log, so a folder whose name would be too long is left out. */
function folderFor([key, text]: readonly [string, string | null]): string[] {
  const name = folderName(key, text);
  return Buffer.byteLength(name) <= LONGEST_NAME ? [name] : [];
}

/** How a table's files are written, and how the log lists one. */
function layoutOf({ columns, metadata }: Table, { compression }: WriteOptions) {
  const names = metadata.partitionColumns;
  const keys = names.map((key) => columns.find(({ name }) => name === key) as Column);
  const stored = columns.filter((column) => !keys.includes(column));
  const dates = new Set(stored.filter(({ type }) => type === 'date').map(({ name }) => name));
  const textsOf = (values: readonly unknown[]) =>
    keys.map((key, k) => [key.name, partitionText(values[k], key)] as const);

  const layout: Layout = {
    method: 'toDelta',
    keys: names,
    extension: '.parquet',
    foldersOf: ({ values }) => textsOf(values).flatMap(folderFor),
    measures: (frame, groups) => measuresOf(singleColumns(frame.columns), groups),
    *write(frame, outlet) {
      const cells = singleColumns(frame.columns).map((it, j) =>
        dates.has(stored[j].name) ? daysOf(it) : it,
      );
      yield* writeParquet({ ...frame, columns: cells }, outlet, {
        compression,
        index: false,
        dates,
      });
    },
  };
  const entryOf = (file: Written) => ({
    path: file.names.map((name) => encodeURIComponent(name).replace('%3D', '=')).join('/'),
    partitionValues: Object.fromEntries(textsOf(file.values)),
    size: file.size,
    modificationTime: Date.now(),
    dataChange: true,
    stats: statisticsText(stored, file.rows, file.measures),
  });
  return { layout, entryOf };
}

/** The table that is there, if any is, provided that this mode may write to it. */
function existing(snapshot: Snapshot, { mode, partitionCols }: WriteOptions): Table | undefined {
  if (snapshot.version < 0) return undefined;
  const { name } = snapshot.root;
  if (mode === 'error')
    throw new FileError(
      `toDelta: ${name} is a table already. Pass { mode: 'append' } or { mode: 'overwrite' }.`,
    );
  const table = writableTableIn(snapshot);
  const { configuration, partitionColumns } = table.metadata;
  if (mode === 'overwrite' && configuration['delta.appendOnly']?.toLowerCase() === 'true')
    throw new FileError(`toDelta: ${name} is appendOnly, and cannot be overwritten`);
  if (mode === 'append' && partitionCols && !isDeepStrictEqual(partitionCols, partitionColumns))
    throw new ValueError(
      `toDelta: ${name} is partitioned by ${quote(partitionColumns)}, not by ${quote(partitionCols)}`,
    );
  return table;
}

const areAlike = (a: Table, b: Table): boolean =>
  isDeepStrictEqual(a.columns, b.columns) &&
  isDeepStrictEqual(a.metadata.partitionColumns, b.metadata.partitionColumns);

function actionsFor(
  snapshot: Snapshot,
  old: Table | undefined,
  table: Table,
  mode: Mode,
): object[] {
  const timestamp = Date.now();
  const removed = mode === 'overwrite' ? [...snapshot.files.values()] : [];
  const commitInfo = {
    timestamp,
    operation: 'WRITE',
    operationParameters: {
      mode: { error: 'ErrorIfExists', append: 'Append', overwrite: 'Overwrite' }[mode],
      partitionBy: JSON.stringify(table.metadata.partitionColumns),
    },
    engineInfo: `sunbear/${version}`,
  };
  const changes = !old || !areAlike(old, table);
  return [
    { commitInfo },
    ...(changes ? [{ protocol: table.protocol }, { metaData: table.metadata }] : []),
    ...removed.map(({ path, partitionValues, size }) => ({
      remove: {
        path,
        deletionTimestamp: timestamp,
        dataChange: true,
        extendedFileMetadata: true,
        partitionValues,
        size,
      },
    })),
  ];
}

const changesTable = ({ add, remove, metaData, protocol }: Action): boolean =>
  Boolean(add ?? remove ?? metaData ?? protocol);

export async function writeTable(
  source: Recipe,
  root: Place,
  options: WriteOptions,
): Promise<void> {
  const { mode, partitionCols, engine, signal, onProgress, progress } = options;
  const control = { engine, signal, onProgress, progress };
  const snapshot = await runAsync(snapshotOf(root), { signal });
  let old = existing(snapshot, options);
  const planned = Recipe.look([source], function* (frame) {
    yield* confirmByScanning(frame);
    const table = old && mode === 'append' ? old : tableFor(frame, partitionCols, old);
    const rows = fitted(frame, table);
    keyPositions('toDelta', rows, table.metadata.partitionColumns);
    return { table, recipe: Recipe.of(rows) };
  });
  const { table, recipe } = await runAsync(planned, control);

  const { layout, entryOf } = layoutOf(table, options);
  const files = await writeFiles(recipe, root, layout, control);
  try {
    const added = files.map((file) => ({ add: entryOf(file) }));
    if (signal?.aborted) throw abortError(signal);
    while (!(await tryCommit(snapshot, [...actionsFor(snapshot, old, table, mode), ...added]))) {
      // An append can follow any commit that keeps the columns. An overwrite would undo it unseen.
      const theirs = await runAsync(snapshot.advance(), { signal });
      old = existing(snapshot, options) as Table;
      if (mode === 'append' ? areAlike(old, table) : !theirs.some(changesTable)) continue;
      throw new FileError(
        `toDelta: another writer changed ${root.name} in version ${snapshot.version}, which conflicts ` +
          'with this write. Nothing was committed: try again.',
      );
    }
  } catch (error) {
    await removeFiles(root, files);
    throw error;
  }
}
