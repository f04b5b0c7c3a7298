import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { NODE_FLAGS } from './job.js';
import type { Options } from './options.js';
import type { Family } from './targets/target.js';

/** Runs each family in its own process. Returns false if one fails; a miss is not a failure. */
export function runTargets(families: Family[], { data, threads }: Options): boolean {
  const script = fileURLToPath(new URL('target-worker.js', import.meta.url));
  const statuses = families.map((family) => {
    console.log(`\n${family}`);
    const job = JSON.stringify({ family, data, threads });
    return spawnSync(process.execPath, [...NODE_FLAGS, script, job], { stdio: 'inherit' }).status;
  });
  return statuses.every((status) => status === 0);
}
