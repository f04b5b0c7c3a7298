// What any cluster must do, whose partitions are a few rows each. It runs in this process, and on Ray.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Engine } from '../../lib/engine/choice.js';
import * as sb from '../../lib/index.js';
import { withOptions } from '../configurations.js';
import { manyLines, scratchFolder } from '../io/scratch-folder.js';
import { expectClose } from '../ml/close.js';
import { blobsCsv, FITS } from '../ml/fits.js';
import { contents, frameOf, QUERIES, row } from '../planner/shuffling-queries.js';

const MORE = {
  groupby: (df) => QUERIES.groupby(df.fillna({ x: 0 })),
  'filter, with its labels': (df) => df.filter(sb.col('x').gt(0)).iloc(sb.slice(2, -3)),
  'merged states': (df) =>
    df
      .groupby('b', { dropna: false })
      .agg({
        x: ['count', 'mean', 'var', 'skew', 'min', 'last', 'idxmin'],
        s: ['sum', 'max', 'first'],
        step: ['prod', 'sum'],
      })
      .round(6),
  reductions: (df) => df.get(['x', 'k', 'step']).agg(['sum', 'mean', 'std', 'max']).round(6),
  correlations(df) {
    const numbers = df.get(['x', 'k', 'step']);
    return sb
      .concat([numbers.corr(), numbers.cov(), numbers.corrwith(df.get('x'))], { axis: 1 })
      .round(6);
  },
  'ranks of a whole column': (df) =>
    df.assign({
      a: df.get('x').rank(),
      b: df.get('s').rank({ method: 'first', ascending: false, naOption: 'top' }),
      c: df.get('k').rank({ method: 'max', naOption: 'bottom' }),
      d: df.get('k').rank({ method: 'dense', pct: true }),
    }),
  pivot: (df) => df.pivotTable({ index: 'step', columns: 's', values: 'x', aggfunc: 'sum' }),
  explode: (df) => df.get('s').str.split(' ').explode(),
  transpose: (df) => df.get(['x', 'k', 'step']).T.cumsum({ axis: 1 }).T.add(1).T,
  'labels and types': (df) => df.setIndex(['k', 's']).selectDtypes('number').resetIndex(),
  'inferred types': (df) => sb.toNumeric(df.get('x').astype('str')),
  udf: (df) => df.get('step').map(sb.udf((n) => `${n}!`)),
  'udf whose steps differ in type': (df) =>
    df.get(['x', 'step']).map(sb.udf((n) => (n === null || n < 2 ? null : n > 2 ? [n] : n / 2))),
  'udf of rows': (df) =>
    df.astype({ s: 'category' }).apply(
      sb.udf((r) => `${r.toArray()}`),
      { axis: 1 },
    ),
  'udf of columns': (df) => df.get(['x', 'step']).transform(sb.udf((s) => s.shift(1))),
  'udf that transforms groups': (df) =>
    df
      .groupby('s')
      .get('step')
      .transform(sb.udf((s) => (s.length > 2 ? s.cumsum() : 0.5))),
  'udf that stacks groups': (df) =>
    df.groupby('k').apply(sb.udf((g) => (g.length > 1 ? g.tail(2) : null))),
  'udf that gives groups values': (df) => df.groupby(['s', 'k']).apply(sb.udf((g) => `${g.name}`)),
  'udf that gives groups rows': (df) => df.groupby('k').apply(sb.udf((g) => g.iloc(0))),
  'udf that filters groups': (df) => df.groupby('k').filter(sb.udf((g) => g.length > 2)),
};

