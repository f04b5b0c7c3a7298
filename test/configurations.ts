// Engines break at chunk boundaries and in the paths that defaults never take, so tests run under each
// of these. `.ci/run` puts the conformance cases through the same ones.
import { afterAll, beforeAll, describe } from 'vitest';
import { addon } from '../lib/engine/addon.js';
import type { Settings } from '../lib/engine/settings.js';
import * as sb from '../lib/index.js';

export const CONFIGURATIONS: Record<string, Partial<Settings>> = {
  default: {},
  '3-row chunks': { chunkRows: 3 },
  'one thread': { chunkRows: 3, threads: 1 },
  'many threads': { chunkRows: 16, threads: 5 },
  'rewrites off': { rewrites: false },
  spilling: { chunkRows: 3, memoryLimit: 0 },
  'constant hash': { chunkRows: 3, constantHash: true },
  ...Object.fromEntries(addon.simdLevels.slice(0, -1).map((simd) => [simd, { simd }])),
};

/** Parquet's. On Windows, Node does not offer brotli to addons. */
export const CODECS = (['none', 'snappy', 'gzip', 'brotli', 'zstd', 'lz4'] as const).filter(
  (codec) => codec !== 'brotli' || process.platform !== 'win32',
);

function apply(settings: Partial<Settings>) {
  for (const [name, value] of Object.entries(settings)) sb.setOption(name, value);
}

function reset(settings: Partial<Settings>) {
  for (const name of Object.keys(settings)) sb.resetOption(name);
}

/** `describe`, once for each configuration. */
export function describeEverywhere(title: string, tests: () => void) {
  describe.each(Object.entries(CONFIGURATIONS))(`${title} (%s)`, (_, settings) => {
    beforeAll(() => apply(settings));
    afterAll(() => reset(settings));
    tests();
  });
}

/** Runs blocking work with some settings changed. */
export function withOptions<T>(settings: Partial<Settings>, work: () => T): T {
  const before = Object.fromEntries(
    Object.keys(settings).map((name) => [name, sb.getOption(name)]),
  );
  apply(settings);
  try {
    return work();
  } finally {
    apply(before);
  }
}
