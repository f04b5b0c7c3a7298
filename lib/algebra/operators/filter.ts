import type { Expr } from '../expr.js';
import { type Frame, moveFrame } from '../frame.js';
import { carry, over } from '../primitives.js';
import { newRows } from '../rows.js';

/** The rows where `predicate`, a boolean column over them, is true. */
export function filter(frame: Frame, predicate: Expr): Frame {
  const input = frame.rows;
  const rows = newRows({ op: 'filter', input, predicate: over(input, predicate) });
  return moveFrame(frame, rows, (expr) => carry(rows, expr));
}
