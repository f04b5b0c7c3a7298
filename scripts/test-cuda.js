// @ts-check
// Runs tests on the CUDA engine: on the GPU if there is one, and otherwise on the host build.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from './native-files.js';

/** Each suite must have all of these run on the device. */
const SINKS = ['collect', 'aggregate', 'group', 'index', 'pairs', 'sort', 'window', 'transpose'];

const hasGpu = spawnSync('nvidia-smi').status === 0;
const folder = mkdtempSync(join(tmpdir(), 'sunbear-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

/** @type {(args: string[], env?: object) => void} */
const node = (args, env) =>
  void execFileSync(process.execPath, args, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: 'inherit',
  });

/** @type {(name: string, args: string[]) => void} */
function suite(name, args) {
  console.log(`\n-- ${name}`);
  const tally = join(folder, name);
  node(args, {
    SUNBEAR_ENGINE: 'cuda',
    SUNBEAR_CUDA_BACKEND: hasGpu ? 'device' : 'host',
    SUNBEAR_CUDA_TALLY: tally,
    NODE_OPTIONS: `--import ${pathToFileURL(`${root}test/cuda/tally.js`)}`,
  });
  /** @type {Record<string, Record<string, number>>} */
  const counts = {};
  for (const line of readFileSync(tally, 'utf8').trimEnd().split('\n')) {
    const { sink, place } = JSON.parse(line);
    counts[sink] ??= {};
    counts[sink][place] = (counts[sink][place] ?? 0) + 1;
  }
  console.table(counts);
  for (const sink of SINKS) {
    const { device = 0, declined = 0 } = counts[sink] ?? {};
    if (device <= declined) throw new Error(`${name}: the device ran too few '${sink}' stages`);
  }
}

const where = hasGpu ? 'on the GPU' : "on Thrust's host backend, since there is no GPU";
console.log(`Testing the CUDA kernels ${where}.`);
node(['scripts/build-cuda.js', ...(hasGpu ? [] : ['--host'])]);
const vitest = ['node_modules/vitest/vitest.mjs', 'run'];
suite('engine', [...vitest, 'test/cuda']);
suite('operators', [...vitest, 'test/algebra']);
if (existsSync(`${root}../shared/conformance`))
  suite('conformance', ['../shared/conformance/run.mjs', ...process.argv.slice(2)]);
console.log(`\nPassed ${where}.`);
