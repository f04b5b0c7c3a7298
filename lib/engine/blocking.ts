// The driver for what a user asks for without awaiting it.
import { BlockingError } from '../errors.js';
import type { Engine } from './choice.js';
import { settings } from './settings.js';
import { type Effect, mapEffects, runSync, type Task } from './task.js';

function refusal(rows: number): never {
  const [found, most] = [rows, settings.maxBlockingRows].map((it) => it.toLocaleString('en-US'));
  throw new BlockingError(
    `this would block for about ${found} rows, and maxBlockingRows is ${most}. ` +
      "Use await frame.collect() first; for a scalar, await s.agg(['sum']).collect(); " +
      'and for text or bytes, await a writer with a destination.',
  );
}

function guarded(effect: Effect<unknown>): Effect<unknown> {
  const rows = effect.rows ?? effect.preparesRows ?? 0;
  return rows > settings.maxBlockingRows ? { ...effect, run: () => refusal(rows) } : effect;
}

/** Like `runSync`, but it refuses a stage of more than `maxBlockingRows`. */
export function runBlocking<T>(task: Task<T>, engine?: Engine): T {
  return runSync(settings.maxBlockingRows === Infinity ? task : mapEffects(task, guarded), engine);
}
