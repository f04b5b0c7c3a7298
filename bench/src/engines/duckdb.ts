// As in db-benchmark, a large result stays in the engine, as a temporary table.
// The reference is this engine with the ORDER BY clauses that spell out pandas' order.

import { join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { recordsTable } from '../check/table.js';
import { BART_COLUMNS } from '../data/bart.js';
import { compactType, fileIn } from '../data/data-set.js';
import { matrixCell, range, records, type SmallRecord } from '../data/in-memory.js';
import { JOIN_TABLES } from '../data/join.js';
import { NEEDLE } from '../data/messages.js';
import { MEDIAN_WINDOW, ZONE } from '../data/sensors.js';
import { TAXI_CHARGES, TAXI_NUMBERS } from '../data/taxi.js';
import type { Job } from '../job.js';
import { connect, quote } from './duckdb-connection.js';
import type { Engine, Queries, Query } from './engine.js';

export async function duckdbEngine(job: Job): Promise<Engine> {
  const duck = new Database(await connect(job.threads), job);
  return {
    entryPoint: import.meta.resolve('@duckdb/node-api'),
    release: () => duck.db.run('DROP TABLE IF EXISTS answer'),
    suites: {
      groupby: () => groupbySuite(duck),
      join: () => joinSuite(duck),
      frame: () => frameSuite(duck),
      io: () => ioSuite(duck),
      timetext: () => timetextSuite(duck),
      small: () => smallSuite(duck),
    },
  };
}

class Database {
  readonly isReference: boolean;
  /** Whether keys and values may be missing. If not, no query pays for pandas' rules on them. */
  readonly patchy: boolean;
  #exports = 0;

  constructor(
    readonly db: DuckDBConnection,
    readonly job: Job,
  ) {
    this.isReference = job.engine === 'reference';
    this.patchy = job.data.name === 'unfriendly';
  }

  file(name: string): string {
    return quote(fileIn(this.job.data, name));
  }

  query(select: string, pandasOrder?: string): Query {
    const sql = this.ordered(select, pandasOrder);
    return async () => {
      await this.db.run(`CREATE TEMP TABLE answer AS ${sql}`);
      return () => this.#exportAnswer();
    };
  }

  /** Only the reference pays for pandas' order. */
  ordered(select: string, pandasOrder?: string): string {
    return this.isReference && pandasOrder ? `${select} ORDER BY ${pandasOrder}` : select;
  }

  /** pandas leaves out a row whose key is missing. */
  wherePresent(...keys: string[]): string {
    return this.patchy ? `WHERE ${keys.map((key) => `${key} IS NOT NULL`).join(' AND ')}` : '';
  }

  /** In pandas, the sum of no values is 0. */
  sum(column: string): string {
    return this.patchy ? `coalesce(sum(${column}), 0)` : `sum(${column})`;
  }

  /** Loads CSV files into tables. A categorical column has one enum, so joins can use its codes. */
  async load(kind: 'groupby' | 'join', files: Record<string, string>): Promise<void> {
    const columnsOf = new Map<string, string[]>();
    for (const [table, name] of Object.entries(files)) {
      await this.db.run(`CREATE TABLE raw_${table} AS FROM read_csv(${this.file(name)})`);
      columnsOf.set(table, (await this.db.run(`FROM raw_${table} LIMIT 0`)).columnNames());
    }
    const typeOf = (column: string) => compactType(this.job.data, kind, column);
    for (const column of new Set([...columnsOf.values()].flat())) {
      if (typeOf(column) !== 'category') continue;
      const owners = [...columnsOf].filter(([, columns]) => columns.includes(column));
      const values = owners.map(([table]) => `SELECT DISTINCT ${column} FROM raw_${table}`);
      await this.db.run(`CREATE TYPE ${column}_category AS ENUM (${values.join(' UNION ')})`);
    }
    const cast = (column: string) => {
      const type = typeOf(column);
      if (!type) return column;
      return `${column}::${type === 'int32' ? 'INT' : `${column}_category`} ${column}`;
    };
    for (const [table, columns] of columnsOf) {
      await this.db.run(`CREATE TABLE ${table} AS SELECT ${columns.map(cast)} FROM raw_${table}`);
      await this.db.run(`DROP TABLE raw_${table}`);
    }
  }

  async #exportAnswer(): Promise<string> {
    const path = join(this.job.scratch, `${this.#exports++}.parquet`);
    // As text, because DuckDB 2.0 can write wrong values for a large enum.
    const empty = await this.db.run('FROM answer LIMIT 0');
    const columns = empty
      .columnTypes()
      .map((type, j) => `#${j + 1}${String(type).startsWith('ENUM') ? '::VARCHAR' : ''} c${j}`);
    await this.db.run(`COPY (SELECT ${columns} FROM answer) TO ${quote(path)}`);
    return path;
  }
}

