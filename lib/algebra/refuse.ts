// Errors that depend on cells. They are part of an expression, so checking costs no pass of its own.
import { BOOL } from '../types/dtype.js';
import type { Expr } from './expr.js';
import { call } from './primitives.js';

export interface Refusal {
  /** `{}` stands for the first offending cell of `culprit`. */
  readonly message: string;
  /** Numbers, booleans, text or objects. */
  readonly culprit: Expr;
  /** Whether it is a `DTypeError`, and not a `ValueError`. */
  readonly dtype?: boolean;
  /** Whether it is a `ParserError`. */
  readonly malformed?: boolean;
}

/** `result`, whose computation fails if `condition` is true anywhere. */
export function refuseWhere(condition: Expr, result: Expr, refusal: Refusal): Expr {
  const { message, culprit, dtype = false, malformed } = refusal;
  const params = { message, dtype, malformed, boxed: culprit.type.kind === 'object' };
  return call('refuse', result.type, [result, condition, culprit], params);
}

/** `result`, which was converted from `source` and must be missing only where that is. */
export function refuseLost(source: Expr, result: Expr, refusal: Partial<Refusal> = {}): Expr {
  const [before, after] = [source, result].map((expr) => call('isna', BOOL, [expr]));
  const lost = call('and', BOOL, [call('not', BOOL, [before]), after]);
  const message = `cannot convert {} to ${result.type.name}`;
  return refuseWhere(lost, result, { message, culprit: source, ...refusal });
}
