import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test, vi } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import * as sb from '../../lib/index.js';

test('each full collection frees the frames that were dropped, with no query after it', async () => {
  setFlagsFromString('--expose-gc');
  const gc = runInNewContext('gc');
  // The timer that would free them later stands still.
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const s = new sb.Series(new Float64Array(1e6)).collectSync();
  for (let round = 0; round < 3; round++) {
    s.add(round).collectSync();
    const held = addon.liveBytes();
    gc();
    for (let turn = 0; turn < 1000; turn++) await setImmediate();
    expect(held - addon.liveBytes()).toBeGreaterThanOrEqual(8e6);
  }
  vi.useRealTimers();
  expect(s.length).toBe(1e6);
});
