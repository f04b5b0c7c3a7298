// The results of a udf's step, put together where they were made: as a column, a table or one frame.
// Only those that are none of these go back one by one. `apart` takes the columns that need no copy.
import { type Frame, indexFrame } from '../algebra/frame.js';
import { fromValues } from '../algebra/primitives.js';
import { dictAsSeries } from '../api/apply-results.js';
import { haveEqualLabels } from '../api/callbacks.js';
import { areRows, JOINS } from '../api/groupby/join-results.js';
import { NDFrame } from '../api/labelled.js';
import { Series } from '../api/series.js';
import { settings } from '../engine/settings.js';
import { runSync } from '../engine/task.js';
import { collect } from '../planner/look.js';
import type { Slice } from '../planner/partitioned/workspace.js';
import { typeOfValue } from '../types/infer.js';
import { isMissing } from '../values/value.js';
import type { Joined } from '../verbs/groupby/apply.js';
import type { Slices } from '../verbs/groupby/split.js';
import { packColumn, packFrame, packValue } from '../verbs/udf/parcel.js';
import type {
  PackedCells,
  PackedJoined,
  PackedObject,
  PackedTable,
  UdfCall,
  UdfOutcome,
  UdfResult,
} from '../verbs/udf/step.js';

/** A longer Series from a group is more likely to be stacked than to be a row. */
const WIDEST_GROUP_ROW = 256;

const isAbsent = (value: unknown): boolean => value === null || value === undefined;
const isCell = (value: unknown): boolean => isAbsent(value) || typeOfValue(value).kind !== 'object';
const isCellOrList = (value: unknown): boolean => isCell(value) || Array.isArray(value);

function packCells(values: readonly unknown[], apart?: Slice[]): PackedCells {
  if (values.every(isAbsent)) return { missing: values.length };
  return { column: packColumn(fromValues(values), apart) };
}

function packRows(rows: readonly unknown[][], apart?: Slice[]): PackedTable | undefined {
  const [{ length: width }] = rows;
  if (!rows.every((row) => row.length === width && row.every(isCellOrList))) return undefined;
  const columns = Array.from({ length: width }, (_, j) => rows.map((row) => row[j]));
  return { length: rows.length, columns: columns.map((cells) => packCells(cells, apart)) };
}

function packTable(results: readonly unknown[], apart?: Slice[]): PackedTable | undefined {
  if (results.every(Array.isArray)) return packRows(results, apart);
  if (!results.every((it) => it instanceof Series) || !haveEqualLabels(results)) return undefined;
  const table = packRows(
    results.map((series) => series.toArray()),
    apart,
  );
  const [first] = results;
  const name = results.every((it) => it.name === first.name) ? first.name : null;
  const [labels] = first.look(({ index, indexNames }) => collect([indexFrame(index, indexNames)]));
  return table && { ...table, heading: { labels: packFrame(labels), name: packValue(name) } };
}

function packObject(frame: Frame, ndim: 1 | 2, apart?: Slice[]): PackedObject {
  return { as: ndim === 1 ? 'Series' : 'DataFrame', frame: packFrame(frame, apart) };
}

function packJoined({ frame, ndim, groups, aligned }: Joined, apart?: Slice[]): PackedJoined {
  return { ...packObject(runSync(collect([frame]))[0], ndim, apart), groups, aligned };
}

function packOneByOne(results: readonly unknown[], apart?: Slice[]): UdfOutcome {
  const pack = (result: unknown): UdfResult => {
    if (!(result instanceof NDFrame)) return packValue(result);
    const [frame] = result.look((own) => collect([own]));
    const isLong = (frame.rows.length as number) > settings.chunkRows;
    return packObject(frame, result.ndim, isLong ? apart : undefined);
  };
  return { results: results.map(pack) };
}

/** A list from a cell is a cell. One from a row may be spread. */
export function packResults(
  { each, purpose }: UdfCall,
  results: unknown[],
  apart?: Slice[],
): UdfOutcome {
  if (each === 'column' || each === 'whole') return packOneByOne(results, apart);
  if (results.every(each === 'cell' ? isCellOrList : isCell)) return packCells(results, apart);
  const table =
    purpose && packTable(purpose === 'expand' ? results.map(dictAsSeries) : results, apart);
  return table ? { table } : packOneByOne(results, apart);
}

export function packGroupResults(
  { purpose, ndim = 2 }: UdfCall,
  groups: Slices,
  results: unknown[],
  apart?: Slice[],
): UdfOutcome {
  const isApplied = purpose === 'apply';
  if (results.every(isApplied ? isCellOrList : isCell)) return packCells(results, apart);
  const present = results.filter((it) => !isMissing(it));
  const mayBeRows = isApplied && areRows(present, ndim);
  const table =
    mayBeRows && (present[0] as Series).length <= WIDEST_GROUP_ROW && packTable(results, apart);
  const joined =
    (table || !mayBeRows) && runSync(JOINS[isApplied ? 'apply' : 'transform'](groups, results));
  if (!joined) return packOneByOne(results, apart);
  return { ...(table && { table }), joined: packJoined(joined, apart) };
}
