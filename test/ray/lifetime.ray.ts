// A cluster that `connect()` starts, as its user's process sees it. .ci/ray runs this.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, it } from 'vitest';
import { scratchFolder } from '../io/scratch-folder.js';

const { fresh } = scratchFolder();

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

/** Its state and its parent. */
const statusOf = (pid: string): string[] =>
  readProc(`${pid}/stat`).replace(/.*\) /s, '').split(' ');
const isAlive = (pid: string): boolean => !['', 'Z'].includes(statusOf(pid)[0]);
const isWorker = (pid: string): boolean => readProc(`${pid}/cmdline`).includes('ray-worker.js');

function descendantsOf(root: number): string[] {
  const all = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const found = [String(root)];
  for (const parent of found) found.push(...all.filter((pid) => statusOf(pid)[1] === parent));
  return found.slice(1);
}

/** After a shuffle, whose tasks must share one worker, it starts a udf that never ends, and then obeys its input. */
const DRIVER = `
  import { existsSync } from 'node:fs';
  import { createInterface } from 'node:readline';
  import { setTimeout } from 'node:timers/promises';
  import * as sb from 'sunbear';
  import { connect } from 'sunbear/ray';
  const engine = await connect({ partitionBytes: 2 ** 19 });
  await new sb.RangeIndex(30_000).toSeries().mod(7).sortValues().collect({ engine });
  const one = new sb.Series([1]);
  await one.map(sb.udf((n) => console.log(n))).collect({ engine });
  const stop = new AbortController();
  const spin = sb.udf((_, mark) => {
    process.getBuiltinModule('node:fs').writeFileSync(mark, '');
    for (;;);
  });
  const mark = process.argv[1];
  const endless = one.apply(spin, { args: [mark] }).collect({ engine, signal: stop.signal });
  const failure = endless.catch((error) => error.name);
  while (!existsSync(mark)) await setTimeout(10);
  console.log('running');
  for await (const line of createInterface({ input: process.stdin })) {
    if (line === 'abort') stop.abort();
    if (line === 'close') await engine.close();
    if (line === 'add') console.log((await one.add(1).collect({ engine })).toArray()[0]);
    else console.log(await failure);
  }`;

async function startDriver() {
  const mark = join(fresh(), 'spinning');
  const driver = spawn(process.execPath, ['--input-type=module', '-e', DRIVER, mark], {
    env: { ...process.env, SUNBEAR_THREADS: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface({ input: driver.stdout })[Symbol.asyncIterator]();
  expect((await lines.next()).value).toBe('running');
  const processes = descendantsOf(driver.pid as number);
  expect(processes.filter(isWorker)).toHaveLength(1);
  const tell = async (command: string): Promise<string> => {
    driver.stdin.write(`${command}\n`);
    return (await lines.next()).value;
  };
  return { driver, processes, tell };
}

const soon = (pids: string[]) => expect.poll(() => pids.filter(isAlive), { timeout: 20_000 });

it('an abort stops the task, the cluster goes on, and it ends with its driver', async () => {
  const { driver, processes, tell } = await startDriver();
  const workers = processes.filter(isWorker);
  expect(await tell('abort')).toBe('AbortError');
  await soon(workers).toEqual([]);
  expect(await tell('add')).toBe('2');
  const later = descendantsOf(driver.pid as number);
  driver.stdin.end();
  expect(await once(driver, 'exit')).toEqual([0, null]);
  await soon(later).toEqual([]);
});

it('listens only on loopback, and close() fails what runs and leaves no process', async () => {
  const { driver, processes, tell } = await startDriver();
  const sockets = (readProc('net/tcp') + readProc('net/tcp6'))
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  const listening = sockets.filter((fields) => fields[3] === '0A').map((fields) => fields[1]);
  expect(listening.length).toBeGreaterThan(0);
  expect(listening.filter((address) => !address.includes('0100007F:'))).toEqual([]);
  expect(await tell('close')).toBe('SunbearError');
  expect(processes.filter(isAlive)).toEqual([]);
  driver.stdin.end();
  expect(await once(driver, 'exit')).toEqual([0, null]);
});

it('a driver that is killed leaves no process', async () => {
  const { driver, processes } = await startDriver();
  driver.kill('SIGKILL');
  await soon(processes).toEqual([]);
});
