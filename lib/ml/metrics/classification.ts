// Metrics of predicted classes: binary, multi-class, or multi-label as columns of zeros and ones.
import type { Frame } from '../../algebra/frame.js';
import { anything, checked, oneOf, parseOptions } from '../../api/options.js';
import { checkHeapRoom, SLOT_BYTES } from '../../columns/heap-room.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import type { Scalar } from '../../values/value.js';
import { positive, someOf } from '../core/checks.js';
import { filled } from '../core/passes.js';
import { positiveAmong, type Targets } from '../core/targets.js';
import { dot, sum } from '../solvers/dense.js';
import { measure, type NoOptions } from './pairing.js';
import { confusionOf, labelTallies, meanOverRows, type Tally, talliesOf } from './tallies.js';

export interface AveragingOptions {
  /**
   * `'binary'`, the default, scores the class `posLabel`. `'micro'` pools the classes, `'macro'` takes
   * their mean, and `'weighted'` weighs that by their rows. `'samples'` is the mean over multi-label
   * rows. `null` gives a score for each class.
   */
  average?: 'binary' | 'micro' | 'macro' | 'weighted' | 'samples' | null;
  /** By default 1, or `true`. */
  posLabel?: Scalar;
  /** The classes to score, in order. By default those that occur, sorted. */
  labels?: readonly Scalar[];
  /** The score where there is nothing to divide by. By default 0. */
  zeroDivision?: 0 | 1;
}

export interface ClassScore {
  (yTrue: Targets, yPred: Targets, options: AveragingOptions & { average: null }): number[];
  (yTrue: Targets, yPred: Targets, options?: AveragingOptions): number;
}

const LABELS = { labels: someOf<Scalar>('classes') };

const AVERAGING = {
  ...LABELS,
  average: oneOf(['binary', 'micro', 'macro', 'weighted', 'samples', null], 'binary'),
  posLabel: anything<Scalar>(),
  zeroDivision: oneOf([0, 1], 0),
};

const NOTHING: Tally = { actual: 0, predicted: 0, both: 0 };

function pooled(tallies: readonly Tally[]): Tally {
  const total = (part: keyof Tally): number => sum(tallies.map((tally) => tally[part]));
  return { actual: total('actual'), predicted: total('predicted'), both: total('both') };
}

type Fraction = (tally: Tally) => [number, number];

function classScore(metric: string, fraction: Fraction): ClassScore {
  return ((yTrue: Targets, yPred: Targets, options?: unknown) => {
    const { average, posLabel, labels, zeroDivision } = parseOptions(metric, options, AVERAGING);
    const divide = (part: number, all: number): number => (all > 0 ? part / all : zeroDivision);
    const score = (tally: Tally): number => divide(...fraction(tally));
    const refuse = (why: string): never => {
      throw new ValueError(`${metric}: ${why}. Pass an average such as 'macro', or null.`);
    };
    function averaged(tallies: Tally[]): number | number[] {
      if (average === 'micro') return score(pooled(tallies));
      const scores = tallies.map(score);
      const weights = tallies.map(({ actual }) => (average === 'weighted' ? actual : 1));
      return average === null ? scores : divide(dot(scores, weights), sum(weights));
    }
    function* ofClasses(truth: Frame, predicted: Frame): Task<number | number[]> {
      if (average === 'samples') refuse("'samples' needs several labels for each row");
      const binary = average === 'binary';
      const confusion = yield* confusionOf(metric, truth, predicted, binary ? undefined : labels);
      const { classes } = confusion;
      if (!binary) return averaged(talliesOf(confusion));
      if (classes.length > 2) refuse(`expected two classes, found ${quote(classes)}`);
      return score(talliesOf(confusion)[positiveAmong(metric, classes, posLabel)] ?? NOTHING);
    }
    function* ofLabels(truth: Frame, predicted: Frame): Task<number | number[]> {
      if (average === 'binary') refuse('expected one label for each row, found several');
      if (labels) throw new ValueError(`${metric}: select the columns instead of passing labels`);
      if (average === 'samples') return yield* meanOverRows(metric, truth, predicted, score);
      return averaged(yield* labelTallies(metric, truth, predicted));
    }
    return measure(metric, yTrue, yPred, (truth, predicted) =>
      (truth.labels.length > 1 ? ofLabels : ofClasses)(truth, predicted),
    );
  }) as ClassScore;
}

