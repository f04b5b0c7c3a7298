// @ts-check
// Checks that node_modules, in the current folder, is smaller than the smaller peer's. A tarball that
// was packed here has one prebuild; the others of a release are counted as being of the same size.
import assert from 'node:assert/strict';
import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const LIMIT = 92e6;
const PLATFORMS = 8;

/** @param {string} folder */
const sizesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => lstatSync(join(folder, name)))
    .filter((stats) => stats.isFile())
    .map(({ size }) => size);

const prebuilds = sizesIn('node_modules/sunbear/prebuilds').filter((size) => size > 1e6);
const here = sizesIn('node_modules').reduce((a, b) => a + b);
const released = here + (PLATFORMS - prebuilds.length) * Math.max(...prebuilds);
const megabytes = (/** @type {number} */ bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
console.log(`${megabytes(here)} installed; ${megabytes(released)} with every platform's prebuild`);
assert.ok(released < LIMIT, `the install must be under ${megabytes(LIMIT)}`);
