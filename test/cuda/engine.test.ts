import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import * as sb from '../../lib/index.js';
import { InProcessCluster } from '../cluster/in-process.js';
import { withOptions } from '../configurations.js';
import { contents, hasEngine, outcomeOn, placesOfSame } from './placements.js';

function numbers(length: number) {
  const k = new Int32Array(length).map((_, i) => (i * 7919) % 101);
  return new sb.DataFrame({ k, x: new Float64Array(length).map((_, i) => i / 4) });
}

/** What some blocking work asks of the device. */
function trafficOf(work: () => unknown): string[] {
  const spy = vi.spyOn(addon, 'run');
  onTestFinished(() => spy.mockRestore());
  spy.mockClear();
  work();
  return spy.mock.calls.map(([stage]) => stage.device ?? 'cpu');
}

const sorted = (df) => df.assign({ y: sb.col('x').mul(2) }).sortValues('k');

test('explain shows which stages are on the GPU, and needs none to do so', () => {
  const df = new sb.DataFrame({ k: [2, 1], s: ['b', 'a'] });
  const heads = (frame, engine) => frame.explain({ engine }).match(/^stage.*/gm);
  expect(heads(df.sortValues('k'), 'cuda')).toEqual(['stage 1 on the GPU', 'stage 2 on the GPU']);
  expect(heads(df.sortValues('s'), 'cuda')).toEqual(['stage 1', 'stage 2 on the GPU']);
  expect(heads(df.sortValues('k'), 'cpu')).toEqual(['stage 1', 'stage 2']);
});

test('with no GPU in sight, info says what is missing, and so does asking for the engine', () => {
  const script = `import * as sb from 'sunbear';
    const error = await new sb.Series([1]).add(1).collect({ engine: 'cuda' }).catch((it) => it);
    console.log(JSON.stringify([sb.info().cuda.status, error instanceof sb.SunbearError, error.message]));`;
  const env = { ...process.env, CUDA_VISIBLE_DEVICES: '-1' };
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    env: { ...env, SUNBEAR_ENGINE: 'cpu', SUNBEAR_CUDA_BACKEND: '' },
  });
  const [status, isOurs, message] = JSON.parse(String(output));
  expect(['no addon', 'no driver', 'no device']).toContain(status);
  expect(isOurs).toBe(true);
  expect(message).toContain(`the 'cuda' engine has ${status}`);
});

describe.runIf(hasEngine)('the cuda engine', () => {
  test('moves each column once each way', () => {
    const traffic = trafficOf(() => sorted(numbers(100)).collectSync());
    expect(traffic.filter((it) => it === 'upload')).toHaveLength(2);
    expect(traffic.filter((it) => it === 'download')).toHaveLength(4);
    expect(traffic).not.toContain('cpu');
  });

  test('keeps a cached frame on the device, where the CPU can still read it', () => {
    const df = numbers(100).cache({ engine: 'cuda' });
    const result = sorted(df);
    expect(new Set(trafficOf(() => result.cache({ engine: 'cuda' })))).toEqual(new Set(['run']));
    expect(trafficOf(() => result.get('y').add(1).collectSync())).not.toContain('upload');
    expect(outcomeOn('cpu', () => result)).toEqual(outcomeOn('cpu', () => sorted(numbers(100))));
  });

  test('gives a cluster the cells of a frame cached here, and the other way round', () => {
    const engine = new InProcessCluster(2000);
    const expected = outcomeOn('cpu', () => sorted(numbers(100)).cumsum());
    const onDevice = sorted(numbers(100)).cache({ engine: 'cuda' });
    const onCluster = sorted(numbers(100)).cache({ engine });
    withOptions({ chunkRows: 16 }, () => {
      expect(outcomeOn(engine, () => onDevice.cumsum())).toEqual(expected);
      expect(outcomeOn(engine, () => onDevice)).toEqual(outcomeOn('cuda', () => onCluster));
    });
  });

  test('scans a file on the CPU, and does the rest', () => {
    const folder = mkdtempSync(join(tmpdir(), 'sunbear-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'a.csv'), 'k,x\na,1\nb,2\na,3\n');
    const read = () => sb.readCsv(join(folder, 'a.csv'));
    expect(placesOfSame(() => read().groupby('k').sum())).toContain('aggregate:device');
    expect(placesOfSame(() => read().filter(sb.col('x').gt(1)))).toContain('collect:device');
  });

  test('moves columns of several pinned blocks, overlapping them where it can', async () => {
    const df = numbers(2 ** 22 + 77);
    const holed = () => df.get('k').where(df.get('k').gt(3));
    const expected = withOptions({ engine: 'cpu' }, () => holed().collectSync());
    expect(trafficOf(() => holed().collectSync())).toEqual(['chunks']);
    const results = [await holed().collect(), expected.add(0).cache().collectSync()];
    for (const result of results)
      expect(
        withOptions({ engine: 'cpu' }, () =>
          result.astype('int32').equals(expected.astype('int32')),
        ),
      ).toBe(true);
  });

  test('carries text that has no dictionary', () => {
    const s = Array.from({ length: 70_000 }, (_, i) => (i % 11 ? `text ${i}` : null));
    const df = numbers(s.length).assign({ s }).collectSync();
    expect(placesOfSame(() => df.sortValues('k').iloc(sb.slice(0, null, 999)))).toContain(
      'sort:device',
    );
  });

  test('runs awaited queries side by side, and can abort one', async () => {
    const df = numbers(1_000_000);
    const controller = new AbortController();
    const aborted = sorted(df).collect({ signal: controller.signal });
    const others = Promise.all(Array.from({ length: 16 }, () => df.groupby('k').sum().collect()));
    controller.abort();
    await expect(aborted).rejects.toThrow(sb.AbortError);
    const expected = outcomeOn('cpu', () => df.groupby('k').sum());
    for (const result of await others) expect(contents(result)).toEqual(expected);
  });
});

describe.runIf(hasEngine)('a device that is too small', () => {
  const df = hasEngine && numbers(40_000);
  const small = (make) => withOptions({ cudaMemoryLimit: 200_000 }, () => placesOfSame(make));

  test('takes maps, filters and lookups in chunks', () => {
    expect(small(() => df.filter(sb.col('k').gt(90)))).toEqual(['collect:chunks']);
    const names = new sb.DataFrame({ k: [3, 5], name: ['c', 'e'] });
    expect(small(() => df.merge(names, { on: 'k' }))).toContain('collect:chunks');
  });

  test('aggregates in chunks, and loses no digit between them', () => {
    const names = ['sum', 'mean', 'count', 'min', 'first', 'last'];
    for (const column of ['k', 'x'])
      expect(small(() => df.groupby('k').get(column).agg(names))).toContain('aggregate:chunks');
    const x = new Float64Array(40_000);
    [x[0], x[1], x[39_999]] = [1e16, 1, -1e16];
    expect(small(() => new sb.DataFrame({ x }).sum())).toContain('aggregate:chunks');
  });

  test('leaves a sort to the CPU', () => {
    expect(small(() => sorted(df))).toContain('sort:full');
  });

  test('loses nothing, wherever it runs out, and then holds nothing', () => {
    const few = numbers(300).cache();
    const query = () => sorted(few).merge(few.head(150), { on: 'k' }).groupby('k').mean();
    for (let cudaMemoryLimit = 0; cudaMemoryLimit < 60_000; cudaMemoryLimit += 1500)
      withOptions({ cudaMemoryLimit }, () => placesOfSame(query));
    expect(small(query).join()).not.toMatch(/full|chunks/);
  });
});
