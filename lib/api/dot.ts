import { type Frame, seriesOver } from '../algebra/frame.js';
import { ValueError } from '../errors.js';
import { readScalar } from '../planner/look.js';
import { quote } from '../values/describe.js';
import { isList, type TypedArray } from '../values/value.js';
import { dot, multiply } from '../verbs/dot.js';
import { transposed } from '../verbs/transpose.js';
import { DataFrame } from './dataframe.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { Series } from './series.js';

type Vector = readonly (number | bigint | null)[] | TypedArray;

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /** The product with a vector. A Series is matched with the columns by label, a list by position. */
    dot(other: Series | Vector): Series<number>;
    /**
     * The matrix product: pandas' `@`. A frame's rows are matched with the columns by label, and a
     * list of rows by position. A missing cell makes every sum that it is in missing.
     * @example new sb.DataFrame([[1, 2]]).dot([[3, 0], [4, 1]]).values // [[11, 2]]
     */
    dot<Other>(other: DataFrame<Other> | readonly Vector[]): DataFrame<Record<string, number>>;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * The sum of products. A Series is matched by label, a list by position.
     * @example new sb.Series([1, 2]).dot([3, 4]) // 11
     */
    dot(other: Series | Vector): number | null;
    /** The product with each column. */
    dot<Other>(other: DataFrame<Other>): Series<number>;
    dot(other: readonly Vector[]): (number | null)[];
  }
}

/** The right side, and the verb that matches its rows: by label or by position. */
function factorOf(other: unknown): [NDFrame, typeof dot] {
  if (other instanceof NDFrame) return [other, dot];
  if (!isList(other))
    throw new ValueError(`dot: expected a DataFrame, a Series or a list, found ${quote(other)}`);
  return [isList(other[0]) ? new DataFrame(other as Vector[]) : new Series(other), multiply];
}

mixin(DataFrame, {
  dot(other: unknown) {
    const [factor, product] = factorOf(other);
    if (factor.ndim === 2) return this.derive(product, factor);
    return this.deriveAs(
      Series,
      (left, right) => product(left, seriesOver(right, right.columns[0])),
      factor,
    );
  },
});

mixin(Series, {
  dot(other: unknown) {
    const [factor, product] = factorOf(other);
    function* rowOfProducts(left: Frame, right: Frame) {
      return yield* product(yield* transposed(left), right);
    }
    if (factor.ndim === 1) {
      return this.look(function* (left, right) {
        return yield* readScalar((yield* rowOfProducts(left, right)).columns[0]);
      }, factor);
    }
    const products = this.derive(function* (left, right) {
      return yield* transposed(yield* rowOfProducts(left, right));
    }, factor);
    return factor === other ? products : products.toArray();
  },
});