async function groupbySuite(duck: Database): Promise<Queries<'groupby'>> {
  await duck.load('groupby', { x: 'groupby.csv' });
  const grouped = (keys: string[], aggregates: string) =>
    `SELECT ${keys}, ${aggregates} FROM x ${duck.wherePresent(...keys)} GROUP BY ${keys}`;
  const by = (keys: string[], aggregates: string) =>
    duck.query(grouped(keys, aggregates), 'min(rowid)');
  const [sum1, sum2, sum3] = ['v1', 'v2', 'v3'].map((column) => duck.sum(column));

  // pandas fills up a group that is short of values with its missing ones.
  const topTwo = duck.patchy
    ? 'list_resize(coalesce(max(v3, 2), []), least(count(*), 2))'
    : 'max(v3, 2)';
  const sortedHeads = `SELECT id6, v3 FROM x ${duck.wherePresent('id6')}
    QUALIFY row_number() OVER (PARTITION BY id6 ORDER BY v3 DESC, rowid) <= 2`;

  return {
    q1: by(['id1'], sum1),
    q2: by(['id1', 'id2'], sum1),
    q3: by(['id3'], `${sum1}, avg(v3)`),
    q4: by(['id4'], 'avg(v1), avg(v2), avg(v3)'),
    q5: by(['id6'], `${sum1}, ${sum2}, ${sum3}`),
    q6: by(['id4', 'id5'], 'median(v3), stddev(v3)'),
    q7: by(['id3'], 'max(v1) - min(v2)'),
    q8: duck.isReference
      ? duck.query(sortedHeads, 'v3 DESC, rowid')
      : duck.query(`SELECT id6, unnest(top) v3 FROM (${grouped(['id6'], `${topTwo} top`)})`),
    q9: by(['id2', 'id4'], 'pow(corr(v1, v2), 2)'),
    q10: by(['id1', 'id2', 'id3', 'id4', 'id5', 'id6'], `${sum3}, count(*)`),
  };
}

async function joinSuite(duck: Database): Promise<Queries<'join'>> {
  const files = JOIN_TABLES.map((table) => [table, `join_${table}.csv`]);
  await duck.load('join', Object.fromEntries(files));
  // Keys are unique on the right, so the left side's order settles the whole order.
  const joined = (right: string, key: string, how = 'INNER') =>
    duck.query(
      `SELECT x.*, y.* EXCLUDE (${key}) FROM x ${how} JOIN ${right} y USING (${key})`,
      'x.rowid',
    );
  return {
    q1: joined('small', 'id1'),
    q2: joined('medium', 'id2'),
    q3: joined('medium', 'id2', 'LEFT'),
    q4: joined('medium', 'id5'),
    q5: joined('big', 'id3'),
  };
}

