import { expect, test } from 'vitest';
import * as sb from '../../../lib/index.js';

const texts = (cells: { toArray(): unknown[] }) => cells.toArray().map((it) => it && String(it));
const TIME = '1969-11-05 09:30:15.250';
const months = () =>
  new sb.Series([1, 2, 4, 8], { index: sb.periodRange('2023-11', { periods: 4, freq: 'M' }) });

test.each([
  ['Y', '1969', '1969-01-01 00:00:00'],
  ['Y-JUN', '1970', '1969-07-01 00:00:00'],
  ['Q', '1969Q4', '1969-10-01 00:00:00'],
  ['Q-MAR', '1970Q3', '1969-10-01 00:00:00'],
  ['M', '1969-11', '1969-11-01 00:00:00'],
  ['W', '1969-11-03/1969-11-09', '1969-11-03 00:00:00'],
  ['W-TUE', '1969-11-05/1969-11-11', '1969-11-05 00:00:00'],
  ['D', '1969-11-05', '1969-11-05 00:00:00'],
  ['h', '1969-11-05 09:00', '1969-11-05 09:00:00'],
  ['min', '1969-11-05 09:30', '1969-11-05 09:30:00'],
  ['ms', '1969-11-05 09:30:15.250', '1969-11-05 09:30:15.250000'],
])('a period of %s is the same alone, in a column and as an object', (freq, text, start) => {
  const period = new sb.Timestamp(TIME).toPeriod(freq);
  expect([String(period), String(period.startTime)]).toEqual([text, start]);
  expect(new sb.Period(text, { freq }).eq(period)).toBe(true);
  const column = sb.toDatetime(new sb.Series([TIME, null])).dt.toPeriod(freq);
  expect(column.astype('str').toArray()).toEqual([text, null]);
  expect(column.astype('object').toArray()).toEqual([period, null]);
  expect(column.dt.toTimestamp().iat(0)).toEqual(period.startTime);
  expect(column.dt.endTime.iat(0)).toEqual(period.endTime);
  const fields = ['year', 'qyear', 'quarter', 'month', 'day', 'hour', 'dayOfWeek'] as const;
  expect(fields.map((name) => column.dt[name].iat(0))).toEqual(fields.map((name) => period[name]));
});

test('periods are on the clocks of their zone', () => {
  const times = sb.toDatetime(['2024-01-31T20:00Z']).tzConvert('Asia/Tokyo');
  expect(texts(times.toPeriod('M'))).toEqual(['2024-02']);
});

test('integers, offsets and durations move periods', () => {
  const { index } = months();
  expect(texts(index.add([0, 1, 2, -3]))).toEqual(['2023-11', '2024-01', '2024-03', '2023-11']);
  expect(texts(index.sub(new sb.offsets.MonthEnd(11)))[0]).toBe('2022-12');
  expect(index.sub(new sb.Period('2023-12')).toArray()).toEqual([-1, 0, 1, 2]);
  expect(texts(index.asfreq('D').add(new sb.Timedelta('24h')))[0]).toBe('2023-12-01');
  expect(() => index.add(new sb.Timedelta('1h'))).toThrow(/cannot add/);
});

test('text selects and compares as the periods that it covers', () => {
  expect(months().loc('2024').toArray()).toEqual([4, 8]);
  expect(months().loc('2023-12')).toBe(2);
  expect(months().loc(sb.slice('2023-12', '2024Q1')).toArray()).toEqual([2, 4, 8]);
  expect(months().index.gt('2023-12')).toEqual([false, false, true, true]);
});

test('periods of two frequencies are never equal, and have no order', () => {
  const [month, day] = [new sb.Period('2023-11'), new sb.Period('2023-11-01')];
  expect([month.eq(day), months().index.eq(day)[0]]).toEqual([false, false]);
  expect(() => month.lt(day)).toThrow(sb.DTypeError);
  expect(() => new sb.PeriodIndex(['2024', '2024-01']).toArray()).toThrow(/one frequency/);
  expect(() => month.asfreq('QE')).toThrow(/write 'Q'/);
});

test('labels go between times and periods', () => {
  const times = months().toTimestamp({ how: 'end' });
  expect(times.index.day.toArray()).toEqual([30, 31, 31, 29]);
  expect(times.toPeriod().index).toBeInstanceOf(sb.PeriodIndex);
  expect(texts(months().asfreq('D', { how: 'start' }).index)[0]).toBe('2023-11-01');
  expect(months().index.toSeries().dt.freq).toEqual(new sb.offsets.MonthEnd());
  expect(months().index.strftime('%%q Q%q %b').toArray()[0]).toBe('%q Q4 Nov');
});

test('periods resample to longer and to shorter ones', () => {
  const quarters = months().resample('Q').sum();
  expect([texts(quarters.index), quarters.toArray()]).toEqual([
    ['2023Q4', '2024Q1'],
    [3, 12],
  ]);
  expect(quarters.resample('M').ffill().toArray()).toEqual([3, 3, 3, 12, 12, 12]);
  expect(quarters.resample('M', { convention: 'end' }).asfreq().toArray()).toEqual([
    3,
    null,
    null,
    12,
  ]);
});

test('periods come back from Arrow, also as categories', () => {
  const cells = new sb.Series(['2024Q1', null]).astype('period[Q]');
  const frame = new sb.DataFrame({ plain: cells, listed: cells.astype('category') });
  expect(sb.fromArrow(frame.toArrow()).values).toEqual(frame.values);
});

test('fields make the periods that they would make one at a time', () => {
  const fields = { year: 2020, month: 2, day: 29, hour: 23, minute: 5, second: 7 };
  for (const freq of ['Y-JUN', 'Q', 'M', 'W', '2D', 'h', 's']) {
    for (const given of [fields, { year: 2020, quarter: 4 }]) {
      const index = sb.PeriodIndex.fromFields({ ...given, year: [2020], freq });
      expect(texts(index)).toEqual([String(new sb.Period({ ...given, freq }))]);
    }
  }
});

test('fields that name no period are an error of the call', () => {
  const from = (fields: object) => () => sb.PeriodIndex.fromFields({ ...fields, freq: 'D' });
  expect(from({ year: [2020], month: 13 })).toThrow('months from 1 to 12, found 13');
  expect(from({ year: [2020, null] })).toThrow('found a missing value');
  expect(from({ year: [2021], month: 2, day: 29 })).toThrow('a day that its month has');
});

test('text finds periods in reindex, beside text that names none', () => {
  expect(months().reindex(['2024-01', '2023-11-15']).toArray()).toEqual([4, 1]);
  expect(months().reindex(['2024-01', 'x']).toArray()).toEqual([4, null]);
});

test('filter matches the text of row labels of any type', () => {
  const numbered = new sb.Series([1, 2, 3], { index: [10, 21, 3] });
  expect(numbered.filter({ like: '1' }).toArray()).toEqual([1, 2]);
  expect(numbered.filter({ regex: /1/gy }).toArray()).toEqual([1]);
  expect(months().filter({ like: '2024' }).toArray()).toEqual([4, 8]);
});
