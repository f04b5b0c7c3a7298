import { matrix } from '../data/in-memory.js';
import { collectGarbage, MB, peakResidentBytes, resetPeakResident } from '../measure/memory.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

/** Dropped columns must be freed even though the event loop never gets a turn. */
export default async function* resident(): AsyncIterable<Target> {
  const column = new sb.Series(matrix(10_000_000, 1).c0).collectSync();
  await collectGarbage();
  resetPeakResident();
  for (let i = 1; i <= 200; i++) column.add(i).collectSync();
  const name = 'making and dropping an 80 MB column 200 times: peak RSS';
  yield { name, measured: peakResidentBytes() / MB, unit: ' MB', atMost: 1000 };
}
