import type { Expr } from '../algebra/expr.js';
import { newExpr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { transposeBehind } from '../algebra/operators/transpose.js';
import { settings } from '../engine/settings.js';

/** Each step is copied for each run of the source, so a long chain is left where it is. */
const LONGEST = 16;

/**
 * If `frame` is a transpose with only cell-wise maps after it: its transpose, as those maps of the
 * original columns. No cell is then moved, and `df.T.add(1).sum()` is `df.add(1).sum({ axis: 1 })`.
 */
export function untransposed(frame: Frame): Frame | undefined {
  const behind = settings.rewrites ? transposeBehind(frame) : undefined;
  if (!behind || frame.labels !== behind.result.labels || frame.index !== behind.result.index)
    return undefined;
  const [block] = behind.result.columns;
  if (frame.columns.length !== 1 || block.op !== 'whole') return undefined;

  let steps = 0;
  const isCellwise = (expr: Expr): boolean => {
    if (expr === block || expr.rows === null) return true;
    const maps = expr.op === 'retype' || (expr.op === 'call' && !('widths' in expr.params));
    return maps && steps++ < LONGEST && expr.args.every(isCellwise);
  };
  if (!isCellwise(frame.columns[0])) return undefined;

  const applied = (expr: Expr, run: Expr): Expr => {
    if (expr === block) return run;
    if (expr.rows === null) return expr;
    const form =
      expr.op === 'call'
        ? { op: expr.op, fn: expr.fn, params: expr.params }
        : { op: 'retype' as const };
    return newExpr(form, expr.type, run.rows, {
      args: expr.args.map((arg) => applied(arg, run)),
      width: run.width,
    });
  };
  return { ...behind.source, columns: block.from.map((run) => applied(frame.columns[0], run)) };
}
