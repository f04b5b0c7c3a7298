import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';

describe('pow', () => {
  it('is 1 for a base of 1 or an exponent of 0, whatever the other is', () => {
    const bases = new sb.Series([1, null, 2, null]);
    expect(bases.pow(new sb.Series([null, 0, null, 1])).toArray()).toEqual([1, 1, null, null]);
    expect(bases.pow(0).toArray()).toEqual([1, 1, 1, 1]);
    expect(bases.astype('float64').rpow(1).toArray()).toEqual([1, 1, 1, 1]);
  });
});

describe('round', () => {
  it('rounds the fractions among the objects of a Series', () => {
    const cells = new sb.Series([1.26, 'a', true, 2n ** 60n + 1n, null]);
    expect(cells.round(1).toArray()).toEqual([1.3, 'a', true, 2n ** 60n + 1n, null]);
  });
});

describe('itertuples', () => {
  it('gives each row, led by its label', () => {
    const df = new sb.DataFrame({ a: [1, null], b: ['x', 'y'] }, { index: ['p', 'q'] });
    expect([...df.itertuples()]).toEqual([
      ['p', 1, 'x'],
      ['q', null, 'y'],
    ]);
    expect([...df.itertuples({ index: false })]).toEqual(df.values);
  });

  it('goes on past one batch', () => {
    const rows = [...new sb.RangeIndex(40_000).toSeries().toFrame().itertuples()];
    expect([rows.length, rows.at(-1)]).toEqual([40_000, [39_999, 39_999]]);
  });
});

describe('categories that no row has', () => {
  const df = new sb.DataFrame({ c: ['x', 'x'], a: [1, 2], b: [5, 6] }).astype({
    c: new sb.CategoricalDtype(['x', 'y']),
  });
  const cells = (counts: sb.Series) => [...counts.items()].map((item) => item.flat().join(''));

  it('go only with the combinations of the other keys that occur', () => {
    const sizes = df.groupby(['c', 'a', 'b'], { observed: false }).size();
    expect(cells(sizes)).toEqual(['x151', 'x261', 'y150', 'y260']);
    expect(cells(df.valueCounts())).toEqual(['x151', 'x261', 'y150', 'y260']);
  });

  it('are counted as values, but make no group', () => {
    expect(cells(df.groupby('a').valueCounts())).toEqual(['1x51', '1y50', '2x61', '2y60']);
    expect(cells(df.groupby('c').get('a').valueCounts())).toEqual(['x11', 'x21']);
  });
});

describe('a column that was made of nothing', () => {
  it('takes the same types whether or not it was collected', () => {
    const df = new sb.DataFrame({ a: [1] }).reindex({ columns: ['a', 'none'] });
    for (const frame of [df, df.collectSync()]) {
      expect(frame.values).toEqual([[1, null]]);
      expect(frame.melt().get('value').dtype).toBe('int64');
      expect(sb.concat([frame.get('none'), new sb.Series(['x'])]).dtype).toBe('str');
    }
  });
});

describe('a collected transpose', () => {
  const df = new sb.DataFrame({ n: [2n ** 60n + 1n, 2], x: [0.5, 1], k: ['a', 'b'] }).astype({
    k: 'category',
  });

  it('gives each column its type back', () => {
    expect(df.T.collectSync().T.equals(df)).toBe(true);
    const numbers = df.get(['n', 'x']).T.collectSync().collectSync().T;
    expect(numbers.dtypes.toArray()).toEqual(['int64', 'float64']);
    expect(numbers.iat(0, 0)).toBe(2n ** 60n + 1n);
  });

  it('keeps the labels that it was given', () => {
    const back = df.T.setAxis(['p', 'q'], { axis: 1 }).setAxis(['u', 'v', 'w']).collectSync().T;
    expect([back.index.toArray(), back.columns.toArray()]).toEqual([
      ['p', 'q'],
      ['u', 'v', 'w'],
    ]);
    expect(back.dtypes.toArray()).toEqual(['int64', 'float64', 'category']);
  });
});

it('a constant column of floats makes integers floats', () => {
  const df = new sb.DataFrame({ n: [1, 2] }).assign({ c: 2 }).astype({ c: 'float64' });
  expect(df.get('n').mul(df.get('c')).dtype).toBe('float64');
});
