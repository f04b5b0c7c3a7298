import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { type DataSet, REVISION } from '../data/data-set.js';
import { figure } from '../markdown.js';
import { typicalMs } from '../measure/timing.js';
import * as sb from '../sunbear.js';
import { answerOf, difference } from '../tpch/answers.js';
import { duckdbAnswer, loadDuckdb } from '../tpch/duckdb.js';
import { fileOf, generate } from '../tpch/generate.js';
import { queries } from '../tpch/queries.js';
import { readOptions, TABLES } from '../tpch/schema.js';
import type { Target } from './target.js';

const SCALE = 1;

function ensureFiles(root: string): string {
  const folder = join(root, `tpch-${SCALE}-r${REVISION}`);
  if (!existsSync(folder)) {
    generate(`${folder}.partial`, SCALE);
    renameSync(`${folder}.partial`, folder);
  }
  return folder;
}

/** Each query from its text to a result in memory, against DuckDB on as many threads. */
export default async function* tpch({ root }: DataSet): AsyncIterable<Target> {
  const folder = ensureFiles(root);
  const db = await loadDuckdb(folder, sb.getOption('threads'));
  const tables = Object.fromEntries(
    TABLES.map((name) => [name, sb.readCsv(fileOf(folder, name), readOptions(name)).collectSync()]),
  );
  for (const [name, query] of Object.entries(queries(SCALE))) {
    const ours = await typicalMs(() => sb.sql(query, tables).collectSync());
    const theirs = await typicalMs(() => db.run(query));
    const fault = difference(answerOf(sb.sql(query, tables).values), await duckdbAnswer(db, query));
    if (fault) throw new Error(`${name}: ${fault}`);
    const times = `${figure(ours)} ms against DuckDB's ${figure(theirs)} ms`;
    yield { name: `${name}: ${times}`, measured: ours / theirs, unit: 'x', atMost: 10 };
  }
}
