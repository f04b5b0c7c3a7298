// Runs one query from files to Parquet, in a process of its own, and prints its time and peak memory.
import { dirname, join } from 'node:path';
import { type DataSet, fileIn } from '../data/data-set.js';
import { TAXI_NUMBERS } from '../data/taxi.js';
import { peakResidentBytes } from '../measure/memory.js';

export interface SpillJob {
  engine: 'sunbear' | 'duckdb';
  query: 'groupby' | 'join' | 'sort' | 'isna' | 'groupby_count' | 'count' | 'median';
  data: DataSet;
  threads: number;
  /** In MiB. */
  limit: number;
  /** The frame suite's queries read the folder `trips` beside it. */
  output: string;
}

const job: SpillJob = JSON.parse(process.argv[2]);
const [events, accounts] = ['events.csv', 'accounts.csv'].map((name) => fileIn(job.data, name));
const trips = join(dirname(job.output), 'trips', '*.parquet');

async function onSunbear(): Promise<() => Promise<unknown>> {
  const sb = await import('../sunbear.js');
  sb.setOption('threads', job.threads);
  sb.setOption('memoryLimit', `${job.limit}MB`);
  sb.setOption('spillFolder', dirname(job.output));
  const queries = {
    groupby: () =>
      sb.readCsv(events).groupby('visit', { asIndex: false }).agg({ items: 'sum', amount: 'mean' }),
    join: () => sb.readCsv(events).merge(sb.readCsv(accounts), { on: 'account' }),
    sort: () => sb.readCsv(events).sortValues('amount'),
    isna: () => sb.readParquet(trips).isna(),
    groupby_count: () =>
      sb.readParquet(trips).groupby('passenger_count', { asIndex: false }).size(),
    count: () => sb.readParquet(trips).count().toFrame().T,
    median: () => sb.readParquet(trips).median({ numericOnly: true }).toFrame().T,
  };
  return () => queries[job.query]().toParquet(job.output, { index: false, compression: 'snappy' });
}

async function onDuckDB(): Promise<() => Promise<unknown>> {
  const { connect, quote } = await import('../engines/duckdb-connection.js');
  const db = await connect(job.threads);
  await db.run(`SET memory_limit = '${job.limit}MiB';
    SET preserve_insertion_order = ${job.query === 'isna'};
    SET temp_directory = ${quote(`${job.output}.spill`)}`);
  const queries = {
    groupby: `SELECT visit, sum(items)::BIGINT, avg(amount) FROM ${quote(events)} GROUP BY visit`,
    join: `FROM ${quote(events)} JOIN ${quote(accounts)} USING (account)`,
    sort: `FROM ${quote(events)} ORDER BY amount`,
    isna: `SELECT COLUMNS(*) IS NULL FROM ${quote(trips)}`,
    groupby_count: `SELECT passenger_count, count(*) FROM ${quote(trips)}
      WHERE passenger_count IS NOT NULL GROUP BY 1`,
    count: `SELECT count(COLUMNS(*)) FROM ${quote(trips)}`,
    median: `SELECT ${TAXI_NUMBERS.map((name) => `getvariable('${name}') ${name}`)}`,
  };
  // Its median holds a whole column whatever the limit, so it is given one at a time.
  const before = (job.query === 'median' ? TAXI_NUMBERS : [])
    .map((name) => `SET VARIABLE ${name} = (SELECT median(${name}) FROM ${quote(trips)});`)
    .join('');
  const format = 'FORMAT parquet, COMPRESSION snappy';
  return () => db.run(`${before} COPY (${queries[job.query]}) TO ${quote(job.output)} (${format})`);
}

const run = await (job.engine === 'sunbear' ? onSunbear() : onDuckDB());
const start = performance.now();
await run();
const seconds = (performance.now() - start) / 1000;
console.log(JSON.stringify({ seconds, peak: peakResidentBytes() }));
