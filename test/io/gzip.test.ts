import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { file, tree } = scratchFolder();

const body = manyLines((i) => `${i},${'word'.repeat(4)}`);
const packed = gzipSync(`n,t\n${body}`);
const SUM = (20_000 * 19_999) / 2;

describeEverywhere('gzip', () => {
  it('is undone member by member, whatever padding follows', () => {
    const bytes = Buffer.concat([packed, gzipSync(''), gzipSync(body), Buffer.alloc(512)]);
    expect(
      sb
        .readCsv(bytes, { usecols: ['n'] })
        .get('n')
        .sum(),
    ).toBe(2 * SUM);
  });

  it('holds JSON whose parts lie beyond the sample', () => {
    const a = Array.from({ length: 15_000 }, (_, i) => i);
    const back = sb.readJson(gzipSync(JSON.stringify({ a, b: a.map((i) => i + 0.5) })));
    expect(back.tail(1).values).toEqual([[14_999, 14_999.5]]);
  });
});

it('unpacks to disk what memoryLimit has no room for', async () => {
  const root = tree(Object.fromEntries([...'abcdefgh'].map((name) => [`${name}.csv.gz`, packed])));
  const before = addon.liveBytes();
  sb.setOption('memoryLimit', 2 ** 20);
  try {
    const all = sb.readCsv(root);
    const sums = await Promise.all([0, 1].map(() => all.get(['n']).sum().collect()));
    expect(sums.map((sum) => sum.get('n'))).toEqual([8 * SUM, 8 * SUM]);
    expect(addon.liveBytes() - before).toBeLessThan(2 ** 20);
  } finally {
    sb.resetOption('memoryLimit');
  }
});

describe('refuses', () => {
  it('a file that is cut short or changed past its sample', () => {
    const changed = Buffer.from(packed);
    changed[changed.length - 6] ^= 1;
    const faults = [
      [packed.subarray(0, -9), 'unexpected end of file'],
      [changed, 'incorrect data check'],
      [Buffer.concat([packed, Buffer.from('more')]), 'incorrect header check'],
    ] as const;
    for (const [bytes, problem] of faults)
      expect(() => sb.readCsv(file(bytes)).length).toThrow(`cannot be unpacked: ${problem}`);
  });

  it('what unpacks out of all proportion, from a stream too', async () => {
    const members = new Array(2000).fill(gzipSync('1\n'.repeat(2 ** 21)));
    const read = sb.readStream(Readable.from(members), { format: 'csv' });
    await expect(read).rejects.toThrow(/unpacks to over 256 MB and 200 times its size/);
  });
});
