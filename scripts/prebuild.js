// @ts-check
// Builds prebuilds/ with prebuildify, unless it was built from these very sources.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { nativeFiles, root } from './native-files.js';
import { zstdSources } from './zstd.js';

const hash = createHash('sha256').update(`${process.platform} ${process.arch}`);
for (const file of ['binding.gyp', ...nativeFiles(/\.(cc|h)$/), ...zstdSources()]) {
  hash.update(file).update(readFileSync(root + file));
}
const digest = hash.digest('hex');
const stamp = `${root}prebuilds/sources.sha256`;

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== digest) {
  console.error('sunbear: compiling the addon, which takes a few minutes');
  // Node's own headers, where it has them, spare a download.
  const prefix = resolve(process.execPath, '../..');
  const headers = existsSync(`${prefix}/include/node/common.gypi`) && {
    npm_config_nodedir: prefix,
  };
  const prebuildify = createRequire(import.meta.url).resolve('prebuildify/bin.js');
  const options = ['--napi', '--strip', '--tag-libc', '-t', process.versions.node];
  execFileSync(process.execPath, [prebuildify, ...options], {
    cwd: root,
    env: { JOBS: 'max', ...process.env, ...headers },
    // What the compiler says is shown only if it fails.
    stdio: 'pipe',
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  // The loader prefers build/ to prebuilds/, so a leftover there would hide the next prebuild.
  rmSync(`${root}build`, { recursive: true, force: true });
  writeFileSync(stamp, digest);
}
