import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

const a = new sb.Series([1, 2, null], { index: ['c', 'a', 'd'], name: 'v' });
const b = new sb.Series([10, 20, 30], { index: ['a', 'b', 'c'], name: 'w' });
const grid = new sb.DataFrame({ y: [1, -2], x: [-3, 4] }, { index: ['q', 'p'] });
const entries = (series) => series.index.toArray().map((label, i) => [label, series.toArray()[i]]);
const byLabel = (series) =>
  entries(series)
    .map((entry) => entry.join(':'))
    .join(' ');

describe('operators', () => {
  test('different labels give their sorted union, and equal ones keep their order', () => {
    expect(byLabel(a.add(b))).toBe('a:12 b: c:31 d:');
    expect(byLabel(a.add(new sb.Series([5, 5, 5], { index: ['c', 'a', 'd'] })))).toBe('c:6 a:7 d:');
  });

  test('a name survives only if both sides have it', () => {
    expect([a.add(a).name, a.add(b).name, a.add([1, 2, 3]).name]).toEqual(['v', null, 'v']);
  });

  test('fillValue stands in on one side, never on both', () => {
    expect(byLabel(a.rsub(b, { fillValue: 0 }))).toBe('a:8 b:20 c:29 d:');
  });

  test('repeated labels multiply, unless the labels are equal', () => {
    const twice = new sb.Series([1, 2], { index: ['a', 'a'] });
    expect(twice.add(twice).toArray()).toEqual([2, 4]);
    expect(twice.add(sb.concat([twice, b.tail(1)])).toArray()).toEqual([2, 3, 3, 4, null]);
  });

  test('a Series runs along the columns, or with axis along the rows', () => {
    expect(grid.mul(new sb.Series({ x: 10, z: 1 })).values).toEqual([
      [-30, null, null],
      [40, null, null],
    ]);
    expect(grid.sub(grid.get('y'), { axis: 0 }).values).toEqual([
      [0, -4],
      [0, 6],
    ]);
    expect(() => grid.add([1, 2, 3])).toThrow(/expected 2 values, one for each column/);
  });

  test('a column that one side lacks is missing, whatever the other holds', () => {
    const text = new sb.DataFrame({ t: ['x'], n: [1] });
    expect(text.mul(text.get(['n'])).values).toEqual([[1, null]]);
  });

  test('level repeats a flat Series along a MultiIndex', () => {
    const deep = new sb.Series([1, 2, 3], {
      index: [sb.tuple('b', 0), sb.tuple('a', 0), sb.tuple('b', 1)],
    });
    expect(deep.mul(b, { level: 0 }).toArray()).toEqual([20, 20, 60]);
  });

  test('columns of one frame line up with no join and no query', () => {
    const kept = grid.filter(grid.get('x').gt(0));
    expect(kept.get('x').add(kept.get('y')).recipe.known.rows).toBe(kept.frame.rows);
  });

  test('a wide block stays one run', () => {
    const wide = new sb.DataFrame({ u: [...Array(500).keys()], v: new Array(500).fill(1) }).T;
    const every2nd = wide.iloc(sb.slice(), sb.slice(null, null, 2));
    const results = [wide.add(every2nd), wide.sub(wide.mean()), wide.where(wide.gt(3), 0)];
    expect(results.map(({ frame }) => frame.columns.length)).toEqual([1, 1, 1]);
    expect(results[0].values[0].slice(0, 3)).toEqual([0, null, 4]);
  });

  test('a chain of 20,000 steps is computed', () => {
    let chain = new sb.Series([0]);
    for (let i = 0; i < 20_000; i++) chain = chain.add(1);
    expect(chain.toArray()).toEqual([20_000]);
  });

  test('an Index goes by position', () => {
    const labels = new sb.Index([1, 2], { name: 'n' });
    expect([labels.rsub([5, 5]).toArray(), labels.neg().names, labels.ge(2)]).toEqual([
      [4, 3],
      ['n'],
      [false, true],
    ]);
  });
});

