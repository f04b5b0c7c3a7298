import type { Frame } from '../../algebra/frame.js';
import { concatColumns } from '../../algebra/operators/concat.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { DataFrame } from '../../api/dataframe.js';
import type { CollectOptions } from '../../api/execution.js';
import { parseOptions } from '../../api/options.js';
import type { Task } from '../../engine/task.js';
import type { Label } from '../../values/value.js';
import { dropColumnsAt } from '../../verbs/columns.js';
import type { Checks, Settled } from './checks.js';
import { checkKind, Estimator, Step } from './estimator.js';
import { featuresOf, fittedColumns, labelsOf, positionsOf } from './features.js';
import { pack, type SavedModel, type Unpacked } from './saved.js';
import { frameIn, type Samples, type Targets } from './targets.js';

/**
 * `all`, with `made` instead of the columns called `inputs`: in their places if it has their labels,
 * and otherwise after the others. With no `inputs`, it replaces them all.
 */
export function replacing(
  model: string,
  all: Frame,
  inputs: readonly Label[] | undefined,
  made: Frame,
): Frame {
  if (!inputs) return made;
  const positions = positionsOf(model, all, inputs);
  if (!all.labels.take(positions).equals(made.labels))
    return concatColumns([dropColumnsAt(all, positions), made]);
  const order = all.labels.values.map((_, j) => j);
  positions.forEach((position, j) => {
    order[position] = all.labels.length + j;
  });
  return maskColumns(concatColumns([all, made]), order);
}

/** An estimator that makes new features. */
export abstract class Transformer<C extends Checks, State> extends Estimator<C, State> {
  /** @internal */
  protected abstract make(x: Frame, state: State): Frame;

  /**
   * The new features, with the index of `X`. Lazy. Columns that are not among `inputCols` are kept.
   * @example (await new ml.MaxAbsScaler().fit([[4]])).transform([[1]]).values // [[0.25]]
   */
  transform(X: Samples): DataFrame {
    return this.applied<DataFrame>(DataFrame, X, (x, state, all) =>
      replacing(this.name, all, this.inputCols, this.make(x, state)),
    );
  }

  /**
   * `fit`, and then `transform`.
   * @example (await new ml.MaxAbsScaler().fitTransform([[1], [-4]])).values // [[0.25], [-1]]
   */
  async fitTransform(X: Samples, y?: Targets | null, options?: CollectOptions): Promise<DataFrame> {
    return (await this.fit(X, y, options)).transform(X);
  }

  /**
   * The labels of the columns that `transform` gives for those that it was fitted on.
   * @example (await new ml.PolynomialFeatures().fit([[2]])).getFeatureNamesOut() // ['1', 'x0', 'x0^2']
   */
  getFeatureNamesOut(): Label[] {
    const labels = labelsOf(this.fittedLabels);
    const none = new DataFrame([], { columns: [...labels.values.keys()] });
    return this.transform(
      none.derive((frame) => ({ ...frame, labels })),
    ).columns.toArray() as Label[];
  }

  /**
   * Records a verb on the columns that `transform` made.
   * @internal
   */
  protected undone(X: Samples, labels: readonly Label[], verb: (made: Frame) => Frame): DataFrame {
    const { name } = this;
    const some = this.inputCols && labels;
    return frameIn(name, 'X', X).deriveAs<DataFrame>(DataFrame, (all) => {
      const made = featuresOf(name, fittedColumns(name, all, labels, some !== undefined));
      return replacing(name, all, some, verb(made));
    });
  }
}

/** A step that has nothing to learn, and so transforms without `fit`. */
export abstract class FixedTransformer<C extends Checks> extends Step {
  /** As they were given, with the defaults filled in. */
  readonly options: Settled<C>;

  /** @internal */
  constructor(name: string, options: unknown, checks: C) {
    super(name);
    this.options = Object.freeze(parseOptions(name, options, checks));
  }

  /** @internal */
  protected abstract make(frame: Frame): Frame | Task<Frame>;

  /** @internal */
  *fitting(): Task<void> {}

  /**
   * Lazy, and keeps the index.
   * @example new ml.Binarizer().transform([[-1, 2]]).values // [[0, 1]]
   */
  transform(X: Samples): DataFrame {
    return frameIn(this.name, 'X', X).deriveAs<DataFrame>(DataFrame, (frame) => this.make(frame));
  }

  /**
   * The same as `transform`.
   * @example (await new ml.Binarizer().fitTransform([[3]])).values // [[1]]
   */
  async fitTransform(X: Samples): Promise<DataFrame> {
    return this.transform(X);
  }

  toJSON(): SavedModel {
    return pack(this.name, this.options, null);
  }

  /** @internal */
  static restore(saved: Unpacked): Step {
    // biome-ignore lint/complexity/noThisInStatic: it is the subclass that is wanted
    const step = new (this as unknown as new (options: unknown) => Step)(saved.options);
    checkKind(step.name, saved);
    return step;
  }
}
