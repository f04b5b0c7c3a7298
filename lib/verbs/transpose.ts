import { type Frame, labelsFrame, withColumns } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { maskColumns } from '../algebra/operators/mask.js';
import { transpose } from '../algebra/operators/transpose.js';
import { rowNumbers } from '../algebra/primitives.js';
import { resultOf, runSync, type Task } from '../engine/task.js';
import { read, rowLabelsOf } from '../planner/look.js';
import type { Label } from '../values/value.js';

export function* transposed(frame: Frame): Task<Frame> {
  return transpose(frame, yield* rowLabelsOf(frame));
}

/** A frame of one row, as a Series whose labels are its column labels. */
export function rowAsSeries(row: Frame, name: Label = null): Frame {
  return transpose(row, Labels.of([name]));
}

/** A verb on rows, applied to the columns instead. It moves cells twice: for labels, `onColumnLabels`. */
export function* alongColumns(
  frame: Frame,
  verb: (frame: Frame) => Frame | Task<Frame>,
): Task<Frame> {
  return yield* transposed(yield* resultOf(verb(yield* transposed(frame))));
}

/**
 * A verb that picks, orders or relabels rows by their labels, applied to the column labels. It gets a
 * Series of positions, and runs at the call: column labels are in memory.
 */
export function onColumnLabels(
  frame: Frame,
  verb: (positions: Frame) => Frame | Task<Frame>,
): Frame {
  const axis = labelsFrame(frame.labels);
  const numbered = withColumns(axis, [rowNumbers(axis.rows)], Labels.of([null]));
  const result = runSync(resultOf(verb(numbered)));
  const labels = runSync(rowLabelsOf(result));
  if (result.columns[0] === numbered.columns[0]) return { ...frame, labels };
  const [positions] = runSync(read(result.columns));
  return { ...maskColumns(frame, positions as number[]), labels };
}
