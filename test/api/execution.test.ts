import { describe, expect, test, vi } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import * as sb from '../../lib/index.js';
import { withOptions } from '../configurations.js';

const wave = (length: number) =>
  new sb.Series(Float64Array.from({ length }, (_, i) => Math.sin(i) * 10 ** (i % 9)));

/** A plan that takes seconds. */
function slow() {
  let s = wave(1_000_000);
  for (let i = 0; i < 500; i++) s = s.sin();
  return s;
}

describe('collect', () => {
  test('resolves to a frame in memory, and lets the event loop turn meanwhile', async () => {
    let turned = false;
    setImmediate(() => {
      turned = true;
    });
    const result = await wave(2_000_000).sin().sortValues().collect();
    expect(turned).toBe(true);
    expect(result.explain()).toBe('in memory');
    expect(result.length).toBe(2_000_000);
  });

  test('awaits the data that a verb needs for its columns', async () => {
    const df = new sb.DataFrame({ k: ['b', 'a', 'b'], v: [1, 2, 3] });
    const blocking = vi.spyOn(addon, 'run');
    const result = await df.groupby('k').sum().T.collect();
    expect(blocking).not.toHaveBeenCalled();
    blocking.mockRestore();
    expect([result.columns.toArray(), result.values]).toEqual([['a', 'b'], [[2, 4]]]);
  });

  test('rejects with the error that blocking would throw', async () => {
    await expect(new sb.Series([2n ** 62n]).mul(2).collect()).rejects.toThrow(sb.OverflowError);
    await expect(wave(1).collect({ sginal: 1 })).rejects.toThrow(/no option 'sginal'/);
  });

  test('stops when its signal is aborted, and frees what it held', async () => {
    const plan = slow();
    const before = addon.liveBytes();
    const controller = new AbortController();
    const onProgress = vi.fn(() => controller.abort('enough'));
    const error = await plan.collect({ signal: controller.signal, onProgress }).catch((it) => it);
    expect([error.name, error.cause]).toEqual(['AbortError', 'enough']);
    expect(onProgress.mock.calls[0][0].fraction).toBeLessThan(1);
    expect(addon.liveBytes()).toBeLessThanOrEqual(before);
    await expect(plan.collect({ signal: controller.signal })).rejects.toThrow(sb.AbortError);
  });

  test('an error in onProgress stops the query', async () => {
    const onProgress = () => {
      throw new RangeError('mine');
    };
    await expect(slow().collect({ onProgress })).rejects.toThrow(RangeError);
  });

  test('many at once each get their own answer', async () => {
    const s = new sb.Series(Int32Array.from({ length: 50_000 }, (_, i) => i));
    const results = await Promise.all(
      Array.from({ length: 40 }, (_, n) => s.mul(n).cummax().tail(1).collect()),
    );
    expect(results.map((last) => last.values[0])).toEqual(results.map((_, n) => 49_999 * n));
  });

  test('several frames share their common work', async () => {
    const sorted = new sb.Series([3, 1, 2]).sortValues();
    const started = vi.spyOn(addon, 'start');
    const [a, b] = await sb.collect([sorted.add(1), sorted.mul(2)]);
    expect(started.mock.calls.filter(([stage]) => stage.sink.kind === 'sort')).toHaveLength(1);
    started.mockRestore();
    expect([a.values, b.values]).toEqual([
      [2, 3, 4],
      [2, 4, 6],
    ]);
  });
});

describe('dispose', () => {
  test('frees the cells at once, and later use says so', () => {
    const result = wave(1_000_000).add(1).collectSync();
    const derived = result.mul(2);
    const before = addon.liveBytes();
    result.dispose();
    result.dispose();
    expect(before - addon.liveBytes()).toBeGreaterThanOrEqual(8_000_000);
    expect(() => result.values).toThrow(/dispose/);
    expect(() => derived.values).toThrow(sb.SunbearError);
  });

  test('leaves a collected transpose its column labels', () => {
    const source = new sb.DataFrame({ a: [1, 2] }, { index: ['x', 'y'] }).collectSync();
    const turned = source.T.collectSync();
    source.dispose();
    expect(turned.toRecords()).toEqual([{ x: 1, y: 2 }]);
  });

  test('leaves other frames that share the cells, and queries under way, whole', async () => {
    const source = new sb.DataFrame({ a: [1, 2] });
    const first = source.collectSync();
    const second = first.collectSync();
    const running = first.add(1).collect();
    first.get('a').dispose();
    expect(first.values).toEqual([[1], [2]]);
    first.dispose();
    expect([source.values, second.values]).toEqual([
      [[1], [2]],
      [[1], [2]],
    ]);
    expect((await running).values).toEqual([[2], [3]]);
  });
});

test('floats are the same, bit for bit, with any threads and at every SIMD level', () => {
  const v = wave(300_000);
  const df = new sb.DataFrame({
    v,
    few: v.abs().mod(7).floor(),
    many: v.round(1),
    dense: v.abs().mod(50).astype('int32'),
  }).collectSync();
  const answer = () => [
    df.get('v').agg(['sum', 'mean', 'std', 'skew']).values,
    ...['few', 'many', 'dense'].map(
      (key) => df.groupby(key).get('v').agg(['sum', 'std']).tail(200).values,
    ),
    df.get('v').cumsum().rolling(100).mean().tail(50).values,
  ];
  const expected = withOptions({ threads: 1 }, answer);
  for (const simd of addon.simdLevels) {
    for (const threads of [2, 7]) expect(withOptions({ simd, threads }, answer)).toEqual(expected);
  }
});

describe('settings', () => {
  test('are set, read and reset', () => {
    const initial = sb.getOption('memoryLimit');
    sb.setOption('memoryLimit', '512MB');
    expect(sb.getOption('memoryLimit')).toBe(512 * 2 ** 20);
    sb.resetOption('memoryLimit');
    expect(sb.getOption('memoryLimit')).toBe(initial);
    expect(withOptions({ threads: 3, simd: 'baseline' }, sb.info)).toMatchObject({
      threads: 3,
      simd: 'baseline',
    });
  });

  test('refuse a wrong name or value', () => {
    expect(() => sb.setOption('thread', 1)).toThrow("no option 'thread'. Did you mean 'threads'?");
    expect(() => sb.setOption('threads', 0)).toThrow(/must be an integer from 1/);
    expect(() => sb.setOption('memoryLimit', 'lots')).toThrow(sb.ValueError);
  });
});
