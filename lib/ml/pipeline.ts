import type { DataFrame } from '../api/dataframe.js';
import type { CollectOptions } from '../api/execution.js';
import type { NDFrame } from '../api/labelled.js';
import { parseOptions } from '../api/options.js';
import type { Series } from '../api/series.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { isPlainObject } from '../values/value.js';
import { required, someOf } from './core/checks.js';
import { checkKind, Step } from './core/estimator.js';
import { pack, type SavedModel, type Unpacked } from './core/saved.js';
import type { Samples, Targets } from './core/targets.js';
import { fromJSON } from './load.js';

type Steps = readonly (Step | readonly [name: string, step: Step])[];

type Method =
  'fitPredict' | 'transform' | 'predict' | 'predictProba' | 'decisionFunction' | 'score';

function methodOf<T>(step: Step, method: Method): (X: Samples, y?: Targets) => T {
  const found: unknown = Reflect.get(step, method);
  if (typeof found === 'function') return found.bind(step);
  throw new ValueError(`Pipeline: expected a step that has ${method}(), found ${step.name}`);
}

function named(steps: unknown[]): [string, Step][] {
  const names = new Set<string>();
  return steps.map((given, i) => {
    const [name, step] = Array.isArray(given) ? given : [undefined, given];
    if (!(step instanceof Step) || (name !== undefined && typeof name !== 'string'))
      throw new ValueError(
        `Pipeline: expected an estimator or [name, estimator], found ${quote(given)}`,
      );
    if (i < steps.length - 1) methodOf(step, 'transform');
    const plain = step.name.toLowerCase();
    const own = name ?? (names.has(plain) ? `${plain}-${i + 1}` : plain);
    if (names.has(own)) throw new ValueError(`Pipeline: two steps are called ${quote(own)}`);
    names.add(own);
    return [own, step];
  });
}

const STEPS = { steps: required(someOf('steps')) };

/**
 * Transformers, one after another, and then any estimator. Nothing is held between the steps: each
 * pass of a later one takes the rows through those before it.
 * @example (await new ml.Pipeline([new ml.MinMaxScaler(), new ml.Binarizer({ threshold: 0.5 })]).fitTransform([[1], [2], [9]])).values // [[0], [0], [1]]
 */
export class Pipeline extends Step {
  readonly steps: readonly (readonly [name: string, step: Step])[];

  /** A step with no name is called by its class, in lower case. */
  constructor(steps: Steps | { readonly steps: Steps }) {
    super('Pipeline');
    const options = isPlainObject(steps) ? steps : { steps };
    this.steps = Object.freeze(named(parseOptions(this.name, options, STEPS).steps));
  }

  /** The steps, by name. */
  get namedSteps(): Record<string, Step> {
    return Object.fromEntries(this.steps);
  }

  /** @internal */
  *fitting(x: NDFrame, y: NDFrame | undefined): Task<void> {
    let rows = x;
    for (const [i, [, step]] of this.steps.entries()) {
      yield* step.fitting(rows, y);
      if (i < this.steps.length - 1) rows = methodOf<DataFrame>(step, 'transform')(rows);
    }
  }

  #finish<T>(method: Method, X: Samples, y?: Targets): T {
    const steps = this.steps.map(([, step]) => step);
    const last = methodOf<T>(steps.pop() as Step, method);
    return last(
      steps.reduce((rows, step) => methodOf<DataFrame>(step, 'transform')(rows), X),
      y,
    );
  }

  /**
   * Through every step. Lazy.
   * @example new ml.Pipeline([new ml.Binarizer()]).transform([[3]]).values // [[1]]
   */
  transform(X: Samples): DataFrame {
    return this.#finish('transform', X);
  }

  /**
   * `fit`, and then `transform`.
   * @example (await new ml.Pipeline([new ml.MaxAbsScaler()]).fitTransform([[3]])).values // [[1]]
   */
  async fitTransform(X: Samples, y?: Targets | null, options?: CollectOptions): Promise<DataFrame> {
    return (await this.fit(X, y, options)).transform(X);
  }

  /**
   * `fit`, and then the `labels` of the last step, which clusters.
   * @example (await new ml.Pipeline([new ml.MaxAbsScaler(), new ml.DBSCAN({ minSamples: 2 })]).fitPredict([[0], [1], [9]])).toArray() // [0, 0, -1]
   */
  async fitPredict(X: Samples, options?: CollectOptions): Promise<Series<number>> {
    const [, last] = this.steps[this.steps.length - 1];
    methodOf(last, 'fitPredict');
    await this.fit(X, options);
    return Reflect.get(last, 'labels');
  }

  /**
   * The last step's predictions. Lazy.
   * @example (await new ml.Pipeline([new ml.MaxAbsScaler(), new ml.LinearSVC()]).fit([[-9], [9]], [0, 1])).predict([[5]]).toArray() // [1]
   */
  predict(X: Samples): Series {
    return this.#finish('predict', X);
  }

  /**
   * The last step's chances. Lazy.
   * @example (await new ml.Pipeline([new ml.LogisticRegression()]).fit([[-9], [9]], [0, 1])).predictProba([[0]]).shape // [1, 2]
   */
  predictProba(X: Samples): DataFrame {
    return this.#finish('predictProba', X);
  }

  /**
   * The last step's scores for each row. Lazy.
   * @example (await new ml.Pipeline([new ml.LinearSVC()]).fit([[-9], [9]], [0, 1])).decisionFunction([[0]]).length // 1
   */
  decisionFunction(X: Samples): Series<number> | DataFrame {
    return this.#finish('decisionFunction', X);
  }

  /**
   * The last step's score. It computes now.
   * @example (await new ml.Pipeline([new ml.LinearSVC()]).fit([[-9], [9]], [0, 1])).score([[5]], [1]) // 1
   */
  score(X: Samples, y?: Targets): number {
    return this.#finish('score', X, y);
  }

  toJSON(): SavedModel {
    return pack(
      this.name,
      { steps: this.steps.map(([name, step]) => [name, step.toJSON()]) },
      null,
    );
  }

  /** @internal */
  static restore(saved: Unpacked): Step {
    checkKind('Pipeline', saved);
    const pairs = required(someOf<[string, SavedModel]>('named steps', Array.isArray));
    const { steps } = parseOptions('the saved Pipeline', saved.options, { steps: pairs });
    return new Pipeline(steps.map(([name, step]) => [name, fromJSON(step)] as const));
  }
}
