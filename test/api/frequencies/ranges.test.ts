import { expect, test } from 'vitest';
import * as sb from '../../../lib/index.js';

const days = (index: sb.Index) => index.toArray().map((it) => String(it).slice(0, 10));

test.each([
  ['2ME', ['2024-01-31', '2024-03-31']],
  ['QS', ['2024-04-01', '2024-07-01']],
  ['BYE-JUN', ['2024-06-28', '2025-06-30']],
  ['W', ['2024-01-21', '2024-01-28']],
  ['WOM-3FRI', ['2024-01-19', '2024-02-16']],
  ['SMS', ['2024-01-15', '2024-02-01']],
  ['-1MS', ['2024-01-01', '2023-12-01']],
  ['1.5D', ['2024-01-15', '2024-01-16']],
])('a range by %s starts at the first such time', (freq, expected) => {
  expect(days(sb.dateRange('2024-01-15', { periods: 2, freq }))).toEqual(expected);
});

test('a range can count back from its end', () => {
  const range = sb.dateRange({ end: '2024-03-15', periods: 2, freq: 'ME' });
  expect(days(range)).toEqual(['2024-01-31', '2024-02-29']);
});

test('a range by a DateOffset goes from each time to the next', () => {
  const range = sb.dateRange('2024-01-31', '2024-04-01', {
    freq: new sb.DateOffset({ months: 1 }),
  });
  expect(days(range)).toEqual(['2024-01-31', '2024-02-29', '2024-03-29']);
});

test('business days can have holidays and another week', () => {
  const options = { periods: 3, weekmask: 'Mon Wed Fri', holidays: ['2024-03-04'] };
  const range = sb.bdateRange('2024-03-01 10:00', { ...options, freq: 'C' });
  expect(range.day.toArray()).toEqual([1, 6, 8]);
  expect(() => sb.bdateRange('2024-03-01', options)).toThrow(/freq: 'C'/);
});

test('a time that the clocks skip is an error, unless nonexistent says what to do', () => {
  const options = { periods: 2, tz: 'Europe/Paris' };
  expect(() => sb.dateRange('2024-03-30 02:30', options).toArray()).toThrow(/does not exist/);
  const shifted = sb.dateRange('2024-03-30 02:30', { ...options, nonexistent: 'shift_forward' });
  expect(shifted.hour.toArray()).toEqual([2, 3]);
});

test('durations can leave an end out', () => {
  expect(sb.timedeltaRange('1D', '3D', { closed: 'right' }).days.toArray()).toEqual([2, 3]);
  expect(() => sb.timedeltaRange('1D', { periods: 2, freq: 'ME' })).toThrow(/fixed length/);
});

test.each([
  ['M', 'ME'],
  ['2Q-MAR', 'QE'],
  ['A', 'YE'],
  ['H', 'h'],
  ['15T', 'min'],
])('the old spelling %s names the new one', (freq, modern) => {
  expect(() => sb.dateRange('2024', { periods: 1, freq })).toThrow(`Use '${modern}'`);
});

test('absurd ranges are refused before they are made', () => {
  expect(() => sb.dateRange('1700', '2200', { freq: 'ns' })).toThrow(sb.MemoryError);
  expect(() => sb.dateRange('2024', { periods: 1e15, freq: 'B' })).toThrow(sb.MemoryError);
  expect(() => sb.periodRange('1700', '2200', { freq: 'us' })).toThrow(sb.MemoryError);
  expect(() => sb.dateRange('2024', { periods: 1e6, freq: 'YE' })).toThrow(sb.OverflowError);
  expect(() => sb.dateRange('2024', '2025', { freq: '0D' })).toThrow(/other than 0/);
});

test.each(['15min', '2D', 'B', 'W-WED', 'MS', '2ME', 'BME', 'QE-DEC', 'YS-APR', 'WOM-2TUE', '-1D'])(
  '%s is inferred from its range, across changes of the clocks',
  (freq) => {
    const range = sb.dateRange('2024-03-27', { periods: 9, freq, tz: 'Europe/Paris' });
    expect(sb.inferFreq(range.toArray())).toBe(freq);
  },
);

test('uneven times have no frequency, and two are too few', () => {
  expect(sb.inferFreq(['2024-01-01', '2024-01-02', '2024-01-03', '2024-01-07'])).toBeNull();
  expect(() => sb.inferFreq(['2024-01-01', '2024-01-02'])).toThrow(/three/);
});

test('labels keep their frequency for as long as they have it', () => {
  const series = new sb.Series([1, 2, 3], { index: sb.bdateRange('2024-03-05', { periods: 3 }) });
  expect(series.collectSync().index.freqstr).toBe('B');
  expect(series.index.shift(2).day.toArray()).toEqual([7, 8, 11]);
  expect(series.iloc([0, 2]).index.freq).toBeNull();
  expect(new sb.DatetimeIndex(['2024-01-31'], { freq: 'ME' }).shift().day.toArray()).toEqual([29]);
  expect(() => new sb.DatetimeIndex(['2024-01-30'], { freq: 'ME' }).toArray()).toThrow(/'ME'/);
});

test('shift and pctChange can go by the labels', () => {
  const index = sb.toDatetime(['2024-01-01', '2024-01-02', '2024-01-04']);
  const series = new sb.Series([1, 2, 4], { index });
  const moved = series.shift(1, { freq: 'D' });
  expect([moved.index.day.toArray(), moved.toArray()]).toEqual([
    [2, 3, 5],
    [1, 2, 4],
  ]);
  expect(series.groupby(['b', 'a', 'b']).shift({ freq: 'D' }).index.day.toArray()).toEqual([
    3, 2, 5,
  ]);
  expect(series.pctChange({ freq: 'D' }).toArray()).toEqual([null, 1, null]);
  expect(() => index.shift().toArray()).toThrow(/no frequency/);
});
