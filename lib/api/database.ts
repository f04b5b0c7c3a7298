// PostgreSQL and SQLite, through the user's own client.
import type { Frame } from '../algebra/frame.js';
import { readResult, type Source } from '../io/database/read.js';
import { writeTable } from '../io/database/write.js';
import { Recipe } from '../planner/recipe.js';
import { isNumber } from '../types/dtype.js';
import { isPlainObject } from '../values/value.js';
import { byColumn, indexKeys } from './csv-options.js';
import { DataFrame } from './dataframe.js';
import { targetOf } from './dtypes.js';
import { CONTROL, type CollectOptions } from './execution.js';
import { NDFrame, wrap } from './labelled.js';
import { mixin } from './mixin.js';
import {
  aFlag,
  aList,
  anything,
  aPositiveCount,
  aString,
  type Check,
  checked,
  oneOf,
  orAbsent,
  parseOptions,
  satisfying,
} from './options.js';
import type { ReadCsvOptions } from './read-csv.js';
import { Series } from './series.js';
import { type ToDatetimeOptions, toDatetime } from './time/conversions.js';
import type { AnyRow, OneOrMore } from './typing.js';

/** A `Client` or `Pool` of pg, a `Database` of better-sqlite3, or node:sqlite's `DatabaseSync`. */
export type DatabaseClient =
  | { query(...args: never[]): unknown; connect(...args: never[]): unknown }
  | { prepare(text: string): unknown; exec(text: string): unknown };

interface ResultOptions
  extends Pick<ReadCsvOptions, 'indexCol' | 'dtype'>,
    Pick<CollectOptions, 'signal'> {
  /**
   * Columns to read as times; or for each, a format, the unit that its numbers count, or the options
   * of `toDatetime`. Numbers are seconds by default.
   */
  parseDates?: OneOrMore<string> | Readonly<Record<string, string | ToDatetimeOptions>>;
}

export interface ReadSqlOptions extends ResultOptions {
  /** The values of `$1`, `$2`... in PostgreSQL. In SQLite, those of each `?`, or of `:name` by name. */
  params?: readonly unknown[] | Readonly<Record<string, unknown>>;
}

export interface ReadSqlTableOptions extends ResultOptions {
  /** In SQLite, the name of an attached database. */
  schema?: string;
  /** The columns to read, in this order. Those of `indexCol` are read too. */
  columns?: readonly string[];
}

export interface ToSqlOptions extends CollectOptions {
  /** By default an error. `'replace'` makes the table afresh; `'delete_rows'` keeps its definition. */
  ifExists?: 'fail' | 'replace' | 'append' | 'delete_rows';
  /** Whether the row labels are the first columns, as they are by default. */
  index?: boolean;
  /** Their names. By default those of the levels, or `'index'`. */
  indexLabel?: OneOrMore<string>;
  /** In SQLite, the name of an attached database. */
  schema?: string;
  /** The most rows in one statement. All are in one transaction whatever it is. */
  chunksize?: number;
  /** The SQL type of all columns or of some, such as `'varchar(20)'`, if the table is made. */
  dtype?: string | Readonly<Record<string, string>>;
}

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Writes the rows to a table, and resolves to their number. If it fails or is aborted, the table
     * is as it was. The name is one identifier, dots and all.
     * @example await new sb.DataFrame({ n: [3, 7] }).toSql('counts', db, { ifExists: 'replace' }) // 2
     */
    toSql(table: string, client: DatabaseClient, options?: ToSqlOptions): Promise<number>;
  }
}

const someText: Check<string> = (value, reject) =>
  typeof value === 'string' && value.trim() !== '' ? value : reject('text that is not blank');

const someNames: Check<string[] | undefined> = (value, reject) =>
  aList()(value, reject)?.map((name) =>
    typeof name === 'string' ? name : reject('text or a list of it'),
  );

/** It goes into a statement as it is, so it has only words, and numbers in brackets. */
const aSqlType: Check<string> = (value, reject) =>
  typeof value === 'string' &&
  /^[a-z_][\w .]*(\( *\d+ *(, *\d+ *)?\)[\w ]*)?(\[\d*\])*$/i.test(value)
    ? value
    : reject("a SQL type such as 'numeric(10, 2)'");

function dateParser(how: unknown) {
  return (series: Frame): Recipe => {
    const spelt = isNumber(series.columns[0].type) ? { unit: how ?? 's' } : { format: how };
    const options = (isPlainObject(how) ? how : spelt) as ToDatetimeOptions;
    return toDatetime(wrap<Series>(Series, Recipe.of(series)), options).recipe;
  };
}

