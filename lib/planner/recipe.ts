import type { Frame } from '../algebra/frame.js';
import { type Scan, StaleGuess } from '../algebra/scan.js';
import { attempt, descend, isTask, resultOf, type Task } from '../engine/task.js';
import { DTypeError, IndexError, KeyError, ValueError } from '../errors.js';
import { confirmTypes, scanThrough } from './guesses.js';
import { type Fidelity, type Sketch, sketchOf, worstOf } from './sketch.js';
import { dependenciesOf, type Node } from './splits.js';

/** Makes a frame from others. It is pure, and a generator if it needs data to know its columns. */
export type Verb = (...inputs: Frame[]) => Frame | Task<Frame>;

/** Makes a sketch from another, or nothing if it cannot. */
export type SketchVerb = (frame: Frame) => Frame | undefined | Task<Frame>;

/** A verb on any number of frames. A call cannot take more than some 100,000 arguments. */
type ListVerb = (inputs: Frame[]) => Frame | Task<Frame>;

function isGuessing(scan: Scan): boolean {
  return scan.growing !== undefined || scan.fields.some((field) => scan.isGuess(field));
}

/** Grows whenever a guess about one of these files is replaced. */
function revisionOf(scans: readonly Scan[]): number {
  return scans.reduce((sum, scan) => sum + scan.revision, 0);
}

const isGrowing = (scan: Scan): boolean => scan.growing !== undefined;

/** Whether other types, or more columns, might have avoided an error. */
function mayRestOnGuess(error: unknown, hadAllColumns: boolean): boolean {
  if (error instanceof KeyError || error instanceof IndexError) return !hadAllColumns;
  return error instanceof DTypeError || error instanceof ValueError;
}

/** Reads through the files that may have more columns, but for those that some frames will read. */
function* confirmColumns(scans: readonly Scan[], frames: readonly Frame[] = []): Task<void> {
  if (!scans.some(isGrowing)) return;
  const reached = new Set<Node>(frames.flatMap(({ rows, columns }) => [rows, ...columns]));
  for (const node of reached)
    for (const dependency of dependenciesOf(node)) reached.add(dependency);
  for (const { growing } of scans) {
    if (growing && !reached.has(growing)) yield* scanThrough(growing, []);
  }
}

/**
 * What a DataFrame, Series or Index holds: its frame or, while that may change, how to make it.
 *
 * A verb is applied at the call. It waits for a look only if it needs data, and it is applied again
 * only if a type that it saw was a guess that failed.
 */
export class Recipe {
  #frame: Frame | undefined;
  #making: { readonly verb: ListVerb; readonly inputs: readonly Recipe[] } | undefined;
  /** The files whose types were guesses when this was made, and their revisions added up. */
  readonly #scans: readonly Scan[];
  #revision = 0;
  #sketch: Sketch | undefined;

  private constructor(scans: readonly Scan[]) {
    this.#scans = scans;
  }

  static of(frame: Frame): Recipe {
    const recipe = new Recipe([]);
    recipe.#frame = frame;
    return recipe;
  }

  static from(inputs: readonly Recipe[], verb: Verb): Recipe {
    return Recipe.fromList(inputs, (frames) => verb(...frames));
  }

