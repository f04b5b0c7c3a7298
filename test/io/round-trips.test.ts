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

  it("keeps periods in the orient 'table', and tells pandas of missing cells", () => {
    const df = new sb.DataFrame({ p: months, n: [1, null, 3], b: [true, null, false] });
    const text = df.toJson({ orient: 'table', index: false });
    expect(JSON.parse(text).schema.fields).toEqual([
      { name: 'p', type: 'datetime', freq: 'M' },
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
