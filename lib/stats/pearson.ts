import { type Expr, rowsOf } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { arithmetic } from '../algebra/functions.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { literal } from '../algebra/primitives.js';
import { seriesArgument, type VectorLike } from '../api/data-arguments.js';
import { checked, oneOf, parseOptions, satisfying } from '../api/options.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { glance } from '../planner/look.js';
import { FLOAT64 } from '../types/dtype.js';
import { byPosition } from '../verbs/conform.js';
import { finiteFloats } from '../verbs/finite.js';
import { abs } from '../verbs/maths.js';
import { ALTERNATIVES, type Alternative } from './kolmogorov.js';
import { special } from './special.js';

/** A correlation, and how sure it is. Both numbers are NaN if either side is constant. */
export interface PearsonResult {
  statistic: number;
  pvalue: number;
  /** By Fisher's transformation. The level is 0.95 by default. */
  confidenceInterval(confidenceLevel?: number): { low: number; high: number };
}

/** Of a size whose fourth power a float64 holds. */
const isModerate = (size: number): boolean => size === 0 || (size > 1e-60 && size < 1e60);

function* correlationOf(sides: readonly Expr[]): Task<{ r: number; n: number }> {
  const { rows, aggregate } = reductionOf(rowsOf(sides[0]));
  const [r, n, ...sizes] = (yield* glance(rows, [
    aggregate('corr', sides),
    aggregate('count', [sides[0]]),
    ...sides.map((side) => aggregate('max', [abs(side)])),
  ])) as number[];
  if (n < 2) throw new ValueError(`pearsonr: expected at least 2 pairs, found ${n}`);
  if (sizes.every(isModerate)) return { r: Math.min(Math.max(r ?? Number.NaN, -1), 1), n };
  return yield* correlationOf(
    sides.map((side, i) => arithmetic('div', side, literal(sizes[i] || 1, FLOAT64))),
  );
}

function* correlation(left: Frame, right: Frame): Task<{ r: number; n: number }> {
  const [[x], [y]] = [left, right].map((side) => finiteFloats('pearsonr', side));
  return yield* correlationOf([x, yield* byPosition(y, left)]);
}

/** With no true correlation, (1 + r) / 2 has a beta distribution. */
function pvalueOf(r: number, n: number, alternative: Alternative): number {
  if (Number.isNaN(r)) return r;
  if (n === 2) return 1;
  const below = (edge: number): number => special().incbet(n / 2 - 1, n / 2 - 1, (1 + edge) / 2);
  if (alternative === 'two-sided') return Math.min(2 * below(-Math.abs(r)), 1);
  return below(alternative === 'less' ? r : -r);
}

/**
 * Pearson's correlation of two samples that are paired by position, with its p-value.
 * @example stats.pearsonr([1, 2, 3, 4], [1, 3, 2, 4]).pvalue.toFixed(3) // '0.200'
 */
export function pearsonr(
  x: VectorLike,
  y: VectorLike,
  options?: { alternative?: Alternative },
): PearsonResult {
  const { alternative } = parseOptions('pearsonr', options, {
    alternative: oneOf(ALTERNATIVES, 'two-sided'),
  });
  const { r, n } = seriesArgument('pearsonr', 'x', x).look(
    correlation,
    seriesArgument('pearsonr', 'y', y),
  );
  return {
    statistic: r,
    pvalue: pvalueOf(r, n, alternative),
    confidenceInterval(confidenceLevel) {
      const isLevel = (value: unknown) => typeof value === 'number' && value > 0 && value < 1;
      const aLevel = satisfying<number, number>('between 0 and 1', isLevel, 0.95);
      const level = checked('confidenceInterval', 'confidenceLevel', confidenceLevel, aLevel);
      if (n <= 3) return { low: -1, high: 1 };
      const quantile = special().ndtri(alternative === 'two-sided' ? (1 + level) / 2 : level);
      const end = (side: number) => Math.tanh(Math.atanh(r) + (side * quantile) / Math.sqrt(n - 3));
      return {
        low: alternative === 'less' ? -1 : end(-1),
        high: alternative === 'greater' ? 1 : end(1),
      };
    },
  };
}
