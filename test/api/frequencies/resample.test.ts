import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import * as sb from '../../../lib/index.js';
import { describeEverywhere } from '../../configurations.js';

const byLabel = (series: sb.Series) =>
  Object.fromEntries(series.index.toArray().map((label, i) => [String(label), series.iat(i)]));
const seriesAt = (times: (string | null)[]) =>
  new sb.Series(
    times.map((_, i) => 2 ** i),
    { index: sb.toDatetime(times) },
  );
const log = () =>
  new sb.DataFrame({
    t: sb.toDatetime([
      '2024-01-04 12:00',
      '2024-01-01 09:00',
      '2024-01-01 00:00',
      '2024-01-02 00:00',
    ]),
    k: ['y', 'x', 'y', 'x'],
    n: [1, 2, 4, 8],
  });
const daily = () => log().resample('D', { on: 't' }).get('n');

describeEverywhere('resample', () => {
  test('sums what a naive model does, with every bin between the first and the last', () => {
    const minutes = fc.array(fc.integer({ min: -2000, max: 2000 }), {
      minLength: 1,
      maxLength: 30,
    });
    const widths = fc.constantFrom(60, 97, 1440);
    const agrees = fc.property(minutes, widths, fc.boolean(), (times, width, right) => {
      const numbers = times.map((time) => Math.floor((time - Number(right)) / width));
      const [first, last] = [Math.min(...numbers), Math.max(...numbers)];
      const bins = Array.from({ length: last - first + 1 }, (_, i) => first + i);
      const sums = new sb.Series(times, { index: sb.toDatetime(times, { unit: 'm' }) })
        .resample(`${width}min`, { origin: 'epoch', closed: right ? 'right' : 'left' })
        .sum();
      expect(sums.index.toArray().map((it) => Number(it) / 60_000)).toEqual(
        bins.map((bin) => bin * width),
      );
      expect(sums.toArray()).toEqual(
        bins.map((bin) => times.reduce((sum, time, i) => sum + (numbers[i] === bin ? time : 0), 0)),
      );
    });
    fc.assert(agrees, { seed: 6, numRuns: 15 });
  });

  test('gives each group bins of its own', () => {
    const sums = log().groupby('k').resample('2D', { on: 't' }).get('n').sum();
    expect(byLabel(sums)).toEqual({
      'x,2024-01-01 00:00:00': 10,
      'y,2024-01-01 00:00:00': 4,
      'y,2024-01-03 00:00:00': 1,
    });
    const grouped = log().setIndex('t').groupby('k').get('n').resample('D');
    expect(grouped.ffill().toArray()).toEqual([null, 8, 4, 4, 4, 4]);
    expect(grouped.interpolate().toArray()).toEqual([null, 8, 4, 3.25, 2.5, 1.75]);
  });

  test('has no bins for no times', () => {
    const none = seriesAt(['2024-01-01']).head(0);
    expect([none.resample('7h').sum().length, none.resample('2ME').ffill().length]).toEqual([0, 0]);
    expect(seriesAt([null, '2024-01-01']).resample('D').sum().toArray()).toEqual([2]);
  });
});

test('long runs of one bin aggregate as their rows do one by one', () => {
  const values = Array.from({ length: 3000 }, (_, i) => (i % 11 === 0 ? null : (i * 37) % 101));
  const index = sb.dateRange('2024-01-01', { periods: values.length, freq: 'min' });
  const frame = new sb.DataFrame({ n: values, x: values.map((it) => it && it / 4) }, { index });
  const ways = ['sum', 'mean', 'count', 'min', 'max', 'idxmax'] as const;
  const scattered = frame.sample({ frac: 1, randomState: 1 });
  const bins = (of: typeof frame) => of.groupby(of.index.floor('h')).agg(ways).values;
  expect(frame.resample('h').agg(ways).values).toEqual(bins(scattered));
});

