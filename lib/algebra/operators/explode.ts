import { INT32, INT64 } from '../../types/dtype.js';
import { cast } from '../cast.js';
import { type Expr, newExpr, rowsOf } from '../expr.js';
import { bytesPerRow, type Frame, NO_LABELS, newFrame } from '../frame.js';
import { gather, literal, over, rowNumbers } from '../primitives.js';
import { newRows } from '../rows.js';
import { maskRows } from './mask.js';

export interface Exploded {
  readonly frame: Frame;
  /** The input row that each row is a copy of, as int32. */
  readonly origin: Expr;
  /** Which copy it is, from 0, as int32. */
  readonly copy: Expr;
}

/** Each row `counts` times. A missing count is 0. */
export function explode(frame: Frame, counts: Expr): Exploded {
  const input = frame.rows;
  const rows = newRows({
    op: 'explode',
    input,
    counts: over(input, cast(counts, INT64)),
    bytesPerRow: bytesPerRow(frame),
  });
  const [origin, copy] = [0, 1].map((field) => newExpr({ op: 'field', field }, INT32, rows));
  return { frame: maskRows(frame, origin), origin, copy };
}

/** A row for each cell of a block. They come row by row. */
export function explodeCells(block: Expr): Exploded & { readonly cells: Expr } {
  const exploded = explode(newFrame(rowsOf(block), [], NO_LABELS), literal(block.width));
  return { ...exploded, cells: gather(block, rowNumbers(exploded.frame.rows), 1) };
}
