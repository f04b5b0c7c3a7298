import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const hours = (...list: number[]) => list.map((hour) => new Date(Date.UTC(2024, 0, 1, hour)));

describeEverywhere('what a window leaves behind', () => {
  test('a huge value or an infinity leaves no trace', () => {
    const rest = Array.from({ length: 60 }, (_, i) => 0.25 * (i % 5));
    for (const outlier of [1e300, 1e17, Infinity]) {
      for (const name of ['sum', 'mean', 'var']) {
        const after = new sb.Series([outlier, ...rest]).rolling(2).agg(name).toArray().slice(2);
        expect(after).toEqual(new sb.Series(rest).rolling(2).agg(name).toArray().slice(1));
      }
    }
  });

  test("a constant's mean is that constant, and its variance 0", () => {
    const tenths = new sb.Series(new Array(70).fill(0.1));
    for (const windows of [tenths.rolling(3), tenths.expanding(3)]) {
      expect(new Set(windows.mean().toArray().slice(2))).toEqual(new Set([0.1]));
      expect(new Set(windows.var().toArray().slice(2))).toEqual(new Set([0]));
    }
  });

  test('running integers are exact, and overflow only if a result does', () => {
    const most = 2n ** 63n - 1n;
    const swing = new sb.Series([0, 0, -most, most, most, -most]);
    expect(swing.cumsum().toArray()).toEqual([0, 0, -most, 0, most, 0]);
    expect(() => new sb.Series([most, 0, 0, 1]).cumsum().toArray()).toThrow(/does not fit int64/);
    expect(new sb.Series([1, 1, 0, most, most, most, 1]).cumprod().toArray().at(-1)).toBe(0);
    expect(() => new sb.Series([2 ** 32, 2 ** 32]).cumprod().toArray()).toThrow(/does not fit/);
  });

  test('a running product survives factors whose own product is too large', () => {
    const powers = [-500, -500, 0, 600, 600, 0, 0].map((power) => 2 ** power);
    expect(new sb.Series(powers).cumprod().toArray().at(-1)).toBe(2 ** 200);
  });
});

describe('rolling', () => {
  const s = new sb.Series([1, 2, 4, 8, 16]);

  test.each([
    [{}, [1, 3, 6, 12, 24]],
    [{ closed: 'left' }, [null, 1, 3, 6, 12]],
    [{ closed: 'both' }, [1, 3, 7, 14, 28]],
    [{ closed: 'neither' }, [null, 1, 2, 4, 8]],
    [{ step: 2 }, [1, 6, 24]],
  ])('by count, with %o', (options, sums) => {
    expect(
      s
        .rolling(2, { minPeriods: 1, ...options })
        .sum()
        .toArray(),
    ).toEqual(sums);
  });

  test('an even window has more rows before its centre than after', () => {
    expect(s.rolling(4, { center: true }).sum().toArray()).toEqual([null, null, 15, 30, null]);
  });

  test('by time, a window ends at its own row among equal times', () => {
    const timed = s.setAxis(hours(0, 1, 1, 2, 5));
    expect(timed.rolling('2h').sum().toArray()).toEqual([1, 3, 7, 14, 16]);
    expect(timed.rolling('2h', { closed: 'left' }).sum().toArray()).toEqual([null, 1, 1, 7, null]);
    expect(timed.rolling('2h', { center: true }).sum().toArray()).toEqual([7, 14, 14, 8, 16]);
  });

  test('times may run backwards, but not both ways', () => {
    expect(
      s
        .setAxis(hours(5, 2, 1, 1, 0))
        .rolling('2h')
        .sum()
        .toArray(),
    ).toEqual([1, 2, 6, 14, 28]);
    const shuffled = s.setAxis(hours(0, 2, 1, 3, 4));
    expect(() => shuffled.rolling('2h').sum().toArray()).toThrow(/in order/);
  });

  test('the column that tells the time stays as it is', () => {
    const frame = new sb.DataFrame({ at: hours(0, 1, 3), n: [1, 2, 4] });
    const sums = frame.rolling('2h', { on: 'at' }).sum();
    expect(sums.get('at').toArray()).toEqual(frame.get('at').toArray());
    expect(sums.get('n').toArray()).toEqual([1, 3, 4]);
  });

  test('groups come one after another, and rows with no key are left out', () => {
    const sums = s.groupby(['b', 'a', null, 'b', 'a']).rolling(2).sum();
    expect(sums.index.toArray().map(String)).toEqual(['a,1', 'a,4', 'b,0', 'b,3']);
    expect(sums.toArray()).toEqual([null, 18, null, 9]);
  });

  test('apply calls its function at once, only for windows with enough cells', () => {
    const seen = [];
    const windows = new sb.Series([1, null, 3, 4]).rolling(3, { minPeriods: 2 });
    const counts = windows.apply((cells) => seen.push(cells), { raw: true });
    expect(seen).toEqual([
      [1, null, 3],
      [null, 3, 4],
    ]);
    expect(counts.toArray()).toEqual([null, null, 1, 2]);
  });

  test('cov of a frame has a row for each row and column', () => {
    const matrices = new sb.DataFrame({ a: [1, 3], b: [4, 0] }).rolling(2).cov();
    expect(matrices.index.toArray().map(String)).toEqual(['0,a', '0,b', '1,a', '1,b']);
    expect(matrices.values.slice(2)).toEqual([
      [2, -4],
      [-4, 8],
    ]);
  });

  test('what cannot be done is refused at the call', () => {
    expect(() => s.rolling(2, { minPeriods: 3 })).toThrow(/at most the window/);
    expect(() => s.rolling('1ME')).toThrow(/fixed duration/);
    expect(() => s.rolling('1h').sum()).toThrow(/labels that are times/);
    expect(() => new sb.DataFrame({ t: ['a'] }).rolling(1).sum()).toThrow(/column 't'/);
    expect(() => s.ewm({ span: 2, com: 1 })).toThrow(/one of com/);
  });
});

