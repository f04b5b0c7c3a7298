import type { Label } from '../values/value.js';
import type { IndexLike } from './construct.js';
import type { DTypeLike } from './dtypes.js';
import { NDFrame } from './labelled.js';
import { seriesRecipe } from './series-data.js';

export interface SeriesOptions {
  /** The labels. By default 0, 1, 2... Data that has labels of its own is aligned with them. */
  index?: IndexLike;
  name?: Label;
  /** The type to convert the cells to. By default, the one that holds them all. */
  dtype?: DTypeLike;
}

/**
 * One column, with its labels. A cell reads as `T`, or `null` if it is missing.
 * @example new sb.Series([1.5, null], { index: ['a', 'b'] }).toArray() // [1.5, null]
 */
export class Series<out T = unknown> extends NDFrame {
  /** Users see the signatures in constructors.ts. */
  constructor(data?: unknown, options?: SeriesOptions) {
    super(seriesRecipe(data, options));
  }

  get ndim(): 1 {
    return 1;
  }
}