const harmonic =
  (beta: number): Fraction =>
  ({ actual, predicted, both }) => [(1 + beta ** 2) * both, beta ** 2 * actual + predicted];

/**
 * The share of the predictions of a class that are right.
 * @example ml.precisionScore([1, 0, 1], [1, 1, 0]) // 0.5
 */
export const precisionScore = classScore('precisionScore', (it) => [it.both, it.predicted]);

/**
 * The share of the rows of a class that are found.
 * @example ml.recallScore(['a', 'b', 'b'], ['a', 'a', 'b'], { average: null }) // [1, 0.5]
 */
export const recallScore = classScore('recallScore', (it) => [it.both, it.actual]);

/**
 * The harmonic mean of precision and recall.
 * @example ml.f1Score([[1, 0], [1, 1]], [[1, 1], [0, 0]], { average: 'micro' }) // 0.4
 */
export const f1Score = classScore('f1Score', harmonic(1));

/**
 * Like `f1Score`, with recall counting `beta` times as much as precision.
 * @example ml.fbetaScore([1, 1, 0], [1, 0, 1], { beta: 2 }) // 0.5
 */
export function fbetaScore(
  yTrue: Targets,
  yPred: Targets,
  options: AveragingOptions & { beta: number; average: null },
): number[];
export function fbetaScore(
  yTrue: Targets,
  yPred: Targets,
  options: AveragingOptions & { beta: number },
): number;
export function fbetaScore(yTrue: Targets, yPred: Targets, options: { beta: number }): unknown {
  const { beta = null, ...rest } = options ?? {};
  const fraction = harmonic(checked('fbetaScore', 'beta', beta, positive(1)));
  return classScore('fbetaScore', fraction)(yTrue, yPred, rest);
}

/**
 * The rows where a class is both true and predicted, over those where it is either.
 * @example ml.jaccardScore([1, 1, 0], [1, 0, 0]) // 0.5
 */
export const jaccardScore = classScore('jaccardScore', ({ actual, predicted, both }) => [
  both,
  actual + predicted - both,
]);

/** The mean over the rows of a function of the share of their labels that are wrong. */
function byMistakes(
  metric: string,
  [yTrue, yPred, options]: unknown[],
  score: (share: number) => number,
) {
  parseOptions(metric, options, {});
  return measure(metric, yTrue, yPred, function* (truth, predicted) {
    const width = truth.labels.length;
    const ofRow = (it: Tally): number => score((it.actual + it.predicted - 2 * it.both) / width);
    if (width > 1) return yield* meanOverRows(metric, truth, predicted, ofRow);
    const { actual, both } = pooled(talliesOf(yield* confusionOf(metric, truth, predicted)));
    return (both * score(0) + (actual - both) * score(1)) / actual;
  });
}

/**
 * The share of the rows that are right; with several labels, right in all of them.
 * @example ml.accuracyScore(['a', 'b'], ['a', 'a']) // 0.5
 */
export function accuracyScore(yTrue: Targets, yPred: Targets, options?: NoOptions): number {
  return byMistakes('accuracyScore', [yTrue, yPred, options], (wrong) => Number(wrong === 0));
}

/**
 * The share of all labels that are wrong.
 * @example ml.hammingLoss([[1, 0], [1, 1]], [[1, 0], [0, 1]]) // 0.25
 */
export function hammingLoss(yTrue: Targets, yPred: Targets, options?: NoOptions): number {
  return byMistakes('hammingLoss', [yTrue, yPred, options], (wrong) => wrong);
}

/**
 * A row for each true class and a column for each predicted one, sorted or in the order of `labels`.
 * @example ml.confusionMatrix([0, 1, 1], [0, 0, 1]) // [[1, 0], [1, 1]]
 */
export function confusionMatrix(
  yTrue: Targets,
  yPred: Targets,
  options?: Pick<AveragingOptions, 'labels'>,
): number[][] {
  const metric = 'confusionMatrix';
  const { labels } = parseOptions(metric, options, LABELS);
  const { classes, pairs } = measure(metric, yTrue, yPred, (truth, predicted) =>
    confusionOf(metric, truth, predicted, labels),
  );
  checkHeapRoom(classes.length ** 2, SLOT_BYTES);
  const matrix = classes.map(() => filled(classes.length));
  for (const [actual, predicted, count] of pairs)
    if (actual !== null && predicted !== null) matrix[actual][predicted] += count;
  return matrix;
}
