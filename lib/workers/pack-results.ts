// The results of a udf's step, put together where they were made: as a column, a table or one frame.
// Only those that are none of these go back one by one. `apart` takes the columns that need no copy.
import { type Frame, indexFrame } from '../algebra/frame.js';
import { fromValues } from '../algebra/primitives.js';
import { dictAsSeries, listOfResult } from '../api/apply-results.js';
import { haveEqualLabels, sharedName } from '../api/callbacks.js';
import { areRows, JOINS } from '../api/groupby/join-results.js';
import { NDFrame } from '../api/labelled.js';
import { Series } from '../api/series.js';
import { settings } from '../engine/settings.js';
import { runSync } from '../engine/task.js';
import { collect } from '../planner/look.js';
import type { Slice } from '../planner/partitioned/workspace.js';
import { type DType, FLOAT64, INT64, isInteger, OBJECT } from '../types/dtype.js';
import { holds, typeOfValue, typeOfValues } from '../types/infer.js';
import { isMissing } from '../values/value.js';
import type { Slices } from '../verbs/groupby/split.js';
import { packColumn, packFrame, packValue } from '../verbs/udf/parcel.js';
import type {
  PackedCells,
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

/** Whether the type that is inferred for a column could change this value. */
function isFragile(value: unknown): boolean {
  if (typeof value === 'object') return value !== null;
  return typeof value === 'bigint' || Object.is(value, -0);
}

/** Other steps may yet make the column another type, so this one must round nothing. */
function survives(value: unknown, type: DType): boolean {
  if (typeof value === 'bigint') return isInteger(type);
  if (typeof value !== 'object' || value === null) return true;
  const own = typeOfValue(value);
  const keepsZone = own.kind !== 'datetime' || (type.kind === 'datetime' && own.tz === type.tz);
  return keepsZone && !isMissing(value) && holds(type, value);
}

function packValues(values: readonly unknown[], apart?: Slice[]): PackedCells | undefined {
  if (values.every(isAbsent)) return { missing: values.length };
  if (!values.some(isFragile))
    return { column: packColumn(fromValues(values), apart), whole: false };
  const type = typeOfValues(values);
  const whole = type === INT64 && values.some((value) => Object.is(value, -0));
  const held = whole ? FLOAT64 : type;
  if (held !== OBJECT && !values.every((value) => survives(value, held))) return undefined;
  return { column: packColumn(fromValues(values, whole ? held : undefined), apart), whole };
}

function headingOf(all: readonly Series[]): PackedTable['heading'] {
  const [labels] = all[0].look(({ index, indexNames }) => collect([indexFrame(index, indexNames)]));
  return { labels: packFrame(labels), name: packValue(sharedName(all)) };
}

function packTable(results: readonly unknown[], apart?: Slice[]): UdfOutcome | undefined {
  const present = results.filter((result) => !isAbsent(result));
  const areSeries = present.every((it) => it instanceof Series && it.dtype !== 'category');
  if (!(areSeries ? haveEqualLabels(present) : present.every(Array.isArray))) return undefined;
  const rows = results.map((it) => (it instanceof Series ? it.toArray() : it) as unknown[] | null);
  const width = rows.find((row) => row)?.length;
  if (!width || rows.some((row) => row && !(row.length === width && row.every(isCellOrList))))
    return undefined;

  const [dtypes, ...columns] = [
    results.map((it) => (it instanceof Series ? it.dtype : it && OBJECT.name)),
    ...Array.from({ length: width }, (_, j) => rows.map((row) => row?.[j])),
  ].map((values) => packValues(values, apart));
  if (!dtypes || !columns.every((column) => column !== undefined)) return undefined;
  const heading = areSeries ? headingOf(present as Series[]) : undefined;
  return { table: { columns, dtypes, firstGap: results.findIndex(isAbsent), heading } };
}

function packObject(frame: Frame, ndim: 1 | 2, apart?: Slice[]): PackedObject {
  return { as: ndim === 1 ? 'Series' : 'DataFrame', frame: packFrame(frame, apart) };
}

export function packOneByOne(results: readonly unknown[], apart?: Slice[]): UdfOutcome {
  const pack = (result: unknown): UdfResult => {
    if (!(result instanceof NDFrame)) return packValue(result);
    const [frame] = result.look((own) => collect([own]));
    const isLong = (frame.rows.length as number) > settings.chunkRows;
    return packObject(frame, result.ndim, isLong ? apart : undefined);
  };
  return { results: results.map(pack) };
}

/** The results of calls on the cells or the rows of `given`. A cell's list is a cell; a row's may be spread. */
export function packTogether(
  { each, resultType }: UdfCall,
  given: Frame,
  results: readonly unknown[],
  apart?: Slice[],
): UdfOutcome | undefined {
  if (each === 'column' || each === 'whole') return undefined;
  if (resultType === 'broadcast')
    return packTable(
      results.map((it) => listOfResult(it, given.labels.length)),
      apart,
    );
  if (results.every(each === 'cell' ? isCellOrList : isCell)) return packValues(results, apart);
  return resultType && packTable(results.map(dictAsSeries), apart);
}

export function packGroups(
  { method, ndim = 2 }: UdfCall,
  groups: Slices,
  results: readonly unknown[],
  apart?: Slice[],
): UdfOutcome | undefined {
  if (results.every(method === 'apply' ? isCellOrList : isCell)) return packValues(results, apart);
  const present = results.filter((it) => !isMissing(it));
  if (method === 'apply' && areRows(present, ndim))
    return (present[0] as Series).length <= WIDEST_GROUP_ROW
      ? packTable(results, apart)
      : undefined;
  const joined = runSync(JOINS[method === 'apply' ? method : 'transform'](groups, results));
  if (!joined) return undefined;
  const packed = packObject(runSync(collect([joined.frame]))[0], joined.ndim, apart);
  return { joined: { ...packed, groups: joined.groups, aligned: joined.aligned } };
}