describe('reindex and align', () => {
  const steps = new sb.Series([1, 2, 3], { index: [0, 10, 20] });

  test('fillValue goes to new labels only', () => {
    expect(a.reindex(['d', 'z', 'a'], { fillValue: 0 }).toArray()).toEqual([null, 0, 2]);
    expect(grid.reindex({ columns: ['x', 'k'], fillValue: 7 }).values).toEqual([
      [-3, 7],
      [4, 7],
    ]);
  });

  test.each([
    [{ method: 'ffill' }, [null, 1, 1, 2, 3]],
    [{ method: 'bfill' }, [1, 2, 2, 2, null]],
    [{ method: 'nearest' }, [1, 1, 2, 2, 3]],
    [{ method: 'ffill', limit: 1 }, [null, 1, null, 2, 3]],
    [{ method: 'bfill', limit: 1 }, [1, null, 2, 2, null]],
    [{ method: 'nearest', tolerance: 1 }, [1, 1, null, 2, null]],
  ])('%o', (options, expected) => {
    expect(steps.reindex([-1, 1, 5, 10, 25], options).toArray()).toEqual(expected);
  });

  test('labels that repeat, or a method on unsorted labels, are refused', () => {
    expect(() => sb.concat([a, a]).reindex(['a']).length).toThrow(/duplicates/);
    expect(() => a.reindex(['b'], { method: 'ffill' }).length).toThrow(/in order/);
  });

  test('the halves of an alignment share their rows', () => {
    const [left, right] = a.align(b, { join: 'inner' });
    expect([byLabel(left), byLabel(right)]).toEqual(['c:1 a:2', 'c:30 a:10']);
    expect(left.frame.rows).toBe(right.frame.rows);
  });
});

describe('choosing cells', () => {
  test('a label that the condition lacks is replaced, by where and by mask', () => {
    expect(b.where(a.gt(1), 0).toArray()).toEqual([10, 0, 0]);
    expect(b.mask(a.gt(1), 0).toArray()).toEqual([0, 0, 30]);
  });

  test('a column widens only if it is given a cell that needs it', () => {
    expect(grid.where(grid.gt(-3), 0.5).dtypes.toArray()).toEqual(['int64', 'float64']);
    const sizes = new sb.Series(['S', 'L']).astype('category');
    expect(sizes.mask(sizes.eq('S'), 'L').dtype).toBe('category');
  });

  test('clip takes a missing bound for none', () => {
    expect(b.clip([15, null, 0], 25).toArray()).toEqual([15, 20, 25]);
  });

  test('the first case that holds wins', () => {
    expect(
      b
        .caseWhen([
          [b.gt(25), 2],
          [b.gt(15), 1],
        ])
        .toArray(),
    ).toEqual([10, 1, 2]);
  });

  test('isin never converts or rounds', () => {
    expect(new sb.Series([2n ** 53n + 1n, 8, null]).isin([2 ** 53, '8', null]).toArray()).toEqual([
      false,
      false,
      true,
    ]);
  });
});

describe('combining and comparing', () => {
  test('combineFirst patches cells and adds labels', () => {
    expect(byLabel(a.combineFirst(b))).toBe('a:2 b:20 c:1 d:');
  });

  test('combine calls its function at the call, once for each label', () => {
    const calls = [];
    const result = a.combine(b, (x, y) => calls.push([x, y]), { fillValue: 0 });
    expect(calls).toEqual([
      [2, 10],
      [0, 20],
      [1, 30],
      [null, 0],
    ]);
    expect(result.toArray()).toEqual([1, 2, 3, 4]);
  });

  test('equals wants the same types and order, and takes missing for equal', () => {
    const others = [a.rename('z'), a.astype('float64'), a.sortIndex(), a.toArray()];
    expect(others.map((other) => a.equals(other))).toEqual([true, false, false, false]);
  });

  test('compare keeps only what differs', () => {
    const result = grid.compare(grid.clip({ upper: 2 }));
    expect([result.index.toArray(), result.columns.toArray(), result.values]).toEqual([
      ['p'],
      [
        ['x', 'self'],
        ['x', 'other'],
      ],
      [[4, 2]],
    ]);
  });
});
