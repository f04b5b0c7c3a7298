import { GCProfiler } from 'node:v8';
import { matrix, matrixCell, range } from '../data/in-memory.js';
import { collectGarbage, MB } from '../measure/memory.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

const ROWS = 1_000_000;
const COLUMNS = 20;

/** A frame with a million columns must not cost a JavaScript object for each. */
export default async function* heap(): AsyncIterable<Target> {
  const df = new sb.DataFrame(matrix(ROWS, COLUMNS)).collectSync();
  await collectGarbage();
  const before = process.memoryUsage().heapUsed;

  // The heap is at its fullest just before a collection, or else at the end.
  const profiler = new GCProfiler();
  profiler.start();
  const sums = df.T.add(1).sum().collectSync();
  const after = process.memoryUsage().heapUsed;
  const peaks = profiler.stop().statistics.map((gc) => gc.beforeGC.heapStatistics.usedHeapSize);

  // Sixteenths add up exactly, in any order.
  const found = sums.toTypedArray();
  const columns = range(COLUMNS);
  for (let i = 0; i < ROWS; i++) {
    const expected = columns.reduce((sum, j) => sum + matrixCell(i, j) + 1, 0);
    if (found[i] !== expected) throw new Error(`sum ${i}: expected ${expected}, found ${found[i]}`);
  }

  const measured = (Math.max(after, ...peaks) - before) / MB;
  yield { name: 'df.T.add(1).sum(): JavaScript heap added', measured, unit: ' MB', atMost: 20 };
}
