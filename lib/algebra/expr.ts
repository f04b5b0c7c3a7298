import type { Column } from '../engine/addon.js';
import type { Params, Sink } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import type { DType } from '../types/dtype.js';
import type { Rows } from './rows.js';
import { newVertex, nextId, type Vertex } from './vertex.js';

/** Work that only JavaScript can do, from a column in memory to a new one of as many rows. */
export type Script = (cells: Column) => Task<Column>;

/** What an expression computes, from its `args` (over its own rows) and `from` (over any). */
export type Form =
  /** A constant. */
  | { readonly op: 'literal'; readonly value: unknown }
  /** `start + step * n` for row `n`. It takes no memory. */
  | { readonly op: 'range'; readonly start: number; readonly step: number }
  /** Cells in memory; none after `dispose()`. */
  | { readonly op: 'stored'; column: Column | undefined }
  /** A constant, on every row. */
  | { readonly op: 'fill' }
  /** The same cells, as another type with the same storage. */
  | { readonly op: 'retype' }
  | { readonly op: 'call'; readonly fn: string; readonly params: Params }
  /** `from[0]` at the positions in `args[0]`. */
  | { readonly op: 'gather' }
  /** The first row of `table` with the keys in `args`. */
  | { readonly op: 'match'; readonly table: KeyTable }
  /** The result of a sink that needs all of `from` at once: a window, a sort order, a transpose. */
  | { readonly op: 'whole'; readonly sink: Sink; readonly script?: Script }
  // The rest are computed by the operator that made their rows.
  /** A scan's column, or one of the position columns of a join or an explode. */
  | { readonly op: 'field'; readonly field: number }
  /** `from[0]`, brought through a mask, filter or join; or a groupby's key; or `from` concatenated. */
  | { readonly op: 'carry' }
  /** With `spread`, the last of `from` says which column of the result each row goes to. */
  | {
      readonly op: 'aggregate';
      readonly fn: string;
      readonly params: Params;
      readonly spread: boolean;
    };

/**
 * A run: `width` columns of one type. An ordinary column is a run of one, and a million columns of a
 * block are still one object.
 */
export type Expr<Op extends Form['op'] = Form['op']> = Vertex & {
  readonly type: DType;
  readonly width: number;
  /** Null for a constant, which fits any rows. */
  readonly rows: Rows | null;
  readonly args: readonly Expr[];
  readonly from: readonly Expr[];
} & Form & { readonly op: Op };

/** Finds rows by their keys: the build side of a join. */
export interface KeyTable extends Vertex {
  readonly op: 'keyTable';
  readonly rows: Rows;
  readonly from: readonly Expr[];
  /** Whether no two rows have the same keys. Known once it has been built. */
  unique: boolean | undefined;
}

interface Operands {
  readonly args?: readonly Expr[];
  readonly from?: readonly Expr[];
  readonly width?: number;
}

type FieldOf<Union> = Union extends unknown ? keyof Union : never;
type AnyForm = Partial<Record<FieldOf<Form>, unknown>>;

const NONE: readonly Expr[] = [];

/** Each has the fields of every form, so that all share a hidden class and V8 reads them directly. */
export function newExpr(form: Form, type: DType, rows: Rows | null, operands: Operands = {}): Expr {
  const { args = NONE, from = NONE, width = 1 } = operands;
  const { op, value, start, step, column, fn, params, table, sink, script, field, spread } =
    form as AnyForm;
  // biome-ignore format: a list of names
  return {
    id: nextId(), runs: 0, kept: undefined, type, width, rows, args, from,
    op, value, start, step, column, fn, params, table, sink, script, field, spread,
  } satisfies Record<FieldOf<Expr>, unknown> as Expr;
}

export function newKeyTable(rows: Rows, keys: readonly Expr[]): KeyTable {
  return { ...newVertex(), op: 'keyTable', rows, from: keys, unique: undefined };
}

/** The rows that all of `exprs` are over, or null if they are constants. */
export function commonRows(exprs: readonly Expr[]): Rows | null {
  let common: Rows | null = null;
  for (const { rows } of exprs) {
    if (common && rows && rows !== common) throw new Error('expressions over different rows');
    common ??= rows;
  }
  return common;
}

/** The rows of an expression that is not a constant. */
export function rowsOf(expr: Expr): Rows {
  if (!expr.rows) throw new Error('a constant has no rows');
  return expr.rows;
}
