// Prints the outcome of an answer that an engine left in a file. It has a process of its own because
// V8 does not see the size of a Polars frame, and would let gigabytes of them pile up in the runner.

import type { Outcome } from '../job.js';
import { digest } from './digest.js';
import { fileTable } from './polars-table.js';

function outcomeOf({ path, exact }: { path: string; exact?: number }): Outcome {
  try {
    return { digest: digest(fileTable(path), exact) };
  } catch (error) {
    return { error: `its answer cannot be read: ${error}` };
  }
}

console.log(JSON.stringify(outcomeOf(JSON.parse(process.argv[2]))));
