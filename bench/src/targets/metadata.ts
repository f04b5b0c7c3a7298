import type { DataSet } from '../data/data-set.js';
import { matrix } from '../data/in-memory.js';
import { typicalMs } from '../measure/timing.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

const FEW_ROWS = 1000;
const CALLS = 1000;
/** "The same time", with room for noise. Touching every row would cost a hundred times more. */
const SAME = 2;

const METHODS: Record<string, (df: sb.DataFrame) => sb.DataFrame> = {
  setIndex: (df) => df.setIndex('c0'),
  resetIndex: (df) => df.resetIndex(),
  rename: (df) => df.rename({ columns: { c0: 'first' } }),
  head: (df) => df.head(),
  'selecting columns': (df) => df.get(['c2', 'c0']),
};

/** Methods that only relabel or narrow a frame, collected, on many rows against few. */
export default async function* metadata({ rows }: DataSet): AsyncIterable<Target> {
  const [few, many] = [FEW_ROWS, rows].map((n) => new sb.DataFrame(matrix(n, 3)).collectSync());
  for (const [method, apply] of Object.entries(METHODS)) {
    // The large frame goes first, so that warming up the compiler cannot flatter it.
    const manyMs = await typicalMs(() => apply(many).collectSync(), CALLS);
    const fewMs = await typicalMs(() => apply(few).collectSync(), CALLS);
    const name = `${method}: time on ${rows} rows over ${FEW_ROWS}`;
    yield { name, measured: manyMs / fewMs, unit: 'x', atMost: SAME };
  }
}
