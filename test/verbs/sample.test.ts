import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { CONFIGURATIONS, withOptions } from '../configurations.js';

const range = (length: number): number[] => Array.from({ length }, (_, i) => i);

test('a seed gives the same rows with any threads and chunks', () => {
  const draw = () => {
    const series = new sb.Series(range(100)).filter((s) => s.mod(3).ne(0));
    const seeded = { randomState: 7 };
    return [
      series.sample(5, seeded),
      series.sample(5, { ...seeded, weights: series }),
      series.sample(5, { ...seeded, weights: series, replace: true }),
      series.groupby(series.mod(2)).sample(3, seeded),
      ...series.randomSplit([1, 2], seeded),
    ].map((drawn) => drawn.toArray());
  };
  const expected = draw();
  for (const settings of Object.values(CONFIGURATIONS))
    expect(withOptions(settings, draw)).toEqual(expected);
});

test('with no seed, one is drawn at the call', () => {
  const series = new sb.Series(range(50));
  const shuffled = series.sample({ frac: 1 });
  expect(shuffled.index.toArray()).toEqual(shuffled.collectSync().toArray());
  expect(shuffled.sortValues().toArray()).toEqual(range(50));
  expect(series.sample({ frac: 1 }).toArray()).not.toEqual(shuffled.toArray());
});

test('rows are drawn in proportion to their weights', () => {
  const series = new sb.Series(['a', 'b', 'c']);
  const weights = [1, null, 3];
  const drawn = series.sample(20_000, { weights, replace: true, randomState: 1 });
  const shares = drawn.valueCounts({ normalize: true });
  expect(shares.index.toArray()).toEqual(['c', 'a']);
  expect(shares.toArray()[0]).toBeCloseTo(0.75, 1);

  const many = new sb.Series(range(20_000)).mod(2);
  const without = many.sample(1000, { weights: many.mul(2).add(1), randomState: 1 });
  expect(without.mean()).toBeCloseTo(0.75, 1);
});

test('a random split puts each row in one part, in order', () => {
  const parts = new sb.Series(range(10_000)).randomSplit([3, 0, 1], { randomState: 2 });
  const [most, none, rest] = parts.map((part) => part.toArray() as number[]);
  expect(most.length / 10_000).toBeCloseTo(0.75, 1);
  expect(none).toEqual([]);
  expect(rest).toEqual(rest.toSorted((a, b) => a - b));
  expect([...most, ...rest].sort((a, b) => a - b)).toEqual(range(10_000));
});

test('a draw that cannot be made says why', () => {
  const series = new sb.Series([1, 2, 3]);
  expect(() => series.sample(4)).toThrow(/cannot draw 4 rows from 3/);
  expect(() => series.sample(1, { frac: 0.5 })).toThrow(/n or frac/);
  expect(() => series.sample(1, { weights: [1, -1, 1] }).length).toThrow(/negative weight/);
  expect(() => series.sample(2, { weights: [1, 0, 0] }).length).toThrow(/2 rows from 1/);
  expect(() => series.groupby([0, 0, 1]).sample(2).toArray()).toThrow(/only 1 rows/);
  expect(() => series.randomSplit([0, 0])).toThrow(sb.ValueError);
});
