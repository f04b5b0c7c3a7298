import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere, withOptions } from '../configurations.js';

const anyRow = fc.record({
  k: fc.option(fc.nat(2)),
  word: fc.constantFrom('p', 'q'),
  v: fc.option(fc.nat(20)),
});

describeEverywhere('the first rows of each group after a sort', () => {
  test('are those that sorting everything gives', () => {
    const property = fc.property(
      fc.array(anyRow, { minLength: 1, maxLength: 120, size: 'max' }),
      fc.constantFrom<'k' | 'word'>('k', 'word'),
      fc.boolean(),
      fc.nat(3),
      (records, key, ascending, n) => {
        const sorted = new sb.DataFrame(records).sortValues(['v', 'word'], { ascending });
        const seen = new Map<unknown, number>();
        const wanted = sorted.toRecords().map(({ [key]: group }) => {
          seen.set(group, (seen.get(group) ?? 0) + 1);
          return group !== null && (seen.get(group) as number) <= n;
        });
        const expected = sorted.index.toArray().filter((_, i) => wanted[i]);
        const heads = sorted.groupby(key).head(n);
        expect(heads.index.toArray()).toEqual(expected);
        expect(heads.toRecords()).toEqual(expected.map((i) => records[i as number]));
      },
    );
    fc.assert(property, { seed: 8, numRuns: 15 });
  });

  test.each([1, 4, 5, 9])('are the least %i, in groups of many more', (n) => {
    const v = Array.from({ length: 200 }, (_, i) => (i * 73) % 200);
    const sorted = new sb.DataFrame({ k: v.map((value) => value % 2), v }).sortValues('v');
    const least = Array.from({ length: 2 * n }, (_, i) => i);
    expect(sorted.groupby('k').head(n).get('v').toArray()).toEqual(least);
  });
});

const scores = () => new sb.DataFrame({ k: [0, 1, 0, 1], v: [4, 3, 2, 1] }).sortValues('v');

test('the sort is thinned first, through maps too, unless rewrites are off', () => {
  const plan = () =>
    scores()
      .assign({ w: sb.col('v').add(1) })
      .groupby('k')
      .head(1)
      .explain();
  expect(withOptions({ rewrites: true }, plan)).toContain('top 1 of each group');
  expect(withOptions({ rewrites: false }, plan)).not.toContain('each group');
});

test('a column that depends on the order sees every row', () => {
  const heads = scores()
    .assign({ total: sb.col('v').cumsum() })
    .groupby('k')
    .head(1);
  expect(heads.explain()).not.toContain('each group');
  expect(heads.get('total').toArray()).toEqual([1, 3]);
});
