// How columns vary together. Each pair is measured on the rows where neither is missing.
import type { Expr } from '../algebra/expr.js';
import { type Frame, labelsFrame, seriesOver, withColumns } from '../algebra/frame.js';
import { compare, ifElse, isna } from '../algebra/functions.js';
import { concatRows } from '../algebra/operators/concat.js';
import { filter } from '../algebra/operators/filter.js';
import { lookup } from '../algebra/operators/join.js';
import { literal, over, retype, whole } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { readScalar } from '../planner/look.js';
import { FLOAT64, isTemporal } from '../types/dtype.js';
import { alignColumns, alignRows, columnNumbers, joinOnLabels } from './align.js';
import { abs, floatsOf } from './maths.js';
import { allCells } from './reduce.js';

export const CORRELATIONS = ['pearson', 'spearman', 'kendall'] as const;

export interface Measure {
  readonly method: (typeof CORRELATIONS)[number] | 'cov';
  /** A pair with fewer rows than this is missing. */
  readonly minPeriods?: number | null;
  readonly ddof?: number;
}

function sinkOf({ method, minPeriods, ddof = 1 }: Measure, matched: boolean) {
  return { kind: 'pairwise', method, matched, minPeriods: minPeriods ?? 1, ddof } as const;
}

/** Times and durations are correlated by their ticks. A covariance of them would have no unit. */
function measurable(frame: Frame, { method }: Measure): Expr[] {
  const ticks = (run: Expr): Expr => (isTemporal(run.type) && method !== 'cov' ? retype(run) : run);
  return floatsOf({ ...frame, columns: frame.columns.map(ticks) }, method);
}

/** pandas leaves infinities out of a frame's correlations. */
function finite(run: Expr): Expr {
  return ifElse(compare('lt', abs(run), literal(Infinity)), run, literal(null));
}

/** Every column with every column. */
export function* measureAllPairs(frame: Frame, measure: Measure): Task<Frame> {
  const { labels } = frame;
  const axis = labelsFrame(labels);
  const floats = measurable(frame, measure);
  if (floats.length === 0) return withColumns(axis, [], labels);
  // pandas heeds ddof only if no cell is missing.
  const plain =
    (measure.ddof ?? 1) === 1 || (yield* readScalar(allCells(frame).aggregate('max', {}, isna)));
  const cells = measure.method === 'cov' ? floats : floats.map(finite);
  const sink = sinkOf(plain ? { ...measure, ddof: 1 } : measure, false);
  return withColumns(axis, [whole(sink, FLOAT64, axis.rows, cells, labels.length)], labels);
}

/** Each column with the one in its place among `partners`, which are over the same rows. */
function measureMatched(frame: Frame, partners: readonly Expr[], measure: Measure): Frame {
  const axis = labelsFrame(frame.labels);
  if (partners.length === 0) return seriesOver(axis, literal(null));
  const from = [...measurable(frame, measure), ...partners];
  return seriesOver(axis, whole(sinkOf(measure, true), FLOAT64, axis.rows, from));
}

/** Each column with a Series, on the labels that they share. */
export function* measureWithSeries(frame: Frame, series: Frame, measure: Measure): Task<Frame> {
  const { left, right } = yield* alignRows(frame, series, { join: 'inner' });
  const [partner] = measurable(right, measure);
  return measureMatched(
    left,
    left.columns.map(({ width }) => over(left.rows, partner, width)),
    measure,
  );
}

/** Each column with its namesake. Unless `drop`, those that have none follow, with no value. */
export function* measureWithFrame(
  frame: Frame,
  other: Frame,
  measure: Measure,
  drop: boolean,
): Task<Frame> {
  const rows = yield* alignRows(frame, other, { join: 'inner' });
  const [left, right] = alignColumns(rows.left, rows.right, { join: 'inner' });
  const shared = measureMatched(left, measurable(right, measure), measure);
  if (drop || frame.labels.equals(other.labels)) return shared;
  const all = joinOnLabels(columnNumbers(frame), columnNumbers(other), {}).left;
  const alone = filter(all, isna(lookup(all.index, shared.index).positions));
  return concatRows([shared, seriesOver(alone, literal(null))]);
}
