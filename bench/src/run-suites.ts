import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { catalog, type EngineName, isPython } from './catalog.js';
import { fileIn, folderOf } from './data/data-set.js';
import { ensureData } from './data/generate.js';
import { type Job, type Message, NODE_FLAGS, type Outcome } from './job.js';
import { REPEATS, SLOW_MS } from './measure/timing.js';
import type { Options } from './options.js';
import { Results } from './results.js';

/** Runs each suite on each engine, one process at a time, and saves the outcomes. */
export async function runSuites({ engines, queries, data, threads }: Options): Promise<void> {
  const results = new Results(data, threads);
  for (const [suite, names] of queries) {
    await ensureData(data, suite);

    const run = async (engine: EngineName, queries: string[]) => {
      console.error(`${suite}: ${engine}`);
      const scratch = mkdtempSync(fileIn(data, 'scratch-'));
      try {
        const outcomes = await runJob({ engine, suite, queries, data, threads, scratch });
        for (const [query, outcome] of outcomes) results.set(engine, suite, query, outcome);
      } finally {
        rmSync(scratch, { recursive: true });
      }
    };

    const unanswered = names.filter(
      (query) => query !== 'import' && !results.get('reference', suite, query)?.digest,
    );
    if (unanswered.length > 0) await run('reference', unanswered);
    for (const engine of engines) await run(engine, names);
  }
}

async function runJob(job: Job): Promise<Map<string, Outcome>> {
  const [command, ...args] = isPython(job.engine) ? pythonWorker(job) : nodeWorker(job);
  const child = spawn(command, args, {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, ...threadLimits(job.threads) },
  });
  const ended = new Promise((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', (code, signal) => resolve(signal ?? `exit code ${code}`));
  });

  const outcomes = new Map<string, Outcome>();
  for await (const line of createInterface(child.stdout)) {
    const { query, file, ...news }: Message = JSON.parse(line);
    if (file) Object.assign(news, digestFile(file, catalog[job.suite][query].exact));
    outcomes.set(query, { ...outcomes.get(query), ...news });
  }

  const error = `the process ended early (${await ended})`;
  for (const query of job.queries) {
    const outcome = outcomes.get(query) ?? {};
    const result = query === 'import' ? outcome.timing : outcome.digest;
    if (!result && !outcome.unsupported) outcomes.set(query, { error, ...outcome });
  }
  return outcomes;
}

function digestFile(path: string, exact: number | undefined): Outcome {
  const script = fileURLToPath(new URL('check/file-worker.js', import.meta.url));
  try {
    const args = [...NODE_FLAGS, script, JSON.stringify({ path, exact })];
    return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
  } finally {
    rmSync(path, { force: true });
  }
}

function nodeWorker(job: Job): string[] {
  const script = fileURLToPath(new URL('worker.js', import.meta.url));
  return [process.execPath, ...NODE_FLAGS, script, JSON.stringify(job)];
}

function pythonWorker({ engine, suite, queries, data, scratch }: Job): string[] {
  const script = fileURLToPath(new URL('../python/worker.py', import.meta.url));
  const job = {
    library: engine.replace('python-', ''),
    suite,
    calls: Object.fromEntries(queries.map((query) => [query, catalog[suite][query].calls ?? 1])),
    friendly: data.name === 'friendly',
    folder: folderOf(data),
    scratch,
    repeats: REPEATS,
    slow_ms: SLOW_MS,
  };
  return [process.env.SUNBEAR_BENCH_PYTHON ?? 'python3', '-B', script, JSON.stringify(job)];
}

/** Polars, Arrow and BLAS size their pools from the environment, as they load. */
function threadLimits(threads: number | undefined): Record<string, string> {
  const names = threads ? ['POLARS_MAX_THREADS', 'OMP_NUM_THREADS', 'OPENBLAS_NUM_THREADS'] : [];
  return Object.fromEntries(names.map((name) => [name, String(threads)]));
}
