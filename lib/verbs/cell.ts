// Reading one cell, in a time that does not grow with the frame.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { isInMemory, valuesOf } from '../algebra/in-memory.js';
import { gather, rowNumbers } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import type { Task } from '../engine/task.js';
import { glance, lookAt } from '../planner/look.js';
import type { Label } from '../values/value.js';

/** From this width on, a block's row costs more to read than a query for one of its cells. */
const WIDE = 256;

/** A run that is not in memory is computed whole and kept, since cells are read in loops. */
function* cellOfRun(frame: Frame, run: Expr, row: number, column = 0): Task<unknown> {
  if (run.width >= WIDE) {
    const rows = tableRows(1);
    return (yield* glance(rows, [gather(run, rowNumbers(rows, row * run.width + column), 1)]))[0];
  }
  if (isInMemory(run)) return valuesOf(run, row, 1)[column];
  return yield* lookAt(
    { ...frame, columns: [run], index: [] },
    ({ columns }) => valuesOf(columns[0], row, 1)[column],
  );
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
