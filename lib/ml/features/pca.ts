import { type Frame, withColumns } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import type { DataFrame } from '../../api/dataframe.js';
import { aFlag, orNull, satisfying } from '../../api/options.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { aSeed, type Checks, lengthIn, numbers } from '../core/checks.js';
import type { InputOptions } from '../core/estimator.js';
import { type Matrix, momentsOf, project, type Vector } from '../core/passes.js';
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

/** The fewest leading variances that exceed a share of them all. */
function enoughFor(share: number, variances: Vector): number {
  let rest = share * sum(variances);
  const last = variances.findIndex((variance) => {
    rest -= variance;
    return rest < 0;
  });
  return last < 0 ? variances.length : last + 1;
}

/**
 * Principal component analysis, from the covariances. Each component's largest weight is positive.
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
    const { count, mean, scatter } = yield* momentsOf(this.name, x);
    if (count < 2) throw new ValueError('PCA: expected at least 2 rows, found 1');
    const most = Math.min(count, mean.length);
    const { values, vectors } = eigen(scatter);
    const variances = values.slice(0, most).map((value) => Math.max(value, 0) / (count - 1));
    const wanted = this.options.nComponents ?? most;
    if (wanted > most) {
      throw new ValueError(
        `PCA: expected at most ${most} components from ${count} rows of ${mean.length} columns, found ${wanted}`,
      );
    }
    const kept = wanted < 1 ? enoughFor(wanted, variances) : wanted;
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
      count: numbers(),
      mean: numbers(features),
      components: numbers(null, features),
      explainedVariance: numbers(lengthIn(saved.components)),
      totalVariance: numbers(),
    };
  }
}
