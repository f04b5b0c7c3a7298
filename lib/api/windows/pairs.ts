// The statistics of two columns.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, nameOf, zipFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { map } from '../../algebra/operators/map.js';
import { ValueError } from '../../errors.js';
import { sameLabel } from '../../values/label-key.js';
import { alignColumns, alignRows } from '../../verbs/align.js';
import { conform } from '../../verbs/conform.js';
import { everyPair, matching } from '../../verbs/windows/pairs.js';
import { DataFrame } from '../dataframe.js';
import { NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import { aFlag, anInteger, orNull, parseOptions, satisfying, withFirst } from '../options.js';
import type { Series } from '../series.js';
import { Rolling, Window } from './classes.js';
import { numbersOf, type WindowOptions } from './statistics.js';

export interface PairOptions extends WindowOptions {
  /** By default, the windows' own cells. It is aligned by label. */
  other?: NDFrame | null;
  /**
   * Of two DataFrames: every pair of columns, with a row for each of the other's; and not only those
   * with the same label. By default, if there is no `other`.
   */
  pairwise?: boolean | null;
  /** For rolling and expanding windows: the divisor is the count less this. By default 1. */
  ddof?: number;
  /** For `ewm().cov()`: makes no correction for the sample being small. */
  bias?: boolean;
}

interface PairStatistic<Out> {
  <T>(other: Series<T>, options?: PairOptions): Out;
  <Row>(other: DataFrame<Row>, options?: PairOptions): DataFrame;
  (options?: PairOptions): Out;
}

declare module './classes.js' {
  interface Window<Out> {
    /**
     * The sample covariance, over the rows where both cells are present.
     * @example new sb.Series([1, 3]).rolling(2).cov(new sb.Series([2, 6])).toArray() // [null, 4]
     */
    cov: PairStatistic<Out>;
    /**
     * Pearson's correlation, over the rows where both cells are present.
     * @example new sb.Series([1, 2, 3]).rolling(3).corr(new sb.Series([1, 0, 1])).toArray() // [null, null, 0]
     */
    corr: PairStatistic<Out>;
  }
}

const OPTIONS = {
  other: orNull(satisfying<NDFrame>('a Series or a DataFrame', (it) => it instanceof NDFrame)),
  pairwise: orNull(aFlag()),
  numericOnly: aFlag(false),
};

/** The two sides over the same rows: those of both, unless the windows are tied to their own. */
function aligned({ source }: Window, values: NDFrame, other: NDFrame): [NDFrame, NDFrame] {
  if (other === values) return [values, values];
  const tied = source.grouped || source.clock;
  const left = tied
    ? values
    : values.derive(function* (frame, right) {
        return (yield* alignRows(frame, right)).left;
      }, other);
  return [left, other.derive(conform, left)];
}

function ofPairs(window: Window, name: 'cov' | 'corr', first: unknown, more: unknown): NDFrame {
  const bias = name === 'cov' ? { bias: aFlag(false) } : {};
  const { other, pairwise, numericOnly, ...options } = parseOptions(
    name,
    withFirst('other', first, more),
    { ...OPTIONS, ...(window instanceof Rolling ? { ddof: anInteger(1) } : (bias as object)) },
  );
  if (window.source.step !== undefined)
    throw new ValueError(`${name}: expected windows with no step`);
  const own = numbersOf(window.source.values, numericOnly);
  const [values, partner] = aligned(window, own, other ? numbersOf(other, numericOnly) : own);

  const combine = (left: Frame, right: Frame, of: (runs: readonly Expr[]) => Expr): Frame => {
    if (values.ndim === 2 && partner.ndim === 2) {
      if (pairwise ?? !other) return everyPair(left, right, of);
      return matching(...alignColumns(left, right), of);
    }
    if (partner.ndim === 2) return map(right, (run) => of([run, left.columns[0]]));
    const result = map(left, (run) => of([run, right.columns[0]]));
    const named = values.ndim === 2 || sameLabel(nameOf(left), nameOf(right));
    return named ? result : { ...result, labels: Labels.of([null]) };
  };
  return window.over({ ...window.source, values }).deriveAs(
    partner.ndim === 2 ? DataFrame : values.constructor,
    (left, scene, right) => {
      const compute = window.statistics(scene);
      const [a, b] = [left, zipFrame(right, left.rows)].map(scene.bring);
      return combine(a, b, (runs) => compute(name, runs, options));
    },
    partner,
  );
}

mixin(Window, {
  cov(first?: unknown, more?: unknown) {
    return ofPairs(this, 'cov', first, more);
  },
  corr(first?: unknown, more?: unknown) {
    return ofPairs(this, 'corr', first, more);
  },
});
