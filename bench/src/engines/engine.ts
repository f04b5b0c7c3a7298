import type { QueryName, Suite } from '../catalog.js';
import type { Table } from '../check/table.js';
import type { Job } from '../job.js';

/** Timed. Builds its plan afresh, and computes the whole result in the engine's own form. */
export type Query = () => Answer | Promise<Answer>;

/** Untimed. Gives the result as a table, or as the path of a CSV or Parquet file. */
export type Answer = () => Table | string | Promise<string>;

/** A query that the engine cannot express is `undefined`. */
export type Queries<S extends Suite> = Record<QueryName<S>, Query | undefined>;

export interface Engine {
  /** What the `import` query imports. */
  entryPoint: string;
  /** Each loads its inputs, untimed, and returns its queries. */
  suites: { [S in Suite]: () => Queries<S> | Promise<Queries<S>> };
  /** Frees the last result, if the garbage collector will not. */
  release?: () => Promise<unknown>;
}

/** Imports only the job's engine, so that no other one adds to the process's memory. */
export async function loadEngine(job: Job): Promise<Engine> {
  switch (job.engine) {
    case 'sunbear':
      return (await import('./sunbear.js')).sunbearEngine(job);
    case 'polars':
    case 'polars-stream':
      return (await import('./polars.js')).polarsEngine(job);
    case 'duckdb':
    case 'reference':
      return (await import('./duckdb.js')).duckdbEngine(job);
    case 'python-polars':
    case 'pandas':
      throw new Error(`${job.engine} runs in python/worker.py`);
  }
}
