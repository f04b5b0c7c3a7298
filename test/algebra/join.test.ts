import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { KINDS, plain, type Table, tableOf, tablesOf } from './tables.js';

const SEED = { seed: 20, numRuns: 15 };
const HOWS = ['inner', 'left', 'right', 'outer', 'left_anti', 'right_anti'] as const;

type Pair = [left: number | null, right: number | null];

/** Nested loops over the ranks of the keys, where missing has the last rank. */
function modelPairs(left: Table, right: Table, how: string, sort: boolean): Pair[] {
  const matches = (key: number[], others: number[][]): number[] =>
    others.flatMap((other, j) => (other.join() === key.join() ? [j] : []));
  const keeping = (a: Table, b: Table): Pair[] =>
    a.ranks.flatMap((key, i): Pair[] => {
      const found = matches(key, b.ranks);
      return found.length > 0 ? found.map((j) => [i, j]) : [[i, null]];
    });
  const lefts = keeping(left, right);
  const rights = keeping(right, left).map(([j, i]): Pair => [i, j]);
  const pairs = {
    inner: lefts.filter(([, j]) => j !== null),
    left: lefts,
    right: rights,
    outer: [...lefts, ...rights.filter(([i]) => i === null)],
    left_anti: lefts.filter(([, j]) => j === null),
    right_anti: rights.filter(([i]) => i === null),
  }[how];
  if (!sort && how !== 'outer') return pairs;
  const keyOf = ([i, j]: Pair): string => (i === null ? right.ranks[j] : left.ranks[i]).join();
  return pairs.toSorted((a, b) => keyOf(a).localeCompare(keyOf(b)));
}

const someKinds = fc.array(fc.constantFrom(...KINDS), { minLength: 1, maxLength: 3 });
const twoTables = someKinds.chain((kinds) => tablesOf(kinds, 2, 2));

describeEverywhere('join', () => {
  test.each(HOWS)('%s pairs the rows that nested loops do, in their order', (how) => {
    const holds = ([left, right]: Table[], sort: boolean) => {
      const on = left.kinds.map((_, k) => `k${k}`);
      const result = tableOf(left, 'i').merge(tableOf(right, 'j'), { on, how, sort });
      const expected = modelPairs(left, right, how, sort).map(([i, j]) => [
        ...(i === null ? right.cells[j] : left.cells[i]),
        i,
        j,
      ]);
      expect(plain(result.values)).toEqual(plain(expected));
    };
    fc.assert(fc.property(twoTables, fc.boolean(), holds), SEED);
  });

  test('a cross join is every pair, the left varying slowest', () => {
    const holds = ([left, right]: Table[]) => {
      const result = tableOf(left, 'i').merge(tableOf(right, 'j'), { how: 'cross' });
      const expected = left.cells.flatMap((_, i) => right.cells.map((_, j) => [i, j]));
      expect(result.get(['i', 'j']).values).toEqual(expected);
    };
    fc.assert(fc.property(twoTables, holds), SEED);
  });

  test.each(['intersect', 'difference'] as const)(
    '%s treats rows as a set, or with all as a bag',
    (method) => {
      const holds = ([left, right]: Table[], all: boolean) => {
        const count = (keys: number[][], key: number[]) =>
          keys.filter((it) => it.join() === key.join()).length;
        const expected = left.ranks.flatMap((key, i) => {
          const copy = count(left.ranks.slice(0, i), key);
          const isAnswered = copy < count(right.ranks, key);
          return isAnswered === (method === 'intersect') && (all || copy === 0)
            ? [i + left.offset]
            : [];
        });
        const [a, b] = [left, right].map((table) => tableOf(table, 'n').drop({ columns: 'n' }));
        expect(a[method](b, { all }).index.toArray()).toEqual(expected);
      };
      fc.assert(fc.property(twoTables, fc.boolean(), holds), SEED);
    },
  );
});

test.each(['inner', 'outer', 'cross'] as const)(
  'an exploding %s join gives its size, and work goes on',
  (how) => {
    const same = new sb.DataFrame({ k: new Int32Array(1_000_000) });
    const exploding = () => same.merge(same, { how }).collectSync();
    expect(exploding).toThrow(sb.MemoryError);
    expect(exploding).toThrow(/1,?000,?000,?000,?000 rows/);
    expect(same.head(2).merge(same.head(2), { how }).length).toBe(4);
  },
);

test('an anti join cannot explode', () => {
  const same = new sb.DataFrame({ k: new Int32Array(1_000_000) });
  expect(same.merge(same, { how: 'left_anti' }).length).toBe(0);
});
