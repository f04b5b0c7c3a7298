// How `DataFrame<Row>` carries column names and types.
import type { Label, TypedArray } from '../values/value.js';
import type { Series } from './series.js';

/**
 * The row of a frame whose columns are only known at run time. It accepts any label. Every row is one,
 * which is not so of a `Record`: an interface or a type parameter has no index signature.
 */
export type AnyRow = unknown;

/** The row as an object type, to take keys from and to map over. */
export type Columns<Row> = AnyRow extends Row ? Record<string, unknown> : Row;

export type IsKnown<Row> = string extends keyof Columns<Row> ? false : true;

export type AreKnown<A, B> = IsKnown<A> extends true ? IsKnown<B> : false;

/** `Result`, if the columns that it is worked out from are known. */
export type IfKnown<Row, Result> = IsKnown<Row> extends true ? Result : AnyRow;

/** A column's label. */
export type Key<Row> = IsKnown<Row> extends true ? Extract<keyof Row, string | number> : Label;

/** `K`, if it is a label that is only known at run time, and so cannot be misspelt. */
export type Computed<K> = string extends K ? K : number extends K ? K : never;

/** An object by column label that names no column that `Row` lacks. */
export type OnlyColumns<Given, Row> = Given & Record<Exclude<keyof Given, Key<Row>>, never>;

/** A value for some of the columns. */
export type SomeColumns<Row, Each> = { readonly [K in keyof Columns<Row>]?: Each };

/** The type of a column's cells, which read as that or `null`. */
export type CellOf<Row, K> = K extends keyof Row ? Exclude<Row[K], null | undefined> : unknown;

/** Shows a type's properties, instead of how it was made. */
export type Simplify<T> = AnyRow extends T ? AnyRow : { [K in keyof T]: T[K] } & {};

export type Picked<Row, K> = IfKnown<Row, Simplify<Pick<Row, K & keyof Row>>>;

export type Omitted<Row, K> = IfKnown<Row, Simplify<Omit<Row, K & keyof Row>>>;

/** `Row` with more columns, or with others in place of some. */
export type Extended<Row, More> =
  AreKnown<Row, More> extends true ? Simplify<Omit<Row, keyof More> & More> : AnyRow;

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

/** The same columns, holding other cells. */
export type Holding<Row, Cell> = { [K in keyof Columns<Row>]: Cell };

export type Numbers<Row> = Holding<Row, number>;

export type Flags<Row> = Holding<Row, boolean>;

/** The type of a cell in any of the columns. */
export type AnyCell<Row> = CellOf<Row, keyof Columns<Row>>;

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