test('days have 23 and 25 hours, and one with no midnight starts at 01:00', () => {
  const hours = (start: string, tz: string) =>
    new sb.Series(new Int32Array(72), {
      index: sb.dateRange(start, { periods: 72, freq: 'h', tz }),
    })
      .resample('D')
      .size();
  expect(hours('2024-03-30', 'Europe/Paris').toArray()).toEqual([24, 23, 24, 1]);
  expect(hours('2024-10-26', 'Europe/Paris').toArray()).toEqual([24, 25, 23]);
  expect(hours('2019-10-05', 'America/Asuncion').index.hour.toArray()).toEqual([0, 1, 0, 0]);
});

test('the last day of a month belongs to it whole', () => {
  const series = seriesAt(['2024-01-31 23:00', '2024-03-01 00:00']);
  expect(byLabel(series.resample('ME').sum())).toEqual({
    '2024-01-31 00:00:00': 1,
    '2024-02-29 00:00:00': 0,
    '2024-03-31 00:00:00': 2,
  });
  const left = series.resample('ME', { closed: 'left', label: 'left' }).sum();
  expect(left.index.month.toArray()).toEqual([1, 2]);
});

test('origin and offset place the edges of bins of a fixed length', () => {
  const series = seriesAt(['2024-01-02 09:10', '2024-01-02 20:00']);
  const firstEdge = (options: object) =>
    String(series.resample('7h', options).sum().index.toArray()[0]).slice(11, 16);
  const origins = ['start_day', 'start', 'epoch', 'end', '2024-01-01 01:00'];
  expect(origins.map((origin) => firstEdge({ origin }))).toEqual([
    '07:00',
    '09:10',
    '06:00',
    '13:00',
    '05:00',
  ]);
  expect(firstEdge({ offset: '30min' })).toBe('07:30');
});

test('what depends on order goes by time, and not by row', () => {
  expect(daily().first().toArray()).toEqual([4, 8, null, 1]);
  expect(daily().ohlc().values[0]).toEqual([4, 4, 2, 2]);
  expect(daily().agg(['last', 'count']).values[0]).toEqual([2, 2]);
  expect(log().resample('W', { on: 't' }).sum().values).toEqual([['yxxy', 15]]);
  expect(daily().transform('max').toArray()).toEqual([4, 4, 8, 1]);
});

test.each([
  ['prod', [8, 8, 1, 1]],
  ['median', [3, 8, null, 1]],
  ['quantile', [3, 8, null, 1]],
  ['nunique', [2, 1, 0, 1]],
  ['var', [2, null, null, null]],
  ['std', [Math.SQRT2, null, null, null]],
  ['sem', [1, null, null, null]],
] as const)('%s has a value for each bin', (name, expected) => {
  expect(
    daily()
      .aggregate(name as 'sum')
      .toArray(),
  ).toEqual(expected);
});

test('a function gets columns, or whole frames if it needs them', () => {
  const bins = log().drop({ columns: 'k' }).resample('2D', { on: 't' });
  expect(bins.apply((column: sb.Series<number>) => column.max()).values).toEqual([[8], [1]]);
  expect(bins.apply((rows: sb.DataFrame) => rows.get('n').max()).values).toEqual([8, 1]);
});

test('the bins can be listed and picked', () => {
  expect(daily().ngroups).toBe(4);
  expect([...daily().groups.values()]).toEqual([2, 3, 3, 4]);
  expect([...daily().indices.values()]).toEqual([[0, 1], [2], [3]]);
  expect([...daily()].map(([, rows]) => rows.length)).toEqual([2, 1, 0, 1]);
  expect(daily().getGroup('2024-01-01').toArray()).toEqual([4, 2]);
});

