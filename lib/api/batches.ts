// Streaming out.
import { runAsync } from '../engine/task.js';
import { forEachPart, pulled } from '../planner/batches.js';
import { Recipe } from '../planner/recipe.js';
import { CONTROL, type CollectOptions, collected } from './execution.js';
import { NDFrame, wrap } from './labelled.js';
import { mixin } from './mixin.js';
import { parseOptions } from './options.js';

declare module './labelled.js' {
  interface NDFrame {
    /**
     * The rows as collected frames, in order and with their labels. They are computed on other
     * threads, only a little ahead of the loop; leaving it early cancels the rest. None is empty.
     * @example (await new sb.Series([1, 2]).add(1).batches().next()).value.toArray() // [2, 3]
     */
    batches(options?: CollectOptions): AsyncGenerator<this, void>;
  }
}

/** In a batch. It is fixed, so that batches do not depend on the number of threads. */
const MORSELS = 8;

mixin(NDFrame, {
  batches(options?: unknown) {
    const { signal, ...control } = parseOptions('batches', options, CONTROL);
    return pulled<NDFrame>(
      (give, stop) =>
        forEachPart(
          this.recipe,
          { morsels: MORSELS },
          async (part) => {
            const lent = wrap<NDFrame>(this.constructor, Recipe.of(part));
            await give((await runAsync(collected([lent]), { engine: 'cpu', signal: stop }))[0]);
          },
          { ...control, signal: stop },
        ),
      signal,
    );
  },
});
