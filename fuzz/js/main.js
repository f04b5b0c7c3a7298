// node js/main.js TARGET [SECONDS | FILE...]: fuzzes a target, or runs it on some inputs.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/native-files.js';
import { bundle } from './instrument.js';
import { faultOf, fuzz } from './loop.js';

const [name, ...rest] = process.argv.slice(2);
const folder = join(root, 'build/fuzz', name);
for (const part of ['corpus', 'findings']) mkdirSync(join(folder, part), { recursive: true });

const bundled = join(folder, 'target.js');
const { hits, wordsByFile } = await bundle(join(root, `fuzz/js/targets/${name}.ts`), bundled);
globalThis.__hits = hits;
process.env.SUNBEAR_THREADS = '1';
const target = await import(bundled);

const seconds = Number(rest[0] ?? 600);
if (Number.isNaN(seconds)) {
  const faults = rest.map((path) => faultOf(target, readFileSync(path)));
  for (const [i, fault] of faults.entries())
    console.log(rest[i], fault?.kind ?? 'ok', fault?.detail ?? '');
  process.exitCode = Number(faults.some(Boolean));
} else {
  const lists = [...wordsByFile].filter(([path]) => target.SOURCES.test(path));
  const words = [...new Set(lists.flatMap(([, list]) => list))];
  process.exitCode = Number(fuzz(target, { hits, words, folder, seconds }) > 0);
}
