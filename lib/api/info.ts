import { version } from '../engine/addon.js';
import { type CudaInfo, cudaInfo } from '../engine/cuda.js';
import { settings } from '../engine/settings.js';

export interface Info {
  version: string;
  /** The instruction set in use: `'baseline'`, `'avx2'` or `'avx512'`. */
  simd: string;
  threads: number;
  /** Whether the `'cuda'` engine can be used, and if not, why. */
  cuda: CudaInfo;
}

/** How sunbear runs here. */
export function info(): Info {
  return { version, simd: settings.simd, threads: settings.threads, cuda: cudaInfo() };
}
