import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { fresh, tree } = scratchFolder();

const noon = (day: number) => new sb.Timestamp(`2024-03-0${day} 12:00`, { tz: 'Europe/Oslo' });
const times = new sb.Series([noon(2), null, noon(5)]);
const months = sb.periodRange({ start: '2020-01', periods: 3, freq: 'M' }).toArray();

const COLUMNS: Record<string, () => sb.Series<unknown>> = {
  seconds: () => times.astype('datetime64[s, Europe/Oslo]'),
  periods: () => new sb.Series(months),
  'categories of booleans': () =>
    new sb.Series([true, null, true]).astype('category').cat.setCategories([true, false]),
  'bins of numbers': () => sb.cut(new sb.Series([1, null, 9]), [-Infinity, 2, 4.5, Infinity]),
  'bins of times': () => sb.cut(times, [1, 3, 4, 6].map(noon)),
  'intervals of times': () => new sb.Series([new sb.Interval(noon(1), noon(2)), null]),
  'intervals of durations': () =>
    new sb.Series([new sb.Interval(new sb.Timedelta('-1h'), new sb.Timedelta('2h'))]),
};

function described(cells: sb.Series<unknown>): unknown {
  const dtype = String(cells.dtype);
  const categories = dtype === 'category' && [cells.cat.categories.toArray(), cells.cat.ordered];
  return [dtype, cells.toArray(), categories];
}

describe.each(Object.entries(COLUMNS))('%s', (_, make) => {
  it('come back from Parquet and Arrow', () => {
    const df = new sb.DataFrame({ a: make() });
    for (const back of [sb.readParquet(df.toParquet()), sb.readFeather(df.toFeather())])
      expect(described(back.get('a'))).toEqual(described(make()));
  });
});

it.each(['seconds', 'periods', 'categories of booleans'])('%s name partitions', async (name) => {
  const [root, a] = [fresh(), COLUMNS[name]()];
  await new sb.DataFrame({ a, n: [1, 2, 3] }).toParquet(root, { partitionCols: 'a' });
  expect(described(sb.readParquet(root).sortValues('n').get('a'))).toEqual(described(a));
});

it('compares seconds with statistics, and widens them among finer times', () => {
  const [coarse, fine] = [COLUMNS.seconds(), times.add(new sb.Timedelta('1ms'))].map((a) =>
    new sb.DataFrame({ a }).toParquet({ rowGroupSize: 1 }),
  );
  const early = sb.readParquet(coarse, { filters: [['a', '<', noon(3)]] });
  expect(early.values).toEqual([[noon(2)]]);
  const both = sb.readParquet(tree({ a: coarse, b: fine })).get('a');
  expect(
    both
      .dropna()
      .map((time) => (time as Date).getTime() % 1000)
      .toArray(),
  ).toEqual([0, 0, 1, 1]);
});

describe('JSON', () => {
  it('has intervals as text, wherever they came from', () => {
    const df = new sb.DataFrame({ a: [new sb.Interval(0, 1)] });
    for (const frame of [df, sb.readParquet(df.toParquet())])
      expect(frame.toJson({ orient: 'values' })).toBe('[["(0, 1]"]]');
  });

  it.each(['W', 'Q-MAR', 'Y', '2h'])("keeps periods of %s in the orient 'table'", (freq) => {
    const df = new sb.DataFrame({ p: [new sb.Period('2020-02-05', { freq }), null] });
    const back = sb.readJson(Buffer.from(df.toJson({ orient: 'table' })), { orient: 'table' });
    expect(described(back.get('p'))).toEqual(described(df.get('p')));
  });

  it("reads times in the orient 'table' that nanoseconds cannot count", () => {
    const [far, fine] = ['9999-12-31', '2020-01-01 00:00:00.000000001'].map(
      (it) => new sb.Timestamp(it),
    );
    const df = new sb.DataFrame({ far: [far], fine: [fine], zoned: [noon(1)] });
    const text = df.toJson({ orient: 'table', dateUnit: 'ns' });
    expect(sb.readJson(Buffer.from(text), { orient: 'table' }).toCsv()).toBe(df.toCsv());
  });

  it("keeps periods in the orient 'table', and tells pandas of missing cells", () => {
    const df = new sb.DataFrame({ p: months, n: [1, null, 3], b: [true, null, false] });
    const text = df.toJson({ orient: 'table', index: false });
    expect(JSON.parse(text).schema.fields).toEqual([
      { name: 'p', type: 'datetime', freq: 'ME' },
      { name: 'n', type: 'integer', extDtype: 'Int64' },
      { name: 'b', type: 'boolean', extDtype: 'boolean' },
    ]);
    expect(sb.readJson(Buffer.from(text), { orient: 'table' }).values).toEqual(df.values);
  });
});

it('streams in several passes from a file whose other columns were guessed wrongly', async () => {
  const csv = Buffer.from(`a,b\n${manyLines((i) => `${i}${'x'.repeat(9)},1`)}last,0.5\n`);
  const df = sb.readCsv(csv).get(['a']).astype('category');
  const stream = new PassThrough();
  const [bytes] = await Promise.all([buffer(stream), df.toFeather(stream, { format: 'stream' })]);
  expect(sb.readFeather(bytes).tail(1).values).toEqual([['last']]);
});

describe('among files', () => {
  const setOf = (...all: Record<string, unknown>[]) =>
    tree(
      Object.fromEntries(all.map((data, k) => [k, new sb.DataFrame(data as never).toParquet()])),
    );

  it('periods keep their frequency, and can be filtered', () => {
    const root = setOf({ n: [1] }, { p: months });
    expect(sb.readParquet(root).get('p').toArray()).toEqual([null, ...months]);
    const last = sb.readParquet(root, { columns: ['p'], filters: [['p', '>', months[1]]] });
    expect(last.values).toEqual([[months[2]]]);
    const days = [new sb.Period('2020-01-01', { freq: 'D' })];
    expect(() => sb.readParquet(setOf({ p: months }, { p: days }))).toThrow(
      /'p' is period\[M\] in .*0, but period\[D\] in .*1/,
    );
  });

  it('categories that differ are united', () => {
    const dataOf = (flag: boolean, top: number) => ({
      flag: new sb.Series([flag]).astype('category'),
      bin: sb.cut(new sb.Series([1]), [0, top]),
    });
    expect(sb.readParquet(setOf(dataOf(true, 1), dataOf(false, 2))).values).toEqual([
      [true, '(0, 1]'],
      [false, '(0, 2]'],
    ]);
  });
});

it('keeps unused booleans among categories that had not been computed', () => {
  const flags = new sb.DataFrame({ a: [true, false] }).astype('category').head(1);
  expect(sb.readParquet(flags.toParquet()).get('a').cat.categories.toArray()).toEqual([
    false,
    true,
  ]);
});

it.each([[['sep=;']], [['%PDF-1']], [['\ufeffa']], [['a', ' b', ' c']]])(
  'a CSV with the header %j is read back as it was',
  (columns) => {
    const df = new sb.DataFrame([columns.map(() => ' x')], { columns });
    expect(sb.readCsv(Buffer.from(df.toCsv({ index: false }))).toRecords()).toEqual(df.toRecords());
  },
);

it('writes no plain text under the name of an archive', async () => {
  await expect(times.toCsv(`${fresh()}/a.csv.zip`)).rejects.toThrow('would not be a .zip file');
});
