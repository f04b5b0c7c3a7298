import { matrix } from '../data/in-memory.js';
import { slowestDuring, stallsDuring } from '../measure/event-loop.js';
import { threadCount } from '../measure/resources.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

/** Many queries at once: how evenly they advance, and what they cost the process. */
export default async function* crowd(): AsyncIterable<Target> {
  const column = new sb.Series(matrix(1_000_000, 1).c0).collectSync();
  const query = (steps: number) => {
    let cells = column;
    for (let i = 0; i < steps; i++) cells = cells.sin();
    return cells.agg(['sum']).collect();
  };
  const many = <T>(length: number, make: () => Promise<T>) =>
    Promise.all(Array.from({ length }, make));
  const small = () => column.head(1000).agg(['sum']).collect();
  await small();

  const start = performance.now();
  const ends = await many(16, () => query(20).then(() => performance.now() - start));
  const spread = Math.max(...ends) / Math.min(...ends);
  yield {
    name: '16 equal queries: last to end over first',
    measured: spread,
    unit: 'x',
    atMost: 1.5,
  };

  const waited = await slowestDuring(() => many(32, () => query(10)), small);
  yield { name: '32 large queries: slowest small one', measured: waited, unit: ' ms', atMost: 50 };

  const { wall } = await stallsDuring(() =>
    many(32, async () => {
      for (let i = 0; i < 200; i++) await small();
    }),
  );
  yield {
    name: '32 clients of small queries: longest stall',
    measured: wall,
    unit: ' ms',
    atMost: 20,
  };

  const before = threadCount();
  let most = before;
  const timer = setInterval(() => {
    most = Math.max(most, threadCount());
  }, 5);
  await many(1000, () => query(1));
  clearInterval(timer);
  const atMost = 70 + 2 * sb.getOption('threads');
  yield { name: '1,000 queries: threads added', measured: most - before, unit: '', atMost };
}
