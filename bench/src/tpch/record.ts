// Records DuckDB's answers for test/sql/tpch.test.ts, a line for each query.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { duckdbAnswer, loadDuckdb } from './duckdb.js';
import { generate, TEST_SCALE } from './generate.js';
import { queries } from './queries.js';

const folder = mkdtempSync(join(tmpdir(), 'sunbear-tpch-'));
generate(folder, TEST_SCALE);
const db = await loadDuckdb(folder).finally(() => rmSync(folder, { recursive: true }));

let lines = '';
for (const [name, query] of Object.entries(queries(TEST_SCALE))) {
  const answer = await duckdbAnswer(db, query);
  if (answer.length === 0 || answer.flat().includes(null))
    throw new Error(`${name} finds nothing, so it would test little. Choose another seed.`);
  lines += `${JSON.stringify([name, answer])}\n`;
}
writeFileSync(new URL('../../../test/sql/tpch-answers.jsonl', import.meta.url), lines);
