import type { EngineName, Suite } from './catalog.js';
import type { Digest } from './check/digest.js';
import type { DataSet } from './data/data-set.js';
import type { Timing } from './measure/timing.js';

/** What one worker process does: some queries of one suite, on one engine. */
export interface Job {
  engine: EngineName;
  suite: Suite;
  queries: string[];
  data: DataSet;
  threads?: number;
  /** A folder for the files that the worker writes. It goes away with the job. */
  scratch: string;
}

/** What is known of one query on one engine. */
export interface Outcome {
  timing?: Timing;
  digest?: Digest;
  unsupported?: true;
  error?: string;
}

/** A line of a worker's output. In place of a digest, it may name a file that holds the answer. */
export interface Message extends Outcome {
  query: string;
  file?: string;
}

export const NODE_FLAGS = ['--expose-gc', '--max-old-space-size=8192'];
