// The accessors on each kind of column, and the methods that change a table's shape.
import { expect, test } from 'vitest';
import * as sb from '../../../lib/index.js';
import { describeEverywhere } from '../../configurations.js';

describeEverywhere('text accessors', () => {
  test('a categorical gives the results of its values', () => {
    const { str } = new sb.Series(['a b', null, 'c', 'a b'], { dtype: 'category' });
    expect(str.upper().toArray()).toEqual(['A B', null, 'C', 'A B']);
    expect(str.contains('[b]').toArray()).toEqual([true, false, false, true]);
    expect(str.split({ expand: true }).get(1).toArray()).toEqual(['b', null, null, 'b']);
  });

  test('object cells may be text, lists, objects or none of them', () => {
    const cells = ['a😀', ['x', 'y', 'z'], 5, null, [1]];
    const { str } = new sb.Series(cells);
    expect(str.len().toArray()).toEqual([2, 3, null, null, 1]);
    expect(str.get(-1).toArray()).toEqual(['😀', 'z', null, null, 1]);
    expect(str.slice(1).toArray()).toEqual(['😀', ['y', 'z'], null, null, []]);
    expect(str.join('-').toArray()).toEqual(['a-😀', 'x-y-z', null, null, null]);
    expect(str.startswith('a').toArray()).toEqual([true, null, null, null, null]);
    const more = new sb.Series([...cells, { k: 7 }]).str;
    expect(more.len().toArray()).toEqual([2, 3, null, null, 1, 1]);
    expect(more.get('k').toArray()).toEqual([null, null, null, null, null, 7]);
  });

  test('a part of a split is text, whether or not the lists were collected', () => {
    const lists = new sb.Series(['a-b', 'c', null]).str.split('-');
    for (const source of [lists, lists.collectSync()]) {
      expect(source.str.get(1).toArray()).toEqual(['b', null, null]);
      expect([1, 5].map((at) => source.str.get(at).dtype)).toEqual(['str', 'str']);
    }
  });

  test('a wide split has a column for each part', () => {
    const wide = new sb.Series([[...'abcdefghijkl'].join(), 'x', null, 'y,z']).str.split(',', {
      expand: true,
    });
    expect(wide.shape).toEqual([4, 12]);
    expect(wide.get(1).toArray()).toEqual(['b', null, null, 'z']);
  });

  test('cat aligns by label, and takes lists by position', () => {
    const own = new sb.Series(['a', 'b'], { index: [1, 2] });
    const other = new sb.Series(['x', 'y'], { index: [3, 2] });
    expect(own.str.cat([other, ['1', '2']], { sep: '-' }).toArray()).toEqual([null, 'b-y-2']);
    expect(own.str.cat(other, { join: 'outer', naRep: '?' }).toArray()).toEqual(['a?', 'by', '?x']);
    expect(() => own.str.cat(['1'])).toThrow('expected 2 values');
    expect(() => own.str.cat([1, 2] as never)).toThrow(sb.DTypeError);
  });

  test('lists and structs are taken apart', () => {
    const { list } = new sb.Series([[1, 2], null, [3]]);
    expect(list.get(sb.slice(1)).toArray()).toEqual([[2], null, []]);
    expect(list.flatten().dtype).toBe('int64');
    expect(() => list.get(1).toArray()).toThrow('at least 2 items');
    const { struct } = new sb.Series([{ a: 1 }, null, { b: 'x', a: 2 }]);
    expect(struct.explode().values).toEqual([
      [1, null],
      [null, null],
      [2, 'x'],
    ]);
    expect(struct.field(1).name).toBe('b');
    expect(() => struct.field('c').toArray()).toThrow(sb.KeyError);
  });
});

test('structs from a file have their fields', () => {
  const bytes = new sb.DataFrame({ s: [{ a: 'b', b: 2 }, null, { a: null, b: 3 }] }).toParquet();
  const { struct } = sb.readParquet(bytes).get('s');
  expect(struct.explode().values).toEqual([
    ['b', 2],
    [null, null],
    [null, 3],
  ]);
});

test('an Index gives an Index, levels or an array', () => {
  const { str } = new sb.Index(['a_x', 'b'], { name: 'key' });
  expect(str.upper().names).toEqual(['key']);
  expect(str.split('_', { expand: true }).toArray()).toEqual([
    ['a', 'x'],
    ['b', null],
  ]);
  expect(str.getDummies('_', { dtype: 'bool' }).names).toEqual(['a', 'b', 'x']);
  expect(str.endswith('b')).toEqual([false, true]);
  expect(str.extract('_(.)').index.toArray()).toEqual([0, 1]);
});

test('an empty column keeps its shape', () => {
  const { str } = new sb.Series([], { dtype: 'str' });
  expect(str.extract('(a)(b)').shape).toEqual([0, 2]);
  expect(str.extractall('(a)').shape).toEqual([0, 1]);
  expect(str.split({ expand: true }).shape).toEqual([0, 0]);
  expect(str.getDummies().shape).toEqual([0, 0]);
  expect(str.cat({ sep: '-' })).toBe('');
});

test('columns of other types are refused', () => {
  expect(() => new sb.Series([1]).str).toThrow('expected text, found int64');
  expect(() => sb.MultiIndex.fromArrays([['a'], ['b']]).str).toThrow('one level');
  expect(() => new sb.Series(['a']).list).toThrow(sb.DTypeError);
  expect(() => new sb.Series([[1], 2]).list.len().toArray()).toThrow('found 2');
  expect(() => new sb.Series([[1]]).struct.explode().shape).toThrow(sb.DTypeError);
});
