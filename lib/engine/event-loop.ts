import { setImmediate } from 'node:timers/promises';

/** How long awaited work may keep the event loop waiting. */
export const SLICE_MS = 5;

/** When queries first went on in this turn of the event loop, and its end. */
let turn: { readonly began: number; readonly ended: Promise<void> } | undefined;

/**
 * The end of this turn, if queries have had their slice of it. Node delivers finished stages
 * for as long as more keep finishing, so many short ones would keep timers and sockets waiting.
 */
export function spentTurn(): Promise<void> | undefined {
  turn ??= {
    began: performance.now(),
    ended: setImmediate().then(() => {
      turn = undefined;
    }),
  };
  return performance.now() > turn.began + SLICE_MS ? turn.ended : undefined;
}
