import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { map } from '../../algebra/operators/map.js';

/** `isna` or `notna` of each cell. Columns that are known to miss nothing have one answer between them. */
export function flagCells(frame: Frame, test: (run: Expr) => Expr): Frame {
  let ofComplete: Expr | undefined;
  return map(frame, (run) => {
    if (run.op !== 'stored' || run.column?.nulls !== 0 || run.width > 1) return test(run);
    ofComplete ??= test(run);
    return ofComplete;
  });
}
