import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { withOptions } from '../configurations.js';
import { AS_TEXT, doubles, int32s, leaf, parquetFile, TYPE, texts } from '../io/parquet-files.js';
import { stagesOf } from '../stages.js';

const { col } = sb;
const each = (cell: (i: number) => unknown) => Array.from({ length: 40 }, (_, i) => cell(i));

/** Ten rows to a row group. */
const table = new sb.DataFrame({
  n: each((i) => i),
  big: each((i) => 2n ** 53n + BigInt(i) - 18n),
  u: each((i) => 2n ** 63n + BigInt(i) - 20n),
  small: each((i) => (i < 10 ? 5 : i < 20 ? null : i % 7 === 0 ? null : i)),
  x: each((i) => (i === 3 ? null : Math.floor(i / 10) / 10)),
  f: each((i) => Math.floor(i / 10) / 10),
  s: each((i) => ['a', 'z', 'é', '😀'][Math.floor(i / 10)]),
  c: each((i) => 'abcd'[Math.floor(i / 10)]),
  b: each((i) => i >= 25),
  t: each((i) => new sb.Timestamp(`${1950 + i}-01-01`, { tz: 'Europe/Paris' })),
  d: each((i) => `${i - 20}.25`),
}).astype({ small: 'int8', f: 'float32', c: 'category', d: 'decimal(20, 2)' });
const bytes = table.toParquet({ rowGroupSize: 10 });

/** The row groups that some work reads cells from, with a list for each stage. */
function groupsRead(work: () => unknown): number[][] {
  const sources = stagesOf(work).map(({ source }) => source);
  return sources
    .filter(({ kind, entries }) => kind === 'parquet' && !entries)
    .map(({ files }) => files.flatMap(({ groups }) => groups.map(({ number }) => number)));
}

const rowsOf = (df) => [df.index.toArray(), df.get('n').toArray()];

