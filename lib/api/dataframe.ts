import type { Label, TypedArray } from '../values/value.js';
import { dataFrameRecipe, type IndexLike } from './construct.js';
import { NDFrame } from './labelled.js';
import type { Series } from './series.js';
import type { AnyRow } from './typing.js';

export interface DataFrameOptions {
  /** The row labels. By default 0, 1, 2... */
  index?: IndexLike;
  /** The column labels. */
  columns?: IndexLike;
}

type ColumnOf<T> =
  readonly (T | null | undefined)[] | Series<T> | (number extends T ? TypedArray : never) | T;

/**
 * A table with ordered rows and columns, labels on both, and a type for each column. It never changes:
 * each method returns a new one at once, and the work is done when you look at it or collect it.
 * @example new sb.DataFrame({ city: ['Oslo', 'Lima'], n: [3, 7] }).shape // [2, 2]
 */
export class DataFrame<Row = AnyRow> extends NDFrame {
  /** From columns by name, from row objects, or from row arrays. The data is copied. */
  constructor(
    data?:
      | readonly Row[]
      | { readonly [K in keyof Row]: ColumnOf<Row[K]> }
      | readonly (readonly unknown[] | TypedArray)[]
      | ReadonlyMap<Label, unknown>
      | null,
    options?: DataFrameOptions,
  ) {
    super(dataFrameRecipe(data, options));
  }

  get ndim(): 2 {
    return 2;
  }
}
