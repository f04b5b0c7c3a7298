import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { KNeighborsRegressor, LinearRegression } from '../../lib/ml/index.js';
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

  it('fits a model from the totals of its shards', async () => {
    const fit = () => new LinearRegression().fit(read().get(['id', 'few']), read().get('x'));
    const [here, engine] = [await fit(), newCluster()];
    sb.setOption('engine', engine);
    const there = await fit().finally(() => sb.resetOption('engine'));
    expect(there.intercept).toBeCloseTo(here.intercept, 6);
    expect(sinks(engine)).toContain('totals');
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
