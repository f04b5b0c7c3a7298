import { type Aggregator, aggregatorOver } from '../aggregates.js';
import { type Expr, newExpr, rowsOf } from '../expr.js';
import { newRows, type Rows } from '../rows.js';

export interface Grouped {
  /** One for each group, in order of first appearance. A missing key makes a group like any other. */
  readonly rows: Rows<'groupby'>;
  /** The keys, over those rows. */
  readonly keys: readonly Expr[];
  /** Aggregates that are made with one aggregator are computed in one pass. */
  readonly aggregate: Aggregator;
}

/** Groups rows by some single columns over them. `groupIds(keys)` leads from a row to its group. */
export function groupby(keys: readonly Expr[]): Grouped {
  const rows = newRows({ op: 'groupby', input: rowsOf(keys[0]), keys });
  return {
    rows,
    keys: keys.map((key) => newExpr({ op: 'carry' }, key.type, rows, { from: [key] })),
    aggregate: aggregatorOver(rows),
  };
}
