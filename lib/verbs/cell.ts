// Reading one cell, in a time that does not grow with the frame.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { isInMemory, valuesOf } from '../algebra/in-memory.js';
import { maskSlice } from '../algebra/operators/mask.js';
import { sliceRun } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { glance, lookAt } from '../planner/look.js';
import type { Label } from '../values/value.js';

/** From this width on, a block's row costs more to read than a query for one of its cells. */
const WIDE = 256;

/** From this length on, one cell is not worth computing the whole run for. */
const LONG = 2 ** 16;

/** The long runs of which one cell has been computed alone. */
const sampled = new WeakSet<Expr>();

/** A run that is not in memory is computed whole and kept, since cells are read in loops. */
function* cellOfRun(frame: Frame, run: Expr, row: number, column = 0): Task<unknown> {
  if (run.width >= WIDE) {
    const cell = maskSlice(
      { ...frame, columns: [sliceRun(run, column, 1)], index: [] },
      row,
      row + 1,
    );
    return (yield* glance(cell.rows, cell.columns))[0];
  }
  if (isInMemory(run)) return valuesOf(run, row, 1)[column];
  const whole = { ...frame, columns: [run], index: [] };
  const isAlone = (frame.rows.length ?? 0) >= LONG && !sampled.has(run);
  if (isAlone) sampled.add(run);
  const [part, at] = isAlone ? [maskSlice(whole, row, row + 1), 0] : [whole, row];
  return yield* lookAt(part, ({ columns }) => valuesOf(columns[0], at, 1)[column]);
}

/** The cell at two positions, which are in range. */
export function cellAt(frame: Frame, row: number, column: number): Task<unknown> {
  const { columns, labels } = frame;
  if (columns.length === labels.length) return cellOfRun(frame, columns[column], row);
  let [run, offset] = [0, column];
  while (offset >= columns[run].width) offset -= columns[run++].width;
  return cellOfRun(frame, columns[run], row, offset);
}

export function* rowLabelAt(frame: Frame, row: number): Task<Label> {
  const parts: unknown[] = [];
  for (const level of frame.index) parts.push(yield* cellOfRun(frame, level, row));
  return (parts.length === 1 ? parts[0] : parts) as Label;
}
