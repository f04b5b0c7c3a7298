import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../../lib/index.js';
import { describeEverywhere } from '../../configurations.js';
import { texts } from '../../texts.js';

const NUMBERS =
  `year quarter month day hour minute second microsecond nanosecond dayOfWeek dayofweek
  dayOfYear dayofyear daysInMonth daysinmonth week weekofyear`.split(/\s+/);
const FLAGS =
  'isMonthStart isMonthEnd isQuarterStart isQuarterEnd isYearStart isYearEnd isLeapYear'.split(' ');

const DIRECTIVES = `${[...'aAbBCdefgGHIjklmMpPsSuUVwWyYzZ'].map((code) => `%${code}`)} %-j %_m %0e %^a %:z`;

const ticks = fc.array(fc.option(fc.bigInt(-(2n ** 62n), 2n ** 62n)), {
  minLength: 1,
  maxLength: 20,
});
const YEAR_ENDS = [
  '1900-02-28',
  '2000-02-29',
  '2020-12-31',
  '2021-01-01',
  '1969-09-30',
  '2024-04-01',
  null,
];

function agreesWithItsCells(times: sb.Series<sb.Timestamp>) {
  const cells = times.toArray();
  for (const name of [...NUMBERS, ...FLAGS]) {
    const missing = FLAGS.includes(name) ? false : null;
    expect([name, times.dt[name].toArray()]).toEqual([
      name,
      cells.map((it) => it?.[name] ?? missing),
    ]);
  }
  for (const name of ['dayName', 'monthName', 'normalize'])
    expect(times.dt[name]().toArray()).toEqual(cells.map((it) => it?.[name]() ?? null));
  expect(times.dt.isocalendar().toArray()).toEqual(
    cells.map((it) => it?.isocalendar() ?? [null, null, null]),
  );
  expect(times.dt.strftime(DIRECTIVES).toArray()).toEqual(
    cells.map((it) => it?.strftime(DIRECTIVES) ?? null),
  );
  expect(times.dt.date.toArray()).toEqual(cells.map((it) => it?.date() ?? null));
  expect(times.dt.time.toArray()).toEqual(cells.map((it) => it?.time() ?? null));
  expect(times.dt.weekday.toArray()).toEqual(cells.map((it) => it?.weekday() ?? null));
}

