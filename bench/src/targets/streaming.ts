import type { DataSet } from '../data/data-set.js';
import { TAXI_CHARGES } from '../data/taxi.js';
import { suiteTimer } from '../measure/suite-timer.js';
import { typicalMs } from '../measure/timing.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

/** The floats that each kernel reads and writes for one trip. The filter keeps about 60%. */
const FLOATS_PER_TRIP = [
  ['filter_arith', 5 + 0.6],
  ['shift_sub', 1 + 1],
  ['sum_axis1', TAXI_CHARGES.length + 1],
  ['cumsum', 1 + 1],
] as const;

/** Streaming kernels against copying their bytes into memory that is already mapped. */
export default async function* streaming(data: DataSet): AsyncIterable<Target> {
  const time = await suiteTimer(data, 'frame');
  // The copy has one thread, so the kernels get one too.
  sb.setOption('threads', 1);
  const trips = data.rows / 2;
  for (const [query, floats] of FLOATS_PER_TRIP) {
    const source = new Float64Array(Math.round(trips * floats)).fill(1);
    const destination = source.slice();
    const measured = (await time(query)) / (await typicalMs(() => destination.set(source)));
    yield { name: `${query}: time over that of copying its bytes`, measured, unit: 'x', atMost: 3 };
  }
}
