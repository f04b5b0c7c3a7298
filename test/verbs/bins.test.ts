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
  expect([bins, edges]).toEqual([
    [0, 0, 1],
    [-0.01, 5, 10],
  ]);
});

test('qcut refuses equal edges until told to drop them', () => {
  const values = [1, 1, 1, 2];
  expect(() => sb.qcut(values, 4).toArray()).toThrow(/duplicates: 'drop'/);
  expect(sb.qcut(values, 4, { labels: false, duplicates: 'drop' })).toEqual([0, 0, 0, 1]);
});

test('times and durations are cut at edges of their own kind', () => {
  const days = sb.toDatetime(new sb.Series(['2024-01-01', '2024-01-11', null]));
  expect(sb.cut(days, 2).astype('str').toArray()).toEqual([
    '(2023-12-31 23:45:36, 2024-01-06 00:00:00]',
    '(2024-01-06 00:00:00, 2024-01-11 00:00:00]',
    null,
  ]);
  const edges = sb.toDatetime(['2024-01-01', '2024-01-07']);
  const first = sb.cut(days, edges, { includeLowest: true }).iloc(0);
  expect([first.left, first.length].map(String)).toEqual([
    '2023-12-31 23:59:59.999999',
    '6 days 00:00:00.000001',
  ]);
  expect(sb.qcut(sb.toTimedelta(['1h', '5h', '2h']), 2, { labels: false })).toEqual([0, 1, 0]);
  expect(() => sb.cut(days.dt.tzLocalize('UTC'), edges).toArray()).toThrow(/edges like the cells/);
  expect(() => sb.cut([1], edges).toArray()).toThrow(/expected numbers/);
});
