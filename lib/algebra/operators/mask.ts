import { strideOf } from '../../values/slice.js';
import { type Expr, rowsOf } from '../expr.js';
import { type Frame, moveFrame } from '../frame.js';
import { carry, gather } from '../primitives.js';
import { newRows } from '../rows.js';
import { pickRuns } from '../runs.js';

/** Python's `[start:stop]` of the rows. It copies nothing. */
export function maskSlice(frame: Frame, start: number, stop: number | null): Frame {
  const input = frame.rows;
  const known = input.length === undefined ? undefined : strideOf(start, stop, 1, input.length);
  if (known ? known.count === input.length : start === 0 && stop === null) return frame;
  const ends = known ? { start: known.start, stop: known.start + known.count } : { start, stop };
  const rows = newRows({ op: 'mask', input, ...ends }, known?.count);
  return moveFrame(frame, rows, (expr) => carry(rows, expr));
}

/** The rows at `positions`, which are in range; a missing position gives a row of missing cells. */
export function maskRows(frame: Frame, positions: Expr): Frame {
  return moveFrame(frame, rowsOf(positions), (expr) => gather(expr, positions));
}

/** The columns at `positions`, which are in range. */
export function maskColumns(frame: Frame, positions: readonly number[]): Frame {
  const { columns, labels } = frame;
  const hasBlocks = columns.length < labels.length;
  return {
    ...frame,
    columns: hasBlocks ? pickRuns(columns, positions) : positions.map((at) => columns[at]),
    labels: labels.take(positions),
  };
}