describeEverywhere('ewm', () => {
  const cells = [null, 3, 1, null, null, 8, 2, 5, null, 4];

  test.each([false, true])('is the weighted mean of the rows so far (ignoreNa: %s)', (ignoreNa) => {
    const means = new sb.Series(cells).ewm({ alpha: 0.3, ignoreNa }).mean().toArray();
    for (let i = 1; i < cells.length; i++) {
      const before = cells.slice(0, i + 1).filter((cell) => !ignoreNa || cell !== null);
      const weights = before.map((cell, k) => (cell === null ? 0 : 0.7 ** (before.length - k)));
      const total = weights.reduce((sum, weight, k) => sum + weight * before[k], 0);
      expect(means[i]).toBeCloseTo(total / weights.reduce((a, b) => a + b), 12);
    }
  });

  test('without adjust, each cell is averaged with the result so far', () => {
    const means = new sb.Series([4, 8, 1, 8]).ewm({ alpha: 0.25, adjust: false }).mean();
    expect(means.toArray()).toEqual([4, 5, 4, 5]);
  });
});

test('shifting along the rows moves whole columns, with their types', () => {
  const moved = new sb.DataFrame({ a: [1], b: ['x'], c: [true] }).shift(1, { axis: 1 });
  expect(moved.values).toEqual([[null, 1, 'x']]);
  expect(moved.get('c').dtype).toBe('str');
});

test('a window of time need not be a whole number of ticks', () => {
  const ones = new sb.Series([1, 1, 1], { index: sb.toDatetime([0, 1, 2], { unit: 's' }) });
  expect(ones.rolling('1500ms').sum().toArray()).toEqual([1, 2, 2]);
  expect(ones.rolling('500ms').sum().toArray()).toEqual([1, 1, 1]);
});

test('a quantile of a window is the same whether it is walked to or found in a tree', () => {
  const cells = new sb.Series(Array.from({ length: 9000 }, (_, i) => ((i * 7919) % 1009) / 4));
  for (const size of [4096, 4097])
    expect(cells.rolling(size).quantile(0.3).iloc(-1)).toBe(cells.tail(size).quantile(0.3));
});

test('with numericOnly, the column of times keeps its place', () => {
  const df = new sb.DataFrame({
    t: sb.dateRange('2024-01-01', { periods: 2 }),
    k: ['a', 'b'],
    n: [1, 2],
  });
  const sums = df.rolling('2D', { on: 't' }).sum({ numericOnly: true });
  expect(sums.values).toEqual([
    [df.iat(0, 0), 1],
    [df.iat(1, 0), 3],
  ]);
  expect(() => df.rolling('1W', { on: 't' })).toThrow("'7D'");
});
