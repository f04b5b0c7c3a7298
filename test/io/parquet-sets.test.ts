import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { scratchFolder } from './scratch-folder.js';

const { fresh, tree } = scratchFolder();

const bytes = (data: Record<string, unknown[] | Int32Array>) => new sb.DataFrame(data).toParquet();

const below = (root: string): string[] =>
  readdirSync(root, { recursive: true, encoding: 'utf8' }).sort();

const years = () =>
  tree({
    'year=2020/kind=a/0.parquet': bytes({ n: [1, 2, 3, 4] }),
    'year=2020/kind=b%2Fc/0.parquet': bytes({ n: [5] }),
    'year=2021/kind=__HIVE_DEFAULT_PARTITION__/0.parquet': bytes({ n: [6, 7] }),
    'year=2021/_temporary/0.parquet': bytes({ n: [0] }),
    'year=2021/.0.parquet.crc': 'crc',
    _SUCCESS: '',
  });

describeEverywhere('a folder of Parquet files', () => {
  it('has its keys as columns, and skips hidden files', () => {
    const frame = sb.readParquet(years());
    expect(frame.dtypes.toArray()).toEqual(['int64', 'int64', 'str']);
    expect(frame.iloc(sb.slice(3, 6)).values).toEqual([
      [4, 2020, 'a'],
      [5, 2020, 'b/c'],
      [6, 2021, null],
    ]);
    expect(frame.length).toBe(7);
  });

  it('keeps the labels of rows when it skips files', () => {
    const late = sb.readParquet(years()).filter(sb.col('year').gt(2020));
    expect(late.index.toArray()).toEqual([5, 6]);
    expect(sb.readParquet(years()).filter(sb.col('year').gt(3000)).shape).toEqual([0, 3]);
  });

  it('unites columns by name, and widens their types', () => {
    const frame = sb.readParquet(
      tree({
        'a.parquet': bytes({ n: Int32Array.of(1), x: [1] }),
        'b.parquet': bytes({ t: ['b'], x: [0.5], n: [2 ** 40] }),
      }),
    );
    expect(frame.toRecords()).toEqual([
      { n: 1, x: 1, t: null },
      { n: 2 ** 40, x: 0.5, t: 'b' },
    ]);
  });
});

describe('a data set', () => {
  it('never touches a file that a filter rules out', () => {
    const root = years();
    writeFileSync(join(root, 'year=2020/broken.parquet'), 'not Parquet');
    const frame = sb.readParquet(root);
    rmSync(join(root, 'year=2020/kind=a'), { recursive: true });
    const late = frame.filter(sb.col('year').eq(2021));
    expect(late.explain()).toContain('1 of 4 files');
    expect(late.get('n').sum()).toBe(13);
    expect(() => frame.get('n').sum()).toThrow(/broken\.parquet/);
  });

  it('may be a glob or a list, though a file of that very name wins', () => {
    const root = years();
    const numbers = (source: string | string[]) => sb.readParquet(source).get('n').toArray();
    expect(numbers(`${root}/**/*.parquet`)).toEqual([1, 2, 3, 4, 5, 6, 7]);
    expect(numbers(`${root}/year=202[1-9]`)).toEqual([6, 7]);
    expect(numbers([`${root}/year=2021`, `${root}/*/kind=b*/*`])).toEqual([6, 7, 5]);
    const odd = tree({ '[ab].parquet': bytes({ n: [1] }), 'a.parquet': bytes({ n: [2] }) });
    expect(numbers(`${odd}/[ab].parquet`)).toEqual([1]);
    expect(() => numbers(`${root}/*.csv`)).toThrow(/found no files/);
    expect(() => numbers([])).toThrow(sb.ValueError);
  });

  it('is read once, though a link leads back into it', () => {
    const root = tree({ 'a/0.parquet': bytes({ n: [1] }) });
    symlinkSync(root, join(root, 'a/again'));
    expect(sb.readParquet(root).length).toBe(1);
  });

  it('names both files when their types do not agree', () => {
    const root = tree({ 'a.parquet': bytes({ n: [1] }), 'b.parquet': bytes({ n: ['x'] }) });
    expect(() => sb.readParquet(root)).toThrow(
      /'n' is int64 in .*a\.parquet, but str in .*b\.parquet/,
    );
  });

  it('types a key only where no digit is lost', () => {
    const one = bytes({ n: [1] });
    const frame = sb.readParquet(tree({ 'a=007/b=1.5/c=true/0': one, 'a=1/b=2/c=False/0': one }));
    expect(frame.values).toEqual([
      [1, '007', 1.5, true],
      [1, '1', 2, false],
    ]);
  });
});

