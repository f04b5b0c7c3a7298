import { type Aggregator, aggregatorOver } from '../aggregates.js';
import type { Expr } from '../expr.js';
import { type Frame, newFrame } from '../frame.js';
import { over } from '../primitives.js';
import { newRows, type Rows } from '../rows.js';
import { eachRun } from './map.js';

export interface Reduction {
  /** One row. */
  readonly rows: Rows;
  /** Aggregates that are made with one aggregator are computed in one pass. */
  readonly aggregate: Aggregator;
}

export function reductionOf(input: Rows): Reduction {
  const rows = newRows({ op: 'reduce', input, keys: [] }, 1);
  return { rows, aggregate: aggregatorOver(rows) };
}

/** Collapses the rows to one, with the same column labels. For the other axis, `aggregateAcross`. */
export function reduce(frame: Frame, reducer: (aggregate: Aggregator, run: Expr) => Expr): Frame {
  const { rows, aggregate } = reductionOf(frame.rows);
  const columns = eachRun(frame, (run) => over(rows, reducer(aggregate, run), run.width));
  return newFrame(rows, columns, frame.labels);
}
