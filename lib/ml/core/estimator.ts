import type { Frame } from '../../algebra/frame.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { CONTROL, type CollectOptions } from '../../api/execution.js';
import type { NDFrame } from '../../api/labelled.js';
import { anything, parseOptions } from '../../api/options.js';
import { resultOf, runAsync, type Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { Recipe } from '../../planner/recipe.js';
import { quote } from '../../values/describe.js';
import { isPlainObject, type Label } from '../../values/value.js';
import { type Checks, required, type Settled, someOf } from './checks.js';
import {
  featureCount,
  featuresOf,
  fittedColumns,
  itemLabels,
  packedFeatures,
  positionsOf,
  vectorSizes,
} from './features.js';
import { pack, readSaved, type SavedModel, type Unpacked, unpack, writeSaved } from './saved.js';
import { frameIn, type Samples, type Targets } from './targets.js';

/** An estimator that is used before `fit`. */
export class NotFittedError extends ValueError {
  override name = 'NotFittedError';
}

export interface InputOptions {
  /** The columns to work on. By default all of them, and then later input must have no others. */
  inputCols?: readonly Label[];
}

type Loadable<T> = { prototype: T; restore(saved: Unpacked): Step };

/** What a `Pipeline` can hold, and what can be saved. */
export abstract class Step {
  /** The name of the class. */
  readonly name: string;

  /** @internal */
  constructor(name: string) {
    this.name = name;
  }

  /** @internal */
  abstract fitting(x: NDFrame, y: NDFrame | undefined): Task<void>;

  /**
   * Learns from `X`, and from `y` if it is supervised, on other threads. It forgets an earlier fit.
   * @example (await new ml.MaxAbsScaler().fit([[1], [-4]])).maxAbs // [4]
   */
  fit(X: Samples, options?: CollectOptions): Promise<this>;
  fit(X: Samples, y: Targets | null | undefined, options?: CollectOptions): Promise<this>;
  async fit(X: Samples, second?: unknown, third?: unknown): Promise<this> {
    const [y, options] = isPlainObject(second) ? [undefined, second] : [second ?? undefined, third];
    const control = parseOptions(`${this.name}.fit`, options, CONTROL);
    const target = y === undefined ? y : frameIn(this.name, 'y', y);
    await runAsync(this.fitting(frameIn(this.name, 'X', X), target), control);
    return this;
  }

  /**
   * The options and what was learnt, as versioned JSON.
   * @example (await new ml.MaxAbsScaler().fit([[1]])).toJSON().version // 1
   */
  abstract toJSON(): SavedModel;

  /**
   * Writes `toJSON()` to a file.
   * @example const done = await new ml.Binarizer().save('b.json'); (await ml.load('b.json')).name // 'Binarizer'
   */
  async save(path: string | URL): Promise<void> {
    await writeSaved(path, this.toJSON());
  }

  /**
   * From what `toJSON` gave, or its text.
   * @example ml.Binarizer.fromJSON(JSON.stringify(new ml.Binarizer({ threshold: 2 }))).options.threshold // 2
   */
  static fromJSON<T extends Step>(this: { prototype: T }, json: SavedModel | string): T {
    // biome-ignore lint/complexity/noThisInStatic: it is the subclass that is wanted
    return restoreAs(this as Loadable<T>, unpack(json));
  }

  /**
   * From a file that `save` wrote.
   * @example const done = await new ml.Binarizer().save('c.json'); (await ml.Binarizer.load('c.json')).name // 'Binarizer'
   */
  static async load<T extends Step>(this: { prototype: T }, path: string | URL): Promise<T> {
    // biome-ignore lint/complexity/noThisInStatic: it is the subclass that is wanted
    return restoreAs(this as Loadable<T>, unpack(await readSaved(path)));
  }
}

function restoreAs<T>(kind: Loadable<T>, saved: Unpacked): T {
  return kind.restore(saved) as T;
}

/** @internal */
export function checkKind(name: string, { model }: Unpacked): void {
  if (model !== name) throw new ValueError(`expected a saved ${name}, found ${quote(model)}`);
}

interface Fitted<State> {
  readonly columns: readonly Label[];
  /** For each of those, the size of its vectors; 0 if it has plain values. */
  readonly sizes: readonly number[];
  readonly state: State;
}

const INPUT = { inputCols: someOf<Label>('column labels') };

/** A step that learns from some columns, and is then applied to the same ones. */
export abstract class Estimator<C extends Checks, State> extends Step {
  /** As they were given, with the defaults filled in. */
  readonly options: Settled<C & typeof INPUT>;
  #fitted: Fitted<State> | undefined;

  /** @internal */
  constructor(name: string, options: unknown, checks: C) {
    super(name);
    this.options = Object.freeze(parseOptions(name, options, { ...checks, ...INPUT })) as never;
  }

  /** @internal */
  protected abstract learn(x: Frame, y: Frame | undefined): State | Task<State>;

  /**
   * What the state must hold when it is loaded.
   * @internal
   */
  protected abstract layout(features: number, saved: Record<string, unknown>): Checks;

  /**
   * What it works on: the columns as they are, or finite floats, or also a column of long vectors.
   * @internal
   */
  protected get input(): 'any' | 'floats' | 'vectors' {
    return 'floats';
  }

  #prepared(x: Frame, sizes: readonly number[]): Frame {
    const { name, input } = this;
    if (input === 'any') return x;
    return (input === 'vectors' && packedFeatures(name, x, sizes)) || featuresOf(name, x, sizes);
  }

  /** @internal */
  protected get inputCols(): readonly Label[] | undefined {
    return this.options.inputCols as Label[] | undefined;
  }

  get #learnt(): Fitted<State> {
    if (this.#fitted) return this.#fitted;
    throw new NotFittedError(`this ${this.name} is not fitted. Call and await fit() first.`);
  }

  /** @internal */
  protected get state(): State {
    return this.#learnt.state;
  }

  /** @internal */
  protected get fittedLabels(): readonly Label[] {
    return this.#learnt.columns;
  }

  /** The labels of the columns that it was fitted on. */
  get featureNamesIn(): Label[] {
    return itemLabels(this.#learnt.columns, this.#learnt.sizes);
  }

  /** The number of features that it was fitted on. */
  get nFeaturesIn(): number {
    return featureCount(this.name, this.#learnt.sizes);
  }

  /** @internal */
  *fitting(x: NDFrame, y: NDFrame | undefined): Task<void> {
    const recipes = y ? [x.recipe, y.recipe] : [x.recipe];
    this.#fitted = yield* Recipe.look(recipes, (frame, target) => this.#fit(frame, target));
  }

  *#fit(frame: Frame, y: Frame | undefined): Task<Fitted<State>> {
    const { name, inputCols, input } = this;
    const x = inputCols ? maskColumns(frame, positionsOf(name, frame, inputCols)) : frame;
    const columns = x.labels.values;
    if (columns.length === 0) throw new ValueError(`${name}: expected at least one column`);
    const sizes = input === 'any' ? columns.map(() => 0) : yield* vectorSizes(name, x);
    const state = yield* resultOf(this.learn(this.#prepared(x, sizes), y));
    return { columns, sizes, state };
  }

  /**
   * Records a verb on the fitted columns of `X`. A later `fit` does not change its result.
   * @internal
   */
  protected applied<T extends NDFrame>(
    kind: { prototype: T },
    X: Samples,
    verb: (x: Frame, state: State, all: Frame) => Frame,
  ): T {
    const { name, inputCols } = this;
    const { columns, sizes, state } = this.#learnt;
    return frameIn(name, 'X', X).deriveAs(kind, (all) => {
      const x = fittedColumns(name, all, columns, inputCols !== undefined);
      return verb(this.#prepared(x, sizes), state, all);
    });
  }

  toJSON(): SavedModel {
    return pack(this.name, this.options, this.#learnt);
  }

  /** @internal */
  static restore(saved: Unpacked): Step {
    // biome-ignore lint/complexity/noThisInStatic: it is the subclass that is wanted
    const Kind = this as unknown as new (options?: unknown) => Estimator<Checks, unknown>;
    checkKind(new Kind().name, saved);
    const estimator = new Kind(saved.options);
    const what = `the saved ${estimator.name}`;
    const fitted = parseOptions(what, saved.fitted, {
      columns: required(INPUT.inputCols),
      sizes: required(someOf('vector sizes', (it) => Number.isInteger(it) && (it as number) >= 0)),
      state: required(anything<Record<string, unknown>>()),
    }) as Fitted<Record<string, unknown>>;
    const features = featureCount(what, fitted.sizes);
    if (fitted.sizes.length !== fitted.columns.length)
      throw new ValueError(`${what}: expected a size for each column`);
    parseOptions(what, fitted.state, estimator.layout(features, fitted.state));
    estimator.#fitted = fitted;
    return estimator;
  }
}
