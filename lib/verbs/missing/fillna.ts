// Filling missing cells with given values.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, seriesOver } from '../../algebra/frame.js';
import { allOf, compare, isna, notna } from '../../algebra/functions.js';
import { map } from '../../algebra/operators/map.js';
import { accumulated, window } from '../../algebra/operators/window.js';
import { literal } from '../../algebra/primitives.js';
import { cutAlike, isAbsent } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { read } from '../../planner/look.js';
import { broadcast, type Other } from '../broadcast.js';
import type { Axis } from '../reduce.js';
import { rowLabelValues } from '../values.js';
import { singledOut, substitute } from './substitute.js';

export interface Filling {
  /** Which way `limit` counts. A Series of values runs the other way in a DataFrame. */
  readonly axis: Axis;
  /** How many cells are filled, at most, in each column or row. */
  readonly limit?: number;
}

/** `values` has as many columns, over the same rows. */
function fillFrom(frame: Frame, values: readonly Expr[], { axis, limit }: Filling): Task<Frame> {
  const early = (flags: Expr): Expr =>
    compare('le', accumulated('sum', flags, { axis }), literal(limit));
  const allowed = limit === undefined ? [] : [window(map(frame, isna), { axis }, early).columns];
  const [columns, fillers, ...limits] = cutAlike([frame.columns, values, ...allowed]);
  const plans = fillers.map((filler, r) => {
    if (isAbsent(filler)) return [];
    const value = filler.op === 'fill' ? filler.args[0] : filler;
    const tests = [isna(columns[r]), ...limits.map((runs) => runs[r])];
    return [{ where: allOf(value.op === 'literal' ? tests : [...tests, notna(value)]), value }];
  });
  return substitute({ ...frame, columns }, plans);
}

/** @param along What a Series of values is aligned with. */
export function* fillna(frame: Frame, value: Other, along: Axis, filling: Filling): Task<Frame> {
  if (along === 1 && value.shape === 'series' && value.frame.columns[0].type.kind === 'object') {
    // Each column takes its own cell for what it is, and does not become `object`.
    const labels = yield* rowLabelValues(value.frame);
    const [cells] = yield* read(value.frame.columns);
    const scalar = (cell: unknown): Other => ({ shape: 'scalar', values: literal(cell) });
    return yield* fillnaByColumn(
      frame,
      labels.map((label, i) => [label, scalar(cells[i])]),
      filling,
    );
  }
  const { right } = yield* broadcast(frame, value, { axis: along });
  return yield* fillFrom(frame, right.columns, filling);
}

export function* fillnaByColumn(
  frame: Frame,
  entries: readonly (readonly [unknown, Other])[],
  filling: Filling,
): Task<Frame> {
  const [cut, others] = singledOut(frame, entries);
  const nothing: Other = { shape: 'scalar', values: literal(null) };
  const values: Expr[] = [];
  for (const [r, run] of cut.columns.entries()) {
    const { right } = yield* broadcast(seriesOver(cut, run), others[r] ?? nothing, { axis: 0 });
    values.push(right.columns[0]);
  }
  return yield* fillFrom(cut, values, filling);
}
