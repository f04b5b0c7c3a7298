// Each cell beside the one some steps earlier: down the columns, within groups, or along the rows.
import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import { type Frame, withColumns } from '../algebra/frame.js';
import { arithmetic, compare, ifElse, logical } from '../algebra/functions.js';
import { map } from '../algebra/operators/map.js';
import { type Course, positionIn, shifted } from '../algebra/operators/window.js';
import { literal, over } from '../algebra/primitives.js';
import { pairRuns, sliceRuns } from '../algebra/runs.js';
import { INT64, UINT64 } from '../types/dtype.js';

/** Whole columns move, and keep their types. */
function shiftColumns(frame: Frame, periods: number, fill?: Expr): Frame {
  const { columns, labels, rows } = frame;
  const vacated = Math.min(Math.abs(periods), labels.length);
  if (vacated === 0) return frame;
  const edge = columns[periods > 0 ? 0 : columns.length - 1];
  const filler = over(rows, fill ?? literal(null, edge.type), vacated);
  return withColumns(
    frame,
    periods > 0
      ? [filler, ...sliceRuns(columns, 0, labels.length - vacated)]
      : [...sliceRuns(columns, vacated, labels.length), filler],
  );
}

/** @param fill A constant for the cells that are vacated. By default they are missing. */
export function shift(frame: Frame, periods: number, course: Course, fill?: Expr): Frame {
  if (course.axis === 1) return shiftColumns(frame, periods, fill);
  if (!fill || periods === 0) return map(frame, (run) => shifted(run, periods, course));
  const position = positionIn(frame, course, { backward: periods < 0 });
  const vacated = compare('lt', position, literal(Math.abs(periods)));
  return map(frame, (run) => ifElse(vacated, fill, shifted(run, periods, course)));
}

function withEarlier(
  frame: Frame,
  periods: number,
  course: Course,
  combine: (cells: Expr, earlier: Expr) => Expr,
): Frame {
  if (course.axis === 0) return map(frame, (run) => combine(run, shifted(run, periods, course)));
  const pairs = pairRuns(frame.columns, shiftColumns(frame, periods).columns);
  return withColumns(
    frame,
    pairs.map(([cells, earlier]) => combine(cells, earlier)),
  );
}

/** For booleans, whether they differ. */
export function diff(frame: Frame, periods: number, course: Course): Frame {
  const signed = (run: Expr): Expr => (run.type === UINT64 ? cast(run, INT64) : run);
  return withEarlier(frame, periods, course, (cells, earlier) =>
    cells.type.kind === 'bool' && earlier.type.kind === 'bool'
      ? logical('xor', cells, earlier)
      : arithmetic('sub', signed(cells), signed(earlier)),
  );
}

export function pctChange(frame: Frame, periods: number, course: Course): Frame {
  return withEarlier(frame, periods, course, (cells, earlier) =>
    arithmetic('sub', arithmetic('div', cells, earlier), literal(1)),
  );
}
