import { inspect } from 'node:util';
import { matrix } from '../data/in-memory.js';
import { collectGarbage, MB } from '../measure/memory.js';
import { elapsedMs, measure, median, typicalMs } from '../measure/timing.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

const ROWS = 1_000_000;
const COLUMNS = 20;
const DATA_MB = (ROWS * COLUMNS * Float64Array.BYTES_PER_ELEMENT) / MB;

/** A transpose against a plain pass over the same cells. Memory counts the frame itself. */
export default async function* transpose(): AsyncIterable<Target> {
  await collectGarbage();
  const idleMB = process.memoryUsage.rss() / MB;
  const df = new sb.DataFrame(matrix(ROWS, COLUMNS)).collectSync();
  const plainMs = await typicalMs(() => df.add(1).collectSync());

  const transposes = {
    'df.T.add(1).sum()': () => df.T.add(1).sum().collectSync(),
    'df.T.collectSync()': () => df.T.collectSync(),
    'printing df.T': () => inspect(df.T),
  };
  for (const [name, work] of Object.entries(transposes)) {
    const { samplesMs, peakMB } = await measure(() => elapsedMs(work));
    const time = median(samplesMs) / plainMs;
    const memory = (peakMB - idleMB) / DATA_MB;
    yield { name: `${name}: time over that of df.add(1)`, measured: time, unit: 'x', atMost: 5 };
    yield { name: `${name}: peak memory over the data`, measured: memory, unit: 'x', atMost: 4 };
  }
}
