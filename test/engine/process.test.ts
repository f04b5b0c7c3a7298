// The built package, in processes of its own.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

function run(code: string, type = 'module', env = {}) {
  const options = { encoding: 'utf8', env: { ...process.env, ...env }, timeout: 50_000 } as const;
  return execFileSync(process.execPath, [`--input-type=${type}`, '-e', code], options).trim();
}

test('import and require give the same package, and load no other library', () => {
  const code = `
    const sb = require('sunbear');
    import('sunbear').then(({ Series }) => {
      const loaded = Object.keys(require.cache).filter((file) => file.includes('apache-arrow'));
      console.log(JSON.stringify([Series === sb.Series, new Series([1, 2]).sum(), loaded]));
    });`;
  expect(run(code, 'commonjs')).toBe('[true,3,[]]');
});

test('environment variables choose the settings', () => {
  const code = `import { info } from 'sunbear'; console.log(info().simd + info().threads)`;
  expect(run(code, 'module', { SUNBEAR_SIMD: 'baseline', SUNBEAR_THREADS: '3' })).toBe('baseline3');
});

test('columns that a synchronous loop drops are freed, with no gc left in sight', () => {
  const code = `
    import * as sb from 'sunbear';
    const s = new sb.Series(new Float64Array(5e6));
    for (let i = 0; i < 60; i++) s.add(i).collectSync();
    for (let i = 0; i < 60; i++) s.add(i).cache();
    console.log(JSON.stringify([process.resourceUsage().maxRSS / 1024, typeof gc]));`;
  const [megabytes, gc] = JSON.parse(run(code));
  expect(megabytes).toBeLessThan(1000); // of 4,800 made
  expect(gc).toBe('undefined');
});

test('results that requests hold for a while and drop are freed, with nothing but awaited work', () => {
  const code = `
    import * as sb from 'sunbear';
    const s = new sb.Series(new Float64Array(2e6));
    const held = [];
    for (let i = 0; i < 200; i++) {
      held[i % 12] = await s.add(i).collect();
      // Minor collections make what is held old.
      for (let k = 0; k < 1e5; k++) globalThis.litter = [k, k, k, k];
    }
    console.log(process.resourceUsage().maxRSS / 1024);`;
  expect(Number(run(code))).toBeLessThan(1200); // of 3,200 made
});

test('codes that are overwritten under a running query do not crash it', () => {
  const code = `
    import * as sb from 'sunbear';
    const c = new sb.Series(new Float64Array(16_000)).astype('category').collectSync();
    const codes = c.toFrame('c').toArrow().getChild('c').data[0].values;
    for (let i = 0; i < 300; i++) {
      const running = Promise.allSettled([c.astype('float64').collect()]);
      for (let k = 0; k < 100_000; k++) Atomics.store(codes, codes.length - 1, k & 256 ? 2e9 : 0);
      await running;
    }
    console.log('alive');`;
  expect(run(code)).toBe('alive');
});

test('workers run queries, may be terminated in mid-query, and the process ends by itself', () => {
  const code = `
    const { once } = require('node:events');
    const { Worker } = require('node:worker_threads');
    const work = \`
      const sb = require('sunbear');
      let s = new sb.Series(new Float64Array(1e6).fill(1));
      const total = s.sum();
      for (let i = 0; i < 2000; i++) s = s.sin();
      s.collect();
      require('node:worker_threads').parentPort.postMessage(total);\`;
    Promise.all([1, 2, 3].map(async () => {
      const worker = new Worker(work, { eval: true, execArgv: [] });
      const [total] = await once(worker, 'message');
      await worker.terminate();
      return total;
    })).then((totals) => console.log(totals.join()));`;
  expect(run(code, 'commonjs')).toBe('1000000,1000000,1000000');
});

test('workers that first need the garbage collector at the same moment all get it', () => {
  const code = `
    const { once } = require('node:events');
    const { Worker } = require('node:worker_threads');
    const work = \`
      const sb = require('sunbear');
      const gate = require('node:worker_threads').workerData;
      const s = new sb.Series(new Float64Array(3e6));
      Atomics.add(gate, 0, 1);
      while (Atomics.load(gate, 0) < 4);
      s.add(1).sum();\`;
    const workerData = new Int32Array(new SharedArrayBuffer(4));
    const ends = [1, 2, 3, 4].map(() => once(new Worker(work, { eval: true, workerData }), 'exit'));
    Promise.all(ends).then((codes) => console.log(codes.join('')));`;
  expect(run(code, 'commonjs')).toBe('0000');
});

test('the bundle gives the classes every method that the source does', () => {
  const names = ({ DataFrame, Series }) =>
    [DataFrame, Series].flatMap(({ prototype }) => [
      ...Object.getOwnPropertyNames(prototype),
      ...Object.getOwnPropertyNames(Object.getPrototypeOf(prototype)),
    ]);
  const bundled = run(`import * as sb from 'sunbear'; console.log((${names})(sb).sort().join())`);
  expect(bundled).toBe(names(sb).sort().join());
});
