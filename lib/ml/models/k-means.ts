import { type Frame, seriesOver, withColumns } from '../../algebra/frame.js';
import { math } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import type { CollectOptions } from '../../api/execution.js';
import type { NDFrame } from '../../api/labelled.js';
import { type Check, satisfying } from '../../api/options.js';
import { seedFrom } from '../../api/sample.js';
import { Series } from '../../api/series.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import {
  aSeed,
  atLeastOne,
  type Checks,
  hasShape,
  isFlag,
  notNegative,
  numbers,
} from '../core/checks.js';
import type { InputOptions } from '../core/estimator.js';
import {
  checkOverflow,
  distances,
  leastDistance,
  type Matrix,
  nearestCenter,
  summarize,
} from '../core/passes.js';
import type { Samples } from '../core/targets.js';
import { Transformer } from '../core/transformer.js';
import { dot, plus, sum } from '../solvers/dense.js';
import type { Progress } from '../solvers/minimize.js';
import { assign, type Cloud, farthest, SEEDERS } from './k-means-seeds.js';

type Init = 'k-means++' | 'k-means||' | 'random' | readonly (readonly number[])[];

export interface KMeansOptions extends InputOptions {
  /** By default 8. */
  nClusters?: number;
  /** How to choose the first centers, or the centers themselves. By default `'k-means++'`. */
  init?: Init;
  /** Starts, of which the best is kept. `'auto'` is 10 for `'random'` or little data, and otherwise 1. */
  nInit?: number | 'auto';
  /** By default 300. */
  maxIter?: number;
  /** It has converged when the centers' squared moves sum to this share of the mean variance. */
  tol?: number;
  randomState?: number | null;
}

const anInit: Check<Init> = (value = 'k-means++', reject) => {
  if (typeof value === 'string' && Object.hasOwn(SEEDERS, value)) return value as Init;
  if (hasShape(value, [null, null])) return (value as Matrix).map((row) => Array.from(row));
  return reject("'k-means++', 'k-means||', 'random' or a list of centers");
};

const OPTIONS = {
  nClusters: atLeastOne(8),
  init: anInit,
  nInit: satisfying<number, 'auto'>(
    "a positive integer or 'auto'",
    (value) => value === 'auto' || (Number.isSafeInteger(value) && (value as number) > 0),
    'auto',
  ),
  maxIter: atLeastOne(300),
  tol: notNegative(1e-4),
  randomState: aSeed(),
};

/** The differences in a pass so short that more starts are a better use of time than saving it. */
const CHEAP_PASS = 2e6;

interface Clustering extends Progress {
  readonly centers: Matrix;
  readonly inertia: number;
}

/** Lloyd's iterations. A center that has no rows moves to the row that is served worst. */
function* refine(x: Frame, start: Matrix, maxIter: number, settled: number): Task<Clustering> {
  let [centers, nIter, converged, before] = [start, 0, false, Infinity];
  for (; nIter < maxIter && !converged; nIter++) {
    const { sums, counts, inertia } = yield* assign(x, centers);
    // Only rounding is left to move, as it would for ever among copies of fewer rows than centers.
    if (inertia >= before) return { centers, inertia, nIter, converged: true };
    before = inertia;
    const empty = counts.filter((count) => count === 0).length;
    const spares = empty > 0 ? yield* farthest(x, centers, empty) : [];
    const moved = centers.map((center, c) =>
      counts[c] > 0 ? sums[c].map((total) => total / counts[c]) : (spares.shift() ?? center),
    );
    const shift = plus(moved.flat(), -1, centers.flat());
    if (dot(shift, shift) === 0) return { centers, inertia, nIter: nIter + 1, converged: true };
    [centers, converged] = [moved, dot(shift, shift) <= settled];
  }
  return { centers, inertia: (yield* assign(x, centers)).inertia, nIter, converged };
}

/**
 * k-means clustering. `transform` gives each row's distance to each center.
 * @example (await new ml.KMeans({ nClusters: 2, randomState: 0 }).fit([[0], [2], [8], [10]])).inertia // 4
 */
export class KMeans extends Transformer<typeof OPTIONS, Clustering> {
  #labels: Series<number> | undefined;

