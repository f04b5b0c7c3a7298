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
  /** For groups: the method for which a step joins its results, if they are more than values. */
  readonly joinFor?: 'transform' | 'apply';
}

export interface UdfStep extends UdfCall {
  readonly frame: PackedFrame;
  /** Where each group starts in `frame`, and then where the last ends; and their keys. */
  readonly groups?: { readonly starts: readonly number[]; readonly names: PackedValue };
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

export type UdfOutcome =
  /** The results of calls on cells or rows, if a column holds them with no help from a heap. */
  | { readonly column: PackedColumn }
  /** How many there were, if all are missing. */
  | { readonly missing: number }
  | { readonly joined: PackedObject & { readonly groups: number; readonly aligned: boolean } }
  | { readonly results: readonly UdfResult[] }
  | { readonly failure: UdfFailure };
