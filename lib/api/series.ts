import type { Label, TypedArray } from '../values/value.js';
import type { Categorical } from './categorical.js';
import type { IndexLike } from './construct.js';
import type { DTypeLike } from './dtypes.js';
import type { Index } from './index-class.js';
import { NDFrame } from './labelled.js';
import { seriesRecipe } from './series-data.js';

export interface SeriesOptions {
  /** The labels. By default 0, 1, 2... Data that has labels of its own is aligned with them. */
  index?: IndexLike;
  name?: Label;
  /** The type to convert the cells to. By default, the one that holds them all. */
  dtype?: DTypeLike;
}

/** Cells by position, by label, or one for every row. */
export type SeriesData<T> =
  | readonly (T | null | undefined)[]
  | Series<T>
  | Categorical<T>
  | ReadonlyMap<Label, T | null>
  | Readonly<Record<string, T | null>>
  | TypedArray
  | Index;

/**
 * One column, with its labels. A cell reads as `T`, or `null` if it is missing.
 * @example new sb.Series([1.5, null], { index: ['a', 'b'] }).toArray() // [1.5, null]
 */
export class Series<T = unknown> extends NDFrame {
  /** From a list, from values by label, or from one value for every label. The data is copied. */
  constructor(data?: SeriesData<T> | Iterable<T | null> | Label, options?: SeriesOptions) {
    super(seriesRecipe(data, options));
  }

  get ndim(): 1 {
    return 1;
  }
}
