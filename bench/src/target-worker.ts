// Measures one family of targets, and prints a line for each.

import type { DataSet } from './data/data-set.js';
import { figure } from './markdown.js';
import * as sb from './sunbear.js';
import type { Family, Measurer, Target } from './targets/target.js';

function describe(target: Target): string {
  const { name, measured, unit } = target;
  const [bound, met] =
    'atMost' in target
      ? [`at most ${target.atMost}`, measured <= target.atMost]
      : [`at least ${target.atLeast}`, measured >= target.atLeast];
  const cells = [name.padEnd(60), (figure(measured) + unit).padStart(9), (bound + unit).padEnd(16)];
  return `  ${cells.join('  ')}${met ? 'met' : 'MISSED'}`;
}

const job: { family: Family; data: DataSet; threads?: number } = JSON.parse(process.argv[2]);
if (job.threads) sb.setOption('threads', job.threads);
const family: { default: Measurer } = await import(`./targets/${job.family}.js`);
for await (const target of family.default(job.data)) console.log(describe(target));
