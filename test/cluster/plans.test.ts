import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { valuesOf } from '../../lib/algebra/in-memory.js';
import { stored } from '../../lib/algebra/primitives.js';
import { tableRows } from '../../lib/algebra/rows.js';
import { after, runSync } from '../../lib/engine/task.js';
import * as sb from '../../lib/index.js';
import { KNeighborsRegressor, LinearRegression } from '../../lib/ml/index.js';
import { runners } from '../../lib/planner/engines.js';
import { load } from '../../lib/planner/execute.js';
import { hashing } from '../../lib/planner/partitioned/shuffle.js';
import { feedOf } from '../../lib/planner/partitioned/workspace.js';
import { INT64 } from '../../lib/types/dtype.js';
import { withOptions } from '../configurations.js';
import { manyLines, scratchFolder } from '../io/scratch-folder.js';
import { expectClose } from '../ml/close.js';
import { contents } from '../planner/shuffling-queries.js';
import { InProcessCluster } from './in-process.js';
import { describeSameAsLocal } from './same-as-local.js';

const { file, fresh } = scratchFolder();

describe('on a cluster whose every task runs twice', () => {
  const cluster = Object.assign(new InProcessCluster(500), { runs: 2 });
  describeSameAsLocal(() => cluster, { samples: 1, rows: 40, chunkRows: 7 });
});

