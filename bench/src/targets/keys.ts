import type { DataSet } from '../data/data-set.js';
import { matrix } from '../data/in-memory.js';
import { typicalMs } from '../measure/timing.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

type Operation = (left: sb.DataFrame, right: sb.DataFrame) => sb.DataFrame | sb.Series;

const OPERATIONS: Record<string, Operation> = {
  groupby: (left) => left.groupby('key', { sort: false }).get('c0').sum(),
  join: (left, right) => left.merge(right, { on: 'key' }),
  sort: (left) => left.sortValues('key'),
};

/**
 * Patterned keys against random ones. The random keys are `rows` draws from `rows` values, so
 * that their hash table is nearly as large as any pattern's, and only the pattern is measured.
 */
export default async function* keys({ rows }: DataSet): AsyncIterable<Target> {
  const random = draws(rows, rows);
  const highBit = BigInt(63 - Math.ceil(Math.log2(rows)));
  const patterns: Record<string, () => BigInt64Array> = {
    sorted: () => random.toSorted(),
    reversed: () => random.toSorted().reverse(),
    'all-equal': () => new BigInt64Array(rows).fill(7n),
    'all-distinct': () => permutation(rows),
    'high-bit': () => random.map((key) => key << highBit),
  };

  const baseline = await timeOperations(random);
  for (const [pattern, make] of Object.entries(patterns)) {
    for (const [operation, ms] of Object.entries(await timeOperations(make()))) {
      const name = `${operation}: time on ${pattern} keys over random ones`;
      yield { name, measured: ms / baseline[operation], unit: 'x', atMost: 3 };
    }
  }
}

async function timeOperations(key: BigInt64Array): Promise<Record<string, number>> {
  const left = new sb.DataFrame({ key, ...matrix(key.length, 1) }).collectSync();
  // Each key once, so that every join gives as many rows as its left side has.
  const right = left.dropDuplicates(['key']).collectSync();
  const times: Record<string, number> = {};
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    times[name] = await typicalMs(() => operation(left, right).collectSync());
  }
  return times;
}

/** Marsaglia's xorshift, from a fixed seed: an integer below `bound` at each call. */
function generator(): (bound: number) => number {
  let state = 2463534242;
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % bound;
  };
}

function draws(length: number, bound: number): BigInt64Array {
  const below = generator();
  return new BigInt64Array(length).map(() => BigInt(below(bound)));
}

function permutation(length: number): BigInt64Array {
  const below = generator();
  const keys = new BigInt64Array(length);
  for (let i = 0; i < length; i++) {
    const j = below(i + 1);
    keys[i] = keys[j];
    keys[j] = BigInt(i);
  }
  return keys;
}
