import { setTimeout as sleep } from 'node:timers/promises';
import { type DataSet, fileIn } from '../data/data-set.js';
import { heldAtRest } from '../measure/resources.js';
import * as sb from '../sunbear.js';
import { LARGE_QUERIES, type Plan } from './large-queries.js';
import type { Target } from './target.js';

/** Spread evenly over a query's time, so as to land in each of its phases. */
const MOMENTS = 10;

async function slowestAbort(plan: Plan): Promise<number> {
  const start = performance.now();
  (await plan().collect()).dispose();
  const duration = performance.now() - start;
  let slowest = 0;
  for (let moment = 0.5; moment < MOMENTS; moment++) {
    const control = new AbortController();
    const running = plan()
      .collect({ signal: control.signal })
      .then(
        (result) => result.dispose(),
        (error) => error instanceof sb.AbortError || Promise.reject(error),
      );
    await sleep((duration * moment) / MOMENTS);
    const aborted = performance.now();
    control.abort();
    await running;
    slowest = Math.max(slowest, performance.now() - aborted);
  }
  return slowest;
}

async function* abortsOf(name: string, plan: Plan): AsyncIterable<Target> {
  const before = await heldAtRest();
  yield {
    name: `${name}: slowest abort`,
    measured: await slowestAbort(plan),
    unit: ' ms',
    atMost: 100,
  };
  const left = Math.max(0, (await heldAtRest()).megabytes - before.megabytes);
  yield { name: `${name}: RSS left behind`, measured: left, unit: ' MB', atMost: 50 };
}

export default async function* aborts(data: DataSet): AsyncIterable<Target> {
  for (const [name, prepare] of Object.entries(LARGE_QUERIES))
    yield* abortsOf(name, await prepare(data));

  const rows = () => sb.readCsv(fileIn(data, 'groupby.csv'));
  const table = await rows().collect();
  yield* abortsOf('sort', () => table.sortValues(['id3', 'v3']));
  table.dispose();

  sb.setOption('memoryLimit', '128MB');
  yield* abortsOf('spilled sort and groupby', () =>
    rows().sortValues('v3').groupby(['id3', 'id6']).get(['v3']).first().head(),
  );
}
