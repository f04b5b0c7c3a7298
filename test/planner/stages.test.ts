import { describe, expect, test } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import * as sb from '../../lib/index.js';
import { withOptions } from '../configurations.js';
import { stagesOf } from '../stages.js';

const ramp = (length: number) => new sb.Series(Float64Array.from({ length }, (_, i) => i));
const sinksOf = (work) => stagesOf(work).map(({ sink }) => sink.kind);
const shop = () => new sb.DataFrame({ k: [2, 1, 2, 3], v: [1, 2, 3, 4], unread: [...'abcd'] });

describe('fusion and pruning', () => {
  test('a filter, a map and an aggregation are one stage, which reads only their columns', () => {
    const totals = shop()
      .filter(sb.col('v').gt(1))
      .assign({ w: sb.col('v').mul(2) })
      .groupby('k', { sort: false, dropna: false })
      .get('w')
      .sum();
    expect(totals.explain().split('\n')).toEqual([
      'stage 1',
      '  read 4 rows of 2 columns from memory',
      '  map lt',
      '  filter',
      '  map mul',
      '  partial aggregate (sum) by 1 key, then merge',
    ]);
    expect(totals.values).toEqual([4, 6, 8]);
  });

  test('explain runs nothing', () => {
    const plan = shop().merge(shop(), { on: 'k' }).sortValues('v_x').head(2);
    expect(stagesOf(() => plan.explain())).toEqual([]);
    expect(plan.explain()).toContain('top 2 by 1 key');
    expect(plan.get('v_y').values).toEqual([1, 3]);
  });

  test('a stage is data that survives JSON', () => {
    const stages = stagesOf(() => shop().merge(shop(), { on: 'k' }).groupby('k').max().T.values);
    expect(stages.length).toBeGreaterThan(3);
    expect(JSON.parse(JSON.stringify(stages))).toEqual(stages);
  });

  test('the head of a map computes only its rows', () => {
    const [stage, ...others] = stagesOf(() => ramp(100_000).add(1).head(3).values);
    expect([stage.source.rows, others]).toEqual([3, []]);
  });
});

describe('reuse', () => {
  test('what was looked at is not computed again, until it is evicted', () => {
    const sorted = ramp(1000).neg().sortValues();
    expect(sinksOf(() => sorted.values)).toContain('sort');
    expect(sinksOf(() => sorted.values)).toEqual([]);
    withOptions({ memoryLimit: 0 }, () => ramp(1).add(1).values);
    expect(sinksOf(() => expect(sorted.values[0]).toBe(-999))).toContain('sort');
  });

  test('what is needed a second time is kept', () => {
    const totals = shop().groupby('k').get('v').sum();
    const runs = [1, 2, 3, 4].flatMap((n) => sinksOf(() => totals.add(n).values));
    expect(runs.filter((kind) => kind === 'aggregate')).toHaveLength(2);
  });

  test('cache computes once, at the call', () => {
    const cached = ramp(10).cumsum().cache();
    expect(sinksOf(() => expect(cached.max()).toBe(45))).not.toContain('window');
  });

  test('a loop that adds a step and looks does not start from the beginning each time', () => {
    let s = ramp(2);
    const stages = stagesOf(() => {
      for (let i = 1; i <= 500; i++) {
        s = s.add(1);
        expect(s.min()).toBe(i);
      }
    });
    expect(Math.max(...stages.map(({ program }) => program.length))).toBeLessThan(200);
  });
});

describe('deep plans', () => {
  test('a chain of lookups is not run again from its start for each of its tables', () => {
    let s = ramp(3);
    for (let i = 0; i < 200; i++) s = s.astype('category').astype('int64');
    const stages = stagesOf(() => expect(s.values).toEqual([0, 1, 2]));
    expect(Math.max(...stages.map(({ program }) => program.length))).toBeLessThan(200);
  });

  test('a choice by type at each of 10,000 steps', () => {
    let df = ramp(2).toFrame('x');
    for (let i = 0; i < 10_000; i++) df = df.add(1).selectDtypes('number');
    expect(df.values).toEqual([[10_000], [10_001]]);
  });

  test('more inputs than a call can take as arguments', () => {
    expect(sb.concat(new Array(150_000).fill(ramp(2))).size).toBe(300_000);
  });

  test('100,000 maps', () => {
    let s = new sb.Series([0, 1]);
    for (let i = 0; i < 100_000; i++) s = s.add(1);
    expect(s.values).toEqual([100_000, 100_001]);
  });

  test.each([
    ['filters', (s) => s.filter(s.ge(0))],
    ['sorts', (s) => s.sortValues()],
    ['windows', (s) => s.cummax()],
    ['verbs that wait for data', (s) => s.filter(s.ge(0)).add([0, 0, 0])],
  ])('3,000 %s', (_, step) => {
    let s = ramp(3);
    for (let i = 0; i < 3000; i++) s = step(s);
    expect(s.values).toEqual([0, 1, 2]);
  });

  test('a chain of stages holds only a few results at a time', () => {
    let s = ramp(100_000);
    for (let i = 0; i < 100; i++) s = s.add(s.cummin());
    const run = addon.run;
    const before = addon.liveBytes();
    let peak = 0;
    addon.run = (...args) => {
      peak = Math.max(peak, addon.liveBytes() - before);
      return run.apply(addon, args);
    };
    try {
      expect(s.max()).toBe(99_999);
    } finally {
      addon.run = run;
    }
    expect(peak).toBeLessThan(5 * 800_000);
  });
});
