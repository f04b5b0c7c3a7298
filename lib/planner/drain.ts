import type { Expr } from '../algebra/expr.js';
import type { Rows } from '../algebra/rows.js';
import type { Outcome } from '../engine/addon.js';
import type { Sink } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import { inQuery } from './look.js';

/** Streams expressions into a sink that writes them. The caller owns its results. */
export function drain(rows: Rows, outputs: readonly Expr[], sink: Sink): Task<Outcome> {
  return inQuery((query) => {
    query.demand.want(rows, outputs);
    return query.stage(rows, outputs, sink);
  });
}
