// Reading Parquet.
import { contentOf } from '../io/content.js';
import { dataSetOf } from '../io/dataset/find-files.js';
import { readParquetSet } from '../io/dataset/read-parquet.js';
import { type Filter, TEST_NAMES } from '../io/parquet/filters.js';
import { readFile } from '../io/parquet/read.js';
import { Recipe } from '../planner/recipe.js';
import { DataFrame } from './dataframe.js';
import { wrap } from './labelled.js';
import { type Check, oneOf, parseOptions, satisfying } from './options.js';
import type { DataSetSource, FileSource } from './read-csv.js';
import type { AnyRow } from './typing.js';

export type ParquetFilter = Filter;

export interface ReadParquetOptions {
  /** The columns to keep, in this order. A stored index is kept too. */
  columns?: readonly string[];
  /**
   * The rows to keep: conditions such as `['fare', '>', 10]` that must all hold, or several such
   * lists, of which one must. Filtering the frame afterwards skips as much of the file.
   */
  filters?: readonly ParquetFilter[] | readonly (readonly ParquetFilter[])[];
  /** The unit for the INT96 timestamps of Spark, Hive and Impala. `'ns'` holds only 1677 to 2262. */
  coerceInt96TimestampUnit?: 's' | 'ms' | 'us' | 'ns';
}

function isFilter(given: unknown): given is Filter {
  if (!Array.isArray(given) || given.length !== 3) return false;
  const [name, test, value] = given;
  if (typeof name !== 'string' || !TEST_NAMES.includes(test)) return false;
  return test.endsWith('in') === (Array.isArray(value) || value instanceof Set);
}

const isListOf = <T>(given: unknown, test: (item: unknown) => item is T): given is T[] =>
  Array.isArray(given) && given.length > 0 && [...given].every(test);

const isConjunction = (given: unknown): given is Filter[] => isListOf(given, isFilter);

const someFilters: Check<Filter[][] | undefined> = (given, reject) => {
  if (given === undefined || given === null) return undefined;
  if (isConjunction(given)) return [given];
  if (isListOf(given, isConjunction)) return given;
  const tests = TEST_NAMES.join(', ');
  return reject(
    `a list of [column, test, value], or a list of such lists, where a test is one of ${tests}`,
  );
};

const OPTIONS = {
  columns: satisfying<string[]>(
    'a list of names',
    (value) => Array.isArray(value) && [...value].every((name) => typeof name === 'string'),
  ),
  filters: someFilters,
  coerceInt96TimestampUnit: oneOf(['s', 'ms', 'us', 'ns'], 'ns'),
};

/**
 * Reads Parquet: a file, or a folder, a glob or a list of them. Only footers are read now.
 * When the frame is looked at or collected, the columns
 * that are needed are decoded on every core, in the row groups that a filter or a slice leaves.
 * @example sb.readParquet(new sb.DataFrame({ n: [3, 7] }).toParquet()).get('n').sum() // 10
 */
export function readParquet<Row = AnyRow>(
  source: FileSource | DataSetSource,
  options?: ReadParquetOptions,
): DataFrame<Row> {
  const { coerceInt96TimestampUnit, ...selection } = parseOptions('readParquet', options, OPTIONS);
  const set = dataSetOf('readParquet', source);
  const frame = set
    ? readParquetSet(set, selection, coerceInt96TimestampUnit)
    : readFile(contentOf('readParquet', source), selection, coerceInt96TimestampUnit);
  return wrap<DataFrame<Row>>(DataFrame, Recipe.of(frame));
}
