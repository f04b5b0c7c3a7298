// readDelta: the log says which files there are, and a file is opened when a query first needs it.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { summaryOfConstant } from '../../algebra/conditions.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import type { Task } from '../../engine/task.js';
import { FileError, ParserError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { selectColumns } from '../../verbs/columns.js';
import { contentOfFile } from '../content.js';
import { COMPARED_IN_SETS } from '../dataset/find-files.js';
import { valuesOfKey } from '../dataset/hive.js';
import { type Listed, ParquetSetScan } from '../dataset/parquet-scan.js';
import { isUntyped } from '../dataset/read-parquet.js';
import { ParquetFile } from '../parquet/file.js';
import type { Part } from '../parquet/scan.js';
import type { Place } from '../paths.js';
import { tableIn } from './features.js';
import { type Column, dtypeOf } from './schema.js';
import { snapshotOf, unsupported, within } from './snapshot.js';
import { statisticsIn, summaryIn } from './statistics.js';

/** A log is anyone's, so it may name only files of its own table. */
function placeIn(root: Place, uri: string): Place {
  const path = relative(root.path, resolve(root.path, uri.replace(/^file:(\/\/(?=\/))?/, '')));
  if (/^(?!file:)\w+:\//.test(uri) || path.split(sep)[0] === '..' || isAbsolute(path))
    throw unsupported(root, `of files outside its folder, as a shallow clone has (${quote(uri)})`);
  return within(root, path);
}

/** @param constants For each partition column, its value in this file. */
function partOf(place: Place, columns: readonly Column[], constants: (j: number) => unknown): Part {
  const file = new ParquetFile(contentOfFile(place, COMPARED_IN_SETS), 'us');
  // Delta's names are the same in any case. A column that was added later is missing in older files.
  const stored = new Map(file.columns.map((column) => [column.name.toLowerCase(), column]));
  const origins = columns.map(({ name }, j) => {
    const [constant, own] = [constants(j), stored.get(name.toLowerCase())];
    return constant === undefined && own && !isUntyped(own) ? own : { constant: constant ?? null };
  });
  return { file, origins };
}

export function* readTable(
  root: Place,
  options: { version: number | undefined; columns: readonly unknown[] | undefined },
): Task<Frame> {
  const snapshot = yield* snapshotOf(root, options.version);
  if (snapshot.version < 0)
    throw new FileError(
      `readDelta: ${root.name} is not a Delta table: it has no commit in _delta_log`,
    );
  const { columns, metadata } = tableIn(snapshot);
  const types = columns.map(dtypeOf);
  const files = [...snapshot.files];
  const keys = columns.map(({ name }, j) => {
    if (!metadata.partitionColumns.includes(name)) return undefined;
    // The protocol has empty text stand for a missing value, in every type.
    const texts = files.map(([, { partitionValues }]) =>
      Object.hasOwn(partitionValues, name) ? partitionValues[name] || null : null,
    );
    return valuesOfKey({ name, texts }, types[j]);
  });

  const listed = files.map(([uri, { stats, size, deletionVector }], p): Listed => {
    if (deletionVector) throw unsupported(root, 'deletionVectors');
    const place = placeIn(root, uri);
    const statistics = statisticsIn(stats);
    let part: Part | undefined;
    const open = (): Part => {
      part ??= partOf(place, columns, (j) => keys[j]?.[p]);
      const { length } = part.file;
      if (length === (statistics.numRecords ?? length)) return part;
      throw new ParserError(
        `${place.name} has ${length} rows, but the log says ${statistics.numRecords}`,
      );
    };
    return {
      length: statistics.numRecords ?? open().file.length,
      bytes: Number(size) || 0,
      summaryOf: ({ field, type }) =>
        keys[field]
          ? summaryOfConstant(keys[field][p], type)
          : summaryIn(statistics, columns[field]),
      open,
    };
  });
  const scan = new ParquetSetScan(
    `delta ${root.name} at version ${snapshot.version}`,
    listed,
    types,
  );
  const frame = newFrame(scan.rows, scan.fields, Labels.of(columns.map(({ name }) => name)));
  return options.columns ? selectColumns(frame, options.columns) : frame;
}
