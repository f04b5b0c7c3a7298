import type { Expr } from '../algebra/expr.js';
import type { Rows } from '../algebra/rows.js';
import { StaleGuess } from '../algebra/scan.js';
import type { Outcome } from '../engine/addon.js';
import type { Sink } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import { FileError } from '../errors.js';
import type { Slots } from './compile.js';
import { inQuery } from './look.js';

/** Streams expressions into a sink that writes them. The caller owns its results. */
export function drain(
  rows: Rows,
  outputs: readonly Expr[],
  sink: Sink,
  slots?: Slots,
): Task<Outcome> {
  return inQuery((query) => {
    query.demand.want(rows, outputs);
    return query.stage(rows, outputs, sink, { slots });
  });
}

/** Runs a task that must not be planned again once it `hasSent` something. */
export function* onlyOnce<T>(task: Task<T>, hasSent: () => boolean): Task<T> {
  try {
    return yield* task;
  } catch (error) {
    if (!(error instanceof StaleGuess && hasSent())) throw error;
    throw new FileError('a file changed while its rows were being streamed. Read it again.');
  }
}
