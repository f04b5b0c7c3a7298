// Reading JSON and JSON Lines.
import { ValueError } from '../errors.js';
import { contentsOf } from '../io/dataset/contents.js';
import { ORIENTS, type Orient, readJsonContents } from '../io/json/read.js';
import type { Dating } from '../io/json/readings.js';
import type { TimeUnit } from '../values/time-unit.js';
import type { Target } from '../verbs/astype.js';
import { entriesOf } from './construct.js';
import { anEncoding } from './csv-options.js';
import { DataFrame } from './dataframe.js';
import { type DTypeLike, targetOf } from './dtypes.js';
import { wrap } from './labelled.js';
import { aCount, aFlag, anything, oneOf, parseOptions, satisfying } from './options.js';
import type { DataSetSource, FileSource } from './read-csv.js';
import { Series } from './series.js';
import type { AnyRow } from './typing.js';

export interface ReadJsonOptions {
  /** How the document is laid out. By default an array is of rows, and an object is of columns. */
  orient?: Orient;
  typ?: 'frame' | 'series';
  /** Whether each line is a row. By default, if the name or the first two lines say so. */
  lines?: boolean;
  /** The type of every column, or of some. With `false`, as by default, the values decide. */
  dtype?:
    | DTypeLike
    | Readonly<Record<string, DTypeLike>>
    | ReadonlyMap<string | number, DTypeLike>
    | false;
  /** `false` reads no column as times. Columns in a list must be times. */
  convertDates?: boolean | readonly (string | number)[];
  /** Whether columns such as `date` and `created_at` are tried as times, as they are by default. */
  keepDefaultDates?: boolean;
  /** What times that are numbers count. By default their size says. */
  dateUnit?: TimeUnit;
  /** Whether keys that all spell numbers or times become such labels, as they do by default. */
  convertAxes?: boolean;
  /** The most rows to read. */
  nrows?: number;
  /** Such as `'utf-16le'`. By default it is found from the bytes. */
  encoding?: string;
}

export const aDateUnit = <Fallback extends TimeUnit | undefined = undefined>(fallback?: Fallback) =>
  oneOf<TimeUnit, Fallback>(['s', 'ms', 'us', 'ns'], fallback);

const OPTIONS = {
  orient: oneOf(ORIENTS),
  typ: oneOf(['frame', 'series'], 'frame'),
  lines: aFlag(),
  dtype: anything(),
  convertDates: satisfying<boolean | unknown[]>(
    'true, false or a list of columns',
    (value) => typeof value === 'boolean' || Array.isArray(value),
  ),
  keepDefaultDates: aFlag(true),
  dateUnit: aDateUnit(),
  convertAxes: aFlag(true),
  nrows: aCount(),
  encoding: anEncoding(),
};

/** pandas' names for columns that may hold times. */
const DATED = /_at$|_time$|^timestamp|^(?:modified|date|datetime)$/i;

function targetsOf(dtype: unknown): (key: string) => Target | undefined {
  const each = entriesOf(dtype)?.map(([key, name]) => [String(key), targetOf(name)] as const);
  const targets = new Map(each);
  const all = each || dtype === undefined || dtype === false ? undefined : targetOf(dtype);
  return (key) => all ?? targets.get(key);
}

/**
 * Reads JSON or JSON Lines, which may be compressed with gzip; or a folder, a glob or a list of such
 * files. Rows are parsed on every core when the frame is looked at or collected, straight into columns.
 * Nested values are `object` cells.
 * @example sb.readJson(Buffer.from('[{"n": 3}, {"n": 7, "tags": ["a"]}]')).get('n').sum() // 10
 */
export function readJson<Row = AnyRow>(
  source: FileSource | DataSetSource,
  options?: ReadJsonOptions & { typ?: 'frame' },
): DataFrame<Row>;
/**
 * Reads an object, an array or lines as a Series.
 * @example sb.readJson(Buffer.from('{"a": 1, "b": 2}'), { typ: 'series' }).get('b') // 2
 */
export function readJson<T = unknown>(
  source: FileSource | DataSetSource,
  options: ReadJsonOptions & { typ: 'series' },
): Series<T>;
export function readJson(source: unknown, given?: unknown): DataFrame | Series {
  const { typ, dtype, convertDates, keepDefaultDates, ...options } = parseOptions(
    'readJson',
    given,
    OPTIONS,
  );
  const isSeries = typ === 'series';
  const listed = new Set(Array.isArray(convertDates) ? convertDates.map(String) : []);
  if (options.orient === 'table' && (dtype || listed.size > 0)) {
    throw new ValueError("readJson: with orient 'table' the schema gives the types");
  }
  const dating = (key: string): Dating => {
    if (convertDates === false) return 'none';
    if (isSeries) return convertDates ? 'likely' : 'text';
    return listed.has(key) ? 'certain' : keepDefaultDates && DATED.test(key) ? 'likely' : 'none';
  };
  const settled = { ...options, isSeries, dating, target: targetsOf(dtype) };
  const recipe = readJsonContents(contentsOf('readJson', source), settled);
  return isSeries ? wrap<Series>(Series, recipe) : wrap<DataFrame>(DataFrame, recipe);
}
