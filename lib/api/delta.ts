// Delta Lake tables.
import { runSync } from '../engine/task.js';
import { readTable } from '../io/delta/read.js';
import { MODES, writeTable } from '../io/delta/write.js';
import { placeOf } from '../io/paths.js';
import { Recipe } from '../planner/recipe.js';
import { DataFrame } from './dataframe.js';
import { CONTROL, type CollectOptions } from './execution.js';
import { wrap } from './labelled.js';
import { mixin } from './mixin.js';
import { aCount, aList, oneOf, parseOptions } from './options.js';
import { PARQUET_OPTIONS, type ToParquetOptions } from './to-parquet.js';
import type { AnyRow, Key, OneOrMore } from './typing.js';

export interface ReadDeltaOptions {
  /** By default, the latest. The first is 0. */
  version?: number;
  /** The columns to keep, in this order. */
  columns?: readonly string[];
}

export interface ToDeltaOptions<Row = AnyRow>
  extends CollectOptions,
    Pick<ToParquetOptions, 'compression'> {
  /** What to do if the table exists. By default that is an error. */
  mode?: (typeof MODES)[number];
  /** The columns to partition by. By default, those that the table has. */
  partitionCols?: OneOrMore<Key<Row>>;
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Adds a version to the Delta table in a folder, or makes the table. Readers see all of the
     * write or none of it. Levels of the index that have names become columns.
     * @example const df = new sb.DataFrame({ n: [1] }); await df.toDelta('ones', { mode: 'overwrite' }); sb.readDelta('ones').length // 1
     */
    toDelta(folder: string | URL, options?: ToDeltaOptions<Row>): Promise<void>;
  }
}

const FOLDER = 'the path or file URL of a folder';

/**
 * Reads a Delta table. Only its log is read now. Later, only the files that a filter leaves are
 * opened, and they are those of this version whatever has been committed since.
 * @example const df = new sb.DataFrame({ n: [3, 7] }); await df.toDelta('first', { mode: 'append' }); sb.readDelta('first', { version: 0 }).get('n').sum() // 10
 */
export function readDelta<Row = AnyRow>(
  folder: string | URL,
  options?: ReadDeltaOptions,
): DataFrame<Row> {
  const settled = parseOptions('readDelta', options, { version: aCount(), columns: aList() });
  const frame = runSync(readTable(placeOf('readDelta', folder, FOLDER), settled));
  return wrap<DataFrame<Row>>(DataFrame, Recipe.of(frame));
}

mixin(DataFrame, {
  async toDelta(folder: unknown, given?: unknown) {
    const { partitionCols, ...options } = parseOptions('toDelta', given, {
      mode: oneOf(MODES, 'error'),
      partitionCols: aList(),
      compression: PARQUET_OPTIONS.compression,
      ...CONTROL,
    });
    const settled = { ...options, partitionCols: partitionCols?.map(String) };
    await writeTable(this.recipe, placeOf('toDelta', folder, FOLDER), settled);
  },
});
