import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as sb from '../../../lib/index.js';
import { describeEverywhere } from '../../configurations.js';
import { texts } from '../../texts.js';

const read = (cells: unknown[], options?) => texts(sb.toDatetime(cells, options));

describeEverywhere('text that strftime writes', () => {
  const FORMATS = [
    '%Y-%m-%d %H:%M:%S',
    '%FT%T.%f',
    '%d.%m.%Y %-H:%M:%S',
    '%A %-d %B %Y, %I:%M:%S %p',
    '%Y%j %T',
    '%G-W%V-%u %T',
    '%Y %U %a %T',
    '%Y %W %w %T',
  ];
  test('is read back by its format', () => {
    const seconds = fc.array(fc.option(fc.integer({ min: -6e10, max: 2e11 })), { minLength: 9 });
    const property = fc.property(seconds, fc.constantFrom(...FORMATS), (counts, format) => {
      const times = sb.toDatetime(new sb.Series(counts, { dtype: 'int64' }), { unit: 's' });
      expect(texts(sb.toDatetime(times.dt.strftime(format), { format }))).toEqual(texts(times));
      expect(texts(sb.toDatetime(times.dt.strftime('%F %T')))).toEqual(texts(times));
    });
    fc.assert(property, { seed: 1, numRuns: 24 });
  });
});

test('a cell reads the same beside one of its layout as it does alone', () => {
  const usual = '2024-02-28T23:59:59.123+01:00';
  const nearMisses = [...usual].flatMap((_, at) =>
    [...'0139:- x'].map((it) => usual.slice(0, at) + it + usual.slice(at + 1)),
  );
  const options = { errors: 'coerce', utc: true, dayfirst: true, format: 'mixed' };
  const unusual = new Array(8).fill('1 Jan 2020');
  expect(read([usual, ...nearMisses], options).slice(1)).toEqual(
    read([...unusual, ...nearMisses], options).slice(8),
  );
  const strictly = (format?: string) => read([usual, ...nearMisses], { ...options, format });
  expect(strictly()).toEqual(strictly('%Y-%m-%dT%H:%M:%S.%f%z'));
});

test.each([
  ['20240301T0930', '2024-03-01 09:30:00'],
  ['20240301093005', '2024-03-01 09:30:05'],
  ['2024-03-01 09', '2024-03-01 09:00:00'],
  ['2024Q2', '2024-04-01 00:00:00'],
  ['March 2024', '2024-03-01 00:00:00'],
  ['1st Mar 24 3pm', '2024-03-01 15:00:00'],
  ['25/12/99', '1999-12-25 00:00:00'],
  ['Fri Mar  1 09:30:00 2024', '2024-03-01 09:30:00'],
  ['Fri, 01 Mar 2024 09:30:00 +0100', '2024-03-01 09:30:00+01:00'],
])('a column and a Timestamp both read %s', (text, written) => {
  expect([...read([text]), String(new sb.Timestamp(text))]).toEqual([written, written]);
});

test.each(['2023-02-29', '2024-03-01 24:00', 'March', '10:30', '1.5', '123', '2024-03-01 x'])(
  '%s is no time',
  (text) => {
    expect(() => read(['2024-01-01', text])).toThrow(`cannot read '${text}'`);
    expect(read([text, '', 'NaT'], { errors: 'coerce' })).toEqual([null, null, null]);
  },
);

test('the options choose among readings', () => {
  expect(read(['10/11/12'], { yearfirst: true })).toEqual(['2010-11-12 00:00:00']);
  expect(read(['13/01/2024', '01/13/2024', '02/03/2024'], { format: 'mixed' })).toEqual(
    ['01-13', '01-13', '02-03'].map((it) => `2024-${it} 00:00:00`),
  );
  expect(read(['13/01/2024'], { format: 'ISO8601', errors: 'coerce' })).toEqual([null]);
  expect(read(['on 2024-03-01!'], { format: '%Y-%m-%d', exact: false })).toEqual([
    '2024-03-01 00:00:00',
  ]);
  expect(() => read(['2024-03-01!'], { format: '%Y-%m-%d' })).toThrow(/in the format '%Y-%m-%d'/);
  expect(read([20240301, Number.NaN], { format: '%Y%m%d' })).toEqual(['2024-03-01 00:00:00', null]);
});

test('offsets must agree, or become UTC', () => {
  const [cells, format] = [['01.03.2024 +0100', '01.03.2024 Z'], '%d.%m.%Y %z'];
  expect(() => read(cells, { format })).toThrow(/utc: true/);
  expect(read(cells, { format, utc: true })).toEqual([
    '2024-02-29 23:00:00+00:00',
    '2024-03-01 00:00:00+00:00',
  ]);
});

