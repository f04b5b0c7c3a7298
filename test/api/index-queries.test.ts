import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

test('a CategoricalIndex has the members of cat', () => {
  const index = new sb.CategoricalIndex(['b', null, 'a'], { name: 'k' });
  expect([index.codes, index.ordered]).toEqual([[1, -1, 0], false]);
  const wider = index.addCategories('c').asOrdered();
  expect([wider.categories.toArray(), wider.ordered, wider.name]).toEqual([
    ['a', 'b', 'c'],
    true,
    'k',
  ]);
  expect(wider).toBeInstanceOf(sb.CategoricalIndex);
});

test('inferredType looks into object labels', () => {
  const lists = [[1], [1.5], [1, 'a'], ['a', 1.5], [], [new sb.Interval(0, 1)]];
  expect(lists.map((list) => new sb.Index(list).inferredType)).toEqual([
    'integer',
    'floating',
    'mixed-integer',
    'mixed',
    'empty',
    'interval',
  ]);
});

test('sliceIndexer goes backwards to the first row', () => {
  const s = new sb.Series([1, 2, 3], { index: ['a', 'b', 'c'] });
  expect(s.iloc(s.index.sliceIndexer('b', 'a', { step: -1 })).toArray()).toEqual([2, 1]);
});

test('getLocLevel gives the places and the other levels', () => {
  const index = sb.MultiIndex.fromArrays([
    ['a', 'b', 'b'],
    [1, 1, 2],
  ]);
  const [place, rest] = index.getLocLevel('b');
  expect([place, rest.toArray()]).toEqual([sb.slice(1, 3), [1, 2]]);
  expect(index.getLocLevel(sb.tuple('b', 2))).toEqual([2, null]);
  expect(index.getLocLevel(2, { level: 1, dropLevel: false })[1].toArray()).toEqual([['b', 2]]);
});