async function frameSuite(duck: Database): Promise<Queries<'frame'>> {
  const cell = (j: number | string) => `((i * 31 + ${j} * 17) % 1009) / 16`;
  await duck.db.run(`CREATE TABLE t AS FROM ${duck.file('taxi.parquet')};
    CREATE TABLE m AS SELECT ${range(20).map((j) => `${cell(j)} c${j}`)} FROM range(1000000) t(i)`);

  const select = (columns: string | string[], rest = '') =>
    duck.query(`SELECT ${columns} FROM t ${rest}`);
  const product = range(20).map((k) => {
    const terms = range(20).map((j) => `c${j} * ${matrixCell(j, k)}::DOUBLE`);
    return `${terms.join(' + ')} c${k}`;
  });
  // SQL has no transpose, but the reference can work out what the answer must be.
  const transposeSum = (rows: number, columns: number) => {
    const sums = `SELECT sum(${cell('j')}) FROM range(${rows}) a(i), range(${columns}) b(j)`;
    return duck.isReference ? duck.query(`${sums} GROUP BY i`, 'i') : undefined;
  };
  const lastThirty = 'OVER (ROWS 29 PRECEDING)';
  const windowIsFull = duck.patchy
    ? `count(total_amount) ${lastThirty} = 30`
    : 'row_number() OVER () >= 30';
  const runningSum = 'sum(total_amount) OVER (ROWS UNBOUNDED PRECEDING)';

  return {
    isna: select('COLUMNS(*) IS NULL'),
    groupby_count: duck.query(
      'SELECT passenger_count, count(*) FROM t WHERE passenger_count IS NOT NULL GROUP BY 1',
      'passenger_count',
    ),
    count: select('count(COLUMNS(*))'),
    median: select(TAXI_NUMBERS.map((column) => `median(${column})`)),
    sort: select('*', `ORDER BY total_amount${duck.isReference ? ', rowid' : ''}`),
    filter_arith: select(
      '(fare_amount + tip_amount + tolls_amount) / trip_distance * 1.1 - extra y',
      'WHERE trip_distance > 1 AND fare_amount < 20',
    ),
    sum_axis1: select(`${TAXI_CHARGES.map((column) => `coalesce(${column}, 0)`).join(' + ')} y`),
    shift_sub: select('total_amount - lag(total_amount) OVER () y'),
    rolling_mean: select(`CASE WHEN ${windowIsFull} THEN avg(total_amount) ${lastThirty} END y`),
    cumsum: select(
      duck.patchy ? `CASE WHEN total_amount IS NOT NULL THEN ${runningSum} END` : runningSum,
    ),
    value_counts: select(
      'payment_type, count(*) n',
      `${duck.wherePresent('payment_type')} GROUP BY 1
        ORDER BY n DESC${duck.isReference ? ', min(rowid)' : ''}`,
    ),
    drop_duplicates: select(
      '*',
      'WHERE rowid IN (SELECT min(rowid) FROM t GROUP BY pu_location, do_location) ORDER BY rowid',
    ),
    pivot_table: duck.query(
      `PIVOT (FROM t ${duck.wherePresent('pu_location', 'payment_type', 'tip_amount')})
        ON payment_type USING avg(tip_amount) GROUP BY pu_location`,
      'pu_location',
    ),
    transpose_tall: transposeSum(100_000, 20),
    transpose_square: transposeSum(2000, 2000),
    dot: duck.query(`SELECT ${product} FROM m`),
  };
}

async function ioSuite(duck: Database): Promise<Queries<'io'>> {
  await duck.db.run(`CREATE TABLE t AS FROM ${duck.file('taxi.parquet')} LIMIT 20%`);
  const written = join(duck.job.scratch, 'written.csv');
  const names = BART_COLUMNS.map(quote);
  return {
    read_groupby_csv: duck.query(`FROM read_csv(${duck.file('groupby.csv')})`),
    read_taxi_csv: duck.query(`FROM read_csv(${duck.file('taxi.csv')})`),
    read_taxi_parquet: duck.query(`FROM ${duck.file('taxi.parquet')}`),
    read_jsonl: duck.query(`FROM read_ndjson(${duck.file('groupby.jsonl')})`),
    write_csv: async () => {
      await duck.db.run(`COPY t TO ${quote(written)}`);
      return () => written;
    },
    write_parquet: async () => {
      const path = join(duck.job.scratch, 'written.parquet');
      await duck.db.run(`COPY t TO ${quote(path)} (COMPRESSION snappy)`);
      return () => path;
    },
    bart: duck.query(`
      SELECT Date, CASE WHEN count(trips) OVER w = 30 THEN avg(trips) OVER w END trips FROM (
        SELECT Date, avg("Trip Count") trips
        FROM read_csv(${duck.file('bart.csv')}, header = false, names = [${names}])
        GROUP BY Date
      ) WINDOW w AS (ORDER BY Date ROWS 29 PRECEDING) ORDER BY Date`),
  };
}

