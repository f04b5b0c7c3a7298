// How `DataFrame<Row>` carries column names and types.
import type { Label, TypedArray } from '../values/value.js';
import type { Series } from './series.js';

/** The row of a frame whose columns are only known at run time. It accepts any label. */
export type AnyRow = Record<string, unknown>;

export type IsKnown<Row> = string extends keyof Row ? false : true;

/** A column's label. */
export type Key<Row> = string extends keyof Row ? Label : Extract<keyof Row, string | number>;

/** The type of a column's cells, which read as that or `null`. */
export type CellOf<Row, K> = K extends keyof Row ? Exclude<Row[K], null | undefined> : unknown;

/** Shows a type's properties, instead of how it was made. */
export type Simplify<T> = { [K in keyof T]: T[K] } & {};

export type Picked<Row, K> =
  IsKnown<Row> extends true ? Simplify<Pick<Row, K & keyof Row>> : AnyRow;

export type Omitted<Row, K> =
  IsKnown<Row> extends true ? Simplify<Omit<Row, K & keyof Row>> : AnyRow;

/** `Row` with more columns, or with others in place of some. */
export type Extended<Row, More> =
  IsKnown<Row> extends true ? Simplify<Omit<Row, keyof More> & More> : AnyRow;

/** The type of the cells that a Series, a list or a constant gives. */
export type CellsIn<Data> =
  Data extends Series<infer T>
    ? T
    : Data extends BigInt64Array | BigUint64Array
      ? number | bigint
      : Data extends TypedArray
        ? number
        : Data extends readonly (infer T)[]
          ? NonNullable<T>
          : Widened<Data>;

type Widened<T> = T extends string
  ? string
  : T extends number
    ? number
    : T extends boolean
      ? boolean
      : T;

export type OneOrMore<T> = T | readonly T[];

/** The same columns, holding numbers. */
export type Numbers<Row> = { [K in keyof Row]: number };

/** The type of a cell in any of the columns. */
export type AnyCell<Row> = CellOf<Row, keyof Row>;

/** `Row` with some columns under other labels. */
export type Renamed<Row, Names> =
  IsKnown<Row> extends true
    ? string extends Names[keyof Names]
      ? AnyRow
      : Simplify<{
          [K in keyof Row as K extends keyof Names ? Names[K] & PropertyKey : K]: Row[K];
        }>
    : AnyRow;

/**
 * A user's function of a Series. Declared as a method, so that taking one does not stop a
 * `Series<number>` from being a `Series`.
 */
export type OfSeries<T, Result = unknown> = {
  call(values: Series<T>, ...args: never[]): Result;
}['call'];
