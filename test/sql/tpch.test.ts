// After a change to the data or the queries, run `npm --prefix bench run record`.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { type Answer, answerOf, difference } from '../../bench/src/tpch/answers.js';
import { fileOf, generate, TEST_SCALE } from '../../bench/src/tpch/generate.js';
import { queries } from '../../bench/src/tpch/queries.js';
import { readOptions, TABLES } from '../../bench/src/tpch/schema.js';
import * as sb from '../../lib/index.js';

const recording = readFileSync(new URL('tpch-answers.jsonl', import.meta.url), 'utf8');
const expected: Record<string, Answer> = Object.fromEntries(
  recording
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line)),
);

describe('TPC-H', () => {
  const tables: Record<string, sb.DataFrame> = {};

  beforeAll(() => {
    const folder = mkdtempSync(join(tmpdir(), 'sunbear-tpch-'));
    generate(folder, TEST_SCALE);
    for (const name of TABLES)
      tables[name] = sb.readCsv(fileOf(folder, name), readOptions(name)).collectSync();
    rmSync(folder, { recursive: true });
  }, 60_000);

  it.each(Object.entries(queries(TEST_SCALE)))("%s gives DuckDB's answer", (name, query) => {
    expect(difference(answerOf(sb.sql(query, tables).values), expected[name])).toBeUndefined();
  });
});
