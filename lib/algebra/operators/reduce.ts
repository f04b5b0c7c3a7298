import { encodeColumn } from '../../columns/encode.js';
import { INT64 } from '../../types/dtype.js';
import { type Aggregator, aggregatorOver } from '../aggregates.js';
import type { Expr } from '../expr.js';
import { type Frame, newFrame } from '../frame.js';
import { over, stored } from '../primitives.js';
import { newRows, type Rows, tableRows } from '../rows.js';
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

/** `count`, as one run, if every column is in memory: each knows how many of its cells are missing. */
export function knownCounts({ columns, labels }: Frame): Frame | undefined {
  const counts: number[] = [];
  for (const run of columns) {
    if (run.op !== 'stored' || !run.column || run.width > 1) return undefined;
    counts.push(run.column.rows - (run.column.nulls as number));
  }
  if (counts.length === 0) return undefined;
  const rows = tableRows(1);
  return newFrame(
    rows,
    [stored(rows, encodeColumn(counts, INT64, counts.length), INT64, counts.length)],
    labels,
  );
}
