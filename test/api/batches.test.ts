import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { manyLines, scratchFolder } from '../io/scratch-folder.js';

const { file } = scratchFolder();

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found: T[] = [];
  for await (const item of items) found.push(item);
  return found;
}

const endless = () => new sb.RangeIndex(0, 1e9, 1).toSeries().mul(2);

describeEverywhere('batches', () => {
  const source = () => sb.readCsv(file(`n,k\n${manyLines((i) => `${i},k${i % 7}`, 200)}`));
  const frames: Record<string, () => sb.DataFrame> = {
    'a scan': source,
    'a filter': () => source().filter(sb.col('n').mod(50).lt(9)),
    'new labels': () => source().filter(sb.col('n').gt(90)).resetIndex({ drop: true }),
    'a sort': () => source().sortValues('k').setIndex('k'),
    categories: () => source().astype({ k: 'category' }),
    objects: () => new sb.DataFrame({ a: Array.from({ length: 60 }, (_, i) => ({ i })) }),
    'a block': () => source().get(['n']).head(40).T,
    'no columns': () => source().get([]),
  };

  it.each(Object.keys(frames))('add up to the frame: %s', async (name) => {
    const parts = await all(frames[name]().batches());
    const whole = frames[name]();
    expect(parts.flatMap((part) => part.values)).toEqual(whole.values);
    expect(parts.flatMap((part) => part.index.toArray())).toEqual(whole.index.toArray());
    for (const part of parts) expect(part.dtypes.toArray()).toEqual(whole.dtypes.toArray());
  });

  it('are none for no rows', async () => {
    expect(await all(source().filter(sb.col('n').lt(0)).batches())).toEqual([]);
  });
});

describe('batches', () => {
  it('have the types of the whole file from the first', async () => {
    const parts = await all(
      sb
        .readCsv(file(`a\n${manyLines(String, 400_000)}x\n`))
        .get('a')
        .batches(),
    );
    expect(parts.length).toBeGreaterThan(1);
    expect(new Set(parts.map((part) => part.dtype))).toEqual(new Set(['str']));
    expect(parts.reduce((sum, part) => sum + part.length, 0)).toBe(400_001);
  });

  it('wait for the loop, and free what is ahead when it is left', async () => {
    const before = addon.liveBytes();
    for await (const part of endless().batches()) {
      await sleep(100);
      expect(addon.liveBytes() - before).toBeLessThan(2 ** 23);
      part.dispose();
      break;
    }
    expect(addon.liveBytes()).toBeLessThanOrEqual(before);
  });

  it('are freed when dropped, though each outlives minor collections', async () => {
    const before = addon.liveBytes();
    let [count, most] = [0, 0];
    const wide = new sb.DataFrame({ n: endless() }).assign({ a: 1, b: 2, c: 3, d: 4, e: 5, f: 6 });
    const recent: unknown[] = [];
    for await (const part of wide.batches()) {
      recent[count % 8] = part;
      most = Math.max(most, addon.liveBytes() - before);
      if (++count === 150) break;
    }
    expect(most).toBeLessThan(2 ** 29);
  });

  it('throw when aborted, and when the query fails', async () => {
    const stop = new AbortController();
    const parts = endless().batches({ signal: stop.signal });
    await parts.next();
    stop.abort();
    await expect(parts.next()).rejects.toThrow(sb.AbortError);
    await expect(endless().batches({ signal: stop.signal }).next()).rejects.toThrow(sb.AbortError);
    await expect(
      all(
        endless()
          .mul(2 ** 43)
          .batches(),
      ),
    ).rejects.toThrow(sb.OverflowError);
  });
});
