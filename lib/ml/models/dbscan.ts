import { type Frame, seriesOver } from '../../algebra/frame.js';
import { compare } from '../../algebra/functions.js';
import { filter } from '../../algebra/operators/filter.js';
import { literal, rowNumbers, whole } from '../../algebra/primitives.js';
import { pack, singleColumns } from '../../algebra/runs.js';
import type { CollectOptions } from '../../api/execution.js';
import { wrap } from '../../api/labelled.js';
import { satisfying } from '../../api/options.js';
import { Series } from '../../api/series.js';
import type { Task } from '../../engine/task.js';
import { collect } from '../../planner/look.js';
import { Recipe } from '../../planner/recipe.js';
import { INT32 } from '../../types/dtype.js';
import { atLeastOne, type Checks, positive, required } from '../core/checks.js';
import { Estimator, type InputOptions } from '../core/estimator.js';
import { summarize } from '../core/passes.js';
import type { Samples } from '../core/targets.js';

export interface DBSCANOptions extends InputOptions {
  /** Rows are neighbours up to this Euclidean distance. By default 0.5. */
  eps?: number;
  /** A core row has this many neighbours, itself included. By default 5. */
  minSamples?: number;
}

const OPTIONS = { eps: positive(0.5), minSamples: atLeastOne(5) };

interface Clusters {
  readonly labels: Series<number>;
  readonly cores: Series<number>;
}

/**
 * Clusters by density, with a k-d tree. It holds all the rows in memory.
 * @example (await new ml.DBSCAN({ eps: 1, minSamples: 2 }).fit([[0], [1], [5], [8], [9]])).labels.toArray() // [0, 0, -1, 1, 1]
 */
export class DBSCAN extends Estimator<typeof OPTIONS, Clusters> {
  constructor(options?: DBSCANOptions) {
    super('DBSCAN', options, OPTIONS);
  }

  /** The cluster of each row that it was fitted on, with their index. Noise is -1. */
  get labels(): Series<number> {
    return this.state.labels;
  }

  /** The positions of the core rows. */
  get coreSampleIndices(): number[] {
    return this.state.cores.toArray() as number[];
  }

  /**
   * `fit`, and then `labels`.
   * @example (await new ml.DBSCAN({ minSamples: 2 }).fitPredict([[0], [0], [5]])).toArray() // [0, 0, -1]
   */
  async fitPredict(X: Samples, options?: CollectOptions): Promise<Series<number>> {
    return (await this.fit(X, options)).labels;
  }

  /** @internal */
  protected *learn(x: Frame): Task<Clusters> {
    yield* summarize(this.name, x, 'mean');
    const { eps: radius, minSamples: least } = this.options;
    const found = whole({ kind: 'dbscan', radius, least }, INT32, x.rows, [pack(x.columns)], 2);
    const [cluster, isCore] = singleColumns([found]);
    const cores = filter(seriesOver(x, rowNumbers(x.rows)), compare('eq', isCore, literal(1)));
    const frames = yield* collect([seriesOver(x, cluster), cores]);
    const results = frames.map((frame) => wrap(Series<number>, Recipe.of(frame)));
    return { labels: results[0], cores: results[1] };
  }

  /** @internal */
  protected layout(): Checks {
    const integers = required(
      satisfying(
        'a Series of integers',
        (value) => value instanceof Series && value.toArray().every(Number.isInteger),
      ),
    );
    return { labels: integers, cores: integers };
  }
}
