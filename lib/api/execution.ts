// When and where a plan is computed, and how long its result lives.

import type { Frame } from '../algebra/frame.js';
import { localRayRunner } from '../cluster/ray/cluster.js';
import { runBlocking } from '../engine/blocking.js';
import { ENGINES, type Engine, isEngine } from '../engine/choice.js';
import { release } from '../engine/memory.js';
import { settings } from '../engine/settings.js';
import { type Control, runAsync, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { analysis } from '../planner/analysis.js';
import { cacheOnDevice } from '../planner/cuda/cache.js';
import { nameEngine } from '../planner/engines.js';
import { explain } from '../planner/explain.js';
import { cacheCells } from '../planner/look.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import { owned } from '../verbs/own.js';
import { Labelled, NDFrame, wrap } from './labelled.js';
import { mixin } from './mixin.js';
import { aCallback, aFlag, parseOptions, satisfying } from './options.js';

export interface CollectOptions extends Control {}

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Computes on other threads, and resolves to a frame that owns its cells and has no plan.
     * @example (await new sb.Series([1, 2]).add(1).collect()).toArray() // [2, 3]
     */
    collect(options?: CollectOptions): Promise<this>;
    /** Like `collect`, but blocks. */
    collectSync(options?: Pick<CollectOptions, 'engine'>): this;
    /**
     * Computes now and keeps the cells, for as long as `memoryLimit` allows. Unlike a collected frame,
     * this one keeps its plan and is computed again if they were dropped. With the `'cuda'` engine,
     * they are kept on the GPU; with a cluster, there, until the frame is garbage.
     */
    cache(options?: Pick<CollectOptions, 'engine'>): this;
    /**
     * Frees the cells of a collected frame now, and not when the garbage collector gets to it. Using it
     * afterwards is an error, as is using a frame that was made from it and not collected.
     */
    dispose(): void;
    /**
     * The stages that `collect` would run, as text. With `analyze` they are run, which blocks, and
     * each is given with its rows, time and peak memory, and whether it spilled.
     * @example new sb.Series([1, 2]).add(1).explain({ analyze: true }).includes('2 rows') // true
     */
    explain(options?: { analyze?: boolean; engine?: Engine }): string;
  }
}

nameEngine('ray', () => localRayRunner());

const ENGINE = { engine: satisfying<Engine>(ENGINES, isEngine) };

/** The options of everything that is awaited. */
export const CONTROL = {
  ...ENGINE,
  progress: aFlag(),
  signal: satisfying<AbortSignal>('an AbortSignal', (value) => value instanceof AbortSignal),
  onProgress: aCallback<Control['onProgress']>(),
};

/** The frames whose cells `dispose` may free. One that was derived from them only borrows. */
const owners = new WeakSet<Labelled>();

export function* collected<T extends readonly Labelled[]>(objects: T): Task<T> {
  const recipes = objects.map(({ recipe }) => recipe);
  const frames: Frame[] = yield* Recipe.look(recipes, (...planned) => owned(planned));
  const results = objects.map((object, i) =>
    wrap<Labelled>(object.constructor, Recipe.of(frames[i])),
  );
  for (const result of results) owners.add(result);
  return results as readonly Labelled[] as T;
}

/**
 * Collects several frames. Work that they have in common is done once.
 * @example const s = new sb.Series([1, 2]); (await sb.collect([s.add(1), s.mul(2)]))[1].toArray() // [2, 4]
 */
export async function collect<const T extends readonly NDFrame[]>(
  frames: T,
  options?: CollectOptions,
): Promise<T> {
  if (!Array.isArray(frames) || !frames.every((frame) => frame instanceof Labelled)) {
    throw new ValueError(`collect: expected a list of frames, found ${quote(frames)}`);
  }
  return runAsync(collected(frames), parseOptions('collect', options, CONTROL));
}

mixin(NDFrame, {
  async collect(options?: CollectOptions) {
    return (await collect([this], options))[0];
  },

  collectSync(options?: unknown) {
    const { engine } = parseOptions('collectSync', options, ENGINE);
    return runBlocking(collected([this]), engine)[0];
  },

  cache(options?: unknown) {
    const { engine = settings.engine } = parseOptions('cache', options, ENGINE);
    const keep = engine === 'cuda' ? cacheOnDevice : cacheCells;
    runBlocking(Recipe.look([this.recipe], keep), engine);
    return this;
  },

  dispose() {
    if (!owners.delete(this)) return;
    const { columns, index } = this.frame;
    for (const expr of new Set([...columns, ...index])) {
      if (expr.op !== 'stored' || !expr.column) continue;
      release(expr.column);
      expr.column = undefined;
    }
  },

  explain(options?: unknown) {
    const given = parseOptions('explain', options, { ...ENGINE, analyze: aFlag(false) });
    const { analyze, engine = settings.engine } = given;
    if (!analyze) return this.look((frame) => explain(frame, engine === 'cuda'));
    return runBlocking(Recipe.look([this.recipe], analysis), engine);
  },
});
