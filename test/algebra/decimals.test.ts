import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { CELLS, columnOf } from '../columns/cells.js';
import { describeEverywhere } from '../configurations.js';

const dtype = 'decimal(38, 4)';
const digits = (cell: unknown): bigint => BigInt(String(cell ?? 0).replace('.', ''));

describeEverywhere('decimals', () => {
  test('sum and sort exactly', () => {
    const property = fc.property(columnOf(CELLS[dtype]), (cells) => {
      const series = new sb.Series(cells, { dtype });
      const present = cells.filter((cell) => cell !== null).map(digits);
      expect(digits(series.sum())).toBe(present.reduce((a, b) => a + b, 0n));
      const sorted = series.sortValues().head(present.length).toArray();
      expect(sorted.map(digits)).toEqual(present.sort((a, b) => Number(a - b)));
    });
    fc.assert(property, { seed: 4, numRuns: 15 });
  });
});

test('decimals group and compare by digits that a float would lose', () => {
  const price = new sb.Series(['0.100000000000000001', '0.1', '0.10'], {
    dtype: 'decimal(38, 18)',
  });
  expect(price.gt(0.1).toArray()).toEqual([true, false, false]);
  expect(price.eq('0.100000000000000001').toArray()).toEqual([true, false, false]);
  expect(price.lt('0.1000000000000000005').toArray()).toEqual([false, true, true]);
  expect(price.lt(1e30).toArray()).toEqual([true, true, true]);
  const sums = new sb.DataFrame({ key: price, price }).groupby('key').get('price').sum();
  expect(sums.toArray()).toEqual(['0.200000000000000000', '0.100000000000000001']);
});

test('other arithmetic on decimals is in floats', () => {
  const price = new sb.Series(['1.50', '-2.25'], { dtype: 'decimal(20, 2)' });
  expect(price.mul(2).toArray()).toEqual([3, -4.5]);
  expect([price.mean(), price.median()]).toEqual([-0.375, -0.375]);
  expect(price.abs().cumsum().round(1).toArray()).toEqual([1.5, 3.8]);
  expect(new sb.DataFrame({ price, s: 'x' }).sum({ numericOnly: true }).toArray()).toEqual([
    '-0.75',
  ]);
  expect(price.astype('int8').toArray()).toEqual([1, -2]);
});

test('a conversion to a decimal rounds half away from zero, and refuses what does not fit', () => {
  expect(new sb.Series([1.005, -0.125, 1e-9, 12]).astype('decimal(4, 2)').toArray()).toEqual([
    '1.01',
    '-0.13',
    '0.00',
    '12.00',
  ]);
  for (const cell of ['99.995', '1e2', '.', '1.2.3']) {
    expect(() => new sb.Series([cell], { dtype: 'decimal(4, 2)' })).toThrow(
      `cannot convert '${cell}'`,
    );
  }
  const most = new sb.Series(['9'.repeat(38), '1'], { dtype: 'decimal(38, 0)' });
  expect(() => most.sum()).toThrow(sb.OverflowError);
});
