// Metrics of scores and chances.
import { aggregateAcross } from '../../algebra/aggregates.js';
import { cast } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { type Frame, indexFrame } from '../../algebra/frame.js';
import { arithmetic, compare, ifElse, logical, math } from '../../algebra/functions.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { sortBy } from '../../algebra/operators/sort-by.js';
import { accumulated, DOWN } from '../../algebra/operators/window.js';
import { literal } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import { singleColumns } from '../../algebra/runs.js';
import { aFlag, anything, oneOf, parseOptions } from '../../api/options.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { read } from '../../planner/look.js';
import { FLOAT64 } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import type { Scalar } from '../../values/value.js';
import { someOf } from '../core/checks.js';
import { finiteFloats } from '../core/features.js';
import { classesOf, knownCodes, positiveAmong, present, type Targets } from '../core/targets.js';
import { dot, sum } from '../solvers/dense.js';
import { checkWidths, measure, statistics } from './pairing.js';
import { flagsOf } from './tallies.js';

/** Whether each row is of some class, and its score for that class. */
type Contest = readonly [isPositive: Expr, score: Expr];

const scoresIn = (metric: string, { columns }: Frame): Expr[] =>
  singleColumns(columns.map((run) => finiteFloats(metric, run, ['the scores'])));

/** The rows from the highest score down, those with one score together. */
function curveOf([isPositive, score]: Contest) {
  const flags = cast(isPositive, FLOAT64);
  const { keys, aggregate } = groupby([score]);
  const counts = [flags, arithmetic('sub', literal(1), flags)].map((it) => aggregate('sum', [it]));
  const steps = sortBy(indexFrame([keys[0], ...counts], [null, null, null]), [
    { key: keys[0], descending: true },
  ]);
  const [thresholds, hits, misses] = steps.index;
  const [allHits, allMisses] = [hits, misses].map((it) => accumulated('sum', it, DOWN));
  return { rows: steps.rows, thresholds, hits, misses, allHits, allMisses };
}

type Curve = ReturnType<typeof curveOf>;

/** The rows of each side, and the sum of `terms` over the steps of the curve. */
function* integrate(metric: string, curve: Curve, terms: Expr): Task<number[]> {
  const wanted = [curve.hits, curve.misses, terms].map((it) => ['sum', it] as const);
  return (yield* statistics(metric, curve.rows, wanted)).flat();
}

function checkSides(metric: string, positives: number, negatives = 1): void {
  if (positives > 0 && negatives > 0) return;
  throw new ValueError(`${metric}: expected both positive and negative rows in yTrue`);
}

export interface RankingOptions {
  /** Over several classes or labels: their mean by default, or that weighed by their rows. */
  average?: 'macro' | 'weighted';
  /** With one column of scores, the class that they are for. */
  posLabel?: Scalar;
}

const RANKING = { average: oneOf(['macro', 'weighted'], 'macro'), posLabel: anything<Scalar>() };

/** One for two classes; otherwise each class against the rest, or each column of labels. */
function* contestsOf(
  metric: string,
  truth: Frame,
  scored: Frame,
  posLabel?: Scalar,
): Task<Contest[]> {
  const scores = scoresIn(metric, scored);
  if (truth.labels.length !== 1) {
    checkWidths(metric, truth, scored);
    return singleColumns([flagsOf(metric, truth, 'yTrue')]).map((flags, j) => [flags, scores[j]]);
  }
  const { classes, codes } = yield* classesOf(metric, truth.columns[0], 2);
  const is = (code: number): Expr => compare('eq', codes, literal(code));
  if (scores.length === classes.length) return scores.map((score, code) => [is(code), score]);
  if (scores.length === 1 && classes.length === 2)
    return [[is(posLabel === undefined ? 1 : positiveAmong(metric, classes, posLabel)), scores[0]]];
  throw new ValueError(
    `${metric}: expected a column of scores for each of ${quote(classes)}, found ${scores.length}`,
  );
}

/** @param area Gives a curve's score, and its positive rows. */
function byCurves(
  metric: string,
  [yTrue, yScore]: Targets[],
  { average, posLabel }: RankingOptions,
  area: (curve: Curve) => Task<number[]>,
): number {
  return measure(metric, yTrue, yScore, function* (truth, scored) {
    const found: number[][] = [];
    for (const contest of yield* contestsOf(metric, truth, scored, posLabel))
      found.push(yield* area(curveOf(contest)));
    const weights = found.map(([, positives]) => (average === 'weighted' ? positives : 1));
    return (
      dot(
        found.map(([score]) => score),
        weights,
      ) / sum(weights)
    );
  });
}

/**
 * The area under the ROC curve. One column of scores is for the greater of two classes. With a column
 * for each class, in sorted order, each is taken against the rest.
 * @example ml.rocAucScore([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]) // 0.75
 */
export function rocAucScore(
  yTrue: Targets,
  yScore: Targets,
  options?: RankingOptions & { multiClass?: 'ovr' },
): number {
  const metric = 'rocAucScore';
  const settled = parseOptions(metric, options, { ...RANKING, multiClass: oneOf(['ovr']) });
  return byCurves(metric, [yTrue, yScore], settled, function* (curve) {
    const above = arithmetic('sub', curve.allHits, arithmetic('div', curve.hits, literal(2)));
    const terms = arithmetic('mul', curve.misses, above);
    const [positives, negatives, ordered] = yield* integrate(metric, curve, terms);
    checkSides(metric, positives, negatives);
    return [ordered / (positives * negatives), positives];
  });
}

