// The classes as users see them. A class's own constructor has one type argument to infer from all
// kinds of data; these signatures take each kind by itself.
import type { Label, TypedArray } from '../values/value.js';
import { fromArrow, seriesFromArrow } from './arrow.js';
import type { Categorical } from './categorical.js';
import type { Converted } from './conversion.js';
import { DataFrame as DataFrameClass, type DataFrameOptions } from './dataframe.js';
import type { DTypeLike } from './dtypes.js';
import type { Index } from './index-class.js';
import { Series as SeriesClass, type SeriesOptions } from './series.js';
import type { AnyRow, CellsIn } from './typing.js';

/**
 * A table with ordered rows and columns, labels on both, and a type for each column. It never changes:
 * each method returns a new one at once, and the work is done when you look at it or collect it.
 */
export type DataFrame<Row = AnyRow> = DataFrameClass<Row>;

/** One column, with its labels. A cell reads as `T`, or `null` if it is missing. */
export type Series<T = unknown> = SeriesClass<T>;

/** A list with nothing to go by says nothing of its cells. */
type OrUnknown<T> = [T] extends [never] ? unknown : T;

/** The cells that some data gives as one column. */
type ColumnCells<Data> = Data extends Categorical<infer T> | ReadonlyMap<Label, infer T>
  ? NonNullable<T>
  : Data extends Index
    ? unknown
    : Data extends
          | Series<unknown>
          | TypedArray
          | readonly unknown[]
          | Date
          | string
          | number
          | bigint
          | boolean
      ? OrUnknown<CellsIn<Data>>
      : Data extends Readonly<Record<string, infer T>>
        ? NonNullable<T>
        : unknown;

/** Options that leave the data's own labels and types as they are. */
type Keeping<Options> = Options & { columns?: undefined; dtype?: undefined };

interface SeriesConstructor {
  readonly prototype: Series;
  /** A copy of an apache-arrow vector, or of a table of one column. */
  readonly fromArrow: typeof seriesFromArrow;
  /**
   * From a list, from values by label, or from one value for every label. The data is copied.
   * @example new sb.Series([1.5, null], { index: ['a', 'b'] }).toArray() // [1.5, null]
   */
  new <T = unknown>(
    data:
      | readonly (T | null | undefined)[]
      | ReadonlyMap<Label, T | null>
      | Series<T>
      | Categorical<T>,
    options?: Keeping<SeriesOptions>,
  ): Series<OrUnknown<T>>;
  new <Data>(data: Data, options?: Keeping<SeriesOptions>): Series<ColumnCells<Data>>;
  new <Data, const D extends DTypeLike>(
    data: Data,
    options: SeriesOptions & { dtype: D },
  ): Series<Converted<ColumnCells<Data>, D>>;
  new <T = unknown>(data?: unknown, options?: SeriesOptions): Series<T>;
}

interface DataFrameConstructor extends Pick<typeof DataFrameClass, 'fromDict' | 'fromRecords'> {
  readonly prototype: DataFrame;
  /**
   * The same as `sb.fromArrow`.
   * @example sb.DataFrame.fromArrow(new sb.DataFrame({ a: [1] }).toArrow()).values // [[1]]
   */
  readonly fromArrow: typeof fromArrow;
  /**
   * From row arrays, from Series as rows, from one column, or from columns in a Map. The data is copied.
   * @example new sb.DataFrame([[1, 'x']], { columns: ['n', 's'] }).get('s').toArray() // ['x']
   */
  new (
    data:
      | readonly (
          | readonly unknown[]
          | TypedArray
          | Series<unknown>
          | ReadonlyMap<Label, unknown>
          | Label
        )[]
      | TypedArray
      | ReadonlyMap<Label, unknown>
      | Series<unknown>
      | Index,
    options?: DataFrameOptions,
  ): DataFrame;
  /**
   * From row objects, or from another frame. The data is copied.
   * @example new sb.DataFrame([{ city: 'Oslo', n: 3 }]).shape // [1, 2]
   */
  new <Row extends object>(
    data: readonly Row[] | DataFrame<Row>,
    options?: Keeping<DataFrameOptions>,
  ): DataFrame<Row>;
  /**
   * From columns by name: lists, Series, which are aligned by label, or single values. The data is copied.
   * @example new sb.DataFrame({ city: ['Oslo', 'Lima'], n: [3, 7] }).shape // [2, 2]
   */
  new <Data extends Record<string, unknown>>(
    data: Data,
    options?: Keeping<DataFrameOptions>,
  ): DataFrame<{ -readonly [K in keyof Data]: string extends K ? unknown : ColumnCells<Data[K]> }>;
  new <Row = AnyRow>(data?: unknown, options?: DataFrameOptions): DataFrame<Row>;
}

export const Series = Object.assign(SeriesClass, {
  fromArrow: seriesFromArrow,
}) as SeriesConstructor;
export const DataFrame = Object.assign(DataFrameClass, { fromArrow }) as DataFrameConstructor;
