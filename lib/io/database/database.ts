// What reading and writing need of a database. postgres.ts and sqlite.ts each provide it.
import type { Expr } from '../../algebra/expr.js';
import type { DType } from '../../types/dtype.js';
import type { TimeUnit } from '../../values/time-unit.js';

export interface TableName {
  readonly name: string;
  readonly schema?: string;
}

/** Makes a column of a driver's cells, a batch at a time. */
export interface ColumnReader {
  /** It may overwrite `cells`. */
  batch(cells: unknown[]): Expr;
  /** The whole column, with its final type. There is at least one part, which may be empty. */
  finish(parts: readonly Expr[]): Expr;
}

export interface ResultColumn {
  readonly name: string;
  /** @param verbatim Whether to keep the cells as the database gives them, whatever their type. */
  reader(verbatim: boolean): ColumnReader;
}

/** Is told of a result's columns once, even if it is empty, and gives what takes each of its rows. */
export type RowSink = (columns: readonly ResultColumn[]) => (row: readonly unknown[]) => void;

/** What a table's column holds, as far as that changes how cells are written to it. */
export interface Slot {
  /** A `number` is an int64 or else a float, to which it would round any digits that it is given. */
  readonly kind: 'date' | 'instant' | 'interval' | 'json' | 'array' | 'bytes' | 'number' | 'other';
  /** How many decimals it keeps, of a number or a second, if it rounds. */
  readonly decimals?: number;
  /** What its integers count, if they are durations. */
  readonly unit?: TimeUnit;
}

/** A column's dtype, or for `object` cells, what they are stored as. */
export type Contents = DType | { readonly kind: 'bytes' } | { readonly kind: 'json' };

export interface Load {
  readonly table: TableName;
  /** Each with the SQL type that it has if the table is made. */
  readonly columns: readonly { readonly name: string; readonly type: string }[];
  readonly ifExists: 'fail' | 'replace' | 'append' | 'delete_rows';
  /** Calls `insert` with the columns of each batch, and gives the number of rows. */
  feed(slots: readonly Slot[], insert: (columns: unknown[][]) => Promise<void>): Promise<number>;
}

export interface Database {
  /** Throws unless these names can be stored as they are, and told apart. */
  checkNames(names: readonly string[]): void;
  typeFor(contents: Contents): string;
  /** What the driver is given for a cell or a parameter. Times are text by now. */
  bound(value: unknown): unknown;
  query(text: string, params: object | undefined, sink: RowSink): Promise<void>;
  /** All of it, or none. Gives the number of rows. */
  load(load: Load): Promise<number>;
}
