import type { Expr, KeyTable } from './expr.js';
import type { Scan } from './scan.js';
import { newVertex, type Vertex } from './vertex.js';

/** What made a set of rows: a source, or one of the operators that do not keep their input's. */
export type Origin =
  | { readonly op: 'table' }
  | { readonly op: 'scan'; readonly scan: Scan }
  /** Python's `[start:stop]`. A mask by positions is a gather, over the rows of its positions. */
  | {
      readonly op: 'mask';
      readonly input: Rows;
      readonly start: number;
      readonly stop: number | null;
    }
  | { readonly op: 'filter'; readonly input: Rows; readonly predicate: Expr }
  | {
      readonly op: 'explode';
      readonly input: Rows;
      readonly counts: Expr;
      readonly bytesPerRow: number;
    }
  | { readonly op: 'reduce' | 'groupby'; readonly input: Rows; readonly keys: readonly Expr[] }
  | {
      readonly op: 'join';
      readonly input: Rows;
      /** Each input row's first match in `table`. */
      readonly match: Expr;
      readonly table: KeyTable;
      /** For an inner join, whether there is a match. */
      readonly keep: Expr | undefined;
      readonly bytesPerRow: number;
    }
  | { readonly op: 'concat'; readonly inputs: readonly Rows[] }
  | { readonly op: 'sortBy'; readonly input: Rows }
  | { readonly op: 'transpose' };

/**
 * An ordered set of rows, and their identity token: expressions over the same `Rows` line up with no
 * join. It has no columns. Those are expressions that refer to it, so a column that nothing reads is
 * not in the plan at all.
 */
export type Rows<Op extends Origin['op'] = Origin['op']> = Vertex &
  Origin & {
    readonly op: Op;
    /** Known from the start, or from when the rows were first computed. */
    length: number | undefined;
  };

export function newRows<O extends Origin>(origin: O, length?: number): Rows<O['op']> {
  const rows: Rows = Object.assign(newVertex(), origin as Origin, { length });
  return rows as Rows<O['op']>;
}

/** Rows that are in memory. */
export function tableRows(length: number): Rows {
  return newRows({ op: 'table' }, length);
}
