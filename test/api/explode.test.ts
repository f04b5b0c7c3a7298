import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

const letters = new sb.Series(['a', 'b', 'c']);

test('a Series of counts repeats rows by position, and a lone count repeats them all', () => {
  const counts = new sb.Series([2, 0, 1], { index: [2, 1, 0] });
  for (const dtype of ['int64', 'uint8', 'float64', 'object', 'category'] as const)
    expect(letters.repeat(counts.astype(dtype) as never).toArray()).toEqual(['a', 'a', 'c']);
  expect(letters.repeat(counts.head(1)).toArray()).toEqual([...'aabbcc']);
});

test.each([-1, 1.5, null, Infinity, 'x'])('a count of %s is refused', (count) => {
  const counts = [1, count, 1] as number[];
  for (const given of [counts, new sb.Series(counts)])
    expect(() => letters.repeat(given).toArray()).toThrow(/integers that are not negative/);
});
