import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const _ = null;
const ROWS = [
  [_, 1.5, 2.5],
  [_, _, _],
  [3.5, _, 4.5],
  [5.5, 6.5, 7.5],
];

describeEverywhere('missing cells', () => {
  describe.each(['columns', 'a block'])('in %s', (layout) => {
    const frame = () => {
      const columns = new sb.DataFrame(ROWS);
      return layout === 'columns' ? columns : columns.T.collectSync().T.collectSync();
    };

    test('dropna counts the cells of each row or column', () => {
      const kept = (options) => frame().dropna(options).index.toArray();
      expect(kept()).toEqual([3]);
      expect(kept({ how: 'all' })).toEqual([0, 2, 3]);
      expect(kept({ thresh: 2, subset: [0, 2] })).toEqual([2, 3]);
      expect(
        frame()
          .dropna({ axis: 1, subset: [0, 3] })
          .columns.toArray(),
      ).toEqual([1, 2]);
    });

    test('fillna takes a value for each column, and stops at its limit', () => {
      const filled = frame().fillna(new Map([[1, 0]]), { limit: 1 });
      expect(filled.values).toEqual(ROWS.with(1, [_, 0, _]));
      expect(frame().fillna(frame().max()).values[1]).toEqual([5.5, 6.5, 7.5]);
    });

    test('interpolate runs along either axis', () => {
      expect(frame().interpolate().get(2).toArray()).toEqual([2.5, 3.5, 4.5, 7.5]);
      expect(frame().interpolate({ axis: 1 }).values).toEqual(ROWS.with(2, [3.5, 4, 4.5]));
    });

    test('replace swaps values', () => {
      expect(frame().replace([1.5, 2.5, _], [2.5, 1.5, 0]).values[0]).toEqual([0, 2.5, 1.5]);
    });
  });
});

test('a column changes type only when it is given a value that it cannot hold', () => {
  const frame = new sb.DataFrame({ full: [1, 2], gap: [1, _], text: ['a', 'b'] });
  expect(frame.fillna(0.5).dtypes.toArray()).toEqual(['int64', 'float64', 'str']);
  expect(frame.replace(2, 'two').dtypes.toArray()).toEqual(['object', 'int64', 'str']);
  expect(frame.get(['full', 'gap']).interpolate().dtypes.toArray()).toEqual(['int64', 'float64']);
});

test('a categorical takes only its own categories', () => {
  const sizes = new sb.Series(['S', _, 'L']).astype('category');
  expect(sizes.fillna('L').dtype).toBe('category');
  expect(sizes.replace({ S: 'L', L: 'S' }).toArray()).toEqual(['L', _, 'S']);
  expect(() => sizes.fillna('M').toArray()).toThrow(/categories/);
});

test('limitArea tells gaps from ends', () => {
  const s = new sb.Series([_, 1, _, 3, _]);
  expect(s.ffill({ limitArea: 'inside' }).toArray()).toEqual([_, 1, 1, 3, _]);
  expect(s.bfill({ limitArea: 'outside' }).toArray()).toEqual([1, 1, _, 3, _]);
  const ends = s.interpolate({ limitArea: 'outside', limitDirection: 'both' });
  expect(ends.toArray()).toEqual([1, 1, _, 3, 3]);
});

test('interpolating by label finds neighbours by label', () => {
  const s = new sb.Series([0, 100, _, 8], { index: [0, 50, 1, 4] });
  expect(s.interpolate('index').toArray()).toEqual([0, 100, 2, 8]);
});

test('patterns rewrite text, or take the whole cell for another kind of value', () => {
  const s = new sb.Series(['ab-ab', 'c', _]);
  expect(s.replace('(?P<x>a)(b)', '\\2\\g<x>', { regex: true }).toArray()).toEqual([
    'ba-ba',
    'c',
    _,
  ]);
  expect(s.replace(/-/, _).toArray()).toEqual([_, 'c', _]);
  expect(s.replace('a.', 'x').toArray()).toEqual(s.toArray());
});

test('asof looks back past missing cells, in sorted labels', () => {
  const s = new sb.Series([1, _, 3], { index: [10, 20, 30] });
  expect(s.asof([5, 25, 30]).toArray()).toEqual([_, 1, 3]);
  expect(() => s.setAxis([2, 1, 3]).asof(2)).toThrow(/sorted/);
});

test('the first and last valid labels are null when there is no cell', () => {
  const s = new sb.Series([_, 1, _], { index: ['a', 'b', 'c'] });
  expect([s.firstValidIndex(), s.lastValidIndex(), s.hasnans]).toEqual(['b', 'b', true]);
  expect(s.head(1).firstValidIndex()).toBeNull();
});

test("SciPy's methods of interpolate go by the labels, and fill only inside", () => {
  const series = new sb.Series([_, 1, _, _, _, 9, _], { index: [0, 1, 2, 5, 8, 9, 10] });
  expect(series.interpolate('nearest').toArray()).toEqual([_, 1, 1, 1, 9, 9, _]);
  expect(series.interpolate('zero').toArray()).toEqual([_, 1, 1, 1, 1, 9, _]);
  expect(series.interpolate('slinear').toArray()).toEqual([_, 1, 2, 5, 8, 9, _]);
});