describe('a cluster', () => {
  const ROWS = 200_000;
  const line = (i: number) => `${(i * 7919) % ROWS},${i % 2 ? 0 : i},${i % 10},${i / 8}`;
  const path = file(`id,skewed,few,x\n${manyLines(line, ROWS)}`);
  const read = () => sb.readCsv(path);
  const newCluster = () => new InProcessCluster(2 ** 20);
  const sinks = ({ tasks }: InProcessCluster) =>
    new Set(tasks.map(({ order: { work } }) => work.name ?? work.stage.sink.kind));

  it('merges the states of a few groups, and shuffles nothing', async () => {
    const engine = newCluster();
    const query = () => read().groupby('few', { sort: false }).get('x').mean();
    expect(contents(await query().collect({ engine }))).toEqual(contents(query()));
    expect(sinks(engine)).not.toContain('scatter');
    expect(engine.fetched).toBeLessThan(2000);
  });

  it('reads a CSV once, if each range starts where it seems to', async () => {
    const engine = newCluster();
    await read().groupby('few').size().collect({ engine });
    expect(engine.tasks.filter(({ order }) => order.work.stage.source.locate)).toEqual([]);
  });

  it('passes over the groups for missing keys only if there are some', async () => {
    const passes = async (query: () => sb.Series): Promise<number> => {
      const engine = newCluster();
      expect((await query().collect({ engine })).equals(query())).toBe(true);
      return engine.tasks.filter(({ order }) => order.work.stage?.selection !== undefined).length;
    };
    const sizes = (id) => () => read().assign({ id }).groupby('id', { sort: false }).size();
    expect(await passes(sizes(sb.col('id')))).toBe(0);
    expect(await passes(sizes(sb.col('id').where(sb.col('id').ne(7))))).toBeGreaterThan(0);
  });

  it.each([
    ['toFeather', sb.readFeather, {}, {}],
    ['toJson', sb.readJson, { orient: 'records', lines: true }, { lines: true }],
  ])('has many tasks read what %s wrote', async (method, readBack, writing, reading) => {
    const [engine, out] = [newCluster(), join(fresh(), 'out')];
    await read()[method](out, writing);
    await readBack(out, reading).agg(['max']).collect({ engine });
    const readers = engine.tasks.filter(({ order }) => order.work.files.length > 0);
    expect(readers.length).toBeGreaterThan(3);
  });

  it('gives no task all the rows of a correlation or a ranking', async () => {
    const engine = newCluster();
    await sb.collect([read().corr(), read().get('x').rank().agg(['max'])], { engine });
    const rowsOf = ({ columns }) => columns[0].readings.reduce((n, { rows }) => n + rows, 0);
    const inputs = engine.tasks.flatMap(({ order }) => order.inputs.filter(Boolean));
    expect(Math.max(...inputs.map(rowsOf))).toBeLessThan(ROWS / 2);
  });

  it('numbers the rows of a shuffle past 2^31, unless the numbers are to be positions', () => {
    const engine = newCluster();
    const run = engine.run.bind(engine);
    // Each shard claims to have had 2^31 rows.
    engine.run = (tasks) => after(run(tasks), (all) => all.map((it) => ({ ...it, rows: 2 ** 31 })));
    const [{ column }] = read().get(['id']).collectSync().frame.columns;
    const numbersFor = (numbering) =>
      runSync(
        after(runners.get(engine).workspace(), (work) =>
          work.run(function* () {
            const [{ table }] = yield* work.scatter(feedOf([column]), hashing(2, 1, 0), numbering);
            return [yield* load(table[1])];
          }),
        ),
      )[0];
    const numbers = valuesOf(stored(tableRows(ROWS), numbersFor('order'), INT64));
    expect(new Set(numbers).size).toBe(ROWS);
    expect(numbers.at(-1)).toBeGreaterThan(2 ** 32);
    expect(() => numbersFor('positions')).toThrow(sb.MemoryError);
  });

  it('is left with no block by a query, even one that fails', async () => {
    const engine = newCluster();
    const sorted = read().head(40_000).get(['id']).sortValues('id');
    await sorted.collect({ engine });
    const overflowing = sorted.get('id').mul(2n ** 50n);
    await expect(overflowing.collect({ engine })).rejects.toThrow(sb.OverflowError);
    expect(engine.blocks.size).toBe(0);
  });

  it('applies a model whose tree every task needs', async () => {
    const [engine, df] = [newCluster(), read()];
    const x = df.get(['few', 'x']);
    const model = await new KNeighborsRegressor().fit(x.head(99), df.get('id').head(99), {
      engine,
    });
    const mean = () => model.predict(x).agg(['mean']);
    expectClose(await mean().collect({ engine }), mean());
  });

  it('broadcasts a small side of a join', async () => {
    const engine = newCluster();
    const names = new sb.DataFrame({ few: [1, 2], name: ['one', 'two'] });
    const query = () => read().merge(names, { on: 'few' }).groupby('name').size();
    expect(contents(await query().collect({ engine }))).toEqual(contents(query()));
    expect(sinks(engine)).not.toContain('scatter');
  });

  it('shares the rows of a common key among the tasks of a join', async () => {
    const engine = newCluster();
    const query = () => read().merge(read(), { leftOn: 'skewed', rightOn: 'id' }).agg(['sum']);
    expect(contents(await query().collect({ engine }))).toEqual(contents(query()));
    const joins = engine.tasks.filter(({ order }) => order.work.name === 'join');
    const rowsOf = ({ order }) =>
      order.inputs[0].columns[0].readings.reduce((n, { rows }) => n + rows, 0);
    expect(Math.max(...joins.map(rowsOf))).toBeLessThan(ROWS / 3);
  });

  it('sorts into a file with no cell passing through the driver', async () => {
    const [engine, out] = [newCluster(), join(fresh(), 'sorted.parquet')];
    await read().sortValues('skewed').toParquet(out, { engine });
    expect(engine.fetched).toBe(0);
    expect(sb.readParquet(out).equals(read().sortValues('skewed'))).toBe(true);
  });

  it.each([
    ['toParquet', sb.readParquet, { partitionCols: 'few' }],
    ['toDelta', sb.readDelta, { partitionCols: 'few' }],
    ['toDelta', sb.readDelta, {}],
  ])('%s has the workers write a folder', async (method, readBack, options) => {
    const [engine, there, here] = [newCluster(), fresh(), fresh()];
    await read()
      .head(30_000)
      [method](there, { ...options, engine });
    await read().head(30_000)[method](here, options);
    expect(engine.fetched).toBeLessThan(20_000);
    expect(readBack(there).equals(readBack(here))).toBe(true);
  });

  describe('keeps from the driver the arguments and the results of a udf', () => {
    const grouped = (options?: object) => read().groupby('few', options);
    // Their keys alone are 500 kB.
    const key = sb.col('id').mod(5000).astype('str').radd('group ').str.pad(100, { side: 'right' });
    const manyGroups = () => read().assign({ key }).groupby('key');
    const queries = {
      'of cells': () =>
        read()
          .get('x')
          .map(sb.udf((x) => (x < 9000 ? null : `${x}`))),
      'of rows': () =>
        read().apply(
          sb.udf(([id, , few]) => id / (few + 1)),
          { axis: 1, raw: true },
        ),
      'of columns': () =>
        read()
          .get(['x'])
          .transform(sb.udf((s) => s.cummax())),
      'that transforms groups': () =>
        grouped()
          .get('x')
          .transform(sb.udf((s) => s.sub(s.min()))),
      'that stacks groups': () => grouped().apply(sb.udf((g) => g.get('x').tail(-1))),
      'that maps groups': () => grouped({ groupKeys: false }).apply(sb.udf((g) => g.mul(2))),
      'that filters groups': () => grouped().filter(sb.udf((g) => g.name > 2)),
      'that spreads rows': () =>
        read().apply(
          sb.udf(([id, , few]) => [id / 2, `${few}`]),
          { axis: 1, raw: true, resultType: 'expand' },
        ),
      'that gives each of many groups a value': () => manyGroups().apply(sb.udf((g) => g.name)),
      'that gives most a row': () =>
        manyGroups().apply(sb.udf((g) => (g.name.includes('77') ? null : g.iloc(-1)))),
      'that gives only a few a frame': () =>
        manyGroups().apply(sb.udf((g) => (g.name < 'group 11' ? g.head(1) : null))),
      'that transforms them to values': () =>
        manyGroups()
          .get('x')
          .transform(sb.udf((s) => s.name)),
      'that filters them': () => manyGroups().filter(sb.udf((g) => g.name.includes('7'))),
    };
    it.each(Object.entries(queries))('%s', async (_, query) => {
      const [engine, out] = [new InProcessCluster(2 ** 24), join(fresh(), 'out.csv')];
      await query().toCsv(out, { engine });
      // One column of the file is 1.6 MB.
      expect(engine.traffic).toBeLessThan(200_000);
      expect(readFileSync(out, 'utf8') === query().toCsv()).toBe(true);
    });
  });

  it('runs a udf again for an engine that cannot reach its results, unless they would differ', async () => {
    const [engine, numbers] = [newCluster(), new sb.Series([1, 2, 3])];
    const doubled = numbers.map(sb.udf((n) => 2 * n));
    // Only this thread has the mark, and here a cluster's worker is this thread.
    const fickle = numbers.map(sb.udf(() => globalThis.mark ?? 'none'));
    vi.stubGlobal('mark', 1);
    await sb.collect([doubled.add(1), fickle.add(1)], { engine }).finally(vi.unstubAllGlobals);
    engine.blocks.clear();
    expect(doubled.toArray()).toEqual([2, 4, 6]);
    expect(() => fickle.toArray()).toThrow(/collect\(\) first/);
  });

  it('fits a model from the factors of its shards', async () => {
    const fit = () => new LinearRegression().fit(read().get(['id', 'few']), read().get('x'));
    const [here, engine] = [await fit(), newCluster()];
    sb.setOption('engine', engine);
    const there = await fit().finally(() => sb.resetOption('engine'));
    expect(there.intercept).toBeCloseTo(here.intercept, 6);
    expect(sinks(engine)).toContain('triangle');
    expect(engine.fetched).toBeLessThan(20_000);
  });

  it('widens a type that only a late range contradicts', async () => {
    const late = file(`n\n${manyLines((i) => `${i}`, 400_000)}0.5\n`);
    const sum = await sb.readCsv(late).agg(['sum']).collect({ engine: newCluster() });
    expect(sum.toArray()).toEqual([[(400_000 * 399_999) / 2 + 0.5]]);
  });

  it('names the line of a bad row in a late range', async () => {
    const bad = file(`a,b\n${manyLines((i) => `${i},1`, 400_000)}1,2,3\n`);
    await expect(sb.readCsv(bad).collect({ engine: newCluster() })).rejects.toThrow(/line 400002/);
  });

  it('keeps a cached frame for its own later queries, and for no other engine', async () => {
    const engine = newCluster();
    const gone = file(`n\n${manyLines((i) => `${i}`, 400_000)}`);
    const doubled = sb.readCsv(gone).mul(2).cache({ engine });
    expect(engine.fetched).toBe(0);
    rmSync(gone);
    const last = await doubled.tail(1).collect({ engine });
    expect(last.toArray()).toEqual([[799_998]]);
    expect(engine.fetched).toBeLessThan(1000);
    await expect(doubled.collect()).rejects.toThrow(sb.FileError);
  });

  it('refuses a file that a worker sees otherwise', () => {
    const engine = newCluster();
    const changing = file('n\n1\n');
    const run = engine.run.bind(engine);
    engine.run = (tasks) => {
      writeFileSync(changing, 'n\n12\n');
      return run(tasks);
    };
    expect(() => sb.readCsv(changing).collectSync({ engine })).toThrow(/Every node must see/);
  });

  it('has the driver read a file that it unpacked where no worker can see it', () => {
    const packed = file(gzipSync(`n\n${manyLines((i) => `${i}`, 30_000)}`), 'packed.csv.gz');
    const engine = newCluster();
    const sum = () => sb.readCsv(packed).get('n').sum();
    expect(withOptions({ engine, memoryLimit: 0 }, sum)).toBe((30_000 * 29_999) / 2);
    expect(engine.tasks.flatMap(({ order }) => order.work.files ?? [])).toEqual([]);
  });

  it('spills within a task that is over its memory', () => {
    const few = read().head(60).collectSync();
    const query = () => contents(few.groupby('skewed').get('x').median());
    const options = { engine: new InProcessCluster(4000), memoryLimit: 0, chunkRows: 16 };
    expect(withOptions(options, query)).toEqual(query());
  });
});
