// Frames from JavaScript values, which are copied at the call.
import type { Expr } from '../algebra/expr.js';
import { type Frame, newFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { fromValues, stored } from '../algebra/primitives.js';
import { type Rows, tableRows } from '../algebra/rows.js';
import { ColumnBuilder } from '../columns/column-builder.js';
import { encodeColumn } from '../columns/encode.js';
import { ValueError } from '../errors.js';
import { OBJECT, STR } from '../types/dtype.js';
import { typeOfValues } from '../types/infer.js';
import { quote } from '../values/describe.js';
import { pythonText } from '../values/python-text.js';
import { isList, isMissing, isTypedArray, type Label, type TypedArray } from '../values/value.js';
import type { Target } from './astype.js';

/** Where the cells go: over some rows, if they must; and the type that they will be converted to. */
export interface Placement {
  readonly rows?: Rows;
  readonly dtype?: Target;
}

/** From this many columns on, rows that are typed arrays make one block. */
const WIDE = 64;

/** Objects and text are made of each value as it was given: beside 2.5, a 1 is still `'1'`. */
export function columnOfList(list: ArrayLike<unknown>, { rows, dtype }: Placement = {}): Expr {
  if (dtype !== STR || isTypedArray(list))
    return fromValues(list, dtype === OBJECT ? OBJECT : undefined, rows);
  return fromValues(
    Array.from(list, (value) => (isMissing(value) ? null : pythonText(value))),
    STR,
    rows,
  );
}

function blockOf(data: readonly TypedArray[], rows: Rows): Expr {
  const [{ length: width, constructor: View }] = data;
  const cells = new (View as Float64ArrayConstructor)(width * data.length);
  data.forEach((row, i) => void cells.set(row as Float64Array, i * width));
  const type = typeOfValues(cells);
  return stored(rows, encodeColumn(cells, type, width), type, width);
}

/** Rows that are arrays. A short one has missing cells. */
export function frameOfRows(
  data: readonly ArrayLike<unknown>[],
  labels?: Labels,
  placement: Placement = {},
): Frame {
  const stray = data.findIndex((row) => !Array.isArray(row) && !isList(row));
  if (stray >= 0)
    throw new ValueError(
      `expected row ${stray} to be an array like the first, found ${quote(data[stray])}`,
    );
  const width = data.reduce((widest, row) => Math.max(widest, row.length), 0);
  if (labels && data.length > 0 && width !== labels.length) {
    throw new ValueError(
      `expected ${labels.length} values in a row, one for each column, found ${width}`,
    );
  }
  const { rows = tableRows(data.length), dtype } = placement;
  const [first] = data;
  const typed =
    isTypedArray(first) &&
    data.every((row) => row.constructor === first.constructor && row.length === width);
  const column = (_: unknown, j: number): Expr => {
    const cells = data.map((row) => row[j]);
    return typed
      ? fromValues(cells, typeOfValues(first), rows)
      : columnOfList(cells, { rows, dtype });
  };
  const columns =
    typed && width >= WIDE
      ? [blockOf(data as TypedArray[], rows)]
      : Array.from({ length: labels?.length ?? width }, column);
  return newFrame(rows, columns, labels ?? Labels.range(width));
}

/**
 * Reads records from `first` on, for as long as they have these keys in this order and hold no
 * surprise, and returns where it stopped. `for...in` reads those faster than any lookup by name.
 */
function readAlike(
  data: readonly unknown[],
  first: number,
  keys: readonly string[],
  builders: readonly ColumnBuilder[],
): number {
  for (let i = first; i < data.length; i++) {
    const record = data[i] as Record<string, unknown>;
    if (typeof record !== 'object') return i;
    let place = 0;
    for (const key in record) {
      if (
        place === keys.length ||
        key !== keys[place] ||
        !builders[place++].setIfUsual(i, record[key])
      )
        return i;
    }
    if (place === 0) return i;
  }
  return data.length;
}

/** Hands each cell to the builder of its key. */
function readRecords(data: readonly unknown[], builderOf: (key: unknown) => ColumnBuilder): void {
  for (let i = 0; i < data.length; ) {
    const record = data[i] as Record<string, unknown>;
    if (typeof record !== 'object' || record === null || Array.isArray(record)) {
      throw new ValueError(
        `expected row ${i} to be an object like the first, found ${quote(record)}`,
      );
    }
    const keys = Object.keys(record);
    const builders = keys.map(builderOf);
    for (let place = 0; place < keys.length; place++) builders[place].set(i, record[keys[place]]);
    if (record instanceof Map) for (const [key, value] of record) builderOf(key).set(i, value);
    i = readAlike(data, i + 1, keys, builders);
  }
}

/** Rows that are objects or Maps. The columns are their keys, in order of first appearance. */
export function frameOfRecords(data: readonly unknown[], placement: Placement = {}): Frame {
  const { rows = tableRows(data.length), dtype } = placement;
  const builders = new Map<unknown, ColumnBuilder>();
  readRecords(data, (key) => {
    if (!builders.has(key)) builders.set(key, new ColumnBuilder(data.length));
    return builders.get(key) as ColumnBuilder;
  });
  const columns = [...builders.values()].map((builder) => {
    if (dtype === STR || dtype === OBJECT) return columnOfList(builder.values(), { rows, dtype });
    const { column, type } = builder.finish();
    return stored(rows, column, type);
  });
  return newFrame(rows, columns, Labels.of([...builders.keys()] as Label[]));
}
