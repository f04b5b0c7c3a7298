import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { CELLS, columnOf, exactly } from './cells.js';

const RUNS = { seed: 11, numRuns: 3 };

describeEverywhere('every dtype', () => {
  test.each(Object.keys(CELLS))('%s reads back as given, also through object and text', (dtype) => {
    const property = fc.property(columnOf(CELLS[dtype]), (cells) => {
      const series = new sb.Series(cells, { dtype });
      expect(series.dtype).toBe(dtype);
      const printable = dtype !== 'object' && dtype !== 'bool';
      for (const through of printable ? [dtype, 'object', 'str'] : [dtype, 'object']) {
        const back = series.iloc(sb.slice(1, null)).astype(through).astype(dtype);
        expect(exactly(back.toArray())).toEqual(exactly(cells.slice(1)));
      }
    });
    fc.assert(property, RUNS);
  });
});

test('a list takes the one type that holds all its values', () => {
  const lists: [unknown[], string][] = [
    [[1, null], 'int64'],
    [[1, Number.NaN], 'float64'],
    [[1, 2 ** 53], 'float64'],
    [[1, 2n ** 63n], 'uint64'],
    [[-1, 2n ** 63n], 'object'],
    [[Number.NaN, 'a'], 'str'],
    [[undefined, true], 'bool'],
    [[true, 1], 'object'],
    [['a', 'a', 1], 'object'],
    [[new Date(0)], 'datetime64[us]'],
    [[new sb.Timedelta(1)], 'timedelta64[ns]'],
    [[null], 'object'],
  ];
  for (const [list, dtype] of lists) expect(new sb.Series(list).dtype).toBe(dtype);
});

test('values survive a column that turns out to be of another kind', () => {
  const runs = fc.array(
    fc.tuple(fc.constantFrom(null, 1, 2.5, 'a', 'b', 'c', true, false), fc.nat(20)),
  );
  const property = fc.property(runs, (pairs) => {
    const cells = pairs.flatMap(([value, count]) => new Array(count).fill(value));
    expect(new sb.Series(cells).toArray()).toEqual(cells);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test('an object cell is the very value that was given', () => {
  const cells = [new Map(), () => 1, Symbol.iterator];
  const [map, fn, symbol] = new sb.Series(cells).iloc([0, 1, 2]).toArray();
  expect([map === cells[0], fn === cells[1], symbol === cells[2]]).toEqual([true, true, true]);
});
