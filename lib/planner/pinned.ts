// For work that passes over the same cells many times, and knows when it is done with them.
import { type Expr, rowsOf } from '../algebra/expr.js';
import { stored } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import type { Column } from '../engine/addon.js';
import { release, retain } from '../engine/memory.js';
import type { Task } from '../engine/task.js';
import { inQuery } from './look.js';

/** Computed columns that nothing evicts. Their owner must `close` this. */
export class Pinned {
  readonly #columns = new Map<Expr, Column>();

  /**
   * Computes lists of expressions in one query. Each list is over some rows, and its results are
   * over new ones. Unless `inMemory`, they stay where they were made: perhaps on disk, or a cluster.
   */
  *compute(lists: readonly (readonly Expr[])[], { inMemory = false } = {}): Task<Expr[][]> {
    const columns = this.#columns;
    return yield* inQuery(function* (query) {
      for (const exprs of lists) query.demand.want(rowsOf(exprs[0]), exprs);
      const results: Expr[][] = [];
      for (const exprs of lists) {
        const found = yield* query[inMemory ? 'columnsInMemory' : 'columns'](
          rowsOf(exprs[0]),
          exprs,
        );
        const rows = tableRows(found[0].rows);
        results.push(exprs.map(({ type, width }, i) => stored(rows, found[i], type, width)));
        found.forEach((column, i) => columns.set(results[results.length - 1][i], retain(column)));
      }
      return results;
    });
  }

  free(exprs: Iterable<Expr>): void {
    for (const expr of exprs) {
      const column = this.#columns.get(expr);
      if (column) release(column);
      this.#columns.delete(expr);
    }
  }

  close(): void {
    this.free(this.#columns.keys());
  }
}