export function describeSameAsLocal(engine: () => Engine, { samples, rows, chunkRows }) {
  const { file, fresh, tree } = scratchFolder();
  const frames = fc.sample(fc.array(row, { minLength: rows, maxLength: rows }), {
    seed: 5,
    numRuns: samples,
  });
  const onCluster = (work) => withOptions({ engine: engine(), chunkRows }, work);
  const agrees = (query) => expect(onCluster(() => contents(query()))).toEqual(contents(query()));

  describe('every operator gives the local answer', () => {
    it.each(Object.entries({ ...QUERIES, ...MORE }))('%s', (_, query) => {
      for (const cells of frames) {
        const df = frameOf(cells).collectSync();
        agrees(() => query(df));
      }
    });

    it('cells that are JavaScript values come back as themselves', () => {
      const things = Array.from({ length: 20 }, (_, i) => new Map([[i, i]]).keys());
      const df = new sb.DataFrame({ k: things.map((_, i) => -i), things });
      const sorted = onCluster(() => df.sortValues('k').get('things').toArray());
      sorted.forEach((thing, i) => void expect(thing).toBe(things[19 - i]));
    });

    it("a worker's error is the same error", async () => {
      const sum = new sb.Series([1n, 2n ** 62n, 2n ** 62n]).cumsum();
      await expect(sum.collect({ engine: engine() })).rejects.toThrow(sb.OverflowError);
    });
  });

  describe('models', () => {
    const path = file(blobsCsv(rows));

    it.each(Object.entries(FITS))('%s is the local fit', async (_, fit) => {
      expectClose(await fit(sb.readCsv(path), { engine: engine() }), await fit(sb.readCsv(path)));
    });
  });

  describe('files', () => {
    const df = frameOf(frames[0]).collectSync();
    beforeAll(() => sb.setOption('chunkRows', chunkRows));
    afterAll(() => sb.resetOption('chunkRows'));

    it('ranges of a CSV start at rows, even among quotes that hold what look like rows', () => {
      const line = (i: number) => `${i},"${'1,2\n'.repeat(i % 9)}""${i}"",\r\n${i},"`;
      const path = file(`n,text\n${manyLines(line, 60)}`);
      agrees(() => sb.readCsv(path).filter(sb.col('n').mod(3).eq(0)));
    });

    it('rows keep their numbers through many files', () => {
      const part = (from: number) => `n\n${manyLines((i) => `${from + i}`, from / 10)}`;
      const root = tree({ 'k=1/a.csv': part(100), 'k=2/a.csv': part(300), 'k=3/a.csv': part(900) });
      agrees(() => sb.readCsv(root).filter(sb.col('k').ne(2)));
    });

    it('JSON lines are shared out, though a late one has a new key', () => {
      const text = `${manyLines((i) => `{"n":${i},"s":"a\\n${i}"}\r`, 90)}\n{"n":0.5,"late":[1]}`;
      const root = tree({ 'k=1/a.jsonl': text, 'k=2/a.jsonl': '{"n":3}', 'k=3/a.jsonl': text });
      for (const path of [root, join(root, 'k=1/a.jsonl')])
        agrees(() => sb.readJson(path, { lines: true }).filter(sb.col('n').mod(3).lt(1)));
    });

    it("an Arrow file's batches are shared out", async () => {
      const path = join(fresh(), 'a.arrow');
      await df.astype({ s: 'category' }).toFeather(path);
      agrees(() => sb.readFeather(path).filter(sb.col('step').gt(1)));
      agrees(() => sb.readFeather(path).iloc(sb.slice(9, -9)));
    });

    it('row groups are shared out, and a head reads few', async () => {
      const path = join(fresh(), 'a.parquet');
      await df.toParquet(path, { rowGroupSize: 7 });
      agrees(() => sb.readParquet(path).groupby('s').get('x').sum());
      agrees(() => sb.readParquet(path).filter(sb.col('step').gt(1)).head(9));
    });

    it.each([
      ['toCsv', {}],
      ['toJson', { orient: 'records' }],
      ['toJson', { orient: 'records', lines: true }],
    ])('%s %o writes the same bytes to a file, a stream and memory', async (method, options) => {
      const [path, stream] = [join(fresh(), 'out'), new PassThrough()];
      const late = df.filter(sb.col('step').cumsum().gt(25));
      const expected = late[method](options);
      const streamed = text(stream);
      await late[method](path, { ...options, engine: engine() });
      await late[method](stream, { ...options, engine: engine() });
      expect(readFileSync(path, 'utf8')).toBe(expected);
      expect(await streamed).toBe(expected);
      expect(onCluster(() => late[method](options))).toBe(expected);
    });

    it.each([
      ['toParquet', sb.readParquet, {}],
      ['toParquet', sb.readParquet, { partitionCols: 'step' }],
      ['toFeather', sb.readFeather, {}],
    ])('%s reads back the same', async (method, read, options) => {
      const [there, here] = [join(fresh(), 'out'), join(fresh(), 'out')];
      const query = () => df.astype({ s: 'category' }).sortValues('x');
      await query()[method](there, { ...options, engine: engine() });
      await query()[method](here, options);
      expect(contents(read(there))).toEqual(contents(read(here)));
    });

    it('batches come in order', async () => {
      const parts = [];
      for await (const part of df.sortValues('x').batches({ engine: engine() })) parts.push(part);
      expect(contents(sb.concat(parts))).toEqual(contents(df.sortValues('x')));
    });
  });
}
