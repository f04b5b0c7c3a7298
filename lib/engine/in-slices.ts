import { SLICE_MS } from './event-loop.js';
import type { Effect } from './task.js';

/**
 * Work for this thread, which yields the fraction that it has done wherever it could pause.
 * Awaited, it lets the event loop turn between slices, and can be aborted there.
 */
export function inSlices<T>(work: () => Generator<number, T, undefined>, rows?: number): Effect<T> {
  return {
    rows,

    run() {
      const steps = work();
      for (;;) {
        const step = steps.next();
        if (step.done) return step.value;
      }
    },

    async start(signal, report) {
      const steps = work();
      for (let until = performance.now() + SLICE_MS; ; ) {
        const step = steps.next();
        if (step.done) return step.value;
        if (performance.now() < until) continue;
        report?.(step.value);
        await new Promise(setImmediate);
        signal?.throwIfAborted();
        until = performance.now() + SLICE_MS;
      }
    },
  };
}
