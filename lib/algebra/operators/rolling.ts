// The window operator's statistics: of rolling, expanding and exponentially weighted windows. They
// take float64 runs and give float64. As in pandas, an infinity counts as missing.
import type { Params } from '../../engine/stage.js';
import { FLOAT64, INT64 } from '../../types/dtype.js';
import type { Expr } from '../expr.js';
import { type Course, callWindow } from './window.js';

/**
 * The window of row `i` runs from `i + from` up to, but not including, `i + to`, and never leaves
 * its partition. Each is a number, or an int64 column that never moves its end back.
 */
export interface Extent {
  readonly from: number | Expr;
  readonly to: number | Expr;
}

export const EXPANDING: Extent = { from: -Number.MAX_SAFE_INTEGER, to: 1 };

export interface Windows {
  readonly course: Course;
  readonly extent: Extent;
  /** A window with fewer cells than this has a missing result. */
  readonly minPeriods: number;
}

/**
 * `var` and `cov` take `ddof`; `quantile` takes `q` and `interpolation`; `rank` takes `method`,
 * `ascending` and `pct`. `cov` and `corr` have two arguments.
 */
export type Statistic =
  | ('sum' | 'mean' | 'min' | 'max' | 'first' | 'last' | 'var' | 'skew' | 'kurt' | 'cov' | 'corr')
  | ('quantile' | 'rank' | 'nunique');

export function rolled(
  statistic: Statistic,
  args: readonly Expr[],
  { course, extent, minPeriods }: Windows,
  params: Params = {},
): Expr {
  const ends = [extent.from, extent.to];
  const [from, to] = ends.map((end) => (typeof end === 'number' ? end : undefined));
  const varying = ends.filter((end) => typeof end !== 'number');
  const options = { ...params, statistic, minPeriods, from, to, expanding: extent === EXPANDING };
  return callWindow('rolling', FLOAT64, [...args, ...varying], course, options);
}

/**
 * From each row to the first whose int64 key is at least `offset` further on than its own, in keys
 * that rise or that fall. Missing where a key is, or is out of that order.
 */
export function distanceTo(keys: Expr, offset: bigint, course: Course): Expr {
  return callWindow('search', INT64, [keys], course, { offset: String(offset) });
}

export interface Weights {
  /** What each row multiplies the weights of the earlier ones by. */
  readonly fading: Expr;
  /** The weight that each row starts with. */
  readonly own: Expr;
}

/** A weighted statistic of each row and all before it. `sum` and `mean` are those of `x`. */
export function weighted(
  statistic: 'sum' | 'mean' | 'cov' | 'biasedCov',
  [x, y = x]: readonly Expr[],
  { fading, own }: Weights,
  course: Course,
  minPeriods: number,
): Expr {
  return callWindow('weighted', FLOAT64, [x, y, fading, own], course, { statistic, minPeriods });
}
