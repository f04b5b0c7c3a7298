import type { Expr } from '../algebra/expr.js';
import { type Frame, NO_LABELS, newFrame } from '../algebra/frame.js';
import { arithmetic, negate } from '../algebra/functions.js';
import { concatenation } from '../algebra/operators/concat.js';
import { groupby } from '../algebra/operators/groupby.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { sortBy } from '../algebra/operators/sort-by.js';
import { accumulated, DOWN } from '../algebra/operators/window.js';
import { gather, literal, rowNumbers } from '../algebra/primitives.js';
import type { Rows } from '../algebra/rows.js';
import { seriesArgument, type VectorLike } from '../api/data-arguments.js';
import { checked, oneOf, parseOptions, satisfying } from '../api/options.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { glance, lengthOf } from '../planner/look.js';
import { byPosition } from '../verbs/conform.js';
import { finiteFloats } from '../verbs/finite.js';
import { cdfOf, DISTRIBUTION_NAMES, type Distribution } from './distributions.js';
import {
  ALTERNATIVES,
  type Alternative,
  interleavings,
  interleavingsLimit,
  oneSided,
  twoSided,
  twoSidedLimit,
} from './kolmogorov.js';

/** What a Kolmogorov-Smirnov test finds. */
export interface KstestResult {
  /** The largest gap between the two cumulative distributions. */
  statistic: number;
  pvalue: number;
  /** The value at which that gap is. */
  statisticLocation: number;
  /** 1 if the first sample's distribution is the higher there, and otherwise -1. */
  statisticSign: 1 | -1;
}

/** The options of `ks2samp`. */
export interface Ks2sampOptions {
  /** `'greater'`: the first distribution is above the second somewhere. By default, `'two-sided'`. */
  alternative?: Alternative;
  /** By default exact, but for two samples of which one has more than 10,000 values. */
  method?: 'auto' | 'exact' | 'asymp';
}

/** The options of `kstest`. */
export interface KstestOptions extends Ks2sampOptions {
  /** The distribution's parameters in SciPy's order: any shape, then `loc` and `scale`. */
  args?: readonly number[];
}

const TWO_SAMPLES = {
  alternative: oneOf(ALTERNATIVES, 'two-sided'),
  method: oneOf(['auto', 'exact', 'asymp'], 'auto'),
};

const MOST_EXACT = 10_000;
/** The pairs of values beyond which the exact method takes many seconds. */
const MOST_PAIRS = 2 ** 31;

const clipped = (chance: number): number => Math.min(Math.max(chance, 0), 1);

function* sizeOf(method: string, { rows }: Frame): Task<number> {
  const size = yield* lengthOf(rows);
  if (size === 0) throw new ValueError(`${method}: expected at least one value, found none`);
  return size;
}

/** Some columns, in the order of the first. */
function ordered(rows: Rows, columns: readonly Expr[]): Frame {
  return sortBy(newFrame(rows, columns, NO_LABELS), [{ key: columns[0] }]);
}

/** The first of some ordered `values` at which a distribution is furthest `above` or `below` the other. */
function* widestGap(
  { rows, columns: [values] }: Frame,
  [above, below]: readonly Expr[],
  alternative: Alternative,
  signOfTie: 1 | -1,
): Task<Omit<KstestResult, 'pvalue'>> {
  const { rows: one, aggregate } = reductionOf(rows);
  const exprs = [above, below].flatMap((gap) => [
    aggregate('max', [gap]),
    gather(values, aggregate('argmax', [gap, rowNumbers(rows)])),
  ]);
  const [up, whereUp, down, whereDown] = (yield* glance(one, exprs)) as number[];
  const larger = Math.sign(up - down) || signOfTie;
  return alternative === 'greater' || (alternative === 'two-sided' && larger > 0)
    ? { statistic: up, statisticLocation: whereUp, statisticSign: 1 }
    : { statistic: down, statisticLocation: whereDown, statisticSign: -1 };
}

