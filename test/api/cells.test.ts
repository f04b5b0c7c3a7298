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