/**
 * The mean precision at the positive rows: the area under the precision-recall curve.
 * @example ml.averagePrecisionScore([1, 0, 0, 1], [0.1, 0.4, 0.35, 0.8]) // 0.75
 */
export function averagePrecisionScore(
  yTrue: Targets,
  yScore: Targets,
  options?: RankingOptions,
): number {
  const metric = 'averagePrecisionScore';
  return byCurves(
    metric,
    [yTrue, yScore],
    parseOptions(metric, options, RANKING),
    function* (curve) {
      const terms = arithmetic('mul', curve.hits, precisionOn(curve));
      const [positives, , total] = yield* integrate(metric, curve, terms);
      checkSides(metric, positives);
      return [total / positives, positives];
    },
  );
}

function precisionOn({ allHits, allMisses }: Curve): Expr {
  return arithmetic('div', allHits, arithmetic('add', allHits, allMisses));
}

type CurveOptions = Pick<RankingOptions, 'posLabel'>;

/** For two classes, from the highest score down: each, and the rows of either side that reach it. */
function stepsOf(metric: string, yTrue: Targets, yScore: Targets, posLabel?: Scalar): number[][] {
  return measure(metric, yTrue, yScore, function* (truth, scored) {
    checkWidths(metric, truth, scored, 1);
    const curve = curveOf((yield* contestsOf(metric, truth, scored, posLabel))[0]);
    return (yield* read([curve.thresholds, curve.allHits, curve.allMisses])) as number[][];
  });
}

const sharesOfLast = (counts: number[]): number[] =>
  counts.map((count) => count / counts[counts.length - 1]);

/**
 * The shares of the negative and of the positive rows that reach each threshold, from Infinity down.
 * Points within a straight run of even steps are left out, unless `dropIntermediate` is `false`.
 * @example ml.rocCurve([0, 1], [0.2, 0.9]).tpr // [0, 1, 1]
 */
export function rocCurve(
  yTrue: Targets,
  yScore: Targets,
  options?: CurveOptions & { dropIntermediate?: boolean },
): Record<'fpr' | 'tpr' | 'thresholds', number[]> {
  const checks = { posLabel: RANKING.posLabel, dropIntermediate: aFlag(true) };
  const { posLabel, dropIntermediate } = parseOptions('rocCurve', options, checks);
  const [scores, hits, misses] = stepsOf('rocCurve', yTrue, yScore, posLabel);
  const isKept = (_: number, i: number): boolean =>
    !dropIntermediate || [hits, misses].some((it) => it[i - 1] + it[i + 1] !== 2 * it[i]);
  const [fpr, tpr] = [misses, hits].map((counts) => sharesOfLast([0, ...counts.filter(isKept)]));
  return { fpr, tpr, thresholds: [Infinity, ...scores.filter(isKept)] };
}

/**
 * The precision and recall at each threshold, from the lowest up; and last a precision of 1 with no recall.
 * @example ml.precisionRecallCurve([0, 1], [0.2, 0.9]).precision // [0.5, 1, 1]
 */
export function precisionRecallCurve(
  yTrue: Targets,
  yScore: Targets,
  options?: CurveOptions,
): Record<'precision' | 'recall' | 'thresholds', number[]> {
  const metric = 'precisionRecallCurve';
  const { posLabel } = parseOptions(metric, options, { posLabel: RANKING.posLabel });
  const [scores, hits, misses] = stepsOf(metric, yTrue, yScore, posLabel);
  return {
    precision: [1, ...hits.map((count, i) => count / (count + misses[i]))].reverse(),
    recall: sharesOfLast([0, ...hits]).reverse(),
    thresholds: scores.reverse(),
  };
}

/**
 * The mean of minus the logarithm of the chance that was given to the true class. There is a column for
 * each class, sorted or in the order of `labels`; or just one, for the second of two.
 * @example ml.logLoss([0, 1], [0.5, 0.5]) // Math.LN2
 */
export function logLoss(
  yTrue: Targets,
  yProba: Targets,
  options?: { labels?: readonly Scalar[] },
): number {
  const metric = 'logLoss';
  const { labels } = parseOptions(metric, options, { labels: someOf<Scalar>('classes') });
  return measure(metric, yTrue, yProba, function* (truth, scored) {
    checkWidths(metric, truth, truth, 1);
    const [column] = truth.columns;
    const classes = labels ?? (yield* classesOf(metric, column, 2)).classes;
    const codes = knownCodes(metric, classes, present(metric, column, 'yTrue'), 'yTrue');
    const [zero, one] = [literal(0), literal(1)];
    const chances = scoresIn(metric, scored).map((chance) => {
      const odd = logical('or', compare('lt', chance, zero), compare('gt', chance, one));
      const message = `${metric}: expected chances from 0 to 1, found {}`;
      return refuseWhere(odd, chance, { message, culprit: chance });
    });
    if (chances.length === 1) chances.unshift(arithmetic('sub', one, chances[0]));
    if (chances.length !== classes.length) {
      throw new ValueError(
        `${metric}: expected a column for each of ${quote(classes)}, found ${scored.labels.length}`,
      );
    }
    const own = aggregateAcross(
      'sum',
      chances.map((chance, code) => ifElse(compare('eq', codes, literal(code)), chance, zero)),
    );
    const least = literal(Number.EPSILON);
    const logarithms = math('log', ifElse(compare('lt', own, least), least, own));
    return 0 - (yield* statistics(metric, truth.rows, [['mean', logarithms]]))[0][0];
  });
}
