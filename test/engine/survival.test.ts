// What can befall a server in mid-query. Each runs the built package in a process of its own.
import { execFileSync, spawn } from 'node:child_process';
import { once, setMaxListeners } from 'node:events';
import { readdirSync, readFileSync, readlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { manyLines, scratchFolder } from '../io/scratch-folder.js';

const { file, fresh } = scratchFolder();

const prelude = (folder: string) => `
  const sb = require('sunbear');
  const fs = require('node:fs');
  const folder = ${JSON.stringify(folder)};
  sb.setOption('spillFolder', folder);
  const rows = (n) => new sb.RangeIndex(0, n, 1).toSeries().sin().toFrame('a');
  const held = () => fs.readdirSync('/proc/self/fd').filter((fd) => {
    try { return fs.readlinkSync('/proc/self/fd/' + fd).startsWith(folder); } catch { return false; }
  });
  const until = async (holds) => { while (!holds()) await new Promise((it) => setTimeout(it, 2)); };`;

/** The process must end by itself, and print JSON. */
function run(code: string, shell = 'true') {
  const args = ['-c', `${shell}; exec "$0" -e "$1"`, process.execPath, code];
  return JSON.parse(execFileSync('sh', args, { encoding: 'utf8', timeout: 50_000 }));
}

const SPILL = `sb.setOption('memoryLimit', '16MB'); rows(5e7).sortValues('a').cumsum().tail(1).collect()`;

test('a thousand queries at once share a few threads, and may be aborted as they wait', async () => {
  const s = new sb.Series(new Float64Array(50_000).fill(1));
  const stop = new AbortController();
  const settled = Promise.allSettled(
    Array.from({ length: 1000 }, (_, n) =>
      s
        .mul(n)
        .agg(['sum'])
        .collect({ signal: n % 100 === 99 ? stop.signal : undefined }),
    ),
  );
  stop.abort();
  if (process.platform === 'linux')
    expect(readdirSync('/proc/self/task').length).toBeLessThan(100 + 2 * sb.getOption('threads'));
  expect(
    (await settled).map((it) => (it.status === 'fulfilled' ? it.value.iat(0) : it.reason.name)),
  ).toEqual(Array.from({ length: 1000 }, (_, n) => (n % 100 === 99 ? 'AbortError' : 50_000 * n)));
});

test('queries that keep finishing do not keep the event loop from turning', async () => {
  const s = new sb.Series([1, 2]);
  const inEachTurn = [0];
  const ticker = setInterval(() => inEachTurn.push(0), 1);
  const onProgress = () => {
    inEachTurn[inEachTurn.length - 1]++;
    for (const until = performance.now() + 1; performance.now() < until; );
  };
  await Promise.all(Array.from({ length: 200 }, (_, n) => s.add(n).collect({ onProgress })));
  clearInterval(ticker);
  expect(Math.max(...inEachTurn)).toBeLessThan(30);
});

test('a small query gets past endless ones, and past streams that nobody reads', async () => {
  const stop = new AbortController();
  const endless = () => new sb.RangeIndex(0, 1e9, 1).toSeries().sin();
  setMaxListeners(0, stop.signal);
  const options = { signal: stop.signal };
  const count = sb.getOption('threads') + 8;
  const streams = Array.from({ length: count }, () => endless().batches(options));
  await Promise.all(streams.map((parts) => parts.next()));
  const others = Promise.allSettled(streams.map(() => endless().agg(['sum']).collect(options)));
  expect((await new sb.Series([1, 2]).add(1).collect()).toArray()).toEqual([2, 3]);
  stop.abort();
  expect(new Set((await others).map(({ status }) => status))).toEqual(new Set(['rejected']));
});

describe('a source that is cut short in mid-query is an error for that query', () => {
  const df = sb.readCsv(Buffer.from(`a,b\n${manyLines((i) => `${i},x${i}`, 400_000)}`));
  test.each<[string, (path: string) => Promise<void>, (path: string) => sb.DataFrame]>([
    ['CSV', (path) => df.toCsv(path), sb.readCsv],
    ['JSON', (path) => df.toJson(path, { orient: 'records', lines: true }), sb.readJson],
    ['Parquet', (path) => df.toParquet(path), sb.readParquet],
    ['Arrow', (path) => df.toFeather(path), sb.readFeather],
  ])('%s', async (_, write, read) => {
    const path = file('');
    await write(path);
    const running = read(path).collect();
    truncateSync(path, 100_000);
    await expect(running).rejects.toThrow(sb.FileError);
    expect((await df.head(1).collect()).values).toEqual([[0, 'x0']]);
  });
});

describe.runIf(process.platform === 'linux')('in a process of its own', () => {
  // Not before their first bytes: Node itself aborts if a worker ends inside `createGzip()`.
  test('workers that are terminated while spilling or writing leave no file or descriptor', () => {
    const folder = fresh();
    const jobs = [
      SPILL,
      `rows(1e9).toCsv(folder + '/a.csv')`,
      `rows(1e9).toCsv(folder + '/a.csv.gz')`,
      `rows(1e9).assign({ k: 1 }).toParquet(folder, { partitionCols: 'k' })`,
    ];
    const code = `${prelude(folder)}
      const { Worker } = require('node:worker_threads');
      const hasBytes = (fd) => fs.statSync('/proc/self/fd/' + fd, { throwIfNoEntry: false })?.size > 0;
      const hasFolder = () => fs.readdirSync(folder, { withFileTypes: true }).some((it) => it.isDirectory());
      (async () => {
        for (const job of ${JSON.stringify(jobs.map((job) => prelude(folder) + job))}) {
          const worker = new Worker(job, { eval: true });
          await until(() => held().some(hasBytes) || hasFolder());
          await worker.terminate();
          await until(() => held().length === 0);
        }
        console.log(rows(3).length);
      })();`;
    expect([run(code), readdirSync(folder)]).toEqual([3, []]);
  });

  test('workers that query at once each get their own answers', () => {
    const job = `${prelude(fresh())}
      const { parentPort, workerData: n } = require('node:worker_threads');
      sb.setOption('memoryLimit', n % 2 ? 0 : '1GB');
      const s = new sb.RangeIndex(0, 2000 + n, 1).toSeries().sortValues({ ascending: false });
      Promise.all([1, 2, 3].map((k) => s.mul(k).collect()))
        .then((all) => parentPort.postMessage(all.map((it) => it.iat(0))));`;
    const code = `
      const { Worker } = require('node:worker_threads');
      const ask = (workerData) => new Promise((resolve) =>
        new Worker(${JSON.stringify(job)}, { eval: true, workerData }).on('message', resolve));
      Promise.all([1, 2, 3, 4].map(ask)).then((all) => console.log(JSON.stringify(all)));`;
    expect(run(code)).toEqual([2000, 2001, 2002, 2003].map((n) => [n, 2 * n, 3 * n]));
  });

  test('a full disk is an error for the query that meets it, and the old file stays', () => {
    const folder = fresh();
    const code = `${prelude(folder)}
      (async () => {
        const path = folder + '/old';
        fs.writeFileSync(path, 'old');
        const outcomes = await Promise.allSettled([
          rows(1e6).toCsv(path),
          rows(1e6).toParquet(path),
          rows(1e6).toFeather(path),
          rows(1e6).toCsv(path + '.gz'),
          rows(1e6).toDelta(folder + '/table').finally(() => fs.rmSync(folder + '/table', { recursive: true })),
          rows(10).toCsv('/dev/full'),
          rows(10).collect(),
        ]);
        outcomes.push(...(await Promise.allSettled([eval(${JSON.stringify(SPILL)})])));
        console.log(JSON.stringify([outcomes.map((it) => it.reason?.name ?? 'fine'), held()]));
      })();`;
    const [outcomes, held] = run(code, 'ulimit -f 1000');
    expect(outcomes).toEqual([...new Array(6).fill('FileError'), 'fine', 'FileError']);
    expect([held, readdirSync(folder)]).toEqual([[], ['old']]);
    expect(readFileSync(join(folder, 'old'), 'utf8')).toBe('old');
  });

  test('spill files have no name, so a kill leaves none', async () => {
    const folder = fresh();
    const code = `${prelude(folder)} ${SPILL};
      until(() => held().length > 0).then(() => {
        fs.writeSync(1, held()[0]);
        process.kill(process.pid, 'SIGSTOP');
      });`;
    const child = spawn(process.execPath, ['-e', code]);
    try {
      const [fd] = await once(child.stdout, 'data');
      expect(readlinkSync(`/proc/${child.pid}/fd/${fd}`)).toMatch(/\(deleted\)$/);
    } finally {
      child.kill('SIGKILL');
    }
    await once(child, 'exit');
    expect(readdirSync(folder)).toEqual([]);
  });
});
