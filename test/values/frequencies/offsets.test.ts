import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../../lib/index.js';
import { describeEverywhere } from '../../configurations.js';

const { offsets } = sb;
const at = (text: string, tz?: string) => new sb.Timestamp(text, { tz });
const GULF = { weekmask: 'Sun Mon Tue Wed Thu', holidays: ['2024-03-31', '2024-04-01'] };

test.each([
  [new offsets.MonthEnd(), '2024-01-31 09:00', '2024-02-29 09:00:00'],
  [new offsets.MonthEnd(0), '2024-01-31', '2024-01-31 00:00:00'],
  [new offsets.MonthBegin(-1), '2024-03-15', '2024-03-01 00:00:00'],
  [new offsets.BMonthEnd(), '2024-03-30', '2024-04-30 00:00:00'],
  [new offsets.BDay(-1), '2024-03-03', '2024-03-01 00:00:00'],
  [new offsets.BDay(0), '2024-03-03', '2024-03-04 00:00:00'],
  [new offsets.CDay(GULF), '2024-03-28', '2024-04-02 00:00:00'],
  [new offsets.CBMonthBegin(GULF), '2024-03-28', '2024-04-02 00:00:00'],
  [new offsets.Week(2), '1969-12-25', '1970-01-08 00:00:00'],
  [new offsets.Week({ weekday: 0, normalize: true }), '2024-01-01 09:00', '2024-01-08 00:00:00'],
  [new offsets.WeekOfMonth({ week: 3, weekday: 3 }), '2024-11-01', '2024-11-28 00:00:00'],
  [new offsets.LastWeekOfMonth({ weekday: 4 }), '2024-03-01', '2024-03-29 00:00:00'],
  [new offsets.SemiMonthEnd(2), '2024-02-01', '2024-02-29 00:00:00'],
  [new offsets.QuarterBegin(), '2024-01-15', '2024-03-01 00:00:00'],
  [new offsets.HalfYearEnd(), '2024-07-01', '2024-12-31 00:00:00'],
  [new offsets.BYearEnd({ month: 6 }), '2024-01-01', '2024-06-28 00:00:00'],
  [new offsets.Easter(), '2024-03-30 09:00', '2024-03-31 09:00:00'],
  [new offsets.Easter(), '2024-03-31', '2025-04-20 00:00:00'],
  [new offsets.Easter(-1), '1955-01-01', '1954-04-18 00:00:00'],
  [new offsets.Easter(), '1981-01-01', '1981-04-19 00:00:00'],
  [new offsets.Easter(2), '1817-01-01', '1818-03-22 00:00:00'],
  [new offsets.Easter(), '2038-04-24', '2038-04-25 00:00:00'],
  [new sb.DateOffset({ years: 1, days: 1 }), '2024-02-29', '2025-03-01 00:00:00'],
  [new sb.DateOffset({ day: 31, hour: 5 }), '2023-02-03 09:30', '2023-02-28 05:30:00'],
  [new sb.DateOffset(2, { months: 1, weekday: 0 }), '2024-01-01', '2024-03-04 00:00:00'],
])('%s moves %s, alone and in a column', (offset, from, to) => {
  expect(String(at(from).add(offset))).toBe(to);
  expect(sb.toDatetime([from, null]).add(offset).toArray()).toEqual([at(to), null]);
});

test('a day is on the clock, and 24 hours are elapsed', () => {
  const times = new sb.Series([at('2024-03-30 12:00', 'Europe/Paris')]);
  const hours = [new offsets.Day(), new offsets.Hour(24)].map((it) => times.add(it).dt.hour.iat(0));
  expect(hours).toEqual([12, 13]);
  const skipped = new sb.Series([at('2024-03-30 02:30', 'Europe/Paris')]).add(new offsets.Day());
  expect(() => skipped.toArray()).toThrow(/does not exist/);
});

test('rolling leaves a time that is on the offset', () => {
  const end = new offsets.QuarterEnd(3);
  const rolled = ['2024-03-31', '2024-04-01'].map((it) => [end.rollback(it), end.rollforward(it)]);
  expect(rolled.flat().map(({ month }) => month)).toEqual([3, 3, 3, 6]);
  expect([end.isOnOffset('2024-03-31'), end.isOnOffset('2024-04-30')]).toEqual([true, false]);
});

test('an offset that makes no sense is an error', () => {
  expect(() => new offsets.MonthEnd(1.5)).toThrow(/integer/);
  expect(() => new offsets.Week({ weekday: 7 })).toThrow(/from 0 to 6/);
  expect(() => new offsets.CDay({ weekmask: '0000000' })).toThrow(/weekmask/);
  expect(() => new sb.DateOffset({ monthes: 1 } as never)).toThrow(/no option 'monthes'/);
  expect(() => new sb.Series([1]).add(new offsets.Day())).toThrow(sb.DTypeError);
  const far = sb.toDatetime(['2024-01-01']).add(new offsets.YearEnd(1e15));
  expect(() => far.toArray()).toThrow(sb.OverflowError);
});

describeEverywhere('offsets', () => {
  test('move a column as they move each of its times', () => {
    const kinds = fc.constantFrom<(n: number) => sb.offsets.BaseOffset>(
      (n) => new offsets.BDay(n),
      (n) => new offsets.CBMonthEnd(n, GULF),
      (n) => new offsets.CDay(n, GULF),
      (n) => new offsets.SemiMonthBegin(n, { normalize: true }),
      (n) => new offsets.BQuarterBegin(n, { startingMonth: 2 }),
      (n) => new sb.DateOffset(n, { months: 5, days: -3, minute: 7 }),
    );
    const hours = fc.array(fc.integer({ min: -500_000, max: 500_000 }), { minLength: 1 });
    const agrees = fc.property(kinds, fc.integer({ min: -30, max: 30 }), hours, (kind, n, list) => {
      const times = list.map((hour) => new sb.Timestamp(hour, { unit: 'h' }));
      const offset = kind(n);
      expect(new sb.Series(times).add(offset).toArray()).toEqual(times.map((it) => it.add(offset)));
    });
    fc.assert(agrees, { seed: 6, numRuns: 20 });
  });
});

test.each([
  [new offsets.BusinessHour(3), '2024-03-01 15:30', '2024-03-04 10:30'],
  [new offsets.BusinessHour(), '2024-03-01 16:00', '2024-03-04 09:00'],
  [new offsets.BusinessHour(-1), '2024-03-04 10:00', '2024-03-01 17:00'],
  [new offsets.BusinessHour(0), '2024-03-02 12:00', '2024-03-04 09:00'],
  [
    new offsets.BusinessHour(2, { start: '22:00', end: '06:00' }),
    '2024-03-02 05:00',
    '2024-03-04 23:00',
  ],
  [new offsets.CustomBusinessHour(2, GULF), '2024-03-28 16:00', '2024-04-02 10:00'],
])('%s counts only the hours that are open, from %s', (offset, from, to) => {
  expect(at(from).add(offset)).toEqual(at(to));
  expect(sb.toDatetime([from, null]).add(offset).toArray()).toEqual([at(to), null]);
});

test('a range of business hours starts at the next opening', () => {
  const range = sb.dateRange('2024-03-02', { periods: 3, freq: '5bh' });
  expect([range.hour.toArray(), range.freqstr]).toEqual([[9, 14, 11], '5bh']);
  expect(sb.dateRange({ end: '2024-03-02', periods: 2, freq: 'bh' }).hour.toArray()).toEqual([
    15, 16,
  ]);
});
