// @ts-check
// Builds the optional CUDA addon into build-cuda/device. With --host, builds the same kernels for
// Thrust's host backend into build-cuda/host, which only tests load.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { root } from './native-files.js';

const backend = process.argv.includes('--host') ? 'host' : 'device';
const succeeds = (/** @type {string[]} */ [command, ...args]) =>
  spawnSync(command, args).status === 0;

if (backend === 'device' && !succeeds([process.env.CUDACXX ?? 'nvcc', '--version'])) {
  console.error('sunbear: nvcc was not found. Install the CUDA toolkit, and put it on the PATH.');
  process.exit(1);
}

const architectures = process.env.CUDAARCHS ?? (succeeds(['nvidia-smi']) ? 'native' : '90');
const { devDependencies } = JSON.parse(readFileSync(`${root}package.json`, 'utf8'));
// An installed package has no cmake-js, so npx fetches it, and leaves node_modules as it is.
const { status } = spawnSync(
  'npx',
  [
    ...['--yes', `cmake-js@${devDependencies['cmake-js']}`, 'build', '--log-level', 'warn'],
    ...['--out', `build-cuda/${backend}`, `--CDCUDA_BACKEND=${backend}`],
    ...['--parallel', String(availableParallelism())],
  ],
  { cwd: root, env: { ...process.env, CUDAARCHS: architectures }, stdio: 'inherit' },
);
process.exitCode = status ?? 1;
