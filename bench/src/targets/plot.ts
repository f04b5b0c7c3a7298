import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { typicalMs } from '../measure/timing.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

const [FEW, MANY] = [100_000, 10_000_000];
const CALLS = 3;

/** A noisy wave, with a reading each second. */
function readings(periods: number) {
  const values = Float64Array.from(
    { length: periods },
    (_, i) => Math.sin((20 * i) / periods) + Math.sin(i * i) / 4,
  );
  const index = sb.dateRange('2024-01-01', { periods, freq: 's' });
  return new sb.Series(values, { index }).collectSync();
}

/** A line of many points against one of few. The scan finds the least and the greatest value. */
export default async function* plot(): AsyncIterable<Target> {
  const [few, many] = [FEW, MANY].map(readings);
  const scanMs = await typicalMs(() => many.agg(['min', 'max']).collect(), CALLS);
  const folder = await mkdtemp(join(tmpdir(), 'sunbear-'));
  try {
    for (const format of ['png', 'svg']) {
      const path = join(folder, `line.${format}`);
      const fewMs = await typicalMs(() => few.plot().save(path), CALLS);
      const manyMs = await typicalMs(() => many.plot().save(path), CALLS);
      const name = `a line of ${MANY} points as .${format}: time, less a scan, over that of ${FEW}`;
      yield { name, measured: (manyMs - scanMs) / fewMs, unit: 'x', atMost: 2 };
    }
  } finally {
    await rm(folder, { recursive: true });
  }
}
