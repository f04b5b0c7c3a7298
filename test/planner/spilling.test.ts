import { readdirSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import * as sb from '../../lib/index.js';
import { withOptions } from '../configurations.js';
import { manyLines, scratchFolder } from '../io/scratch-folder.js';
import { stagesOf } from '../stages.js';
import { check } from '../tables.js';

const { folder, file } = scratchFolder();

const row = fc.record({
  k: fc.option(fc.oneof(fc.constant(7), fc.integer({ min: -40, max: 40 }))),
  s: fc.option(fc.constantFrom('', 'a', 'ab', 'é', 'a longer text'), { freq: 8 }),
  x: fc.option(
    fc.integer({ min: -50, max: 50 }).map((n) => n / 4),
    { freq: 2 },
  ),
  b: fc.option(fc.boolean()),
  step: fc.nat(3),
});

function frameOf(rows) {
  const types = { k: 'int64', s: 'str', x: 'float64', b: 'bool', step: 'int64' };
  const df = new sb.DataFrame(rows, { columns: Object.keys(types) }).astype(types);
  return df.assign({ t: sb.toDatetime(df.get('step').cumsum(), { unit: 's' }) });
}

const QUERIES = {
  sort: (df) => df.sortValues(['s', 'x', 'b'], { ascending: [false, true, false] }),
  'missing first': (df) => df.sortValues(['k', 's'], { naPosition: 'first', ascending: false }),
  'top rows': (df) => df.sortValues('x').head(7),
  groupby: (df) =>
    df
      .groupby(['k', 's'], { sort: false, dropna: false })
      .agg({ x: ['sum', 'median', 'first', 'idxmax'], b: 'nunique' }),
  'group numbers': (df) => df.groupby(['k', 'b'], { sort: false }).ngroup(),
  distinct: (df) => df.dropDuplicates({ subset: ['x', 's'], keep: 'last' }),
  'unique join': (df) => df.merge(df.dropDuplicates({ subset: 'k' }), { on: 'k', how: 'left' }),
  'multiplying join': (df) => df.merge(df.iloc(sb.slice(3, 40)), { on: ['k', 'b'], how: 'outer' }),
  repeat: (df) => df.get('s').repeat(df.get('step')),
  quantiles: (df) =>
    sb.concat(
      ['linear', 'nearest', 'midpoint', 'higher'].map((interpolation) =>
        df.get('x').quantile([0, 0.25, 0.5, 1], { interpolation }),
      ),
    ),
  'distinct counts': (df) => sb.concat([df.nunique(), df.nunique({ dropna: false })]),
  shifts: (df) => df.assign({ a: sb.col('s').shift(5), c: sb.col('x').shift(-2) }),
  fills: (df) => sb.concat([df.ffill(), df.bfill({ limit: 2 }), df.get(['x']).interpolate()]),
  scans: (df) =>
    df.assign({ a: sb.col('x').cumsum(), c: sb.col('s').cummax(), k: sb.col('k').cummin() }),
  rolling: (df) => df.get(['x', 'k']).rolling(5, { center: true, minPeriods: 1 }).median(),
  'rolling by time': (df) => df.setIndex('t').get('x').rolling('4s', { center: true }).sum(),
  'rolling back in time': (df) =>
    df
      .setIndex('t')
      .get('x')
      .iloc(sb.slice(null, null, -1))
      .rolling('3s')
      .sum(),
  expanding: (df) => df.get('x').expanding().agg(['max', 'sum', 'median']),
  ewm: (df) => df.get('x').ewm({ alpha: 0.5 }).mean().round(6),
  'windows in groups': (df) =>
    df.assign({
      a: df.groupby('k').get('x').cumsum(),
      c: df.groupby('b').cumcount({ ascending: false }),
      d: df.groupby('s').get('x').rank(),
    }),
  blocks: (df) =>
    df
      .get(['x', 'k'])
      .cumsum({ axis: 1 })
      .ffill()
      .cumsum()
      .iloc(sb.slice(null, null, -1)),
};

const contents = (result) => [result.index.toArray(), result.toArray()];

describe('with spilling forced, the answer is that in memory', () => {
  it.each(Object.entries(QUERIES))('%s', (_, query) => {
    const rows = fc.array(row, { minLength: 1, maxLength: 120, size: 'max' });
    const property = fc.property(rows, fc.constantFrom(2, 7), (cells, chunkRows) => {
      const answer = () => {
        try {
          return contents(query(frameOf(cells)));
        } catch (error) {
          if (!/all.*missing|all-NA/i.test(error.message)) throw error;
          return error.message;
        }
      };
      expect(withOptions({ memoryLimit: 0, chunkRows }, answer)).toEqual(answer());
    });
    check(property, 8);
  });
});

describe.runIf(process.platform === 'linux')('over a real limit', () => {
  const lines = manyLines((i) => `${(i * 7919) % 300_007},name ${i % 1000},${i / 8}`, 400_000);
  const path = file(`id,name,x\n${lines}`);
  const sorted = () => sb.readCsv(path).sortValues('id');
  const spillFiles = () =>
    readdirSync('/proc/self/fd')
      .map((fd) => `/proc/self/fd/${fd}`)
      .filter((link) => statSync(link, { throwIfNoEntry: false })?.nlink === 0)
      .filter((link) => readlinkSync(link).startsWith(folder));

  beforeEach(() => {
    sb.setOption('memoryLimit', '4MB');
    sb.setOption('spillFolder', folder);
  });
  afterEach(() => {
    sb.resetOption('memoryLimit');
    sb.resetOption('spillFolder');
  });

  it('large work spills, and leaves no file', () => {
    const totals = () => sorted().groupby('id').get('x').sum().tail(3);
    let found = [];
    const stages = stagesOf(() => (found = contents(totals())));
    expect(stages.some(({ sink }) => sink.kind === 'scatter')).toBe(true);
    expect(found).toEqual(withOptions({ memoryLimit: 2 ** 32 }, () => contents(totals())));
    expect(spillFiles()).toEqual([]);
  });

  it('small work does not', () => {
    const stages = stagesOf(() => new sb.Series([3, 1, 2]).sortValues().cumsum().toArray());
    expect(stages.filter(({ sink }) => 'folder' in sink)).toEqual([]);
  });

  it('spill files are private and nameless, and an abort closes them', async () => {
    const before = addon.liveBytes();
    const stop = new AbortController();
    let modes = [];
    const onProgress = () => {
      modes = spillFiles().map((link) => statSync(link).mode & 0o777);
      if (modes.length > 0) stop.abort();
    };
    await expect(sorted().collect({ signal: stop.signal, onProgress })).rejects.toThrow(
      sb.AbortError,
    );
    expect(new Set(modes)).toEqual(new Set([0o600]));
    expect(spillFiles()).toEqual([]);
    expect(addon.liveBytes()).toBeLessThanOrEqual(before);
  });

  it('a folder that cannot be written is an error that names it', () => {
    sb.setOption('spillFolder', join(folder, 'absent'));
    expect(() => sorted().collectSync()).toThrow(/over memoryLimit.*absent: No such file/);
  });
});
