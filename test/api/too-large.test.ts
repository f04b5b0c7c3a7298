import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';

const endless = () => new sb.RangeIndex(1e12);
const million = () => new sb.RangeIndex(1e6);

describe('a result too large to hold', () => {
  it.each<[string, () => unknown, RegExp]>([
    ['labels', () => endless().toArray(), /1000000000000 values need at least 8000.0 GB/],
    ['rows', () => endless().toSeries().toFrame().values, /1000000000000 rows/],
    ['records', () => endless().toSeries().toRecords(), /1000000000000 rows/],
    ['a formula', () => endless().toSeries().add(1).collectSync(), /8000.0 GB/],
    ['one array', () => new sb.RangeIndex(2e8).toArray(), /200000000 values/],
    ['times', () => sb.dateRange('1970-01-01', '2200-01-01', { freq: 'ms' }), /7258118400001 rows/],
    ['draws', () => new sb.Series([1]).sample({ n: 1e12, replace: true }), /8000.0 GB/],
    ['bins', () => sb.cut([1, 2], 1e10).toArray(), /10000000000 bins/],
    [
      'a constant',
      () => new sb.DataFrame(0, { index: million(), columns: million() }),
      /1000000 rows and 1000000 columns/,
    ],
  ])('is an error that gives its size: %s', (_, make, size) => {
    expect(make).toThrow(sb.MemoryError);
    expect(make).toThrow(size);
  });

  it('may still be read in part', () => {
    expect(endless().toSeries().tail(1).toArray()).toEqual([1e12 - 1]);
  });
});
