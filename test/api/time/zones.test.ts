import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../../lib/index.js';
import { describeEverywhere } from '../../configurations.js';
import { texts } from '../../texts.js';

const PARIS = 'Europe/Paris';
const naive = (...cells: (string | null)[]) => sb.toDatetime(new sb.Series(cells));
const autumn = () =>
  naive(...['01:30', '02:00', '02:30', '02:00', '02:30', '03:00'].map((it) => `2024-10-27 ${it}`));
const offsets = (times: sb.Series) =>
  times.dt
    .strftime('%z')
    .toArray()
    .map((it) => it[2])
    .join('');

describeEverywhere('zones', () => {
  test('the kernels and Intl settle changes of the clocks alike, in any century', () => {
    const changes = fc.constantFrom(
      [PARIS, '2024-03-31'],
      [PARIS, '2424-10-27'],
      [PARIS, '2424-03-31'],
      [PARIS, '1911-03-10 22:00'],
      ['Australia/Lord_Howe', '2023-10-01'],
      ['Pacific/Apia', '2011-12-29 22:00'],
    );
    const choices = fc.record({
      ambiguous: fc.constantFrom('NaT', true, false),
      nonexistent: fc.constantFrom(
        'NaT',
        'shift_forward',
        'shift_backward',
        new sb.Timedelta('-2D'),
      ),
    });
    const property = fc.property(changes, choices, ([zone, day], options) => {
      const wall = new sb.Series(sb.dateRange(day, { periods: 14, freq: '1050s' }));
      expect(texts(wall.dt.tzLocalize(zone, options))).toEqual(
        wall.toArray().map((it) => it.tzLocalize(zone, options)?.toString() ?? null),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test('the order of repeated times tells which are in summer', () => {
    const zoned = autumn().dt.tzLocalize(PARIS, { ambiguous: 'infer' });
    expect(offsets(zoned)).toBe('222111');
    expect(zoned.toArray().map((it) => it.fold)).toEqual([0, 0, 0, 1, 1, 0]);
    expect(() => autumn().head(3).dt.tzLocalize(PARIS, { ambiguous: 'infer' }).toArray()).toThrow(
      /cannot infer/,
    );
  });
});

test('a list says which repeated times are in summer', () => {
  const ambiguous = [true, false, true, true, false, true];
  expect(offsets(autumn().dt.tzLocalize(PARIS, { ambiguous }))).toBe('212211');
  expect(() =>
    autumn()
      .dt.tzLocalize(PARIS, { ambiguous: [true] })
      .toArray(),
  ).toThrow(/expected 6 values/);
});

test('by default a repeated or skipped time is an error that names it', () => {
  expect(() => autumn().dt.tzLocalize(PARIS).toArray()).toThrow(
    '2024-10-27 02:00:00 happens twice in Europe/Paris',
  );
  const skipped = naive('2024-03-31 02:30');
  for (const options of [{}, { nonexistent: new sb.Timedelta('1min') }])
    expect(() => skipped.dt.tzLocalize(PARIS, options).toArray()).toThrow(/does not exist/);
});

test('a day whose midnight is skipped starts when the clocks resume', () => {
  const noon = naive('2019-10-06 12:00').dt.tzLocalize('America/Asuncion');
  expect(texts(noon.dt.normalize())).toEqual(['2019-10-06 01:00:00-03:00']);
});

test('labels change zone on either axis, and in one level', () => {
  const at = sb.toDatetime(['2024-07-01']);
  const wide = new sb.DataFrame([[1]], { columns: at }).tzLocalize(PARIS, { axis: 1 });
  expect(texts(wide.tzConvert(null, { axis: 1 }).columns)).toEqual(['2024-06-30 22:00:00']);
  const deep = new sb.DataFrame({ k: ['a'], at }).setIndex(['k', 'at']);
  expect(deep.tzLocalize(PARIS, { level: 'at' }).index.getLevelValues(1).tz).toBe(PARIS);
  expect(() => deep.tzLocalize(PARIS)).toThrow(/level/);
  expect(() => wide.tzLocalize(PARIS, { axis: 1 })).toThrow(/tzConvert/);
  expect(() => at.tzConvert(PARIS)).toThrow(/tzLocalize/);
});

test('the same instants in two zones align in UTC', () => {
  const local = new sb.Series([1], { index: sb.toDatetime(['2024-07-01']) }).tzLocalize(PARIS);
  expect(local.add(local.tzConvert('Asia/Tokyo')).index.tz).toBe('UTC');
});
