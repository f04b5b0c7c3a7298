import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';

describe('an Interval', () => {
  const upper = () => new sb.Interval(2, 9);
  const bins = sb.cut([1, 5, 7], [0, 2, 9]);

  it('equals another with the same ends and sides', () => {
    expect(upper().eq(upper())).toBe(true);
    expect(upper().ne(new sb.Interval(2, 9, { closed: 'left' }))).toBe(true);
    expect(bins.eq(upper() as never)).toEqual([false, true, true]);
    expect(bins.equals(sb.cut([1, 5, 7], [0, 2, 9]))).toBe(true);
  });

  it('is found as a label, on either axis', () => {
    expect(bins.valueCounts().loc(upper() as never)).toBe(2);
    const wide = bins.valueCounts().toFrame().T;
    expect(wide.get(upper() as never).toArray()).toEqual([2]);
  });

  it('reads back as it was given', () => {
    const cells = [new sb.Interval(-Infinity, -1.5, { closed: 'neither' }), upper()];
    expect(new sb.Series(cells).toArray()).toEqual(cells);
  });

  it('labels the counts of valueCounts with bins', () => {
    const cells = new sb.Series([1, 2, 3, 9, null]);
    const counts = cells.valueCounts({ bins: 2 });
    expect(counts.index.toArray().map(String)).toEqual(['(0.991, 5]', '(5, 9]']);
    expect(counts.toArray()).toEqual([3, 1]);
    expect(cells.valueCounts({ bins: [0, 2, 4], normalize: true }).toArray()).toEqual([0.4, 0.2]);
  });
});
