// The optional addon that `npm run build:cuda` builds, and what the main addon can do through it.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { SunbearError } from '../errors.js';
import { addon, type Handle, type Outcome } from './addon.js';
import { stageEffect } from './local.js';
import { copyOf, isKept, keepCopy, retain } from './memory.js';
import { settings } from './settings.js';
import type { DeviceStage } from './stage.js';
import { perform, type Task } from './task.js';

export interface CudaInfo {
  /** `'host'` is the build for tests, which runs the kernels on the CPU. */
  status: 'ready' | 'host' | 'no addon' | 'no driver' | 'no device';
  /** The device's name, or why there is none. */
  detail: string;
  /** The device's, in bytes. */
  memory: number;
}

/** Too large for the device's memory, or not something that it can do. */
export type Refusal = 'full' | 'declined';

const REMEDIES: { readonly [Status in CudaInfo['status']]?: string } = {
  'no addon': "Install the CUDA toolkit, and run `npm run build:cuda` in sunbear's folder",
  'no driver': "Install NVIDIA's driver, at least as new as the toolkit",
  'no device': 'Check `nvidia-smi` and CUDA_VISIBLE_DEVICES',
};

let found: CudaInfo | undefined;

function load(): CudaInfo {
  const require = createRequire(import.meta.url);
  const backend = process.env.SUNBEAR_CUDA_BACKEND === 'host' ? 'host' : 'device';
  const root = dirname(require.resolve('sunbear/package.json'));
  const path = join(root, 'build-cuda', backend, 'Release', 'sunbear_cuda.node');
  const absent = (detail: string): CudaInfo => ({ status: 'no addon', detail, memory: 0 });
  if (!existsSync(path)) return absent('it has not been built');
  try {
    const { engine, ...survey }: CudaInfo & { engine: unknown } = require(path);
    if (!addon.attachDevice(engine)) return absent('it was built for another version of sunbear');
    return backend === 'host' ? { ...survey, status: 'host' } : survey;
  } catch (error) {
    return absent((error as Error).message);
  }
}

export function cudaInfo(): CudaInfo {
  found ??= load();
  return { ...found };
}

export function requireCuda(): void {
  const { status, detail } = cudaInfo();
  const remedy = REMEDIES[status];
  if (remedy)
    throw new SunbearError(`the 'cuda' engine has ${status}: ${detail}. ${remedy}, or use 'cpu'.`);
}

/** The driver needs some room of its own, for the kernels that it loads on first use. */
export function deviceLimit(): number {
  return Math.min(settings.cudaMemoryLimit, Math.floor(0.95 * cudaInfo().memory));
}

export function* onDevice(stage: DeviceStage, inputs: readonly Handle[]): Task<Outcome | Refusal> {
  const rows = 'source' in stage ? stage.source.rows : undefined;
  const outcome = yield* perform(stageEffect({ ...stage, limit: deviceLimit() }, inputs, rows));
  return (outcome.sinkReport as { refused?: Refusal } | null)?.refused ?? outcome;
}

/**
 * A column of the host's on the device, which the caller owns. It crosses once in a query.
 * @param lasting Whether it stays there afterwards.
 */
export function* uploaded(column: Handle, lasting = false): Task<Handle | Refusal> {
  if (column.onDevice) return retain(column);
  const outcome = copyOf(column) ? undefined : yield* onDevice({ device: 'upload' }, [column]);
  return typeof outcome === 'string' ? outcome : keepCopy(column, outcome?.results[0], lasting);
}

/** The same for a value of the device's on the host. It stays for as long as that is kept. */
export function* downloaded<T extends Handle>(value: T): Task<T> {
  const effect = copyOf(value) ? undefined : stageEffect({ device: 'download' }, [value]);
  return keepCopy(value, effect && (yield* perform(effect)).results[0], isKept(value)) as T;
}
