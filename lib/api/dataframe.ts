import type { Label } from '../values/value.js';
import type { IndexLike } from './construct.js';
import type { DTypeLike } from './dtypes.js';
import { dataFrameRecipe, fromDictRecipe, fromRecordsRecipe } from './frame-data.js';
import { NDFrame, wrap } from './labelled.js';
import type { AnyRow } from './typing.js';

export interface DataFrameOptions {
  /** The row labels. By default 0, 1, 2... */
  index?: IndexLike;
  /** The column labels. Of data that has its own, it picks these; one that it lacks is missing. */
  columns?: IndexLike;
  /** The type to convert every column to. */
  dtype?: DTypeLike;
}

/** What each family of methods merges its declarations into. */
export abstract class DataFrameMethods<Row> extends NDFrame {}

/**
 * A table with ordered rows and columns, labels on both, and a type for each column. It never changes:
 * each method returns a new one at once, and the work is done when you look at it or collect it.
 * @example new sb.DataFrame({ city: ['Oslo', 'Lima'], n: [3, 7] }).shape // [2, 2]
 */
export class DataFrame<
  /**
   * A frame goes wherever its row does. The compiler cannot see that through the types that check
   * labels, and would compare frames method by method, without end. So it is declared, once, in a
   * doc comment that reaches the published declarations.
   * @ts-expect-error */
  out Row = AnyRow,
> extends DataFrameMethods<Row> {
  /** Users see the signatures in constructors.ts. */
  constructor(data?: unknown, options?: DataFrameOptions) {
    super(dataFrameRecipe(data, options));
  }

  /**
   * From columns by name or, with `orient: 'index'`, from rows by label.
   * @example sb.DataFrame.fromDict({ r: { a: 1, b: 2 } }, { orient: 'index' }).values // [[1, 2]]
   */
  static fromDict(
    data: Readonly<Record<string, unknown>> | ReadonlyMap<Label, unknown>,
    options?: { orient?: 'columns' | 'index'; dtype?: DTypeLike; columns?: IndexLike },
  ): DataFrame {
    return wrap(DataFrame, fromDictRecipe(data, options)) as DataFrame;
  }

  /**
   * From row objects or row arrays. `index` names the columns that become the row labels.
   * @example sb.DataFrame.fromRecords([{ id: 7, n: 1 }], { index: 'id' }).index.toArray() // [7]
   */
  static fromRecords<Row extends object>(
    data: Iterable<Row>,
  ): DataFrame<Row extends Iterable<unknown> ? AnyRow : Row>;
  static fromRecords(
    data: Iterable<object>,
    options?: {
      index?: Label | IndexLike;
      exclude?: Label | readonly Label[];
      columns?: IndexLike;
    },
  ): DataFrame;
  static fromRecords(data: unknown, options?: unknown): unknown {
    return wrap(DataFrame, fromRecordsRecipe(data, options));
  }

  get ndim(): 2 {
    return 2;
  }
}
