import { gzipSync } from 'node:zlib';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { manyLines, scratchFolder } from '../io/scratch-folder.js';

const { file } = scratchFolder();
const text = `k,c,a,b\n${manyLines((i) => `${i % 97},x${i % 5},${i}.5,${i % 7}`, 12_000)}`;
const path = file(text);
const read = () => sb.readCsv(path);
const numbers = (df) => df.get(['k', 'a', 'b']);

beforeEach(() => sb.setOption('maxBlockingRows', 1000));
afterEach(() => sb.resetOption('maxBlockingRows'));

describe('maxBlockingRows', () => {
  const many = new sb.Series(new Float64Array(1001).fill(1));

  test.each<[string, () => unknown]>([
    ['a scalar', () => many.sum()],
    ['collectSync', () => many.add(1).collectSync()],
    ['the length of a file, by its estimate', () => read().length],
    ['a file that must be unpacked first', () => sb.readCsv(gzipSync(text)).head().values],
    ['text from a writer', () => many.toCsv()],
    [
      'columns that depend on data',
      () => read().pivot({ columns: 'c', values: 'a' }).columns.values,
    ],
    ['a label that may be several rows', () => read().setIndex('k').loc(1)],
    ['explain with analyze', () => read().explain({ analyze: true })],
  ])('refuses %s, and names the awaited form', (_, look) => {
    expect(look).toThrow(sb.BlockingError);
    expect(look).toThrow(/maxBlockingRows is 1,000.*await frame\.collect\(\)/);
  });

  test('allows small work, what is known, and what has been collected', async () => {
    expect(many.head(1000).sum()).toBe(1000);
    expect(read().columns.toArray()).toEqual(['k', 'c', 'a', 'b']);
    expect(read().explain()).toContain('scan');
    expect((await many.agg(['sum']).collect()).toArray()).toEqual([1001]);
    expect((await read().collect()).toRecords()).toHaveLength(12_000);
  });

  test.each([-1, 1.5, '', null])('cannot be %j', (value) => {
    expect(() => sb.setOption('maxBlockingRows', value as number)).toThrow(sb.ValueError);
  });
});

describe('a column is chosen without blocking after', () => {
  const spread = { values: 'a', index: 'k', columns: 'c' };
  // biome-ignore lint/suspicious/noExplicitAny: the frames have other columns at each step
  const VERBS: Record<string, (df: any) => sb.Series> = {
    pivotTable: (df) => df.pivotTable(spread).fillna(0).resetIndex().get('x1'),
    'pivotTable and assign': (df) =>
      df
        .pivotTable(spread)
        .assign({ d: sb.col('x1').sub(sb.col('x2')) })
        .get('d'),
    'pivotTable with no columns': (df) => df.pivotTable({ values: 'a', index: 'k' }).get('a'),
    pivot: (df) => df.pivot({ ...spread, index: 'a', values: 'b' }).get('x1'),
    unstack: (df) => df.groupby(['k', 'c']).get('a').sum().unstack().get('x1'),
    crosstab: (df) => sb.crosstab(df.get('k'), df.get('c')).get('x1'),
    getDummies: (df) => sb.getDummies(df).get('c_x1'),
    sample: (df) => df.sample(5000, { randomState: 0 }).groupby('k').get('a').mean(),
    'sample and pivotTable': (df) =>
      df.sample(5000, { randomState: 0 }).pivotTable(spread).get('x1'),
    loc: (df) => df.loc([3, 1]).loc(sb.slice(), 'a'),
    drop: (df) => df.drop([1]).get('a'),
    query: (df) => df.sample(5000, { randomState: 0 }).query('b > 3').get('a'),
    mergeAsof: (df) => sb.mergeAsof(df, read().get(['a']), { on: 'a' }).get('b'),
    selectDtypes: (df) => df.selectDtypes('number').get('a'),
    'unaligned arithmetic': (df) => numbers(df).add(numbers(df).sortValues('b')).get('a'),
    'concat of columns': (df) => sb.concat([df, read().addPrefix('r')], { axis: 1 }).get('ra'),
    qcut: (df) =>
      df
        .assign({ q: sb.qcut(df.get('a'), 3) })
        .groupby('q')
        .get('b')
        .sum(),
  };

  test.each(Object.entries(VERBS))('%s', async (_, plan) => {
    const found = await plan(read()).collect();
    sb.resetOption('maxBlockingRows');
    expect(found).toBeInstanceOf(sb.Series);
    expect(found.equals(plan(await read().collect()))).toBe(true);
  });

  test('but one that proves not to be there is an error then', async () => {
    await expect(read().pivotTable(spread).get('x9').collect()).rejects.toThrow(sb.KeyError);
    await expect(read().selectDtypes('number').get('a').head(1).collect()).resolves.toHaveLength(1);
    expect(() => read().sample(5).get('z')).toThrow(sb.KeyError);
  });

  test('and a label of several columns still gives a DataFrame', () => {
    sb.resetOption('maxBlockingRows');
    const table = () => read().pivotTable(spread);
    expect(read().sample(5).get(['a', 'a']).get('a').shape).toEqual([5, 2]);
    expect(sb.concat([table(), table()], { axis: 1 }).get('x1').shape).toEqual([97, 2]);
    expect(
      table()
        .rename({ columns: { x2: 'x1' } })
        .get('x1').shape,
    ).toEqual([97, 2]);
    expect(read().pivotTable({ index: 'k', columns: 'c' }).get('a').shape).toEqual([97, 5]);
  });
});
