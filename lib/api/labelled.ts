import type { Frame } from '../algebra/frame.js';
import { runBlocking } from '../engine/blocking.js';
import type { Task } from '../engine/task.js';
import { Recipe, type SketchVerb, type Verb } from '../planner/recipe.js';
import type { Fidelity } from '../planner/sketch.js';

/** What DataFrame, Series and Index have in common: they hold a plan, and never change. */
export abstract class Labelled {
  /** @internal */
  readonly recipe: Recipe;

  /** @internal */
  constructor(recipe: Recipe) {
    this.recipe = recipe;
  }

  /**
   * Records a verb, on this object's frame and then those of `others`. The result is of this class.
   * @internal
   */
  derive(verb: Verb, ...others: readonly Labelled[]): this {
    return this.deriveAs(this.constructor, verb, ...others) as this;
  }

  /** @internal */
  deriveAs<T extends Labelled>(
    kind: { prototype: T },
    verb: Verb,
    ...others: readonly Labelled[]
  ): T {
    return wrap(
      kind,
      Recipe.from(
        [this, ...others].map(({ recipe }) => recipe),
        verb,
      ),
    );
  }

  /**
   * Computes now. `use` may be called again if a guessed type fails, so it must call no user's code.
   * @internal
   */
  look<T>(use: (...frames: Frame[]) => T | Task<T>, ...others: readonly Labelled[]): T {
    return runBlocking(
      Recipe.look(
        [this, ...others].map(({ recipe }) => recipe),
        use,
      ),
    );
  }

  /**
   * The frame, for its labels and its shape; its types may be guesses. It computes only if the columns
   * depend on data.
   * @internal
   */
  get frame(): Frame {
    return this.recipe.known ?? this.look((frame) => frame);
  }

  /**
   * The frame for its column labels and the names of its levels alone, which may be known sooner.
   * @internal
   */
  get outline(): Frame {
    const { sketch } = this.recipe;
    return sketch?.fidelity === 'exact' ? sketch.frame : this.frame;
  }

  /**
   * Says that this has the columns of `source`, or what `verb` makes of them, in case its own verb
   * has to wait for data.
   * @internal
   */
  resembling(source: Labelled, fidelity: Fidelity, verb: SketchVerb = (frame) => frame): this {
    this.recipe.resemble(source.recipe, fidelity, verb);
    return this;
  }
}

/** An object of a class, around a recipe, made without the constructor that users call. */
export function wrap<T extends Labelled>(kind: { prototype: T }, recipe: Recipe): T {
  return Object.assign(Object.create(kind.prototype), { recipe });
}

/** The base of DataFrame and Series. Methods that are alike on both are mixed into it. */
export abstract class NDFrame extends Labelled {
  /** 2 for a DataFrame, 1 for a Series. */
  abstract get ndim(): 1 | 2;
}
