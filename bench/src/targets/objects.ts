import type { DataSet } from '../data/data-set.js';
import { records, type SmallRecord } from '../data/in-memory.js';
import { typicalMs } from '../measure/timing.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

const CALLS = 10;

/** Objects in, groupby, objects out, against the loop that one would write without a library. */
export default async function* objects({ name: set }: DataSet): AsyncIterable<Target> {
  const rows = records(set, 200_000);
  const libraryMs = await typicalMs(() => withSunbear(rows), CALLS);
  const loopMs = await typicalMs(() => withMap(rows), CALLS);
  const name = 'groupby on 200000 objects: time over that of a Map loop';
  yield { name, measured: libraryMs / loopMs, unit: 'x', atMost: 3 };
}

function withSunbear(rows: SmallRecord[]): object[] {
  const groups = new sb.DataFrame(rows).groupby('key', { asIndex: false, sort: false });
  return groups.agg({ x: 'sum' }).toRecords();
}

function withMap(rows: SmallRecord[]): object[] {
  const sums = new Map<string, number>();
  for (const { key, x } of rows) {
    if (key !== null) sums.set(key, (sums.get(key) ?? 0) + (x ?? 0));
  }
  return Array.from(sums, ([key, x]) => ({ key, x }));
}