test('numbers count from an origin, within the range of their unit', () => {
  expect(read([1.5], { unit: 'D', origin: '2000-02-28' })).toEqual(['2000-02-29 12:00:00']);
  expect(read([2451545], { unit: 'D', origin: 'julian' })).toEqual(['2000-01-01 12:00:00']);
  expect(read([1e10, Number.NaN], { unit: 's' })).toEqual(['2286-11-20 17:46:40', null]);
  expect(read([1e15], { unit: 'D', errors: 'coerce' })).toEqual([null]);
  expect(() => read([Infinity], { unit: 's' })).toThrow(/out of range/);
});

test('a frame gives the parts of each time', () => {
  const parts = {
    Year: [2024, 2023, null],
    months: [2, 2, 1],
    day: [29, 29, 1],
    hour: [25.5, 0, 0],
  };
  expect(texts(sb.toDatetime(parts, { errors: 'coerce' }))).toEqual([
    '2024-03-01 01:30:00',
    null,
    null,
  ]);
  expect(() => sb.toDatetime(parts).toArray()).toThrow('2023-2-29');
  expect(() => sb.toDatetime({ year: [1], month: [1] }).toArray()).toThrow(/day is missing/);
});

test('mixed cells follow the same options as text', () => {
  const cells = [new sb.Timestamp('2024-01-01'), '02/03/2024', null];
  expect(read(cells, { dayfirst: true })).toEqual([
    '2024-01-01 00:00:00',
    '2024-03-02 00:00:00',
    null,
  ]);
  expect(() => read([new sb.Timestamp(0, { tz: 'UTC' }), '2024-01-01'])).toThrow(/utc: true/);
});

test('a column and a Timedelta read the same durations', () => {
  const cells = [
    '5',
    '1W',
    'P1DT2H3M4.5S',
    'P-1DT23H',
    '1.5 hours',
    '-00:00:01.5',
    '1 day, 2:00:00',
    '-1 days +23:00:00',
    '-1h30min',
    '3µs',
  ];
  expect(sb.toTimedelta(cells).toArray()).toEqual(cells.map((it) => new sb.Timedelta(it)));
  for (const text of ['1M', 'h', '1h 5', '1:2', 'P']) {
    expect(() => sb.toTimedelta([text]).toArray()).toThrow(`cannot read '${text}'`);
    expect(() => new sb.Timedelta(text)).toThrow(sb.ValueError);
  }
});

describe('a column with no format', () => {
  const coerced = (cells: (string | null)[], options = {}) =>
    texts(sb.toDatetime(new sb.Series(cells), { errors: 'coerce', ...options }));

  test.each([
    ['2024-03-25', '2024-03-26 05:06'],
    ['2024-03-25', '2024/03/26'],
    ['2024-03-25 00:00:00.0', '2024-03-26 00:00:00'],
    ['25/03/2024', '03/26/2024'],
    ['25 Mar 2024', '2024-03-26'],
    ['March 25, 2024', '26/03/2024'],
  ])('is held to the form of %s, which %s is not in', (first, other) => {
    const cells = [null, '', first, other];
    expect(coerced(cells)).toEqual(coerced([null, null, '2024-03-25', null]));
    expect(() => sb.toDatetime(cells).toArray()).toThrow(/first cell's.*'mixed'/);
    expect(sb.toDatetime(cells, { format: 'mixed' }).day.toArray()).toEqual([null, null, 25, 26]);
  });

  test('has each cell read by itself if the first shows no form', () => {
    expect(coerced(['soon', '2024-03-25', '03/26/2024'])).toEqual(
      coerced([null, '2024-03-25', '2024-03-26']),
    );
  });

  test('finds its first cell after many blanks', () => {
    const cells = [...new Array(100).fill(''), '2024-03-25', '26 Mar 2024'];
    expect(coerced(cells).slice(-2)).toEqual(coerced(['2024-03-25', null]));
  });

  test('keeps to dayfirst though a later cell does not', () => {
    expect(coerced(['03/04/2024', '04/25/2024'], { dayfirst: true })).toEqual(
      coerced(['2024-04-03', null]),
    );
  });

  test('may have several forms in a DatetimeIndex', () => {
    expect(new sb.DatetimeIndex(['1/2/2024', '2024-03-04 05:06']).day.toArray()).toEqual([2, 4]);
  });
});
