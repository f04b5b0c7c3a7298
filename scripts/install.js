// @ts-check
// An installed package compiles the addon if no prebuilt one loads. A checkout leaves it to `prepare`.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';

if (!existsSync(new URL('../tsconfig.json', import.meta.url))) {
  process.env.JOBS ??= 'max';
  createRequire(import.meta.url)('node-gyp-build/bin.js');
}
