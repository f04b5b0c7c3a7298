import type { DataFrame } from '../dataframe.js';
import type { Series } from '../series.js';
import type { AnyRow, CellOf, IsKnown, Key } from '../typing.js';

/** Every column becomes numbers, but for `On`. */
export type Windowed<Row, On = never> = DataFrame<
  IsKnown<Row> extends true ? { [K in keyof Row]: K extends On ? CellOf<Row, K> : number } : AnyRow
>;

/** The result for a Series (1) or a DataFrame (2). */
export type WindowedAs<Dimensions, Row, On = never> = Dimensions extends 1
  ? Series<number>
  : Windowed<Row, On>;

/** The labels that can be selected from windows whose results are `Out`. */
export type ColumnIn<Out> = Out extends DataFrame<infer Row> ? Key<Row> : never;
