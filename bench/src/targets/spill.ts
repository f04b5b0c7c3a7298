import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { DataSet } from '../data/data-set.js';
import { ensureData } from '../data/generate.js';
import { connect, quote } from '../engines/duckdb-connection.js';
import { figure } from '../markdown.js';
import { MB } from '../measure/memory.js';
import * as sb from '../sunbear.js';
import type { SpillJob } from './spill-job.js';
import type { Target } from './target.js';

const LIMIT = 256;
const NO_LIMIT = 2 ** 30;

export function runLimited(job: SpillJob): { seconds: number; peak: number } {
  const script = fileURLToPath(new URL('spill-job.js', import.meta.url));
  return JSON.parse(
    execFileSync(process.execPath, [script, JSON.stringify(job)], { encoding: 'utf8' }),
  );
}

/** A file's number of rows, and a hash of its cells in their order. It is then removed. */
async function consume(path: string): Promise<{ rows: string; hash: string }> {
  const db = await connect();
  const table = `read_parquet(${quote(path)}, file_row_number = true)`;
  const result = await db.runAndReadAll(`SELECT count(*), bit_xor(hash(t)) FROM ${table} t`);
  db.closeSync();
  rmSync(path);
  const [rows, hash] = result.getRows()[0].map(String);
  return { rows, hash };
}

/** Files of ten times the memory limit, against DuckDB under the same limit. Each is run once. */
export default async function* spill(data: DataSet): AsyncIterable<Target> {
  await ensureData(data, 'spill');
  const folder = mkdtempSync(join(data.root, 'spill-'));
  const output = join(folder, 'result.parquet');
  try {
    for (const query of ['groupby', 'join', 'sort'] as const) {
      const run = async (engine: SpillJob['engine'], limit: number) => {
        const threads = sb.getOption('threads');
        const figures = runLimited({ engine, query, data, threads, limit, output });
        return { ...figures, ...(await consume(output)) };
      };
      const ours = await run('sunbear', LIMIT);
      const theirs = await run('duckdb', LIMIT);
      const inMemory = await run('sunbear', NO_LIMIT);
      if (ours.hash !== inMemory.hash || ours.rows !== theirs.rows)
        throw new Error(`${query}: the answers differ`);
      const times = `${figure(ours.seconds)} s against DuckDB's ${figure(theirs.seconds)} s`;
      const measured = ours.seconds / theirs.seconds;
      yield { name: `${query}: ${times}`, measured, unit: 'x', atMost: 1.5 };
      yield { name: `${query}: peak RSS`, measured: ours.peak / MB, unit: ' MB', atMost: 512 };
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
