import { lookup } from 'node:dns/promises';
import { readFile } from 'node:fs/promises';
import type { DataSet } from '../data/data-set.js';
import { records } from '../data/in-memory.js';
import { slowestDuring, stallsDuring } from '../measure/event-loop.js';
import * as sb from '../sunbear.js';
import { LARGE_QUERIES } from './large-queries.js';
import type { Target } from './target.js';

/** As many as libuv has threads, which they would fill if queries ran there. */
const AT_ONCE = 4;

/** What the rest of a server waits, while a large query is planned, run and freed. */
export default async function* latency(data: DataSet): AsyncIterable<Target> {
  const small = new sb.DataFrame(records(data.name, 1000));
  const ask = () => small.groupby('key').get('x').sum().collect();
  const calls = () => Promise.all([readFile(new URL(import.meta.url)), lookup('localhost')]);
  await Promise.all([ask(), calls()]);

  for (const [name, prepare] of Object.entries(LARGE_QUERIES)) {
    const plan = await prepare(data);
    const large = async () => (await plan().collect()).dispose();
    const several = () => Promise.all(Array.from({ length: AT_ONCE }, large));
    const target = (what: string, measured: number, atMost: number): Target => ({
      name: `${name}: ${what}`,
      measured,
      unit: ' ms',
      atMost,
    });
    const { wall, cpu } = await stallsDuring(() => large().then(large));
    yield target('longest stall', wall, 20);
    yield target('most processor time in one turn', cpu, 20);
    yield target('slowest small query', await slowestDuring(large, ask), 50);
    yield target(
      `slowest file and DNS calls, under ${AT_ONCE}`,
      await slowestDuring(several, calls),
      100,
    );
  }
}
