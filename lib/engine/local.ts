// The engine that runs stages on this machine's threads.
import {
  addon,
  type Buffers,
  type Column,
  type Handle,
  native,
  type Outcome,
  translate,
} from './addon.js';
import { reclaim, release } from './memory.js';
import { context } from './settings.js';
import type { DeviceStage, Stage, Storage } from './stage.js';
import type { Effect, Receiver } from './task.js';

const PROGRESS_MS = 100;

export function importColumn(storage: Storage, chunks: Buffers[], width = 1): Column {
  reclaim(true);
  return native(() => addon.importColumn(storage, width, chunks, context()));
}

/** Kernels move references to JavaScript values blindly, so results keep all that inputs kept. */
function inheritHeaps(outcome: Outcome, inputs: readonly Handle[]): Outcome {
  if (!inputs.some(({ heaps }) => heaps)) return outcome;
  const sets = new Set(inputs.flatMap(({ heaps }) => (heaps ? [heaps] : [])));
  const heaps = sets.size === 1 ? [...sets][0] : new Set([...sets].flatMap((set) => [...set]));
  for (const result of outcome.results) result.heaps = heaps;
  return outcome;
}

/** Runs a stage. The caller owns the results. */
export function stageEffect(
  stage: Stage | DeviceStage,
  inputs: readonly Handle[],
  rows?: number,
): Effect<Outcome> {
  const ids = inputs.map(({ id }) => id);
  return {
    rows,

    run() {
      reclaim(true);
      return inheritHeaps(
        native(() => addon.run(stage, ids, context())),
        inputs,
      );
    },

    async start(signal, report, receive) {
      reclaim(false);
      let job = 0;
      const cancel = (): void => addon.cancel(job);
      const failures: unknown[] = [];
      const fail = (error: unknown): void => {
        failures.push(error);
        cancel();
      };
      let received: Promise<void> | undefined;
      const onPart = (part: Outcome): void => {
        received = (receive as Receiver)(inheritHeaps(part, inputs)).then(
          () => addon.resume(job),
          fail,
        );
      };
      const finished = new Promise<Outcome>((resolve, reject) => {
        const done = (error: unknown, outcome: Outcome): void =>
          error ? reject(translate(error)) : resolve(outcome);
        job = native(() => addon.start(stage, ids, context(), done, onPart));
      });
      const tick = (): void => {
        try {
          report?.(addon.progress(job));
        } catch (error) {
          fail(error);
        }
      };
      const timer = report && setInterval(tick, PROGRESS_MS).unref();
      signal?.addEventListener('abort', cancel);
      try {
        const outcome = await finished.finally(() => received);
        if (failures.length === 0) return inheritHeaps(outcome, inputs);
        outcome.results.forEach(release);
      } catch (error) {
        failures.push(error);
      } finally {
        clearInterval(timer);
        signal?.removeEventListener('abort', cancel);
      }
      throw failures[0];
    },
  };
}
