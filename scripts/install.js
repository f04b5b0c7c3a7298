// @ts-check
// An installed package drops other platforms' addons, and compiles its own if no prebuilt one loads.
// A checkout leaves that to `prepare`.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { root } from './native-files.js';

const { npm_config_os: os = process.platform, npm_config_cpu: cpu = process.arch } = process.env;
/** This machine's, and the one that npm's --os and --cpu ask for. */
const wanted = [`${process.platform}-${process.arch}`, `${os}-${cpu}`];
const prebuilds = `${root}prebuilds/`;

if (!existsSync(`${root}tsconfig.json`)) {
  for (const name of existsSync(prebuilds) ? readdirSync(prebuilds) : [])
    if (!wanted.includes(name)) rmSync(prebuilds + name, { recursive: true });
  process.env.JOBS ??= 'max';
  createRequire(import.meta.url)('node-gyp-build/bin.js');
}