  /** @param scans The files that the verb itself reads. */
  static fromList(inputs: readonly Recipe[], verb: ListVerb, scans: readonly Scan[] = []): Recipe {
    const recipe = new Recipe(Recipe.#scansOf(inputs, scans));
    recipe.#making = { verb, inputs };
    const frames = inputs.map((input) => input.provisional);
    try {
      if (frames.every((frame) => frame !== undefined)) {
        const made = verb(frames);
        const frame = isTask(made) ? attempt(made) : made;
        if (frame) recipe.#accept(frame);
      }
    } catch (error) {
      const scans = recipe.#scans;
      if (!mayRestOnGuess(error, !scans.some(isGrowing)) || !scans.some(isGuessing)) throw error;
    }
    if (!recipe.#frame) recipe.#sketch = recipe.#sketchFrom(inputs, verb);
    return recipe;
  }

  #sketchFrom(inputs: readonly Recipe[], verb: Parameters<typeof sketchOf>[0]): Sketch | undefined {
    const sketches = inputs.map((input) => input.sketch);
    if (!sketches.every((sketch) => sketch !== undefined)) return undefined;
    return sketchOf(verb, sketches, this.#scans.some(isGuessing));
  }

  /** For a verb that needs data even to run on a sketch: has `verb` sketch it instead. */
  resemble(source: Recipe, fidelity: Fidelity, verb: SketchVerb): void {
    if (this.sketch) return;
    const made = this.#sketchFrom([source], ([frame]) => verb(frame));
    this.#sketch = made && { ...made, fidelity: worstOf([made.fidelity, fidelity]) };
  }

  dropSketch(): void {
    this.#sketch = undefined;
  }

  /** The most that is known of the frame without data. */
  get sketch(): Sketch | undefined {
    const frame = this.provisional;
    return frame ? { frame, fidelity: this.known ? 'exact' : 'rough' } : this.#sketch;
  }

  static #scansOf(recipes: readonly Recipe[], more: readonly Scan[] = []): readonly Scan[] {
    if (recipes.length === 1 && more.length === 0) return recipes[0].#scans;
    return [
      ...new Set([...more.filter(isGuessing), ...recipes.flatMap((recipe) => recipe.#scans)]),
    ];
  }

  #accept(frame: Frame): void {
    this.#frame = frame;
    this.#sketch = undefined;
    this.#revision = revisionOf(this.#scans);
    if (this.#scans.length === 0) this.#making = undefined;
  }

  /** The frame, if it needs no data. Its labels are final; its types may be guesses. */
  get known(): Frame | undefined {
    return this.#scans.some(isGrowing) ? undefined : this.provisional;
  }

  /** The same, even if a file may yet prove to have more columns. */
  get provisional(): Frame | undefined {
    return this.#revision === revisionOf(this.#scans) ? this.#frame : undefined;
  }

  *#resolve(): Task<Frame> {
    const { provisional } = this;
    if (provisional || !this.#making) return provisional as Frame;
    const { verb, inputs } = this.#making;
    const revision = revisionOf(this.#scans);
    const frames: Frame[] = [];
    for (const input of inputs) frames.push(yield* descend(input.#resolve()));
    const frame = yield* resultOf(verb(frames));
    // Another query may have replaced a guess while this one waited.
    if (revision !== revisionOf(this.#scans)) throw new StaleGuess();
    this.#accept(frame);
    return frame;
  }

  /**
   * Calls `use` on the frames of some recipes, and again from the start whenever a guessed type
   * fails. An error is only let through once no guess can be its cause.
   */
  static *look<T>(recipes: readonly Recipe[], use: (...frames: Frame[]) => T | Task<T>): Task<T> {
    const scans = Recipe.#scansOf(recipes);
    for (;;) {
      const revision = revisionOf(scans);
      const hadAllColumns = !scans.some(isGrowing);
      try {
        try {
          const frames: Frame[] = [];
          for (const recipe of recipes) frames.push(yield* recipe.#resolve());
          if (hadAllColumns) return yield* resultOf(use(...frames));
          // A query that reads a file finds its other columns on the way.
          yield* confirmColumns(scans, frames);
          const result = yield* resultOf(use(...frames));
          yield* confirmColumns(scans);
          if (revision === revisionOf(scans)) return result;
        } catch (error) {
          if (!mayRestOnGuess(error, hadAllColumns)) throw error;
          yield* confirmColumns(scans);
          yield* confirmTypes(scans.flatMap((scan) => scan.fields));
          // Another query may have replaced the guess that this one failed on.
          if (revision === revisionOf(scans)) throw error;
        }
      } catch (error) {
        if (!(error instanceof StaleGuess)) throw error;
      }
    }
  }
}
