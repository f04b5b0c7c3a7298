// Columns, frames and values as plain data, which a structured clone carries to another thread or machine.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { columnOf, refersToHeap, valuesOf } from '../../algebra/in-memory.js';
import { Labels } from '../../algebra/labels.js';
import { rowNumbers, stored } from '../../algebra/primitives.js';
import { type Rows, tableRows } from '../../algebra/rows.js';
import { chunksOf, encodeColumn } from '../../columns/encode.js';
import { viewAs } from '../../columns/typed-arrays.js';
import { addon, type Buffers, native } from '../../engine/addon.js';
import { importColumn } from '../../engine/local.js';
import { DTypeError } from '../../errors.js';
import type { Slice } from '../../planner/partitioned/workspace.js';
import { category, type DType, OBJECT } from '../../types/dtype.js';
import { typeNamed } from '../../types/spelling.js';
import { quote } from '../../values/describe.js';
import { isPlainObject, type Label, Tuple } from '../../values/value.js';

type PackedType = string | { readonly categories: PackedColumn; readonly ordered: boolean };

export interface PackedColumn {
  readonly type: PackedType;
  readonly width: number;
  readonly length: number;
  /** Arrow's buffers; or values, for `object` cells that refer to this thread's heap. */
  readonly cells:
    | { readonly chunks: Buffers[] }
    | { readonly start: number; readonly step: number }
    /** They travel by themselves, and this is their place among those that do. */
    | { readonly apart: number }
    | { readonly values: readonly PackedValue[] };
}

/** Finds the cells that a column was packed without. */
export type Fetch = (
  apart: number,
  column: { rows: Rows; type: DType; packed: PackedColumn },
) => Expr;

export interface PackedFrame {
  readonly length: number;
  readonly columns: readonly PackedColumn[];
  readonly index: readonly PackedColumn[];
  readonly labels: readonly PackedColumn[];
  /** Those of the row labels' levels, and of the column labels'. */
  readonly names: readonly [PackedValue, PackedValue];
}

export type PackedValue =
  | { readonly as: 'itself'; readonly value: unknown }
  | { readonly as: 'cell'; readonly cell: PackedColumn }
  | { readonly as: keyof typeof CONTAINERS; readonly items: readonly PackedValue[] };

const CONTAINERS = {
  list: (items: unknown[]) => items,
  tuple: (items: unknown[]) => Tuple.from(items),
  set: (items: unknown[]) => new Set(items),
  map: (items: unknown[]) => new Map(items as [unknown, unknown][]),
  dict: (items: unknown[]) => Object.fromEntries(items as [string, unknown][]),
};

function isClonedFaithfully(value: unknown): boolean {
  if (Object(value) !== value) return typeof value !== 'symbol';
  return ArrayBuffer.isView(value) || value instanceof RegExp || value?.constructor === Date;
}

export function packValue(value: unknown): PackedValue {
  const holding = (as: keyof typeof CONTAINERS, items: Iterable<unknown>): PackedValue => ({
    as,
    items: Array.from(items, packValue),
  });
  if (isClonedFaithfully(value)) return { as: 'itself', value };
  if (Array.isArray(value)) return holding(value instanceof Tuple ? 'tuple' : 'list', value);
  if (value instanceof Set) return holding('set', value);
  if (value instanceof Map) return holding('map', value);
  if (isPlainObject(value)) return holding('dict', Object.entries(value));
  // Times, durations, periods and intervals are cells that refer to nothing.
  const cell = encodeColumn([value], OBJECT);
  if (!cell.heaps) return { as: 'cell', cell: packColumn(stored(tableRows(1), cell, OBJECT)) };
  throw new DTypeError(`udf: ${quote(value)} cannot go to or from a worker. Only plain data can.`);
}

export function unpackValue(packed: PackedValue): unknown {
  if (packed.as === 'itself') return packed.value;
  if (packed.as === 'cell') return valuesOf(unpackColumn(packed.cell))[0];
  return CONTAINERS[packed.as](packed.items.map(unpackValue));
}

function packType(type: DType): PackedType {
  if (type.kind !== 'category') return type.name;
  return { categories: packColumn(type.categories.values), ordered: type.ordered };
}

function unpackType(packed: PackedType): DType {
  if (typeof packed === 'string') return typeNamed(packed);
  return category({ values: unpackColumn(packed.categories) }, packed.ordered);
}

function packCells(
  expr: Expr,
  apart: Slice[] | undefined,
  first: number,
  length: number,
): PackedColumn['cells'] {
  if (expr.op === 'range') return { start: expr.start + expr.step * first, step: expr.step };
  const column = columnOf(expr as Expr<'stored'>);
  if (refersToHeap(expr, column)) return { values: valuesOf(expr, first, length).map(packValue) };
  if (apart) return { apart: apart.push({ table: [column], start: first, count: length }) - 1 };
  const { id, width } = column;
  const read = (at: number, count: number): Buffers => {
    const cells = native(() => addon.readColumn(id, first + at / width, count / width, true));
    return cells.bytes ? { ...cells, values: viewAs('int32', cells.values) } : cells;
  };
  return { chunks: chunksOf(length * width, width, read) };
}

/**
 * Some rows of an expression that has been computed.
 * @param apart Takes the cells that need not be copied. Without it, all must be in memory.
 */
export function packColumn(
  expr: Expr,
  apart?: Slice[],
  first = 0,
  length = rowsOf(expr).length as number,
): PackedColumn {
  return {
    type: packType(expr.type),
    width: expr.width,
    length,
    cells: packCells(expr, apart, first, length),
  };
}

export function unpackColumn(
  packed: PackedColumn,
  rows: Rows = tableRows(packed.length),
  fetch?: Fetch,
): Expr {
  const { cells, width } = packed;
  if ('step' in cells) return rowNumbers(rows, cells.start, cells.step);
  const type = unpackType(packed.type);
  if ('apart' in cells) return (fetch as Fetch)(cells.apart, { rows, type, packed });
  const column =
    'chunks' in cells
      ? importColumn(type.storage, cells.chunks, width)
      : encodeColumn(cells.values.map(unpackValue), type, width);
  return stored(rows, column, type, width);
}

/** The same for a frame. */
export function packFrame(
  frame: Frame,
  apart?: Slice[],
  first = 0,
  length = frame.rows.length as number,
): PackedFrame {
  const pack = (expr: Expr): PackedColumn => packColumn(expr, apart, first, length);
  return {
    length,
    columns: frame.columns.map(pack),
    index: frame.index.map(pack),
    labels: frame.labels.levels.map((level) => packColumn(level)),
    names: [packValue(frame.indexNames), packValue(frame.labels.names)],
  };
}

export function unpackFrame(
  { length, columns, index, labels, names }: PackedFrame,
  fetch?: Fetch,
): Frame {
  const [rows, axis] = [tableRows(length), tableRows(labels[0].length)];
  const [indexNames, levelNames] = names.map(unpackValue) as Label[][];
  return {
    rows,
    columns: columns.map((column) => unpackColumn(column, rows, fetch)),
    index: index.map((level) => unpackColumn(level, rows, fetch)),
    indexNames,
    labels: Labels.fromLevels(
      labels.map((level) => unpackColumn(level, axis)),
      levelNames,
    ),
  };
}