test('rows are added from their neighbours, as far as limit reaches', () => {
  const bins = seriesAt(['2024-01-01 00:00', '2024-01-01 04:00']).resample('h');
  expect(bins.ffill(1).toArray()).toEqual([1, 1, null, null, 2]);
  expect(bins.bfill({ limit: 2 }).toArray()).toEqual([1, null, 2, 2, 2]);
  expect(bins.nearest().toArray()).toEqual([1, 1, 2, 2, 2]);
  expect(bins.asfreq(0).toArray()).toEqual([1, 0, 0, 0, 2]);
  const repeated = seriesAt(['2024-01-01', '2024-01-01']).resample('h').ffill();
  expect(() => repeated.toArray()).toThrow(/repeated/);
});

test('interpolate uses the rows that are off the grid', () => {
  const series = seriesAt(['2024-01-01 00:00', '2024-01-01 00:30', '2024-01-01 02:30']);
  expect(series.resample('h').interpolate('time').toArray()).toEqual([1, 2.5, 3.5]);
});

test('asfreq starts at the first time, where resample starts at an edge', () => {
  const series = seriesAt(['2024-01-01 09:00', '2024-01-03 09:00']);
  expect(series.asfreq('D', { fillValue: 0 }).toArray()).toEqual([1, 0, 2]);
  expect(byLabel(series.asfreq('2D', { method: 'pad', normalize: true }))).toEqual({
    '2024-01-01 00:00:00': 1,
    '2024-01-03 00:00:00': 2,
  });
});

test('durations and levels can be binned', () => {
  const elapsed = new sb.Series([1, 2, 4], { index: sb.toTimedelta(['10min', '50min', '130min']) });
  expect(elapsed.resample('h').sum().toArray()).toEqual([3, 0, 4]);
  const levelled = log().setIndex(['k', 't']);
  expect(levelled.resample('2D', { level: 't' }).sum().values).toEqual([[14], [1]]);
  expect(() => levelled.resample('D')).toThrow(/level/);
  expect(() => log().resample('D')).toThrow(sb.DTypeError);
});

test('a Grouper has empty bins when it is alone, and its column is not aggregated', () => {
  const days = new sb.Grouper({ key: 't', freq: 'D' });
  expect(log().groupby(days).get('n').sum().toArray()).toEqual([6, 8, 0, 1]);
  expect(log().groupby(['k', days]).sum().values).toEqual([[2], [8], [4], [1]]);
  expect(log().groupby(new sb.Grouper('k')).get('n').sum().toArray()).toEqual([5, 10]);
});

test('too many bins are a MemoryError', () => {
  const series = seriesAt(['1900-01-01', '2200-01-01']);
  expect(() => series.resample('us').sum().toArray()).toThrow(sb.MemoryError);
  expect(() => series.resample('us').ffill().toArray()).toThrow(sb.MemoryError);
  expect(() => series.resample('9999999999999h').sum()).toThrow(sb.OverflowError);
  expect(() => series.asfreq('us').toArray()).toThrow(sb.MemoryError);
});

test('a day that a zone skipped has no bin', () => {
  const index = sb.toDatetime(['2011-12-29 12:00', '2011-12-31 12:00']).tzLocalize('Pacific/Apia');
  const sums = new sb.Series([1, 2], { index }).resample('D').sum();
  expect([sums.index.day.toArray(), sums.toArray()]).toEqual([
    [29, 31],
    [1, 2],
  ]);
});

test('an offset does not move bins of the calendar, and a warning says so', () => {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  const series = seriesAt(['2024-01-01 03:00', '2024-01-01 09:00']);
  expect(series.resample('24h', { offset: '6h' }).sum().toArray()).toEqual([1, 2]);
  expect(warn).not.toHaveBeenCalled();
  expect(series.resample('D', { offset: '6h' }).sum().toArray()).toEqual([3]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("'24h'"), 'RuntimeWarning']]);
  warn.mockRestore();
});

test('bins have the transforms of a groupby, in order of time', () => {
  const bins = log().resample('2D', { on: 't' }).get('n');
  expect(bins.cumsum().toArray()).toEqual([4, 6, 14, 1]);
  expect(bins.idxmax().toArray()).toEqual([3, 0]);
});
