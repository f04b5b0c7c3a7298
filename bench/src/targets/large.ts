import { linkSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type DataSet, fileIn } from '../data/data-set.js';
import { ensureData } from '../data/generate.js';
import { TAXI_NUMBERS } from '../data/taxi.js';
import { connect, quote } from '../engines/duckdb-connection.js';
import { figure, markdownTable } from '../markdown.js';
import { MB } from '../measure/memory.js';
import * as sb from '../sunbear.js';
import { runLimited } from './spill.js';
import type { Target } from './target.js';

/** In MiB. */
const LIMIT = 1024;
/** The frame suite's file has half as many trips as the set has rows. */
const COPIES = 20;

/** How many flags of each column are set, and where. */
const flags = (flag: string, place: string): string =>
  `count(*), count_if(${flag}), sum((${flag})::INT * (${place}))`;
const CELLS = 'COLUMNS(* EXCLUDE file_row_number)';
const SIZES = 'passenger_count, count(*)';

/**
 * For each query: numbers that follow from one copy of the `trips`, and the same from its `answer`.
 * Those in `grows` are as many times greater as there are copies.
 */
const CHECKS = {
  isna: {
    expected: `SELECT ${flags(`${CELLS} IS NULL`, 'file_row_number')} FROM trips`,
    found: `SELECT ${flags(CELLS, "file_row_number % getvariable('trips')")} FROM answer`,
    grows: () => true,
  },
  groupby_count: {
    expected: `SELECT ${SIZES} FROM trips WHERE passenger_count IS NOT NULL GROUP BY 1 ORDER BY 1`,
    found: `SELECT ${CELLS} FROM answer ORDER BY 1`,
    grows: (place: number) => place % 2 === 1,
  },
  count: {
    expected: `SELECT count(${CELLS}) FROM trips`,
    found: `SELECT ${CELLS} FROM answer`,
    grows: () => true,
  },
  median: {
    expected: `SELECT ${TAXI_NUMBERS.map((column) => `median(${column})`)} FROM trips`,
    found: `SELECT ${CELLS} FROM answer`,
    grows: () => false,
  },
};

type Query = keyof typeof CHECKS;

async function isRight(query: Query, trips: string, answer: string): Promise<boolean> {
  const db = await connect();
  for (const [name, path] of Object.entries({ trips, answer }))
    await db.run(
      `CREATE VIEW ${name} AS FROM read_parquet(${quote(path)}, file_row_number = true)`,
    );
  await db.run('SET VARIABLE trips = (SELECT count(*) FROM trips)');
  const numbers = async (sql: string) => (await db.runAndReadAll(sql)).getRows().flat().map(Number);
  const check = CHECKS[query];
  const once = await numbers(check.expected);
  const found = await numbers(check.found);
  db.closeSync();
  const expected = once.map((value, place) => (check.grows(place) ? COPIES * value : value));
  const isClose = (value: number, place: number) =>
    Math.abs(value - found[place]) <= 1e-14 * Math.abs(value);
  return expected.length === found.length && expected.every(isClose);
}

/**
 * Four of the frame suite's queries on ten times the set's rows, from Parquet to Parquet, against
 * DuckDB under the same memory limit. Each is run once. Polars and pandas cannot be given a limit.
 */
export default async function* large(data: DataSet): AsyncIterable<Target> {
  await ensureData(data, 'frame');
  const trips = fileIn(data, 'taxi.parquet');
  const folder = mkdtempSync(join(data.root, 'large-'));
  const output = join(folder, 'result.parquet');
  const rows: string[][] = [];
  try {
    mkdirSync(join(folder, 'trips'));
    for (let k = 0; k < COPIES; k++) linkSync(trips, join(folder, 'trips', `${k}.parquet`));
    for (const query of Object.keys(CHECKS) as Query[]) {
      const run = async (engine: 'sunbear' | 'duckdb') => {
        const threads = sb.getOption('threads');
        const figures = runLimited({ engine, query, data, threads, limit: LIMIT, output });
        if (!(await isRight(query, trips, output))) throw new Error(`${query}: ${engine} is wrong`);
        rmSync(output);
        return figures;
      };
      const ours = await run('sunbear');
      const theirs = await run('duckdb').catch((error: Error) => {
        if (!error.message.includes('Out of Memory Error')) throw error;
      });
      if (theirs) {
        const measured = ours.seconds / theirs.seconds;
        yield { name: `${query}: time over DuckDB's`, measured, unit: 'x', atMost: 1 };
      }
      const atMost = 1.25 * LIMIT;
      yield { name: `${query}: peak RSS`, measured: ours.peak / MB, unit: ' MB', atMost };
      const cells = [ours, theirs].map((run) =>
        run ? `${figure(run.seconds)} s, ${figure(run.peak / MB)} MB` : 'out of memory',
      );
      rows.push([query, ...cells]);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  const header = ['query: time and peak RSS', 'sunbear', 'DuckDB'];
  console.log(`\n${markdownTable(header, rows)}`);
}