function* oneSample(
  sample: Frame,
  levels: Expr,
  { alternative, method }: Required<Ks2sampOptions>,
): Task<KstestResult> {
  const n = yield* sizeOf('kstest', sample);
  const sorted = ordered(sample.rows, [...finiteFloats('kstest', sample), levels]);
  const [before, after] = [0, 1].map((start) =>
    arithmetic('div', rowNumbers(sorted.rows, start), literal(n)),
  );
  const [, expected] = sorted.columns;
  const gaps = [arithmetic('sub', after, expected), arithmetic('sub', expected, before)];
  const found = yield* widestGap(sorted, gaps, alternative, -1);
  const d = found.statistic;
  if (alternative !== 'two-sided') return { ...found, pvalue: clipped(oneSided(n, d)) };
  const chance = method === 'asymp' ? twoSidedLimit(d * Math.sqrt(n)) : twoSided(n, d);
  return { ...found, pvalue: clipped(chance) };
}

/** Gaps are counted in steps of 1 / (m n), so they are exact. */
function* twoSamples(
  samples: readonly Frame[],
  { alternative, method }: Required<Ks2sampOptions>,
): Task<KstestResult> {
  const [m, n] = [yield* sizeOf('ks2samp', samples[0]), yield* sizeOf('ks2samp', samples[1])];
  if (method === 'exact' && m * n > MOST_PAIRS)
    throw new ValueError(`ks2samp: ${m} and ${n} values are too many for 'exact'. Use 'asymp'.`);
  const { stack } = concatenation(samples.map(({ rows }) => rows));
  const distinct = groupby([stack(samples.flatMap((sample) => finiteFloats('ks2samp', sample)))]);
  const steps = distinct.aggregate('sum', [stack([literal(n), literal(-m)])]);
  const sorted = ordered(distinct.rows, [...distinct.keys, steps]);
  const lead = accumulated('sum', sorted.columns[1], DOWN);
  const found = yield* widestGap(sorted, [lead, negate(lead)], alternative, 1);
  const gap = Number(found.statistic);
  const [statistic, bothSides] = [gap / (m * n), alternative === 'two-sided'];
  const isExact = method === 'exact' || (method === 'auto' && Math.max(m, n) <= MOST_EXACT);
  const chance = isExact
    ? interleavings(m, n, gap, bothSides)
    : interleavingsLimit(m, n, statistic, bothSides);
  return { ...found, statistic, pvalue: clipped(chance) };
}

/**
 * The Kolmogorov-Smirnov test of whether two samples come from one distribution.
 * @example stats.ks2samp([1, 2, 3, 4], [3.5, 5, 6, 7]).statistic // 0.75
 */
export function ks2samp(
  data1: VectorLike,
  data2: VectorLike,
  options?: Ks2sampOptions,
): KstestResult {
  const test = parseOptions('ks2samp', options, TWO_SAMPLES);
  return seriesArgument('ks2samp', 'data1', data1).look(
    (...samples) => twoSamples(samples, test),
    seriesArgument('ks2samp', 'data2', data2),
  );
}

/**
 * The Kolmogorov-Smirnov test of whether a sample comes from a distribution. That is given by its
 * name, by its cumulative function, or as a second sample.
 * @example stats.kstest([1, 2, 3], 'uniform', { args: [0, 4] }).statistic // 0.25
 */
export function kstest(
  sample: VectorLike,
  cdf: Distribution | ((x: number, ...args: number[]) => number) | VectorLike,
  options?: KstestOptions,
): KstestResult {
  if (typeof cdf === 'object') return ks2samp(sample, cdf, options);
  const { args, ...test } = parseOptions('kstest', options, {
    ...TWO_SAMPLES,
    args: satisfying<number[], never[]>(
      'a list of finite numbers',
      (value) => Array.isArray(value) && value.every(Number.isFinite),
      [],
    ),
  });
  const series = seriesArgument('kstest', 'sample', sample);
  if (typeof cdf !== 'function') {
    const named = checked('kstest', 'cdf', cdf ?? null, oneOf(DISTRIBUTION_NAMES, 'norm'));
    const levelsOf = cdfOf(named, args);
    return series.look((frame) =>
      oneSample(frame, levelsOf(finiteFloats('kstest', frame)[0]), test),
    );
  }
  const probability = satisfying(
    'from 0 to 1',
    (value) => Number(value) >= 0 && Number(value) <= 1,
  );
  const levels = series
    .derive((frame) => ({ ...frame, columns: finiteFloats('kstest', frame) }))
    .map((x) =>
      checked('kstest', `cdf(${x})`, cdf(x as number, ...args) ?? Number.NaN, probability),
    );
  return series.look(function* (frame, { columns }) {
    return yield* oneSample(frame, yield* byPosition(columns[0], frame), test);
  }, levels);
}