describe('a filter on Parquet', () => {
  test.each([
    ['a bound', col('n').ge(30), [3]],
    ['a fraction beside integers', col('n').lt(10.5), [0, 1]],
    ['a range', col('n').between(12, 20), [1, 2]],
    ['either of two', col('n').eq(3).or(col('s').eq('é')), [0, 2]],
    ['neither of two', col('small').eq(5).or(col('b')).not(), [1, 2]],
    ['a list', col('n').isin([1, 39, 70]), [0, 3]],
    ['a list with a missing value', col('small').isin([null, 100]), [1, 2, 3]],
    ['missing cells', col('small').isna(), [1, 2, 3]],
    ['cells that are present', col('small').notna(), [0, 2, 3]],
    ['floats that may be NaN', col('f').isna(), [0, 1, 2, 3]],
    ['unsigned integers', col('u').ge(2n ** 63n), [2, 3]],
    ['text, by code point', col('s').gt('\uffff'), [3]],
    ['a category', col('c').eq('b'), [1]],
    ['a boolean', col('b'), [2, 3]],
    ['a time', col('t').lt('1960-01-01'), [0]],
    ['a decimal', col('d').gt('-0.25'), [2, 3]],
    ['nothing', col('n').lt(0), []],
    ['what statistics cannot answer', col('n').mod(2).eq(0).or(col('n').lt(0)), [0, 1, 2, 3]],
  ])('for %s reads only the row groups that may pass', (_, mask, groups) => {
    const kept = sb.readParquet(bytes).filter(mask).get(['n']);
    expect(groupsRead(() => kept.cache())).toEqual([groups]);
    expect(rowsOf(kept)).toEqual(rowsOf(table.filter(mask)));
  });

  test('keeps the rows that it would in memory', () => {
    const values = {
      n: [-1, 9, 9.5, 10, 39, 2n ** 63n],
      big: [2 ** 53, 2 ** 53 + 2, 2n ** 53n + 1n, 2n ** 53n + 2n, 0.5],
      u: [-1, 2 ** 63, 2n ** 63n, 2n ** 63n - 1n],
      small: [5, 300, 22, true, null],
      x: [0, -0, 0.1, 0.3, Infinity, Number.NaN],
      f: [0.1, Math.fround(0.1), 0.3, 0],
      s: ['', 'z', 'é', '\uffff', '\ud83d'],
      b: [true, false, 1],
      t: ['1960-01-01', '1959-12-31 23:59:59.999999999', new Date('1969-12-31T23:00:00Z')],
      d: ['-10.25', 9.25, '0.251', 0],
    };
    const pairs = Object.entries(values).flatMap(([name, list]) =>
      list.map((value) => [name, value]),
    );
    const term = fc
      .tuple(
        fc.constantFrom(...pairs),
        fc.constantFrom('eq', 'ne', 'lt', 'le', 'gt', 'ge', 'isin'),
        fc.boolean(),
      )
      .map(([[name, value], fn, negated]) => {
        const mask = col(name)[fn](fn === 'isin' ? [value] : value);
        return negated ? mask.not() : mask;
      });
    const file = sb.readParquet(bytes);
    const property = fc.property(term, term, fc.nat(4), (a, b, form) => {
      const mask = [a, a.and(b), a.or(b), a.and(b).not(), a.or(b).not()][form];
      for (const query of [(df) => df.filter(mask), (df) => df.filter(a).filter(b)])
        expect(rowsOf(query(file))).toEqual(rowsOf(query(table)));
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test('leaves the whole file to its other readers', async () => {
    const df = sb.readParquet(bytes);
    const late = df.filter(col('n').ge(30));
    for (let i = 0; i < 3; i++) expect(df.filter(col('n').ge(30)).get('n').sum()).toBe(345);
    const [some, all] = await sb.collect([late.get('n'), df.get('n')]);
    expect([some.length, all.length, df.get('n').sum()]).toEqual([10, 40, 780]);
  });

  test('shows in explain()', () => {
    expect(sb.readParquet(bytes).filter(col('n').ge(30)).get('x').explain()).toContain(
      'reading 2 of 11 columns and 1 of 4 row groups',
    );
  });

  const typeOrder = { 7: [{ 1: {} }] };
  test.each([
    [
      'NaN as a bound',
      leaf('x', TYPE.double),
      doubles(5),
      { 5: doubles(Number.NaN), 6: doubles(7) },
      typeOrder,
      5,
    ],
    [
      'deprecated bounds of text',
      leaf('x', TYPE.bytes, 0, AS_TEXT),
      texts('é'),
      { 1: 'z', 2: 'é' },
      typeOrder,
      'é',
    ],
    [
      'deprecated bounds of unsigned integers',
      leaf('x', TYPE.int32, 0, { 6: 13 }),
      int32s(1),
      { 1: int32s(1), 2: int32s(-1) },
      {},
      1,
    ],
    [
      'bounds in no stated order',
      leaf('x', TYPE.bytes, 0, AS_TEXT),
      texts('é'),
      { 5: 'z', 6: 'é' },
      {},
      'é',
    ],
    [
      'bounds in an unknown order',
      leaf('x', TYPE.int32),
      int32s(1),
      { 5: int32s(3), 6: int32s(2) },
      { 7: [{ 9: {} }] },
      1,
    ],
    [
      'bounds cut within a character',
      leaf('x', TYPE.bytes, 0, AS_TEXT),
      texts('é'),
      { 5: Buffer.of(0xc4), 6: Buffer.of(0xc3) },
      typeOrder,
      'é',
    ],
  ])('is not misled by %s', (_, field, values, statistics, footer, value) => {
    const file = parquetFile(
      [field],
      [{ rows: 1, chunks: [[{ count: 1, values }]], metadata: { 12: statistics } }],
      footer,
    );
    expect(sb.readParquet(file).filter(col('x').eq(value)).values).toEqual([[value]]);
  });
});

describe('a query on Parquet', () => {
  test('reads only its own columns, however often the file has been read', () => {
    const df = sb.readParquet(bytes);
    for (const name of ['n', 'x', 'f']) {
      const [{ source }] = stagesOf(() => df.get(name).sum());
      expect(source.files[0].fields.map((field) => field.name)).toEqual([`'${name}'`]);
    }
  });

  test('reads no row group for its length, and only those of a slice', () => {
    const df = sb.readParquet(bytes);
    expect(groupsRead(() => expect(df.shape).toEqual([40, 11]))).toEqual([]);
    expect(groupsRead(() => df.head(10).values)).toEqual([[0]]);
    expect(groupsRead(() => df.assign({ m: col('n').add(1) }).tail(11).values)).toEqual([[2, 3]]);
    expect(rowsOf(df.iloc(sb.slice(18, 23)))).toEqual(rowsOf(table.iloc(sb.slice(18, 23))));
    expect(df.length).toBe(40);
  });

  test.each([1, 4])('on %i threads stops once a filter has given its head', (threads) => {
    const pages = [int32s(1, 2), int32s(3, 4), int32s(5, 6), Buffer.of()];
    const groups = pages.map((values) => ({ rows: 2, chunks: [[{ count: 2, values }]] }));
    const even = sb
      .readParquet(parquetFile([leaf('n', TYPE.int32)], groups))
      .filter(col('n').mod(2).eq(0));
    withOptions({ threads }, () => {
      expect(rowsOf(even.head(0))).toEqual([[], []]);
      expect(rowsOf(even.iloc(sb.slice(1, 3)))).toEqual([
        [3, 5],
        [4, 6],
      ]);
      expect(() => even.head(4).values).toThrow(/row group 3/);
    });
  });
});
