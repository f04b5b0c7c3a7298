import { type Aggregator, aggregateAcross } from '../algebra/aggregates.js';
import type { Expr } from '../algebra/expr.js';
import { type Frame, seriesOver } from '../algebra/frame.js';
import { reduce } from '../algebra/operators/reduce.js';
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

function cellsAcross({ columns }: Frame): Cells {
  return {
    type: columns[0].type,
    aggregate: (fn, params, prepare = asIs) => aggregateAcross(fn, columns.map(prepare), params),
  };
}

/** One value for each column (`axis` 0) or for each row, as a Series. */
export function reduceAxis(frame: Frame, axis: Axis, reducer: Reducer): Frame {
  const flipped = untransposed(frame);
  if (flipped) return reduceAxis(flipped, axis === 0 ? 1 : 0, reducer);
  if (axis === 1) return seriesOver(frame, reducer(cellsAcross(frame)));
  return rowAsSeries(reduce(frame, (aggregate, run) => reducer(cellsDown(aggregate, run))));
}
