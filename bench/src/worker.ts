// Runs one job and prints its messages, a line of JSON each.

import { execFileSync } from 'node:child_process';
import { catalog } from './catalog.js';
import { digest } from './check/digest.js';
import { loadEngine, type Query } from './engines/engine.js';
import type { Job, Message } from './job.js';
import { collectGarbage } from './measure/memory.js';
import { elapsedMs, measure } from './measure/timing.js';

type Report = Omit<Message, 'query'>;

const job: Job = JSON.parse(process.argv[2]);
const specs = catalog[job.suite];
const engine = await loadEngine(job);
const queries: Record<string, Query | undefined> = await engine.suites[job.suite]();

async function reset(): Promise<void> {
  await engine.release?.();
  await collectGarbage();
}

function importMs(): number {
  const script = `const start = performance.now();
    await import(${JSON.stringify(engine.entryPoint)});
    console.log(String(performance.now() - start));`;
  return Number(execFileSync(process.execPath, ['--input-type=module', '--eval', script]));
}

async function time(name: string): Promise<Report> {
  if (name === 'import') return { timing: await measure(importMs, reset) };
  const query = queries[name];
  if (!query) return { unsupported: true };
  return { timing: await measure(() => elapsedMs(query, specs[name].calls), reset) };
}

async function check(name: string): Promise<Report> {
  await reset();
  const answer = await queries[name]?.();
  const rows = await answer?.();
  if (typeof rows === 'string') return { file: rows };
  return { digest: rows && digest(rows, specs[name].exact) };
}

// Every timing comes before any check, so that checking never shows in a time or a memory peak.
for (const pass of job.engine === 'reference' ? [check] : [time, check]) {
  for (const query of job.queries) {
    const report = await pass(query).catch((error) => ({ error: String(error).split('\n')[0] }));
    console.log(JSON.stringify({ query, ...report }));
  }
}
