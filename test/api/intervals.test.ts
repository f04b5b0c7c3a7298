import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

const shown = (index) => index.toArray().map(String);

describe('intervalRange', () => {
  test('takes any three of its four', () => {
    expect(shown(sb.intervalRange(0, 2))).toEqual(['(0, 1]', '(1, 2]']);
    expect(shown(sb.intervalRange(0, 1, { periods: 2 }))).toEqual(['(0, 0.5]', '(0.5, 1]']);
    expect(shown(sb.intervalRange({ end: 5, periods: 1, freq: 2, closed: 'left' }))).toEqual([
      '[3, 5)',
    ]);
    expect(() => sb.intervalRange(0, 1, { periods: 2, freq: 1 })).toThrow('three of');
    expect(() => sb.intervalRange(0, 1, { freq: 0 })).toThrow(sb.ValueError);
  });

  test('steps through times and durations', () => {
    const months = sb.intervalRange(new sb.Timestamp('2024-01-01'), { periods: 2, freq: 'MS' });
    expect(months.lengths.days.toArray()).toEqual([31, 29]);
    expect(months.getLoc(new sb.Timestamp('2024-02-10'))).toBe(1);
    expect(sb.intervalRange(new sb.Timedelta('0D'), new sb.Timedelta('2D')).length).toBe(2);
  });
});

describe('an IntervalIndex', () => {
  const bins = sb.IntervalIndex.fromTuples(
    [
      [5, 9],
      [0, 2],
      [2, 3],
    ],
    { name: 'bin' },
  );

  test('knows its ends', () => {
    expect([
      bins instanceof sb.IntervalIndex,
      new sb.Index([1]) instanceof sb.IntervalIndex,
    ]).toEqual([true, false]);
    expect([bins.left.toArray(), bins.right.toArray(), bins.toTuples()[0]]).toEqual([
      [5, 0, 2],
      [9, 2, 3],
      [5, 9],
    ]);
    expect([bins.closed, bins.isOverlapping, bins.isNonOverlappingMonotonic]).toEqual([
      'right',
      false,
      false,
    ]);
    expect([bins.setClosed('both').isOverlapping, bins.setClosed('both').name]).toEqual([
      true,
      'bin',
    ]);
    expect(bins.overlaps(new sb.Interval(2, 5))).toEqual([false, false, true]);
  });

  test('finds points', () => {
    expect(bins.contains(2)).toEqual([false, true, false]);
    expect(bins.getIndexer([0, 2, 2.5, 4, 9, null])).toEqual([-1, 1, 2, -1, 0, -1]);
    expect(bins.getIndexer([new sb.Interval(2, 3)])).toEqual([2]);
    expect(() => new sb.Series([1, 2, 3], { index: bins }).loc(4)).toThrow(sb.KeyError);
    expect(sb.cut([1, 1, 7], [0, 5, 9]).valueCounts().loc(3)).toBe(2);
  });

  test('gives cut its bins', () => {
    expect(sb.cut([6, 4, 1], bins).codes).toEqual([0, -1, 1]);
    expect(() => sb.cut([1], bins.setClosed('both'))).toThrow('overlap');
  });
});