const RESULT = {
  indexCol: indexKeys,
  dtype: (value: unknown) => byColumn(value ?? undefined, targetOf),
  parseDates: ((value, reject) => {
    const listed = isPlainObject(value) ? [] : (someNames(value, reject) ?? []);
    const given = isPlainObject(value) ? value : new Map(listed.map((name) => [name, undefined]));
    return byColumn(given, dateParser);
  }) satisfies Check<unknown>,
  signal: CONTROL.signal,
};

async function read<Row>(
  method: string,
  source: Source,
  client: DatabaseClient,
  options: Parameters<typeof readResult>[3],
): Promise<DataFrame<Row>> {
  const frame = await readResult(method, source, client, options);
  const { signal } = options;
  return wrap<DataFrame<Row>>(DataFrame, Recipe.of(frame)).collect({ signal, engine: 'cpu' });
}

async function readQuery<Row>(
  method: string,
  text: string,
  client: DatabaseClient,
  given: unknown,
) {
  const query = checked(method, 'the query', text, someText);
  const isParams = (value: unknown): boolean => Array.isArray(value) || isPlainObject(value);
  const { params, ...options } = parseOptions(method, given, {
    params: orAbsent(satisfying<object>('an array or an object', isParams)),
    ...RESULT,
  });
  return read<Row>(method, { query, params }, client, options);
}

async function readNamed<Row>(
  method: string,
  table: string,
  client: DatabaseClient,
  given: unknown,
) {
  const name = checked(method, 'the table', table, someText);
  const { schema, columns, ...options } = parseOptions(method, given, {
    schema: orAbsent(aString()),
    columns: someNames,
    ...RESULT,
  });
  const keys = options.indexCol.filter((key) => typeof key === 'string');
  const wanted = columns && [...new Set([...columns, ...keys])];
  return read<Row>(method, { table: { name, schema }, columns: wanted }, client, options);
}

/**
 * Runs a query in a database, and resolves to a frame in memory. One word is the name of a table.
 * @example (await sb.readSql('select ? + 1 as n', db, { params: [2] })).toRecords() // [{ n: 3 }]
 */
export function readSql<Row = AnyRow>(
  query: string,
  client: DatabaseClient,
  options?: ReadSqlOptions | ReadSqlTableOptions,
): Promise<DataFrame<Row>> {
  const isName = typeof query === 'string' && /^[\p{L}\p{N}_]+$/u.test(query);
  return (isName ? readNamed : readQuery)<Row>('readSql', query, client, options);
}

/**
 * `readSql`, for a query alone.
 * @example (await sb.readSqlQuery("select 'a' as k, 1 as n", db, { indexCol: 'k' })).at('a', 'n') // 1
 */
export function readSqlQuery<Row = AnyRow>(
  query: string,
  client: DatabaseClient,
  options?: ReadSqlOptions,
): Promise<DataFrame<Row>> {
  return readQuery('readSqlQuery', query, client, options);
}

/**
 * Reads a table or a view. The name is one identifier, dots and all.
 * @example const n = await new sb.DataFrame({ n: [5] }).toSql('my table', db); (await sb.readSqlTable('my table', db, { columns: ['n'] })).values // [[5]]
 */
export function readSqlTable<Row = AnyRow>(
  table: string,
  client: DatabaseClient,
  options?: ReadSqlTableOptions,
): Promise<DataFrame<Row>> {
  return readNamed('readSqlTable', table, client, options);
}

mixin(NDFrame, {
  async toSql(table: unknown, client: DatabaseClient, given?: unknown) {
    const name = checked('toSql', 'the table', table, someText);
    const { schema, dtype, ...options } = parseOptions('toSql', given, {
      ifExists: oneOf(['fail', 'replace', 'append', 'delete_rows'], 'fail'),
      index: aFlag(true),
      indexLabel: someNames,
      schema: orAbsent(aString()),
      chunksize: orAbsent(aPositiveCount()),
      dtype: orAbsent(anything()),
      ...CONTROL,
    });
    const types = byColumn(dtype, (type) => checked('toSql', 'dtype', type, aSqlType));
    const { recipe } = this.ndim === 1 ? (this as Series).toFrame() : this;
    return writeTable(recipe, { name, schema }, client, { ...options, dtype: types });
  },
});
