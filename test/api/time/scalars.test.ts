import { expect, test } from 'vitest';
import * as sb from '../../../lib/index.js';

test('a time, a duration or a period on the left is compared with every cell', () => {
  const times = new sb.Series(sb.toDatetime(['2024-01-01', '2024-02-01', '2024-03-01']));
  const middle = new sb.Timestamp('2024-02-01');
  expect(middle.eq(times).toArray()).toEqual([false, true, false]);
  expect(middle.gt(times).toArray()).toEqual([true, false, false]);
  expect(new sb.Timedelta('0s').le(times.sub(middle)).toArray()).toEqual([false, true, true]);
  expect(new sb.Period('2024-02').lt(times.dt.toPeriod('M')).toArray()).toEqual([
    false,
    false,
    true,
  ]);
});

test('isoformat takes a separator and the last part to write', () => {
  const time = new sb.Timestamp('2024-03-05 01:02:03.4567', { tz: 'UTC' });
  expect(time.isoformat(' ', { timespec: 'minutes' })).toBe('2024-03-05 01:02+00:00');
  expect(time.isoformat({ timespec: 'milliseconds' })).toBe('2024-03-05T01:02:03.456+00:00');
  expect(new sb.Timestamp('2024').isoformat({ timespec: 'microseconds' })).toBe(
    '2024-01-01T00:00:00.000000',
  );
  expect(() => time.isoformat({ timespec: 'days' as never })).toThrow(sb.ValueError);
});

test('the extremes are those of nanoseconds', () => {
  expect([sb.Timestamp.min, sb.Timestamp.max].map(String)).toEqual([
    '1677-09-21 00:12:43.145224193',
    '2262-04-11 23:47:16.854775807',
  ]);
});

test('a duration in text ends a slice with all that it covers', () => {
  const series = new sb.Series([1, 2, 3], { index: sb.toTimedelta(['1h', '36h', '48h']) });
  expect(series.loc(sb.slice('0s', '1D')).toArray()).toEqual([1, 2]);
  expect(series.loc(sb.slice('0s', new sb.Timedelta('1D'))).toArray()).toEqual([1]);
});
