import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import type { EngineName, Suite } from './catalog.js';
import { type DataSet, fileIn } from './data/data-set.js';
import type { Outcome } from './job.js';

/** The latest outcome of each query on each engine, kept beside the data as an append-only log. */
export class Results {
  readonly #path: string;
  readonly #threads: number | undefined;
  readonly #latest: Map<string, Outcome>;

  constructor(data: DataSet, threads: number | undefined) {
    this.#path = fileIn(data, 'results.jsonl');
    this.#threads = threads;
    const log = existsSync(this.#path) ? readFileSync(this.#path, 'utf8') : '';
    const lines = log.split('\n').filter(Boolean);
    this.#latest = new Map(lines.map((line) => JSON.parse(line)));
  }

  get(engine: EngineName, suite: Suite, query: string): Outcome | undefined {
    return this.#latest.get(this.#key(engine, suite, query));
  }

  set(engine: EngineName, suite: Suite, query: string, outcome: Outcome): void {
    const key = this.#key(engine, suite, query);
    this.#latest.set(key, outcome);
    appendFileSync(this.#path, `${JSON.stringify([key, outcome])}\n`);
  }

  #key(engine: EngineName, suite: Suite, query: string): string {
    const threads = engine === 'reference' ? undefined : this.#threads;
    return [engine, threads ?? 'default', suite, query].join(' ');
  }
}
