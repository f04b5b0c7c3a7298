// Runs the examples of the README and the manual, or of the pages named, against the sunbear that a
// program in the current folder would import. Each page has a process and a folder of its own.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { transformSync } from 'esbuild';
import { programs } from './programs.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const wanted = process.argv.slice(2);
const work = resolve(mkdtempSync('.docs-'));
process.on('exit', () => rmSync(work, { recursive: true }));

/** What went wrong, if anything. */
function node(cwd, args, outputs = []) {
  const options = { cwd, encoding: 'utf8', timeout: 120_000 };
  const { status, stdout, stderr, error } = spawnSync(process.execPath, args, options);
  if (status !== 0) return `${stdout}${stderr}${error ?? ''}`;
  const trimmed = (text) => text.replace(/ +$/gm, '');
  const absent = outputs.find((output) => !trimmed(stdout).includes(output));
  if (absent) return `expected it to print\n${absent}but it printed\n${stdout}`;
}

function report(name, problem) {
  if (problem === undefined) return;
  console.error(`FAILED ${name}\n${problem}`);
  process.exitCode = 1;
}

cpSync(here('givens.js'), join(work, 'givens.js'));
const givens = readFileSync(here('givens.js'), 'utf8').matchAll(/^export const (\w+)/gm);
const prelude = `import * as sb from 'sunbear';
import { ${Array.from(givens, ([, name]) => name)} } from '../givens.js';\n`;

const chosen = programs.filter(({ page }) => wanted.length === 0 || wanted.includes(page));
const typed = [];
let count = 0;
for (const { page, run, checked, outputs } of chosen) {
  const folder = join(work, basename(page, '.md'));
  mkdirSync(folder);
  if (checked) {
    typed.push(join(folder, 'checked.js'));
    writeFileSync(typed.at(-1), prelude + checked);
  }
  if (!run) continue;
  writeFileSync(join(folder, 'run.js'), prelude + transformSync(run, { loader: 'ts' }).code);
  report(page, node(folder, ['run.js'], outputs));
  count++;
}

const compilerOptions = {
  ...{ strict: true, noImplicitAny: false, checkJs: true, noEmit: true, skipLibCheck: true },
  ...{ module: 'nodenext', types: ['node'], typeRoots: [here('../../node_modules/@types')] },
};
// Examples may import a driver that is the user's to install.
writeFileSync(join(work, 'drivers.d.ts'), "declare module 'pg';");
const files = ['drivers.d.ts', ...typed];
writeFileSync(join(work, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
if (typed.length > 0) report('types', node(work, [here('../../node_modules/typescript/bin/tsc')]));
console.log(`Node ${process.versions.node}: ran ${count} pages, and type-checked ${typed.length}`);
