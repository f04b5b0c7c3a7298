// On a real Ray cluster. .ci/ray runs this, in a network that has only loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { type Cluster, connect } from '../../lib/ray/index.js';
import { describeSameAsLocal } from '../cluster/same-as-local.js';
import { withOptions } from '../configurations.js';
import { scratchFolder } from '../io/scratch-folder.js';
import { contents } from '../planner/shuffling-queries.js';
import { describeScienceOn } from '../science/on-cluster.js';

const { folder, file, fresh } = scratchFolder();
const MB = 2 ** 20;

const nodes = spawn(process.env.SUNBEAR_PYTHON as string, ['-B', 'test/ray/nodes.py'], {
  env: { ...process.env, PYTHONPATH: resolve('python') },
  stdio: ['pipe', 'pipe', 'ignore'],
});
const lines = createInterface({ input: nodes.stdout })[Symbol.asyncIterator]();
let joining: { address: string; token: string };

beforeAll(async () => {
  joining = JSON.parse((await lines.next()).value);
});
afterAll(async () => {
  nodes.stdin.end();
  await once(nodes, 'exit');
});

describe('with partitions of a few rows', () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await connect({ ...joining, partitionBytes: 400 });
  });
  afterAll(() => cluster.close());
  it('failures that cancel tasks as they end do the cluster no harm', () => {
    const large = new sb.Series(Array(200).fill(2n ** 62n));
    const add = () => large.add(large).collectSync({ engine: cluster });
    for (let round = 0; round < 40; round++)
      expect(() => withOptions({ chunkRows: 20 }, add)).toThrow(sb.OverflowError);
  });
  describeSameAsLocal(() => cluster, { samples: 1, rows: 40, chunkRows: 11 });
  describeScienceOn(() => cluster);
});

describe('with more data', () => {
  const spy = `#!/bin/sh\nSPY_FOLDER='${folder}' exec '${process.execPath}' -r '${resolve('test/ray/spy.cjs')}' "$@"\n`;
  const node = file(spy, 'node');
  chmodSync(node, 0o755);
  const orders = (kind: string): number =>
    readFileSync(join(folder, 'orders'), 'utf8')
      .split('\n')
      .filter((it) => it === kind).length;

  /** Half of the rows have one `skewed` key. */
  async function tableOf(rows: number, floats: number): Promise<() => sb.DataFrame> {
    const n = new sb.RangeIndex(rows).toSeries();
    const cells = Array.from({ length: floats }, (_, j) => [`x${j}`, n.mod(1000 + j).div(4)]);
    const columns = {
      id: n.mul(7919).mod(rows),
      skewed: n.mul(n.mod(2)),
      ...Object.fromEntries(cells),
    };
    const path = join(fresh(), 'table.parquet');
    await new sb.DataFrame(columns).toParquet(path, { index: false, rowGroupSize: 2 ** 16 });
    return () => sb.readParquet(path);
  }

  let engine: Cluster;
  let table: () => sb.DataFrame;
  const agrees = async (query: () => sb.DataFrame, options = {}): Promise<void> =>
    expect(contents(await query().collect({ engine, ...options }))).toEqual(contents(query()));

  beforeAll(async () => {
    engine = await connect({ ...joining, node, partitionBytes: 6 * MB, taskMemory: 48 * MB });
    table = await tableOf(1e6, 2);
  });
  beforeEach(() => writeFileSync(join(folder, 'orders'), ''));
  afterAll(() => engine.close());

  it('one key with half the rows is joined and sorted', async () => {
    await agrees(() => table().merge(table(), { leftOn: 'skewed', rightOn: 'id' }).agg(['sum']));
    await agrees(() => table().merge(table(), { leftOn: 'id', rightOn: 'skewed' }).agg(['sum']));
    await agrees(() => table().sortValues('skewed').iloc(sb.slice(-500_003, -499_997)));
  });

  it('a write whose worker dies half way is done again, and leaves one whole file', async () => {
    const [there, fuse] = [fresh(), file('', 'die in a write')];
    await table().toCsv(join(there, 'out.csv'), { engine });
    expect(existsSync(fuse)).toBe(false);
    expect(readdirSync(there)).toEqual(['out.csv']);
    expect(readFileSync(join(there, 'out.csv'), 'utf8') === table().toCsv()).toBe(true);
  });

  it('data of twice the size of both object stores is shuffled', async () => {
    const large = await tableOf(3.6e6, 10);
    expect(3.6e6 * 12 * 8).toBeGreaterThan(2 * 2 * 80 * MB);
    const options = { ...joining, partitionBytes: 24 * MB };
    const coarse = await connect(options);
    const query = () => large().groupby('id', { sort: false }).max().agg(['sum']);
    await agrees(query, { engine: coarse }).finally(() => coarse.close());
  });

  it('a node that is killed in mid-shuffle has its partitions made again', async () => {
    const query = () => table().groupby('id', { sort: false }).max().agg(['sum']);
    await agrees(query);
    const unharmed = orders('scatter');
    writeFileSync(join(folder, 'orders'), '');
    const halt = file('', 'halt in a shuffle');
    async function killSecondNode(): Promise<void> {
      await expect.poll(() => readFileSync(halt, 'utf8'), { timeout: 120_000 }).toBe('halted');
      nodes.stdin.write('kill\n');
      await lines.next();
      rmSync(halt);
    }
    await Promise.all([agrees(query), killSecondNode()]);
    // The task that was halted, and the one before it, whose partitions were lost.
    expect(orders('scatter')).toBeGreaterThanOrEqual(unharmed + 2);
  });
});

describe('connect says what to do', () => {
  let cluster: Cluster | undefined;
  afterEach(() => cluster?.close());
  const ask = () => new sb.Series([1]).add(1).collect({ engine: cluster });

  it('when a node has no sunbear', async () => {
    cluster = await connect({ ...joining, packageRoot: fresh() });
    await expect(ask()).rejects.toThrow(/Install Node and sunbear on every node/);
  });

  it('when a node has another version', async () => {
    const node = file(`#!/bin/sh\nexec '${process.execPath}' "$1" 0.0.0\n`, 'other-node');
    chmodSync(node, 0o755);
    cluster = await connect({ ...joining, node });
    await expect(ask()).rejects.toThrow(/Install the same version/);
  });

  it('when the token is wrong', async () => {
    await expect(connect({ ...joining, token: 'wrong' })).rejects.toThrow(/same \{ token \}/);
  });
});
