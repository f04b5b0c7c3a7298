// Runs each `@example code // result` of the doc comments, which users see in their editors.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as sb from '../lib/index.js';
import { scratchFolder } from './io/scratch-folder.js';

// Some examples write files.
process.chdir(scratchFolder().folder);

const LIB = new URL('../lib/', import.meta.url);
const EXAMPLE = /@example (.+) \/\/ (.+?)(?: \*\/)?$/gm;
const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/** The value of the last statement. */
const evaluate = (code: string): Promise<unknown> =>
  new AsyncFunction('sb', code.replace(/^(const .*; )?/, '$1return '))(sb);

const sources = readdirSync(LIB, { recursive: true, encoding: 'utf8' });
for (const source of sources.filter((name) => name.endsWith('.ts')).sort()) {
  const examples = [...readFileSync(new URL(source, LIB), 'utf8').matchAll(EXAMPLE)];
  if (examples.length === 0) continue;
  describe(source, () => {
    for (const [, code, result] of examples) {
      test(code, async () => expect(await evaluate(code)).toEqual(await evaluate(result)));
    }
  });
}
