import type { Frame } from '../../algebra/frame.js';
import { uploaded } from '../../engine/cuda.js';
import { release } from '../../engine/memory.js';
import type { Task } from '../../engine/task.js';
import { inQuery, needingCells } from '../look.js';
import { keepResult } from '../runner.js';

/** Computes a frame and keeps its cells on the device, as many as fit. */
export function cacheOnDevice({ rows, columns, index }: Frame): Task<void> {
  const exprs = needingCells([...columns, ...index]);
  return inQuery(function* (query) {
    query.demand.want(rows, exprs);
    const results = yield* query.columns(rows, exprs);
    query.noteLength(rows, results[0]?.rows ?? (yield* query.length(rows)));
    for (const [i, column] of results.entries()) {
      if (exprs[i].op !== 'stored') keepResult(exprs[i], column);
      const copy = column.spilled ? 'full' : yield* uploaded(column, true);
      if (typeof copy !== 'string') release(copy);
    }
  });
}
