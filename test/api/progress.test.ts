import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import * as sb from '../../lib/index.js';
import { scratchFolder } from '../io/scratch-folder.js';

const { fresh } = scratchFolder();
const shuffled = (length: number) =>
  new sb.DataFrame({
    a: Float64Array.from({ length }, (_, i) => Math.sin(i)),
    k: new Int8Array(length),
  });

afterEach(() => sb.resetOption('memoryLimit'));

describe('progress', () => {
  test('counts a stage that spills as one, whose fraction only grows', async () => {
    const plan = shuffled(3000).sortValues('a');
    const planned = plan.explain().match(/^stage/gm)?.length as number;
    sb.setOption('memoryLimit', 0);
    const stages: number[][] = [];
    await plan.collect({
      onProgress({ stage, fraction }) {
        stages[stage - 1] ??= [];
        stages[stage - 1].push(fraction);
      },
    });
    expect(stages.length).toBeLessThan(planned + 5);
    expect(stages[0].length).toBeGreaterThan(2);
    for (const fractions of stages) {
      expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
      expect(fractions.at(-1)).toBe(1);
    }
  });

  const df = shuffled(10).sortValues('a');
  const options = { progress: true };
  test.each<[string, (path: string) => Promise<unknown>]>([
    ['collect', () => df.collect(options)],
    [
      'batches',
      async () => (await import('node:stream')).Readable.from(df.batches(options)).toArray(),
    ],
    ['toCsv', (path) => df.toCsv(`${path}.gz`, options)],
    ['toJson', (path) => df.toJson(path, options)],
    ['toParquet', (path) => df.toParquet(path, { ...options, partitionCols: 'k' })],
    ['toFeather', (path) => df.toFeather(path, options)],
    ['toExcel', (path) => df.toExcel(`${path}.xlsx`, options)],
    ['toDelta', (path) => df.toDelta(path, options)],
  ])('%s draws a bar on a terminal', async (_, run) => {
    const { isTTY } = process.stderr;
    const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    process.stderr.isTTY = true;
    try {
      await run(join(fresh(), 'out'));
      expect(write.mock.calls.join()).toMatch(/stage 1 .* 0%/);
    } finally {
      process.stderr.isTTY = isTTY;
      write.mockRestore();
    }
  });

  test.skipIf(process.platform === 'win32')('draws nothing on a pipe, and loads no library', () => {
    const code = `
      require('sunbear').collect([new (require('sunbear').Series)([1]).add(1)], { progress: true })
        .then(() => console.log(Object.keys(require.cache).some((it) => it.includes('cli-progress'))))`;
    const script = '"$0" -e "$1" 2>&1';
    expect(String(execFileSync('sh', ['-c', script, process.execPath, code]))).toBe('false\n');
  });
});

describe('explain with analyze', () => {
  const plan = () => shuffled(1000).filter(sb.col('a').gt(0)).groupby('k').get('a').median();

  test('adds rows, time and memory to each planned stage', () => {
    const lines = plan().explain({ analyze: true }).split('\n');
    const isCost = (line: string) => line.startsWith('  = ');
    expect(lines.filter((line) => !isCost(line)).length).toBe(plan().explain().split('\n').length);
    expect(lines.find(isCost)).toMatch(/^ {2}= 1 row, \d+\.\d ms, peak \d+\.\d MB$/);
  });

  test('sees memory that a stage has freed again', () => {
    const text = shuffled(1_000_000).get('a').toFrame().agg(['nunique']).explain({ analyze: true });
    expect(Math.max(...[...text.matchAll(/peak (\S+)/g)].map(([, mb]) => +mb))).toBeGreaterThan(12);
  });

  test('says what spilled', () => {
    sb.setOption('memoryLimit', 0);
    expect(plan().explain({ analyze: true })).toMatch(/quantile.*\n.*spilled in \d+ steps/);
  });
});