  constructor(options?: KMeansOptions) {
    super('KMeans', options, OPTIONS);
  }

  /** A row for each cluster. */
  get clusterCenters(): number[][] {
    return this.state.centers.map((row) => [...row]);
  }

  /** The sum of the rows' squared distances to their centers. */
  get inertia(): number {
    return this.state.inertia;
  }

  /** The iterations that it took. */
  get nIter(): number {
    return this.state.nIter;
  }

  /** Whether the centers came to rest, and it did not just run out of iterations. */
  get converged(): boolean {
    return this.state.converged;
  }

  /** The cluster of each row that it was fitted on. Lazy, and not saved. */
  get labels(): Series<number> {
    if (this.state && this.#labels) return this.#labels;
    throw new ValueError('KMeans: a loaded model has no labels. Call predict().');
  }

  /**
   * The number of each row's nearest center, with the index of `X`. Lazy.
   * @example (await new ml.KMeans({ nClusters: 2, init: [[0], [9]] }).fit([[0], [9]])).predict([[7]]).toArray() // [1]
   */
  predict(X: Samples): Series<number> {
    return this.applied(Series<number>, X, (x, { centers }) =>
      seriesOver(x, nearestCenter(x, centers)),
    );
  }

  /**
   * `fit`, and then `labels`.
   * @example (await new ml.KMeans({ nClusters: 2, init: [[0], [9]] }).fitPredict([[8], [1]])).toArray() // [1, 0]
   */
  async fitPredict(X: Samples, options?: CollectOptions): Promise<Series<number>> {
    return (await this.fit(X, options)).labels;
  }

  /**
   * Minus the inertia of `X`. It computes now.
   * @example (await new ml.KMeans({ nClusters: 1 }).fit([[0], [2]])).score([[4]]) // -9
   */
  score(X: Samples): number {
    const costs = this.applied(Series<number>, X, (x, { centers }) =>
      seriesOver(x, leastDistance(x, centers)),
    );
    return -Number(costs.sum());
  }

  /** @internal */
  override *fitting(x: NDFrame, y: NDFrame | undefined): Task<void> {
    yield* super.fitting(x, y);
    this.#labels = this.predict(x);
  }

  /** @internal */
  protected *learn(x: Frame): Task<Clustering> {
    const { nClusters, init, nInit, maxIter, tol, randomState } = this.options;
    const cloud: Cloud = { x, ...(yield* summarize(this.name, x, 'mean', 'var')) };
    const width = x.labels.length;
    if (cloud.count < nClusters)
      throw new ValueError(`KMeans: expected at least ${nClusters} rows, found ${cloud.count}`);
    checkOverflow(this.name, [4 * cloud.count * sum(cloud.var)]);
    const settled = (tol * sum(cloud.var)) / width;
    if (typeof init !== 'string') {
      if (hasShape(init, [nClusters, width])) return yield* refine(x, init, maxIter, settled);
      throw new ValueError(`KMeans: expected init to be ${nClusters} centers of ${width} numbers`);
    }
    const several = init === 'random' || cloud.count * width * nClusters <= CHEAP_PASS;
    const starts = nInit === 'auto' ? (several ? 10 : 1) : nInit;
    const seed = seedFrom(randomState);
    let best: Clustering | undefined;
    for (let start = 0; start < starts; start++) {
      // A start takes some consecutive seeds, so those of two starts are far apart.
      const own = (seed + start * (2 ** 32 + 15)) % 2 ** 52;
      const found = yield* refine(x, yield* SEEDERS[init](cloud, nClusters, own), maxIter, settled);
      if (!best || found.inertia < best.inertia) best = found;
    }
    return best as Clustering;
  }

  /** @internal */
  protected make(x: Frame, { centers }: Clustering): Frame {
    const labels = Labels.of(centers.map((_, c) => `kmeans${c}`));
    return withColumns(x, [math('sqrt', distances(x, centers))], labels);
  }

  /** @internal */
  protected layout(features: number): Checks {
    const centers = numbers(this.options.nClusters, features);
    return { centers, inertia: numbers(), nIter: numbers(), converged: isFlag };
  }
}
