import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

const SIZES = { categories: ['S', 'M', 'L'], ordered: true };
const size = new sb.Series(new sb.Categorical(['L', null, 'S', 'other'], SIZES));

test('an ordered categorical compares by the order of its categories', () => {
  expect(size.gt('M').toArray()).toEqual([true, false, false, false]);
  expect(size.eq('other').toArray()).toEqual([false, false, false, false]);
  expect(() => size.gt('other').toArray()).toThrow("'other' is not one of the categories");
  expect(() => size.cat.asUnordered().gt('M')).toThrow(sb.DTypeError);
  expect(() => size.lt(size.cat.reorderCategories(['L', 'M', 'S'])).toArray()).toThrow(
    /same categories/,
  );
});

test('only a category can go among the cells', () => {
  const filled = size.where(size.eq('L'), 'M');
  expect([filled.dtype, filled.toArray()]).toEqual(['category', ['L', 'M', 'M', 'M']]);
  expect(() => size.where(size.eq('L'), 'XL').toArray()).toThrow(sb.DTypeError);
});

test('categories that were listed alike are one type', () => {
  const more = new sb.Series(sb.Categorical.fromCodes([1, -1], SIZES));
  expect(sb.concat([size, more]).cat.codes.toArray()).toEqual([2, -1, 0, -1, 1, -1]);
  expect(() => sb.Categorical.fromCodes([3], SIZES).toArray()).toThrow(
    'expected codes from -1 to 2, found 3',
  );
});

test('changing the categories keeps values, and renaming keeps codes', () => {
  expect(size.cat.setCategories(['L', 'XL']).cat.codes.toArray()).toEqual([0, -1, -1, -1]);
  expect(size.cat.renameCategories((name) => name.toLowerCase()).toArray()).toEqual([
    'l',
    null,
    's',
    null,
  ]);
  expect(size.cat.removeUnusedCategories().cat.categories.toArray()).toEqual(['S', 'L']);
  expect(() => size.cat.addCategories('M')).toThrow("found 'M' twice");
  expect(() => size.cat.removeCategories('XL')).toThrow(sb.ValueError);
});

test('map keeps a categorical whose categories stay distinct', () => {
  const lower = size.map((it) => it.toLowerCase(), { naAction: 'ignore' });
  expect([lower.cat.categories.toArray(), lower.max()]).toEqual([['s', 'm', 'l'], 'l']);
  expect(size.map({ S: 1, L: 1 }).dtype).toBe('int64');
  expect(size.map((it) => it ?? '?').toArray()).toEqual(['L', '?', 'S', '?']);
  expect(() => size.map((it) => it.length)).toThrow('(at row 1)');
});

test('setCategories can rename by position', () => {
  expect(size.cat.setCategories(['s'], { rename: true }).toArray()).toEqual([
    null,
    null,
    's',
    null,
  ]);
});

test('categoricals are equal or not only if they have the same categories', () => {
  const loose = size.cat.asUnordered();
  const turned = loose.cat.reorderCategories(['L', 'M', 'S']);
  expect(loose.eq(turned).toArray()).toEqual([true, false, true, false]);
  expect(() => loose.ne(loose.cat.addCategories('XL')).toArray()).toThrow(/same categories/);
});

test('a Categorical has the methods of its cells', () => {
  const sizes = new sb.Categorical(['L', null, 'S'], SIZES);
  expect([sizes.max(), sizes.isna(), sizes.gt('M')]).toEqual([
    'L',
    [false, true, false],
    [true, false, false],
  ]);
  expect(sizes.fillna('M').sortValues().codes).toEqual([0, 1, 2]);
  expect(sizes.removeUnusedCategories().categories.toArray()).toEqual(['S', 'L']);
  expect(sizes.valueCounts().toArray()).toEqual([1, 0, 1]);
});

test('the bins of a list or an Index go by position', () => {
  const series = new sb.Series([1, 2, 4], { index: [20, 0, 10] });
  expect(
    series
      .groupby(sb.cut(series.index, [-1, 5, 25]))
      .sum()
      .toArray(),
  ).toEqual([2, 5]);
  expect(sb.qcut([9, 1, 5, 3], 2, { labels: false })).toEqual([1, 0, 1, 0]);
});

test('bins as text have floats at both ends where pandas has', () => {
  const text = (edges: number[]) =>
    sb
      .cut(new sb.Series([3, 7]), edges)
      .astype('str')
      .toArray();
  expect(text([0, 5, 10])).toEqual(['(0, 5]', '(5, 10]']);
  expect(text([-0.5, 0, 5, 10])).toEqual(['(0.0, 5.0]', '(5.0, 10.0]']);
  expect(text([-5, 5, Infinity])).toEqual(['(-5.0, 5.0]', '(5.0, inf]']);
  expect(text([0, 5])).toEqual(['(0.0, 5.0]', null]);
});

test('a categorical stays one when it is filled from a column, or a function picks from it', () => {
  const filled = size.fillna(new sb.Series(['XL', 'M', 'XL', null]));
  expect([filled.dtype, filled.toArray()]).toEqual(['category', ['L', 'M', 'S', null]]);
  expect(() => size.fillna(new Map([[1, 'XL']])).toArray()).toThrow("'XL' is not one of");
  const groups = size.groupby([0, 0, 1, 1]);
  expect(groups.agg((cells) => cells.iat(0)).cat.codes.toArray()).toEqual([2, 0]);
  expect(groups.agg(() => 'other').dtype).toBe('str');
});

test('bins that are made group by group stay categorical, and numbers are described as numbers', () => {
  const series = new sb.Series([1, 9, 30, 20]);
  const bins = series
    .groupby([0, 0, 1, 1])
    .transform((s) => sb.cut(s, 2, { labels: ['lo', 'hi'] }));
  expect(bins.cat.codes.toArray()).toEqual([0, 1, 1, 0]);
  expect(series.astype('category').describe().dtype).toBe('int64');
});
