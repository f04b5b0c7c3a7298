// Which way a reduction runs: down each column, across each row, or over every cell.
import { type Aggregator, aggregateAcross, summable } from '../algebra/aggregates.js';
import { commonTypeOf } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, labelsFrame, seriesOver } from '../algebra/frame.js';
import { concatenation } from '../algebra/operators/concat.js';
import { explodeCells } from '../algebra/operators/explode.js';
import { knownCounts, reduce, reductionOf } from '../algebra/operators/reduce.js';
import { literal, over } from '../algebra/primitives.js';
import { untransposed } from '../planner/untranspose.js';
import { rowAsSeries } from './transpose.js';

export type Axis = 0 | 1;

/**
 * Cells to aggregate. It applies `fn` to them, or to `prepare` of them, whichever way they run: down
 * a column, down a group, or across a row.
 */
export interface Cells {
  readonly type: Expr['type'];
  aggregate(
    fn: Parameters<Aggregator>[0],
    params?: Parameters<Aggregator>[2],
    prepare?: (run: Expr) => Expr,
  ): Expr;
}

/** A pandas reduction, written once for every direction. */
export type Reducer = (cells: Cells) => Expr;

const asIs = (run: Expr): Expr => run;

/** The cells of a run, for a reduce or a groupby. */
export function cellsDown(aggregate: Aggregator, run: Expr): Cells {
  return {
    type: run.type,
    aggregate: (fn, params, prepare = asIs) => aggregate(fn, [prepare(run)], params),
  };
}

/** To reduce no columns is to reduce one whose cells are all missing. */
export function runsOf({ columns, rows }: Frame): readonly Expr[] {
  return columns.length > 0 ? columns : [over(rows, literal(null))];
}

export function cellsAcross(frame: Frame): Cells {
  const runs = runsOf(frame);
  return {
    type: commonTypeOf(runs),
    aggregate: (fn, params, prepare = asIs) => aggregateAcross(fn, runs.map(prepare), params),
  };
}

/** Every cell of a frame, as one long column. Its aggregates are over one row. */
export function allCells(frame: Frame): Cells {
  const source = untransposed(frame) ?? frame;
  const parts = runsOf(source).map((run) => (run.width === 1 ? run : explodeCells(run).cells));
  if (parts.length === 1) return cellsDown(reductionOf(rowsOf(parts[0])).aggregate, parts[0]);
  const { rows, stack } = concatenation(parts.map(rowsOf));
  const { aggregate } = reductionOf(rows);
  return {
    type: commonTypeOf(parts),
    aggregate: (fn, params, prepare = asIs) =>
      aggregate(fn, [stack(summable(parts.map(prepare)))], params),
  };
}

/** One value for each column (`axis` 0) or for each row, as a Series. */
export function reduceAxis(frame: Frame, axis: Axis, reducer: Reducer): Frame {
  const flipped = untransposed(frame);
  if (flipped) return reduceAxis(flipped, axis === 0 ? 1 : 0, reducer);
  if (axis === 1) return seriesOver(frame, reducer(cellsAcross(frame)));
  if (frame.columns.length === 0) return seriesOver(labelsFrame(frame.labels), literal(null));
  return rowAsSeries(reduce(frame, (aggregate, run) => reducer(cellsDown(aggregate, run))));
}

/** `count`, which for columns in memory reads no cell. */
export function countAxis(frame: Frame, axis: Axis, reducer: Reducer): Frame {
  const known = axis === 0 ? knownCounts(frame) : undefined;
  return known ? rowAsSeries(known) : reduceAxis(frame, axis, reducer);
}
