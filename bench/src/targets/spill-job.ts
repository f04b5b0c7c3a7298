// Runs one query from CSV to Parquet, in a process of its own, and prints its time and peak memory.
import { dirname } from 'node:path';
import { type DataSet, fileIn } from '../data/data-set.js';
import { peakResidentBytes } from '../measure/memory.js';

export interface SpillJob {
  engine: 'sunbear' | 'duckdb';
  query: 'groupby' | 'join' | 'sort';
  data: DataSet;
  threads: number;
  /** In MiB. */
  limit: number;
  output: string;
}

const job: SpillJob = JSON.parse(process.argv[2]);
const [events, accounts] = ['events.csv', 'accounts.csv'].map((name) => fileIn(job.data, name));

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
  };
  return () => queries[job.query]().toParquet(job.output, { index: false, compression: 'snappy' });
}

async function onDuckDB(): Promise<() => Promise<unknown>> {
  const { connect, quote } = await import('../engines/duckdb-connection.js');
  const db = await connect(job.threads);
  await db.run(`SET memory_limit = '${job.limit}MiB'; SET preserve_insertion_order = false;
    SET temp_directory = ${quote(`${job.output}.spill`)}`);
  const queries = {
    groupby: `SELECT visit, sum(items)::BIGINT, avg(amount) FROM ${quote(events)} GROUP BY visit`,
    join: `FROM ${quote(events)} JOIN ${quote(accounts)} USING (account)`,
    sort: `FROM ${quote(events)} ORDER BY amount`,
  };
  const format = 'FORMAT parquet, COMPRESSION snappy';
  return () => db.run(`COPY (${queries[job.query]}) TO ${quote(job.output)} (${format})`);
}

const run = await (job.engine === 'sunbear' ? onSunbear() : onDuckDB());
const start = performance.now();
await run();
const seconds = (performance.now() - start) / 1000;
console.log(JSON.stringify({ seconds, peak: peakResidentBytes() }));
