import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { withOptions } from '../configurations.js';

const linesOf = (object: object): string[] => String(object).split('\n');
const SMALL = { 'display.maxRows': 3, 'display.maxColumns': 2 };

test('numbers line up on the right, with as few decimals as they need', () => {
  const day = [new Date('2024-03-01'), null];
  const df = new sb.DataFrame({ city: ['Oslo', 'Lisbon'], n: [3, 1200], x: [0.25, 10], day });
  expect(linesOf(df)).toEqual([
    '   city       n      x  day',
    '0  Oslo       3   0.25  2024-03-01',
    '1  Lisbon  1200  10.00  null',
  ]);
  expect(inspect(df)).toBe(String(df));
});

test('the middle of a large frame is left out, even if its length is not known yet', () => {
  const df = new sb.DataFrame(Array.from({ length: 9 }, (_, i) => [i, 0, 0, -i]));
  expect(withOptions(SMALL, () => linesOf(df.filter(sb.col(0).gt(1))))).toEqual([
    '   0  …   3',
    '2  2  …  -2',
    '3  3  …  -3',
    '…  …  …   …',
    '8  8  …  -8',
    '[7 rows × 4 columns]',
  ]);
});

test('a wide transpose shows the ends of the original', () => {
  const tall = new sb.DataFrame({ a: Float64Array.from({ length: 1e6 }, (_, i) => i), b: 0.5 });
  expect(withOptions(SMALL, () => linesOf(tall.T.add(1)))).toEqual([
    '     0  …     999999',
    'a  1.0  …  1000000.0',
    'b  1.5  …        1.5',
    '[2 rows × 1,000,000 columns]',
  ]);
});

test('an outer label is shown once, under the names of the levels', () => {
  const df = new sb.DataFrame({ k: ['a', 'a', 'b'], j: [1, 2, 2], v: [5, 6, 7] });
  expect(linesOf(df.setIndex(['k', 'j']).get('v'))).toEqual([
    'k  j',
    'a  1  5',
    '   2  6',
    'b  2  7',
    'name: v, dtype: int64',
  ]);
});

test('wide characters take two columns, and control characters are escaped', () => {
  const df = new sb.DataFrame({ s: ['東京', 'e\u0301👍🏽', 'a\n\u001b'], n: [1, 2, 3] });
  expect(linesOf(df).slice(1)).toEqual([
    '0  東京       1',
    '1  e\u0301👍🏽        2',
    '2  a\\n\\u001b  3',
  ]);
  expect(linesOf(new sb.Series(['x'.repeat(1e6)]))[0]).toBe(`0  ${'x'.repeat(49)}…`);
});

test('empty things say so', () => {
  expect(linesOf(new sb.DataFrame({ a: [1] }).head(0))).toEqual(['  a', '[0 rows × 1 column]']);
  expect(String(new sb.DataFrame())).toBe('[0 rows × 0 columns]');
  expect(String(new sb.Index([]))).toBe('Index, length: 0, dtype: object');
});

test('a frame in an error message is named, and not computed', () => {
  const s = new sb.Series([1]);
  expect(() => s.head(s as never)).toThrow('found [Series]');
});