describeEverywhere('the kernels and Date', () => {
  test('agree on every field, in every unit and with a zone', () => {
    agreesWithItsCells(sb.toDatetime(new sb.Series(YEAR_ENDS)));
    const types = fc.constantFrom(
      ['ns', 1n],
      ['us', 1n],
      ['ms', 1000n],
      ['s, Asia/Kathmandu', 10n ** 8n],
    );
    const property = fc.property(ticks, types, (counts, [type, shrink]: [string, bigint]) => {
      const numbers = new sb.Series(
        counts.map((it) => it && it / shrink),
        { dtype: 'int64' },
      );
      agreesWithItsCells(numbers.astype(`datetime64[${type}]`));
    });
    fc.assert(property, { seed: 1, numRuns: 6 });
  });

  test('agree on rounding and on the parts of durations', () => {
    const property = fc.property(ticks, fc.constantFrom('2ns', '7min', 'D'), (counts, freq) => {
      const durations = sb.toTimedelta(
        new sb.Series([...counts, 1, 3, -1, -3], { dtype: 'int64' }),
      );
      const cells = durations.toArray();
      for (const name of ['floor', 'ceil', 'round'])
        expect(durations.dt[name](freq).toArray()).toEqual(
          cells.map((it) => it?.[name](freq) ?? null),
        );
      for (const name of ['days', 'seconds', 'microseconds', 'nanoseconds'])
        expect(durations.dt[name].toArray()).toEqual(cells.map((it) => it?.[name] ?? null));
      expect(durations.dropna().dt.components.toRecords()).toEqual(
        cells.flatMap((it) => it?.components ?? []),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 6 });
  });
});

const times = sb.toDatetime(new sb.Series(['2024-03-01 10:30:00.25', null]));

test('strftime writes each directive', () => {
  const format = '%a %A %b %B %C %-d %e %f %G-%V-%u %I%p %j %U %W %y %^b %%|%c';
  expect(times.dt.strftime(format).toArray()).toEqual([
    'Fri Friday Mar March 20 1  1 250000 2024-09-5 10AM 061 08 09 24 MAR %|Fri Mar  1 10:30:00 2024',
    null,
  ]);
  expect(times.dt.tzLocalize('Europe/Paris').dt.strftime('%z %:z %Z %s').iloc(0)).toBe(
    '+0100 +01:00 CET 1709285400',
  );
  expect(() => times.dt.strftime('%Q')).toThrow("cannot write '%Q'");
});

test('a coarser unit rounds down, or refuses to', () => {
  const seconds = times.dt.asUnit('s');
  expect([seconds.dt.unit, ...texts(seconds)]).toEqual(['s', '2024-03-01 10:30:00', null]);
  expect(() => times.dt.asUnit('s', { roundOk: false }).toArray()).toThrow(/cannot hold/);
});

test('only a fixed length can be rounded to', () => {
  expect(times.dt.ceil(new sb.offsets.Hour(2)).dt.hour.toArray()).toEqual([12, null]);
  expect(() => times.dt.floor('ME')).toThrow(/fixed length/);
  expect(() => sb.toDatetime(['2262-04-11 01:00:00.000000001']).ceil('D').toArray()).toThrow(
    sb.OverflowError,
  );
});

test('members of the wrong kind are refused', () => {
  expect(() => new sb.Series([1]).dt).toThrow(sb.DTypeError);
  expect(() => times.dt.days).toThrow(/expected durations/);
  expect(() => times.diff().dt.year).toThrow(/expected times/);
  expect(() => times.dt.dayName('zz')).toThrow(/expected a locale/);
});

test('dt works on sb.col and on categories', () => {
  const frame = times.astype('category').toFrame('at');
  expect(
    frame
      .assign({ h: sb.col('at').dt.hour })
      .get('h')
      .toArray(),
  ).toEqual([10, null]);
});

test('an Index of times has the same members, and some of its own', () => {
  const index = new sb.DatetimeIndex(['2024-03-01 10:30', '2024-03-02'], {
    name: 'at',
    tz: 'Asia/Tokyo',
  });
  expect([index.hour.name, index.hour.toArray(), index.isMonthStart]).toEqual([
    'at',
    [10, 0],
    [true, false],
  ]);
  expect([index.resolution, index.isNormalized, index.normalize().isNormalized]).toEqual([
    'minute',
    false,
    true,
  ]);
  expect(index.round('h').hour.toArray()).toEqual([10, 0]);
  expect(index.asUnit('s').asi8).toEqual([1709256600, 1709305200]);
  const spans = index.sub(index.min());
  expect([index, spans].map((it) => it instanceof sb.DatetimeIndex)).toEqual([true, false]);
  expect(spans instanceof sb.TimedeltaIndex && spans.totalSeconds().toArray()).toEqual([0, 48_600]);
});

test('an Index has the frequency that it is said to, and keeps it in another zone', () => {
  const hours = ['2024-03-01 10:00', '2024-03-01 11:00', '2024-03-01 12:00'];
  expect(
    new sb.DatetimeIndex(hours, { freq: 'infer', tz: 'UTC' }).tzConvert('Asia/Tokyo').freqstr,
  ).toBe('h');
  expect(() => new sb.DatetimeIndex(hours, { freq: 'D' }).toArray()).toThrow(
    /do not have the frequency 'D'/,
  );
  expect(() => new sb.TimedeltaIndex(['1h'], { dtype: 'int64' })).toThrow(/timedelta64/);
});
