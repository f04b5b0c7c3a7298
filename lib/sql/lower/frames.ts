// Aggregates over frames that move. The rolling kernels take only finite floats, so the rest is kept
// from them: integers are totalled exactly, and a minimum is found among ranks.

import type { Aggregator } from '../../algebra/aggregates.js';
import { cast } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { arithmetic, coalesce, compare, ifElse, notna } from '../../algebra/functions.js';
import { minus } from '../../algebra/offsets.js';
import { rolled, type Statistic } from '../../algebra/operators/rolling.js';
import { sortOrder } from '../../algebra/operators/sort-by.js';
import { accumulated, type Course } from '../../algebra/operators/window.js';
import { gather, literal, over, retype, zip } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import type { Params } from '../../engine/stage.js';
import { FLOAT64, INT64, isInteger } from '../../types/dtype.js';
import { abs } from '../../verbs/maths.js';
import type { Term } from '../terms.js';
import { asFloat, onlyIf } from './operands.js';

/** For each row, some row numbers: from `start` up to, but not including, `stop`. */
export interface Stretch {
  readonly start: Expr;
  readonly stop: Expr;
}

interface Frames {
  /** Each row's number. */
  readonly row: Expr;
  readonly frame: Stretch;
  readonly partition: Stretch;
  readonly course: Course;
}

function rolledOver(
  { row, frame, course }: Frames,
  statistic: Statistic,
  args: readonly Expr[],
  params?: Params,
): Expr {
  const extent = { from: minus(frame.start, row), to: minus(frame.stop, row) };
  return rolled(statistic, args, { course, extent, minPeriods: 1 }, params);
}

/** The difference of two running totals. */
function wholeSum({ frame, partition, course }: Frames, cells: Expr): Expr {
  const totals = accumulated('sum', coalesce(cells, literal(0)), course);
  const before = (end: Expr): Expr =>
    coalesce(
      gather(totals, onlyIf(compare('gt', end, partition.start), minus(end, 1))),
      literal(0),
    );
  return frame.start === partition.start
    ? before(frame.stop)
    : minus(before(frame.stop), before(frame.start));
}

const countOf = (frames: Frames, flags: Expr): Expr => wholeSum(frames, cast(flags, INT64));

function sumOf(frames: Frames, cells: Expr): Expr {
  if (isInteger(cells.type)) return wholeSum(frames, cells);
  if (cells.type.kind === 'timedelta') return retype(wholeSum(frames, retype(cells)), cells.type);
  const floats = asFloat(cells);
  return [Infinity, -Infinity].reduce(
    (sum, infinity) => {
      const met = compare(
        'gt',
        countOf(frames, compare('eq', floats, literal(infinity))),
        literal(0),
      );
      return ifElse(met, arithmetic('add', sum, literal(infinity)), sum);
    },
    coalesce(rolledOver(frames, 'sum', [floats]), literal(0)),
  );
}

function extremeOf(frames: Frames, fn: 'min' | 'max', cells: Expr): Expr {
  const rows = rowsOf(cells);
  const order = sortOrder(rows, [{ key: cells }]);
  const ranks = zip(rows, sortOrder(rowsOf(order), [{ key: order }]));
  const best = rolledOver(frames, fn, [onlyIf(notna(cells), cast(ranks, FLOAT64))]);
  return gather(cells, gather(order, cast(best, INT64)));
}

export function frameAggregator(frames: Frames, { fn: name, at }: Term<'aggregate'>): Aggregator {
  const finite = (cells: Expr): Expr => {
    const floats = asFloat(cells);
    const { message } = at.unsupported(`${name} of {} over a frame that moves`);
    return refuseWhere(compare('eq', abs(floats), literal(Infinity)), floats, {
      message,
      culprit: floats,
    });
  };
  return (fn, operands, params) => {
    const args = operands.map((it) => over(rowsOf(frames.row), it));
    const [cells] = args;
    const isPlain = cells.type.kind !== 'str' && cells.type.kind !== 'datetime';
    if (fn === 'count') return countOf(frames, notna(cells));
    if (fn === 'min' || fn === 'max') return extremeOf(frames, fn, cells);
    if (fn === 'sum' && isPlain) return sumOf(frames, cells);
    if (fn === 'mean' && isPlain)
      return arithmetic('div', sumOf(frames, cells), countOf(frames, notna(cells)));
    if (fn === 'var' || fn === 'cov' || fn === 'corr' || fn === 'quantile')
      return rolledOver(frames, fn, args.map(finite), params);
    throw at.unsupported(`${name} of ${cells.type.name} over a frame that moves`);
  };
}