async function timetextSuite(duck: Database): Promise<Queries<'timetext'>> {
  await duck.db.run(`SET TimeZone = 'UTC';
    CREATE TABLE readings AS SELECT *, seen::TIMESTAMPTZ instant FROM ${duck.file('readings.parquet')};
    CREATE TABLE messages AS FROM ${duck.file('messages.parquet')};
    CREATE TABLE settings AS FROM ${duck.file('settings.parquet')}`);
  const select = (columns: string, order?: string) =>
    duck.query(`SELECT ${columns} FROM readings`, order);
  const ofText = (cell: string) => duck.query(`SELECT ${cell} y FROM messages`);
  const found = `contains(message, '${NEEDLE}')`;
  // The times are whole seconds, and pandas leaves the hour's start out.
  const lastHour = 'OVER (ORDER BY time RANGE INTERVAL 3599 SECONDS PRECEDING)';
  return {
    str_contains: ofText(duck.patchy ? `coalesce(${found}, false)` : found),
    str_split: ofText(`string_split(message, ' ')`),
    str_lower: ofText('lower(message)'),
    to_datetime: select('stamp::TIMESTAMP y'),
    resample: duck.query(
      `SELECT date_trunc('hour', time) h, avg(value) FROM readings GROUP BY h`,
      'h',
    ),
    zone_hour: select(`hour(instant AT TIME ZONE '${ZONE}') y`),
    rolling_1h: select(`time, avg(value) ${lastHour} y`, 'time'),
    rolling_median: select(`median(value) OVER (ROWS ${MEDIAN_WINDOW - 1} PRECEDING) y`),
    merge_asof: duck.query(
      `SELECT r.time, r.sensor, value, setting FROM readings r
        ASOF LEFT JOIN settings s ON r.sensor = s.sensor AND r.time >= s.time`,
      'r.time',
    ),
  };
}

async function smallSuite(duck: Database): Promise<Queries<'small'>> {
  const { db, job } = duck;
  const asObjects = async (sql: string) => {
    const objects = (await db.runAndReadAll(sql)).getRowObjectsJS();
    return () => recordsTable(objects);
  };
  await append(db, 't', records(job.data.name, 1000));
  const objects = records(job.data.name, 100_000);
  const sums = duck.ordered(
    `SELECT key, ${duck.sum('x')} x FROM t ${duck.wherePresent('key')} GROUP BY key`,
    'key',
  );
  return {
    groupby_1k: () => asObjects(sums),
    // Fetched as chunks, not made into objects: the nearest thing to getting a frame back.
    filter_1k: async () => {
      const chunks = await db.runAndReadAll('FROM t WHERE x > 30');
      return () => recordsTable(chunks.getRowObjectsJS());
    },
    objects_100k: async () => {
      await append(db, 'answer', objects);
      return asObjects('FROM answer');
    },
  };
}

async function append(db: DuckDBConnection, table: string, objects: SmallRecord[]): Promise<void> {
  await db.run(`CREATE TABLE ${table} (id INT, key VARCHAR, x DOUBLE, flag BOOLEAN)`);
  const appender = await db.createAppender(table);
  for (const { id, key, x, flag } of objects) {
    appender.appendInteger(id);
    if (key === null) appender.appendNull();
    else appender.appendVarchar(key);
    if (x === null) appender.appendNull();
    else appender.appendDouble(x);
    appender.appendBoolean(flag);
    appender.endRow();
  }
  appender.closeSync();
}
