// One piece of a udf's work, and its outcome. Both are plain data, so any thread or machine can take it.
import type { PackedColumn, PackedFrame, PackedValue } from './parcel.js';

export interface UdfCall {
  /** The function, as JavaScript. */
  readonly source: string;
  /** Its arguments after the first. */
  readonly args: PackedValue;
  /** What it is called on. `whole` is once, on all of a Series. */
  readonly each: 'cell' | 'row' | 'column' | 'group' | 'whole';
  /** For cells: a missing one stays missing. */
  readonly skipsMissing?: boolean;
  /** For rows and columns: each is a plain array. */
  readonly raw?: boolean;
  /** For groups: 1 if each is a Series. */
  readonly ndim?: 1 | 2;
  /** For groups: the method that was called, which says how a step puts its results together. */
  readonly method?: GroupMethod;
  /** For rows: the same. */
  readonly resultType?: 'expand' | 'broadcast';
}

export type GroupMethod = 'transform' | 'apply' | 'filter';

export interface UdfStep extends UdfCall {
  readonly frame: PackedFrame;
  /** The size of each group in `frame`, labelled by its keys. */
  readonly axis?: PackedFrame;
}

/** What one call gave. */
export type UdfResult = PackedValue | PackedObject;

export interface PackedObject {
  readonly as: 'Series' | 'DataFrame';
  readonly frame: PackedFrame;
}

export interface UdfFailure {
  readonly name: string;
  readonly message: string;
  readonly stack?: string;
  /** Its own properties, such as `code`. */
  readonly details?: object;
}

export type PackedCells =
  /** If they are `whole`, they are floats only so that -0 keeps its sign. */
  | { readonly column: PackedColumn; readonly whole: boolean }
  /** How many there were, if all are missing. */
  | { readonly missing: number };

/** Lists of one length, or Series with the same labels, as the rows of a table. */
export interface PackedTable {
  readonly columns: readonly PackedCells[];
  /** Each row's dtype, or any text for a list; missing where the result was. */
  readonly dtypes: PackedCells;
  /** The first row that is missing, or -1. */
  readonly firstGap: number;
  /** Of Series: their labels, and their name if they share one. */
  readonly heading?: { readonly labels: PackedFrame; readonly name: PackedValue };
}

export type UdfOutcome =
  | PackedCells
  | { readonly table: PackedTable }
  | { readonly joined: PackedObject & { readonly groups: number; readonly aligned: boolean } }
  | { readonly results: readonly UdfResult[] }
  | { readonly failure: UdfFailure };
