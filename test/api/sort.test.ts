import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const shop = () =>
  new sb.DataFrame(
    { city: ['b', 'a', null, 'a', 'b'], qty: [2, -5, 1, 3, 2] },
    { index: ['v', 'w', 'x', 'y', 'z'] },
  );

const labelsOf = (sorted: { index: sb.Index }): string => sorted.index.toArray().join(' ');

describeEverywhere('sorting', () => {
  test('each key has its own direction, and missing cells go where they are told', () => {
    const options = { ascending: [true, false], naPosition: 'first' } as const;
    expect(labelsOf(shop().sortValues(['city', 'qty'], options))).toBe('x y w v z');
    expect(labelsOf(shop().sortValues('city', { ascending: false }))).toBe('v z w y x');
  });

  test('key is called once, at the call, and its result is matched by position', () => {
    let calls = 0;
    const key = (qty: sb.Series): number[] => {
      calls++;
      return qty.toArray().map((n) => Math.abs(n as number));
    };
    const sorted = shop().sortValues('qty', { key });
    expect(calls).toBe(1);
    expect(labelsOf(sorted)).toBe('x v z y w');
    expect(() => shop().sortValues('qty', { key: () => [1] })).toThrow(/expected 5 values/);
  });

  test('columns sort by a row, or by their labels', () => {
    const df = new sb.DataFrame({ b: [3, 0], c: [1.5, 0], a: [2, 0] });
    expect(df.sortValues(0, { axis: 1 }).columns.toArray()).toEqual(['c', 'a', 'b']);
    expect(df.sortIndex({ axis: 1 }).dtypes.toArray()).toEqual(['int64', 'int64', 'float64']);
    expect(() => df.sortValues(9, { axis: 1 })).toThrow(sb.KeyError);
  });

  test('the other levels break ties unless told not to', () => {
    const df = new sb.DataFrame({ k: ['b', 'a', 'a'], n: [1, 1, 0] }).setIndex(['k', 'n']);
    expect(labelsOf(df.sortIndex({ level: 'n' }))).toBe('a,0 a,1 b,1');
    expect(labelsOf(df.sortIndex({ level: 'n', sortRemaining: false }))).toBe('a,0 b,1 a,1');
    const key = (level: sb.Index) => level.toArray().map((n) => -(n as number));
    expect(labelsOf(df.sortIndex({ level: 1, key }))).toBe('a,1 b,1 a,0');
  });

  test('object cells sort as Python would, or not at all', () => {
    const sorted = (cells: unknown[]) => new sb.Series(cells).sortValues().toArray();
    expect(sorted([2, true, null, 0.5])).toEqual([0.5, true, 2, null]);
    expect(sorted([['b'], ['ab', 2], ['ab']])).toEqual([['ab'], ['ab', 2], ['b']]);
    expect(() => sorted([1, 2, 3, 4, 'a'])).toThrow(/cannot compare 'a'/);
    expect(() => sorted([{}, {}])).toThrow(sb.DTypeError);
  });

  test('searchsorted counts missing cells as the greatest', () => {
    const s = new sb.Series([1, 3, 3, 3, 7, null]);
    expect(s.searchsorted([0, 3, 3.5, 9, null])).toEqual([0, 1, 4, 5, 5]);
    expect(s.searchsorted([3, null], { side: 'right' })).toEqual([4, 6]);
    const words = new sb.Series(['c', 'a', 'b']);
    expect(words.searchsorted('bb', { sorter: words.argsort() })).toBe(2);
    const days = new sb.Index([new Date('2024-01-01'), new Date('2024-02-01')]);
    expect(days.searchsorted('2024-01-15')).toBe(1);
    expect(() => words.searchsorted(1 as never)).toThrow(sb.DTypeError);
  });

  test('keep decides among the rows that tie for the last place', () => {
    const { qty } = shop().toDict('series');
    expect(labelsOf(qty.nlargest(2))).toBe('y v');
    expect(labelsOf(qty.nlargest(2, { keep: 'last' }))).toBe('y z');
    expect(labelsOf(qty.nlargest(2, { keep: 'all' }))).toBe('y v z');
    expect(() => shop().nsmallest(1, 'city')).toThrow(sb.DTypeError);
  });
});

test('only the rows that nlargest gives are sorted', () => {
  expect(shop().nlargest(2, 'qty').explain()).toContain('top 2');
});

test('options that cannot be used are refused at the call', () => {
  expect(() => shop().sortValues('qty', { ascending: [true, false] })).toThrow(sb.ValueError);
  expect(() => shop().sortValues('qyt' as never)).toThrow(sb.KeyError);
  expect(() => shop().sortIndex({ naPosition: 'middle' as never })).toThrow(sb.ValueError);
});
