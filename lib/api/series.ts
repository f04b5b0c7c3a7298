import type { Label, TypedArray } from '../values/value.js';
import { type IndexLike, seriesRecipe } from './construct.js';
import { NDFrame } from './labelled.js';

export interface SeriesOptions {
  /** The labels. By default 0, 1, 2... */
  index?: IndexLike;
  name?: Label;
}

/**
 * One column, with its labels. A cell reads as `T`, or `null` if it is missing.
 * @example new sb.Series([1.5, null], { index: ['a', 'b'] }).toArray() // [1.5, null]
 */
export class Series<T = unknown> extends NDFrame {
  /** From a list, or from values by label. The data is copied. */
  constructor(
    data?:
      | readonly (T | null | undefined)[]
      | TypedArray
      | ReadonlyMap<Label, T | null>
      | Readonly<Record<string, T | null>>
      | null,
    options?: SeriesOptions,
  ) {
    super(seriesRecipe(data, options));
  }

  get ndim(): 1 {
    return 1;
  }
}
