import type { Frame } from '../algebra/frame.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { seriesArgument, type VectorLike } from '../api/data-arguments.js';
import { checked, oneOf, parseOptions, satisfying } from '../api/options.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { glance } from '../planner/look.js';
import { byPosition } from '../verbs/conform.js';
import { finiteFloats } from '../verbs/finite.js';
import { ALTERNATIVES, type Alternative } from './kolmogorov.js';
import { special } from './special.js';

/** A correlation, and how sure it is. Both numbers are NaN if either side is constant. */
export interface PearsonResult {
  statistic: number;
  pvalue: number;
  /** By Fisher's transformation. The level is 0.95 by default. */
  confidenceInterval(confidenceLevel?: number): { low: number; high: number };
}

function* correlation(left: Frame, right: Frame): Task<{ r: number; n: number }> {
  const [x] = finiteFloats('pearsonr', left);
  const y = yield* byPosition(finiteFloats('pearsonr', right)[0], left);
  const { rows, aggregate } = reductionOf(left.rows);
  const [r, n] = yield* glance(rows, [aggregate('corr', [x, y]), aggregate('count', [x])]);
  if (Number(n) < 2) throw new ValueError(`pearsonr: expected at least 2 pairs, found ${n}`);
  return { r: Math.min(Math.max(Number(r ?? Number.NaN), -1), 1), n: Number(n) };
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