describe('partitionCols', () => {
  const odd = ['..', '../../x', '/', '\\', '', ' ', null, 'a=b', '%41', '_a', 'é\n', '1', '.'];

  it.each([
    ['text', new sb.Series([...odd, '__HIVE_DEFAULT_PARTITION__'])],
    ['text of digits', new sb.Series(['1', '2'])],
    ['integers', new sb.Series([-1, null, 2n ** 62n])],
    ['narrow integers', new sb.Series(Uint8Array.of(1, 255))],
    ['floats', new sb.Series([1, 0.1, 1e-30, Infinity, null])],
    ['booleans', new sb.Series([true, false, null])],
    [
      'times',
      sb.toDatetime(new sb.Series(['2024-01-02 00:00:00', '2024-01-02 03:04:05.000006']), {
        format: 'ISO8601',
      }),
    ],
    [
      'zoned times',
      new sb.Series(['2024-10-27 02:30+01:00']).astype('datetime64[us, Europe/Paris]'),
    ],
    ['durations', sb.toTimedelta(new sb.Series(['1h', '-2 days']))],
    ['decimals', new sb.Series(['1.50', '-2.25']).astype('decimal(20, 2)')],
    [
      'categories',
      new sb.Series(
        new sb.Categorical(['lo', 'hi'], { categories: ['lo', 'mid', 'hi'], ordered: true }),
      ),
    ],
  ])('round-trips %s, within its folder', async (_, key: sb.Series) => {
    const root = join(fresh(), 'set');
    const frame = new sb.DataFrame({ n: key.index.toArray(), '_k/': key });
    await frame.toParquet(root, { partitionCols: ['_k/'] });
    expect(readdirSync(dirname(root))).toEqual(['set']);
    expect(below(root).length).toBe(2 * key.length);
    const back = sb.readParquet(root).sortValues('n');
    expect(back.values).toEqual(frame.values);
    expect(back.dtypes.toArray()).toEqual(frame.dtypes.toArray());
    if (key.dtype === 'category')
      expect(back.get('_k/').cat.categories.toArray()).toEqual(['lo', 'mid', 'hi']);
  });

  it('keeps the order within a partition, the index and categories, in several lots', async () => {
    const root = fresh();
    const n = Array.from({ length: 200 }, (_, i) => i);
    const frame = new sb.DataFrame({ n, c: n.map((i) => `c${i % 3}`), k: n.map((i) => i % 2) })
      .astype({ c: 'category' })
      .setIndex('n')
      .collectSync();
    sb.setOption('memoryLimit', 8000);
    sb.setOption('chunkRows', 16);
    try {
      await frame.toParquet(root, { partitionCols: 'k' });
    } finally {
      sb.resetOption('memoryLimit');
      sb.resetOption('chunkRows');
    }
    expect(readdirSync(join(root, 'k=0')).length).toBeGreaterThan(1);
    expect(sb.readParquet(root).toRecords()).toEqual(frame.sortValues('k').toRecords());
    expect(sb.readParquet(root).get('c').dtype).toBe('category');
  });

  it('adds to what is there, replaces the partitions that it writes, or refuses', async () => {
    const root = fresh();
    const partitionCols = ['k'] as const;
    await new sb.DataFrame({ n: [1, 2], k: ['a', 'b'] }).toParquet(root, { partitionCols });
    await new sb.DataFrame({ n: [3], k: ['a'] }).toParquet(root, { partitionCols });
    const own = sb.readParquet(root).filter(sb.col('k').eq('a')).resetIndex({ drop: true });
    await own
      .assign({ n: sb.col('n').mul(10) })
      .toParquet(root, { partitionCols, existingDataBehavior: 'delete_matching' });
    expect(sb.readParquet(root).get('n').toArray()).toEqual([10, 30, 2]);
    await expect(
      new sb.DataFrame({ n: [3], k: ['c'] }).toParquet(root, {
        partitionCols,
        existingDataBehavior: 'error',
      }),
    ).rejects.toThrow(/has files already/);
  });

  it('leaves nothing when it fails', async () => {
    const root = fresh();
    mkdirSync(join(root, 'kept'));
    const frame = new sb.DataFrame({ n: [1, 2], k: ['a', 'x'.repeat(300)] });
    await expect(frame.toParquet(root, { partitionCols: 'k' })).rejects.toThrow(/too long/);
    await expect(frame.toParquet(root, { partitionCols: ['k', 'n'] })).rejects.toThrow(
      /a column for the files/,
    );
    await expect(frame.toParquet(root, { partitionCols: 'z' as never })).rejects.toThrow(
      sb.KeyError,
    );
    expect(below(root)).toEqual(['kept']);
  });
});
