// A failed allocation is an error for its query alone. Only a build with CMake's FAULTS option can
// make one fail, and .ci/sanitizers makes that build.
import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import { dropKept } from '../../lib/engine/memory.js';
import * as sb from '../../lib/index.js';
import { scratchFolder } from '../io/scratch-folder.js';

const { failAllocations, liveBlocks } = addon as unknown as {
  /** Returns how many allocations there were since the last call. */
  failAllocations(first: number, count: number): number;
  liveBlocks(): number;
};

const THREADS = 3;
const IDLE_THREADS_END_MS = 1500;

const { folder, file } = scratchFolder();
const [COUNT, KEYS] = [12, ['a', 'bb', null, 'é']];
const table = () =>
  new sb.DataFrame({
    k: Array.from({ length: COUNT }, (_, i) => KEYS[i % KEYS.length]),
    n: Array.from({ length: COUNT }, (_, i) => (i * 7) % 5),
  });

const valuesOf = async (frame: sb.DataFrame) => (await frame.collect()).values;

async function spilling(query: Query) {
  try {
    sb.setOption('memoryLimit', 0);
    return await query();
  } finally {
    sb.resetOption('memoryLimit');
  }
}

const csv = file(table().toCsv({ index: false }));
const json = Buffer.from(table().toJson({ orient: 'records', lines: true }));
const parquet = join(folder, 'out.parquet');

type Query = () => Promise<unknown>;

const QUERIES: Record<string, Query> = {
  'a CSV scan and a groupby': () => valuesOf(sb.readCsv(csv).groupby('k').sum()),
  'a join': () => valuesOf(table().merge(table().head(5), { on: 'k' })),
  'a blocking sort': async () => table().sortValues(['k', 'n']).values,
  'writing Parquet and reading it': async () => {
    await table().toParquet(parquet, { rowGroupSize: 6 });
    return valuesOf(sb.readParquet(parquet));
  },
  'JSON in batches': async () => {
    const parts = [];
    for await (const part of sb.readJson(json, { lines: true }).batches()) parts.push(part.values);
    return parts.flat();
  },
  'a spilled sort': () => spilling(() => valuesOf(table().get(['n']).head(4).sortValues('n'))),
};

/** What the process holds, once all that is unreachable has been freed. */
function held() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  dropKept();
  addon.sweep();
  addon.trim();
  return {
    bytes: addon.liveBytes(),
    blocks: liveBlocks(),
    descriptors: readdirSync('/proc/self/fd')
      .map((fd) => `/proc/self/fd/${fd}`)
      .filter((link) => lstatSync(link, { throwIfNoEntry: false }))
      .map((link) => `${link} ${readlinkSync(link)}`),
  };
}

/** Runs a query with each allocation failing in turn, and counts the times that it is refused. */
async function refusals(query: Query, answer: unknown, allocations: number, count: number) {
  let refused = 0;
  for (let first = 0; first < allocations; first++) {
    failAllocations(first, count);
    const outcome = await (async () => query())().catch((error) => error);
    failAllocations(0, 0);
    if (outcome instanceof sb.MemoryError) refused++;
    else expect(outcome, `allocation ${first}`).toEqual(answer);
  }
  return refused;
}

describe.runIf(failAllocations).each([
  ['that one', 1],
  ['all from there on', 2 ** 40],
])('at each allocation, with %s failing', (_, count) => {
  beforeAll(() => {
    sb.setOption('threads', THREADS);
    sb.setOption('chunkRows', 3);
  });
  afterAll(() => ['threads', 'chunkRows'].forEach(sb.resetOption));

  test.each(Object.entries(QUERIES))(
    '%s gives its answer or a MemoryError, and leaks nothing',
    async (_, query) => {
      // A stage that is refused memory may be tried again by spilling, whose tables are made once.
      await spilling(query);
      const answer = await query();
      failAllocations(0, 0);
      await query();
      const allocations = failAllocations(0, 0);
      await setTimeout(IDLE_THREADS_END_MS);
      const { blocks, bytes, descriptors } = held();

      const refused = await refusals(query, answer, allocations, count);
      expect(refused).toBeGreaterThan(allocations / 4);
      expect(await query()).toEqual(answer);
      // Each thread may remember one spill file, which takes a block.
      await expect
        .poll(() => held().blocks, { timeout: 5000 })
        .toBeLessThanOrEqual(blocks + THREADS);
      // Earlier tests' garbage and idle workers may have lasted until now, so there may be less.
      expect(held().bytes).toBeLessThanOrEqual(bytes);
      expect(held().descriptors.filter((it) => !descriptors.includes(it))).toEqual([]);
    },
    600_000,
  );
});
