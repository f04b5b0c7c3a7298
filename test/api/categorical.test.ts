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
