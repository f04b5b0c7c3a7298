import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { drawn, labelsOf, parsed } from './pictures.js';

const along = (index) =>
  new sb.Series(
    Array.from({ length: index.length }, (_, i) => i),
    { index },
  );
const ticksOf = (index, options?) => labelsOf(along(index).plot(options), 'xTicks');

test('times are marked on the clocks of their own zone', () => {
  const index = sb.dateRange('2024-03-01 22:00', { periods: 5, freq: 'h', tz: 'Asia/Kolkata' });
  expect(ticksOf(index, { width: 400 })).toEqual([
    ['22:00', 'Mar 1, 2024'],
    '23:00',
    ['00:00', 'Mar 2, 2024'],
    '01:00',
    '02:00',
  ]);
});

test('an hour that the clocks repeat is drawn twice, and one that they skip is not', () => {
  const hours = (start) => sb.dateRange(start, { periods: 5, freq: 'h', tz: 'Europe/Paris' });
  expect(ticksOf(hours('2024-10-27'), { width: 400 }).slice(1)).toEqual([
    '01:00',
    '02:00',
    '02:00',
    '03:00',
  ]);
  expect(ticksOf(hours('2024-03-31'), { width: 400 }).slice(1)).toEqual([
    '01:00',
    '03:00',
    '04:00',
    '05:00',
  ]);
});

test('months, years and fractions of a second are marked at round times', () => {
  expect(ticksOf(sb.periodRange('2023-11', { periods: 4, freq: 'M' }))).toEqual([
    ['Nov', '2023'],
    'Dec',
    ['Jan', '2024'],
    'Feb',
  ]);
  expect(ticksOf(sb.periodRange('1600', { periods: 3, freq: 'Y' }))).toEqual([
    '1600',
    '1601',
    '1602',
  ]);
  expect(ticksOf(sb.dateRange('2024-01-01', { periods: 3, freq: '300ms' }))[1]).toBe('00:00:00.1');
});

test('durations are marked in their own units', () => {
  const steps = (freq) => sb.timedeltaRange('0s', { periods: 7, freq });
  expect(ticksOf(steps('6h')).slice(3, 6)).toEqual(['18:00:00', '1 d 00:00:00', '1 d 06:00:00']);
  expect(ticksOf(steps('20ms')).slice(0, 2)).toEqual(['0 ms', '20 ms']);
});

test('other labels are written as pandas writes them', () => {
  const bars = (index) => labelsOf(along(index).plot.bar(), 'xTicks');
  expect(
    bars(
      sb.MultiIndex.fromTuples([
        ['a', 1],
        ['b', 2],
      ]),
    ),
  ).toEqual(['(a, 1)', '(b, 2)']);
  expect(bars(new sb.CategoricalIndex(['low', null, 'high']))).toEqual(['low', 'NaN', 'high']);
  expect(bars([2n ** 62n + 1n, 7n])).toEqual(['4611686018427387905', '7']);
  expect(bars([0.5, 2])).toEqual(['0.5', '2']);
  expect(bars(sb.dateRange('2024-01-01', { periods: 1 }))).toEqual(['2024-01-01']);
  expect(bars(sb.periodRange('2024Q1', { periods: 1, freq: 'Q' }))).toEqual(['2024Q1']);
});

test("limits may be open, reversed, or times in the axis' zone", () => {
  const series = along(sb.dateRange('2024-01-01', { periods: 9, tz: 'Asia/Tokyo' }));
  const { x, y } = series.plot({ xlim: ['2024-01-03', null], ylim: [5, 1] }).spec.encoding;
  expect(x.scale.domain).toEqual([Date.UTC(2024, 0, 2, 15), Date.UTC(2024, 0, 8, 15)]);
  expect(y.scale.domain).toEqual([5, 1]);
});

test('a logarithmic axis leaves out what is not positive', () => {
  const chart = new sb.Series([10, 0, -1, 100]).plot({ logy: true });
  expect(drawn(chart, 'y')).toEqual([10, null, null, 100]);
});

test('crowded bars have smaller labels, and only then fewer', () => {
  const names = (length: number) => Array.from({ length }, (_, i) => `n${i}`);
  const labels = (length: number) => labelsOf(along(names(length)).plot.bar(), 'xTicks');
  expect(labels(60)).toEqual(names(60));
  expect(labels(1000).slice(0, 3)).toEqual(['n0', 'n100', 'n200']);
});

test('days are not marked with hours', () => {
  const days = sb.dateRange('2024-03-30', { periods: 3, tz: 'Europe/Paris' });
  expect(ticksOf(days)).toEqual([['Mar 30', '2024'], 'Mar 31', 'Apr 1']);
});

describe('at the ends of what a float holds', () => {
  const repeated = (cells: number[]) => {
    const a = Float64Array.from({ length: 10_002 }, (_, i) => cells[i % cells.length]);
    return new sb.DataFrame({ a });
  };

  test('values that cannot be told apart are drawn as one', async () => {
    const df = repeated([5e-324, 2e-323]);
    const { plot } = df;
    for (const chart of [plot.scatter('a', 'a', { c: 'a' }), plot(), plot.hist(), plot.box()])
      expect(parsed(await chart.toSvg()).texts).toContain('0.2');
    expect(repeated([0.3, 0.1 + 0.2]).plot().spec.encoding.y.scale.domain[0]).toBeCloseTo(0.285);
    expect(() => df.plot({ ylim: [0, 1e-320] }).spec).toThrow(/ends of ylim to be different/);
  });

  test('a logarithmic axis reaches them', async () => {
    const chart = new sb.Series([5e-324, 1.7e308]).plot({ logy: true });
    expect(chart.spec.encoding.y.scale.domain).toEqual([Number.MIN_VALUE, Number.MAX_VALUE]);
    expect(parsed(await chart.toSvg()).texts).toContain('1e+0');
  });

  test('a pie is right, and a density says why there is none', () => {
    expect(drawn(new sb.Series([1.7e308, 1.7e308]).plot.pie(), 'share')).toEqual([0.5, 0.5]);
    for (const far of [1e-320, 1e300])
      expect(() => new sb.Series([0, far]).plot.kde().spec).toThrow(/cannot hold the variance/);
  });
});

test('quartiles and bins count the values that a logarithmic axis lacks', () => {
  const series = new sb.Series([-900, 0, 0, 1, 10, 100, 100]);
  const { data, layer } = series.plot.box({ logy: true }).spec;
  const [foot] = layer[0].encoding.y.scale.domain;
  expect(data.values).toEqual([{ x: 0, low: foot, q1: foot, median: 1, q3: 55, high: 100 }]);
  expect(drawn(series.plot.hist({ logx: true, bins: [0, 5, 100] }), 'y')).toEqual([3, 3]);
});
