import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { timeSpanOf } from '../../lib/values/time-span.js';
import { offsetAt } from '../../lib/values/zone.js';
import { texts } from '../texts.js';

const PARIS = { tz: 'Europe/Paris' };

test.each([
  ['2020-4-15', '2020-04-15 00:00:00'],
  ['20200415T0930', '2020-04-15 09:30:00'],
  ['Apr 15, 2020 1:05 pm', '2020-04-15 13:05:00'],
  ['0001-01-01 00:00:00.000000001', '0001-01-01 00:00:00.000000001'],
  ['2020-04-15T09:30-00:30', '2020-04-15 09:30:00-00:30'],
])('a Timestamp reads %s', (text, written) => {
  expect(String(new sb.Timestamp(text))).toBe(written);
});

test('a time before 1970 is floored to the millisecond, and keeps the rest', () => {
  const time = new sb.Timestamp(-1n);
  expect([time.getTime(), time.microsecond, time.nanosecond]).toEqual([-1, 999_999, 999]);
});

test('a time that a calendar or a zone lacks is refused', () => {
  expect(() => new sb.Timestamp('2023-02-29')).toThrow(sb.ValueError);
  expect(() => new sb.Timestamp('2024-03-31 02:30', PARIS)).toThrow(/does not exist/);
  expect(() => new sb.Timestamp('2024-10-27 02:30', PARIS)).toThrow(/happens twice/);
  for (const tz of ['Mars/Olympus', '+25:00'])
    expect(() => new sb.Timestamp(0, { tz })).toThrow(/expected a time zone/);
  expect(
    () => new sb.Series(['2024-10-27 02:30'], { dtype: 'datetime64[s, Europe/Paris]' }),
  ).toThrow('2024-10-27 02:30:00 happens twice');
});

test('a time that its column or a Date cannot hold is an error', () => {
  const times = [new sb.Timestamp('9999-01-01'), new sb.Timestamp(1n)];
  expect(() => new sb.Series(times)).toThrow(sb.OverflowError);
  expect(() => new sb.Timestamp(1e30)).toThrow(sb.OverflowError);
});

test('a partial date covers its period', () => {
  const span = timeSpanOf('2024Q4', null);
  expect([span?.resolution, String(span?.first), String(span?.next)]).toEqual([
    'quarter',
    '2024-10-01 00:00:00',
    '2025-01-01 00:00:00',
  ]);
});

test('the kernels and Intl agree on a zone, in any century', () => {
  const property = fc.property(
    fc.array(fc.integer({ min: -4e9, max: 2e10 }), { minLength: 50 }),
    (seconds) => {
      const times = new sb.Series(seconds).astype('datetime64[s, Europe/Paris]');
      expect(times.astype('str').toArray()).toEqual(texts(times));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 10 });
});

test.each([
  ['1h30min', 5400],
  ['-1.5 hours', -5400],
  ['-1 days +23:00:00', -3600],
  ['-00:00:01.5', -1.5],
  ['P1DT1M', 86_460],
])('a Timedelta reads %s', (text, seconds) => {
  expect(new sb.Timedelta(text).totalSeconds()).toBe(seconds);
});

test('a range of days follows the calendar, and one of hours the clock', () => {
  const second = (freq: string) =>
    texts(sb.dateRange('2024-03-31', { periods: 2, freq, ...PARIS }))[1];
  expect([second('D'), second('24h')]).toEqual([
    '2024-04-01 00:00:00+02:00',
    '2024-04-01 01:00:00+02:00',
  ]);
  expect(texts(sb.dateRange('2024-01-01', '2024-01-03', { inclusive: 'neither' }))).toEqual([
    '2024-01-02 00:00:00',
  ]);
  expect(() => sb.dateRange('2024-01-01', { periods: 2, freq: 'M' })).toThrow(/Use 'ME'/);
});

test('toDatetime takes the order of day and month from the column, or asks for it', () => {
  expect(texts(sb.toDatetime(['05/06/2024', '25/04/2024']))[0]).toBe('2024-06-05 00:00:00');
  expect(texts(sb.toDatetime(['05/06/2024'], { dayfirst: false }))[0]).toBe('2024-05-06 00:00:00');
  expect(() => sb.toDatetime(['05/06/2024']).toArray()).toThrow(/dayfirst/);
  expect(texts(sb.toDatetime(['soon', '2024-01'], { errors: 'coerce' }))).toEqual([
    null,
    '2024-01-01 00:00:00',
  ]);
});

test('columns of times and durations add up in the finer unit', () => {
  const times = sb.toDatetime(new sb.Series([0, 90, null]), { unit: 's' });
  const later = times.add(new sb.Timedelta('1ms'));
  expect(later.sub(times).div(new sb.Timedelta('1us')).toArray()).toEqual([1000, 1000, null]);
  expect(later.gt('1970-01-01 00:01').toArray()).toEqual([false, true, false]);
  expect(() => times.add(times)).toThrow(sb.DTypeError);
  expect(() => times.sub(new sb.Timestamp(0, PARIS))).toThrow(sb.DTypeError);
  expect(() =>
    sb
      .toDatetime(new sb.Series(['9999-01-01']))
      .astype('datetime64[ns]')
      .toArray(),
  ).toThrow(/out of the range/);
});

test('a Timestamp is made of parts, which must exist', () => {
  expect(String(new sb.Timestamp(24, 2, 29, 9))).toBe('0024-02-29 09:00:00');
  expect(() => new sb.Timestamp({ year: 2023, month: 2, day: 29 })).toThrow(/has no day 29/);
  expect(() => new sb.Timestamp('2024-01-31').replace({ month: 13 })).toThrow(/month to be/);
  const second = new sb.Timestamp('2024-10-27 03:30', PARIS).replace({ hour: 2, fold: 1 });
  expect(String(second.replace({ minute: 0 }))).toBe('2024-10-27 02:00:00+01:00');
});

test('durations divide as Python does, and move a time', () => {
  const [long, step] = [new sb.Timedelta('100min'), new sb.Timedelta('-7min')];
  expect([long.floordiv(step), long.mod(step).totalSeconds()]).toEqual([-15, -300]);
  expect([long.unit, long.resolutionString]).toEqual(['us', 'min']);
  expect(String(long.add(new sb.Timestamp('2024-01-01')))).toBe('2024-01-01 01:40:00');
});

test('a zone has an offset at times that a Date cannot hold', () => {
  const paris = new sb.Timestamp('2024-07-01', { tz: 'Europe/Paris' });
  const cycles = 146_097n * 86_400n * 10n ** 9n * 1000n;
  expect(offsetAt('Europe/Paris', paris.value + cycles)).toBe(7200);
  expect(offsetAt('Europe/Paris', paris.value - cycles)).toBe(561);
  expect(() => paris.add(new sb.offsets.Week({ n: -(2 ** 31 - 1), weekday: 4 }))).toThrow(
    sb.SunbearError,
  );
});
