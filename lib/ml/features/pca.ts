import { type Frame, withColumns } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import type { DataFrame } from '../../api/dataframe.js';
import { aFlag, orNull, satisfying } from '../../api/options.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { singular } from '../../linalg/dense.js';
import { reduced } from '../../linalg/tall.js';
import { amounts, aSeed, type Checks, lengthIn, numbers } from '../core/checks.js';
import type { InputOptions } from '../core/estimator.js';
import { shifted } from '../core/features.js';
import {
  checkOverflow,
  type Matrix,
  project,
  scatterOf,
  summarize,
  type Vector,
} from '../core/passes.js';
import type { Samples } from '../core/targets.js';
import { Transformer } from '../core/transformer.js';
import { eigen, largest, sum } from '../solvers/dense.js';

export interface PCAOptions extends InputOptions {
  /** How many to keep, or below 1 the share of the variance to explain. By default all. */
  nComponents?: number | null;
  /** Whether each component of the result has a variance of 1. */
  whiten?: boolean;
  /** The solver draws nothing, so its result is repeatable with any value or none. */
  randomState?: number | null;
}

const isAmount = (value: unknown): boolean =>
  typeof value === 'number' && value > 0 && (value < 1 || Number.isSafeInteger(value));

const OPTIONS = {
  nComponents: orNull(satisfying<number>('a positive integer, or a share below 1', isAmount)),
  whiten: aFlag(false),
  randomState: aSeed(),
};

interface Axes {
  readonly count: number;
  readonly mean: Vector;
  readonly components: Matrix;
  readonly explainedVariance: Vector;
  readonly totalVariance: number;
}

const labelsOf = ({ components }: Axes): string[] => components.map((_, k) => `pca${k}`);

/** A count as it is; for a share, the fewest leading variances that exceed it. */
function keptOf(variances: Vector, wanted: number): number {
  if (wanted >= 1) return wanted;
  let rest = wanted * sum(variances);
  const last = variances.findIndex((variance) => {
    rest -= variance;
    return rest < 0;
  });
  return last < 0 ? variances.length : last + 1;
}

/** Below this share of the largest variance, the covariances have lost half of a component's digits. */
const FAINT = 1e-8;

/**
 * The axes of the centered rows, and the sum of squares along each. The covariances give them fastest,
 * unless there are more columns than rows; but a faint axis needs the singular values.
 */
function* axesOf(x: Frame, count: number, mean: Vector, wanted: number) {
  if (count >= mean.length) {
    const { values, vectors } = eigen(yield* scatterOf('PCA', x, count, mean));
    if (values[keptOf(values, wanted) - 1] >= FAINT * values[0]) return { values, vectors };
  }
  const { s, v } = singular(yield* reduced(shifted(x, mean).columns, count));
  const squares = s.map((value) => value ** 2);
  return { values: checkOverflow('PCA', squares), vectors: v.transpose().to2DArray() };
}

/**
 * Principal component analysis. Each component's largest weight is positive.
 * @example (await new ml.PCA({ nComponents: 1 }).fitTransform([[0, 0], [6, 8]])).round(9).values // [[-5], [5]]
 */
export class PCA extends Transformer<typeof OPTIONS, Axes> {
  constructor(options?: PCAOptions) {
    super('PCA', options, OPTIONS);
  }

  /** A row for each component, the one with the most variance first. */
  get components(): number[][] {
    return this.state.components.map((row) => [...row]);
  }

  /** How many were kept. */
  get nComponents(): number {
    return this.state.components.length;
  }

  /** The mean of each feature. */
  get mean(): number[] {
    return [...this.state.mean];
  }

  /** The variance along each component, over n - 1. */
  get explainedVariance(): number[] {
    return [...this.state.explainedVariance];
  }

  /** Each component's share of all the variance. */
  get explainedVarianceRatio(): number[] {
    return this.explainedVariance.map((variance) => variance / this.state.totalVariance);
  }

  /** Those of the centered rows, one for each component. */
  get singularValues(): number[] {
    return this.explainedVariance.map((variance) => Math.sqrt(variance * (this.state.count - 1)));
  }

  /**
   * From components back to the features. Lazy.
   * @example const p = await new ml.PCA().fit([[0, 1], [6, 8]]); p.inverseTransform(p.transform([[3, 2]])).round(9).values // [[3, 2]]
   */
  inverseTransform(X: Samples): DataFrame {
    const { state, featureNamesIn } = this;
    const units = this.#units(state);
    const vectors = state.mean.map((_, j) => state.components.map((row, k) => row[j] * units[k]));
    return this.undone(X, labelsOf(state), (x) =>
      withColumns(x, [project(x, vectors, state.mean)], Labels.of(featureNamesIn)),
    );
  }

  #units({ explainedVariance }: Axes): number[] {
    return explainedVariance.map((variance) =>
      this.options.whiten ? Math.max(Math.sqrt(variance), Number.EPSILON) : 1,
    );
  }

  /** @internal */
  protected *learn(x: Frame): Task<Axes> {
    const { count, mean } = yield* summarize(this.name, x, 'mean');
    if (count < 2) throw new ValueError('PCA: expected at least 2 rows, found 1');
    const most = Math.min(count, mean.length);
    const wanted = this.options.nComponents ?? most;
    if (wanted > most) {
      throw new ValueError(
        `PCA: expected at most ${most} components from ${count} rows of ${mean.length} columns, found ${wanted}`,
      );
    }
    const { values, vectors } = yield* axesOf(x, count, mean, wanted);
    const variances = values.map((value) => Math.max(value, 0) / (count - 1));
    const kept = keptOf(variances, wanted);
    const components = vectors
      .slice(0, kept)
      .map((row) => (row.includes(largest(row)) ? row : row.map((weight) => 0 - weight)));
    const explainedVariance = variances.slice(0, kept);
    return { count, mean, components, explainedVariance, totalVariance: sum(variances) };
  }

  /** @internal */
  protected make(x: Frame, state: Axes): Frame {
    const units = this.#units(state);
    const vectors = state.components.map((row, k) => row.map((weight) => weight / units[k]));
    return withColumns(x, [project(x, vectors, undefined, state.mean)], Labels.of(labelsOf(state)));
  }

  /** @internal */
  protected layout(features: number, saved: Record<string, unknown>): Checks {
    return {
      count: amounts(),
      mean: numbers(features),
      components: numbers(null, features),
      explainedVariance: amounts(lengthIn(saved.components)),
      totalVariance: amounts(),
    };
  }
}
