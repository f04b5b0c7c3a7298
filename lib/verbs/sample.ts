// Rows by chance. Each row's draw is a function of the seed and its position, so threads and chunks
// have no say in the result.

import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { allOf, arithmetic, coalesce, compare, math } from '../algebra/functions.js';
import { filter } from '../algebra/operators/filter.js';
import { maskRows, maskSlice } from '../algebra/operators/mask.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { sortBy } from '../algebra/operators/sort-by.js';
import { accumulated, DOWN } from '../algebra/operators/window.js';
import { call, gather, literal, over, rowNumbers } from '../algebra/primitives.js';
import { type Rows, tableRows } from '../algebra/rows.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf, read } from '../planner/look.js';
import { FLOAT64, INT64 } from '../types/dtype.js';
import { checkSize } from './room.js';
import { searchsorted } from './sort.js';

export interface Sampling {
  /** A number of rows, or a fraction of them. */
  readonly size: { readonly n: number } | { readonly frac: number };
  readonly replace: boolean;
  readonly seed: number;
}

/** A number in [0, 1) for each row. */
export function draws(rows: Rows, seed: number): Expr {
  return call('uniform', FLOAT64, [rowNumbers(rows)], { seed });
}

/** Python's `round`: a half goes to the even side. */
function roundToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

interface Weights {
  readonly each: Expr;
  /** How many rows can be drawn at all. */
  readonly positive: number;
}

function* checkedWeights({ rows }: Frame, given: Expr): Task<Weights> {
  const each = over(rows, coalesce(cast(given, FLOAT64), literal(0)));
  const { aggregate } = reductionOf(rows);
  const [[least], [total], [positive]] = (yield* read([
    aggregate('min', [each]),
    aggregate('sum', [each]),
    aggregate('sum', [compare('gt', each, literal(0))]),
  ])) as number[][];
  if (least < 0) throw new ValueError(`sample: expected no negative weight, found ${least}`);
  if (Number.isFinite(total) && total > 0) return { each, positive };
  throw new ValueError(`sample: expected weights with a finite sum above 0, found ${total}`);
}

function* withReplacement(length: number, drawn: Expr, weights?: Weights): Task<Expr> {
  if (!weights)
    return cast(call('floor', FLOAT64, [arithmetic('mul', drawn, literal(length))]), INT64);
  const edges = accumulated('sum', weights.each, DOWN);
  const total = gather(edges, literal(length - 1));
  return yield* searchsorted(edges, arithmetic('mul', drawn, total), 'right');
}

/** @param given A weight for each row. A missing one is 0. */
export function* sample(frame: Frame, sampling: Sampling, given?: Expr): Task<Frame> {
  const { size, replace, seed } = sampling;
  const length = yield* lengthOf(frame.rows);
  const count = 'n' in size ? size.n : roundToEven(size.frac * length);
  if (count === 0) return maskSlice(frame, 0, 0);
  if (replace) checkSize(count, { width: frame.labels.length, cellBytes: 8 }, 'Draw fewer rows.');
  const weights = given && (yield* checkedWeights(frame, given));
  const available = weights?.positive ?? length;
  if (replace && available > 0)
    return maskRows(frame, yield* withReplacement(length, draws(tableRows(count), seed), weights));
  if (count > available) {
    const remedy = available > 0 ? ' Ask for fewer, or pass { replace: true }.' : '';
    throw new ValueError(`sample: cannot draw ${count} rows from ${available}.${remedy}`);
  }

  // A race of exponential clocks, each as fast as its weight: the first to ring are the sample.
  const drawn = draws(frame.rows, seed);
  const key = weights ? arithmetic('div', math('log', drawn), weights.each) : drawn;
  return maskSlice(sortBy(frame, [{ key, descending: true }]), 0, count);
}

/** The rows whose draw is from `low` up to `high`: one part of a random split. */
export function drawnBetween(frame: Frame, seed: number, low: number, high: number): Frame {
  const drawn = draws(frame.rows, seed);
  return filter(
    frame,
    allOf([compare('ge', drawn, literal(low)), compare('lt', drawn, literal(high))]),
  );
}
