import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

describeEverywhere('within each group', () => {
  const df = new sb.DataFrame({ k: ['b', 'a', null, 'b', 'a', 'b'], n: [1, 5, 0, 1, null, 3] });

  test('take counts from either end', () => {
    const taken = df.groupby('k').take([-1, 0]);
    expect(taken.index.toArray()).toEqual([
      ['a', 4],
      ['a', 1],
      ['b', 5],
      ['b', 0],
    ]);
    for (const place of [2, -3])
      expect(() => df.groupby('k').take([place]).values).toThrow('out of bounds');
  });

  test('ties are in order, and a missing cell is not', () => {
    expect(df.groupby('k').get('n').isMonotonicIncreasing.toArray()).toEqual([false, true]);
  });

  test('corrwith pairs namesakes', () => {
    const other = df.get(['n']).neg().assign({ m: 1 });
    const result = df.groupby('k').corrwith(other);
    expect(result.columns.toArray()).toEqual(['n', 'm']);
    expect(result.round(9).values).toEqual([
      [null, null],
      [-1, null],
    ]);
    expect(df.groupby('k').corrwith(other, { drop: true }).shape).toEqual([2, 1]);
  });
});
