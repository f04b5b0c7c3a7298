import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

const texts = (series) => series.toArray().map((bin) => bin && String(bin));

test('a value on an edge goes to the side that is closed', () => {
  const values = [0, 1, 2, null];
  expect(texts(sb.cut(values, [0, 1, 2]))).toEqual([null, '(0, 1]', '(1, 2]', null]);
  expect(texts(sb.cut(values, [0, 1, 2], { right: false }))).toEqual([
    '[0, 1)',
    '[1, 2)',
    null,
    null,
  ]);
  expect(texts(sb.cut(values, [0, 1, 2], { includeLowest: true }))[0]).toBe('(-0.001, 1]');
});

test('bins of one width hold both extremes', () => {
  const [bins, edges] = sb.cut([0, 4, 10], 2, { labels: false, retbins: true });
  expect([bins.toArray(), edges]).toEqual([
    [0, 0, 1],
    [-0.01, 5, 10],
  ]);
});

test('qcut refuses equal edges until told to drop them', () => {
  const values = [1, 1, 1, 2];
  expect(() => sb.qcut(values, 4).toArray()).toThrow(/duplicates: 'drop'/);
  expect(sb.qcut(values, 4, { labels: false, duplicates: 'drop' }).toArray()).toEqual([0, 0, 0, 1]);
});
