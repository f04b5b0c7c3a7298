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
import { contents, frameOf, QUERIES, row } from './shuffling-queries.js';

const { folder, file } = scratchFolder();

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
