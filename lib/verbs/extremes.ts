// Where the least or the greatest cell is.
import { aggregateAcross } from '../algebra/aggregates.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, indexFrame, labelsFrame, seriesOver, withColumns } from '../algebra/frame.js';
import { isna } from '../algebra/functions.js';
import { maskRows } from '../algebra/operators/mask.js';
import { reduce } from '../algebra/operators/reduce.js';
import { fromValues, gather, rowNumbers, zip } from '../algebra/primitives.js';
import { refuseWhere } from '../algebra/refuse.js';
import type { Task } from '../engine/task.js';
import { untransposed } from '../planner/untranspose.js';
import { OBJECT } from '../types/dtype.js';
import { type Axis, type Cells, cellsAcross, cellsDown, runsOf } from './reduce.js';
import { rowAsSeries } from './transpose.js';
import { rowLabelValues } from './values.js';

export type Extreme = 'argmin' | 'argmax';

export function checkedPlace(place: Expr, cells: Cells, skipna: boolean): Expr {
  const what = 'cannot find an extreme';
  const found = refuseWhere(isna(place), place, {
    message: `${what} where there are no values, or all are missing. Use dropna first`,
    culprit: place,
  });
  if (skipna) return found;
  return refuseWhere(cells.aggregate('max', {}, isna), found, {
    message: `${what} among missing values with skipna: false`,
    culprit: place,
  });
}

/** The position of the first extreme in each column (`axis` 0) or in each row, as a Series. */
export function extremePositions(frame: Frame, fn: Extreme, axis: Axis, skipna: boolean): Frame {
  const flipped = untransposed(frame);
  if (flipped) return extremePositions(flipped, fn, axis === 0 ? 1 : 0, skipna);
  if (axis === 1)
    return seriesOver(
      frame,
      checkedPlace(aggregateAcross(fn, runsOf(frame)), cellsAcross(frame), skipna),
    );
  const numbers = rowNumbers(frame.rows);
  return rowAsSeries(
    reduce(frame, (aggregate, run) =>
      checkedPlace(aggregate(fn, [run, numbers]), cellsDown(aggregate, run), skipna),
    ),
  );
}

/** Row labels at some positions, as one column. Those of several levels are `object` cells. */
export function* labelsAt({ index, indexNames }: Frame, positions: Expr): Task<Expr> {
  if (index.length === 1) return gather(index[0], positions);
  const labels = yield* rowLabelValues(maskRows(indexFrame(index, indexNames), positions));
  return zip(rowsOf(positions), fromValues(labels, OBJECT));
}

export function* extremeLabels(
  frame: Frame,
  fn: Extreme,
  axis: Axis,
  skipna: boolean,
): Task<Frame> {
  const places = extremePositions(frame, fn, axis, skipna);
  const along = axis === 0 ? frame : labelsFrame(frame.labels);
  return withColumns(places, [yield* labelsAt(along, places.columns[0])]);
}
