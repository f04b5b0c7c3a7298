// How column names and types pass through a groupby.
import type { DataFrame } from '../dataframe.js';
import type { Numeric } from '../reductions.js';
import type { Series } from '../series.js';
import type { AnyCell, AnyRow, AreKnown, CellOf, IsKnown, Simplify } from '../typing.js';

export interface GroupShape {
  readonly ndim: 1 | 2;
  /** The row that is aggregated. */
  readonly values: unknown;
  /** Any of its cells. */
  readonly cell: unknown;
  /** The key columns under `asIndex: false`; otherwise undefined. */
  readonly lead: unknown;
  /** What `head` or `filter` give. */
  readonly selected: unknown;
}

export interface FrameShape<Values, Lead, Row> extends GroupShape {
  readonly ndim: 2;
  readonly values: Values;
  readonly cell: AnyCell<Values>;
  readonly lead: Lead;
  readonly selected: DataFrame<Row>;
}

export interface SeriesShape<T, Lead, Name> extends GroupShape {
  readonly ndim: 1;
  readonly values: Record<Name & (string | number), T>;
  readonly cell: T;
  readonly lead: Lead;
  readonly selected: Series<T>;
}

/** What cells of type `T` become under each aggregation or transformation that has a name. */
export type Outcome<How, T> = How extends (group: never) => infer Result
  ? NonNullable<Result>
  : How extends 'sum' | 'prod' | 'mean' | 'median' | 'quantile' | 'cumsum' | 'cumprod'
    ? Numeric<T>
    : How extends 'min' | 'max' | 'first' | 'last' | 'same'
      ? T
      : How extends 'any' | 'all'
        ? boolean
        : How extends 'idxmin' | 'idxmax' | 'unknown'
          ? unknown
          : number;

type Mapped<Values, How> =
  IsKnown<Values> extends true ? { [K in keyof Values]: Outcome<How, CellOf<Values, K>> } : AnyRow;

/** A frame of aggregates, after the keys if they are columns. */
export type Summary<Lead, Columns> = DataFrame<
  Lead extends undefined
    ? Simplify<Columns>
    : AreKnown<Lead, Columns> extends true
      ? Simplify<Omit<Lead, keyof Columns> & Columns>
      : AnyRow
>;

/** One row for each group, and one column for each that was selected. */
export type Aggregated<S extends GroupShape, How> = [S['ndim'], S['lead']] extends [1, undefined]
  ? Series<Outcome<How, S['cell']>>
  : Summary<S['lead'], Mapped<S['values'], How>>;

/** One row for each that was grouped. */
export type Transformed<S extends GroupShape, How = 'same'> = S['ndim'] extends 1
  ? Series<Outcome<How, S['cell']>>
  : DataFrame<Simplify<Mapped<S['values'], How>>>;
