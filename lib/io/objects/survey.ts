// `object` columns as the sinks can read them, and what they hold.
import type { Expr } from '../../algebra/expr.js';
import { stored, zip } from '../../algebra/primitives.js';
import { type Rows, tableRows } from '../../algebra/rows.js';
import { chunksOf, offsetsOf } from '../../columns/encode.js';
import { encodeCell, encodeItems, Heap, TAG } from '../../columns/object-cells.js';
import { importColumn } from '../../engine/local.js';
import { DEEPEST, type Shape, TRAITS } from '../../engine/shapes.js';
import type { Task } from '../../engine/task.js';
import { DTypeError } from '../../errors.js';
import { drain } from '../../planner/drain.js';
import { read } from '../../planner/look.js';
import { OBJECT } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { type Closed, Interval } from '../../values/interval.js';
import { isList, isPlainObject } from '../../values/value.js';

/** That of a whole column. With `closed`, its structs are the ends of intervals. */
export type ColumnShape = Shape & { readonly closed?: Closed };

export interface Surveyed {
  readonly cells: Expr;
  readonly shape: ColumnShape;
}

export const shows = ({ seen }: Shape, bit: number): boolean => ((seen >> bit) & 1) === 1;

export function unwritable(place: string, problem: string): DTypeError {
  return new DTypeError(`column ${place} ${problem}`);
}

export const TOO_DEEP = `has a value that nests more than ${DEEPEST} deep, or contains itself`;

export function hasReferences(shape: Shape): boolean {
  return shows(shape, TAG.reference) || shape.children.some(hasReferences);
}

/** A cell that has all of a value in its own bytes, and refers to nothing in JavaScript. */
function spelledOut(value: unknown, name: string, heap: Heap, depth = 0): Buffer {
  const container = (tag: number, items: Iterable<unknown>): Buffer => {
    if (depth === DEEPEST) throw unwritable(quote(name), TOO_DEEP);
    const cells = Array.from(items, (item) => spelledOut(item, name, heap, depth + 1));
    return encodeItems(tag, cells);
  };
  if (value instanceof Uint8Array) return Buffer.concat([Buffer.of(TAG.bytes), value]);
  if (isList(value)) return container(TAG.list, value);
  if (value instanceof Map) return container(TAG.map, [...value].flat());
  if (isPlainObject(value)) return container(TAG.struct, Object.entries(value).flat());
  if (value instanceof Interval) return spelledOut({ ...value }, name, heap, depth);
  const cell = encodeCell(value, heap);
  if (cell[0] !== TAG.reference) return cell;
  const problem = `has ${quote(value)}, for which the file has no type`;
  throw unwritable(quote(name), `${problem}. Map such cells to plain values first`);
}

/** The sides that all the values are closed on, if they are intervals that agree. */
function commonSides(values: readonly unknown[]): Closed | undefined {
  const closed = values.find((value) => value instanceof Interval)?.closed;
  const agrees = (value: unknown): boolean =>
    value === null || (value instanceof Interval && value.closed === closed);
  return values.every(agrees) ? closed : undefined;
}

const endsOf = (bin: Interval | null) => bin && { left: bin.left, right: bin.right };

function* withoutReferences(rows: Rows, column: Expr, name: string): Task<Surveyed> {
  const [given] = yield* read([column]);
  const closed = commonSides(given);
  const values = closed ? (given as (Interval | null)[]).map(endsOf) : given;
  const heap = new Heap();
  const chunks = chunksOf(values.length, 1, (first, length) => {
    const cells = values.slice(first, first + length).map((cell) => spelledOut(cell, name, heap));
    return { length, values: offsetsOf(cells, (cell) => cell.length), bytes: Buffer.concat(cells) };
  });
  const cells = zip(rows, stored(tableRows(values.length), importColumn('str', chunks, 1), OBJECT));
  const [shape] = yield* shapesOf(rows, [cells]);
  if (!closed) return { cells, shape };
  // Both ends are of one type. pandas misreads a missing interval of integers.
  const [left, right] = shape.children;
  const asFloats = values.includes(null) ? 1 << TRAITS.fraction : 0;
  const end = { ...left, seen: left.seen | right.seen | asFloats };
  return { cells, shape: { ...shape, children: [end, end], closed } };
}

export function* shapesOf(rows: Rows, columns: readonly Expr[]): Task<Shape[]> {
  if (columns.length === 0) return [];
  return (yield* drain(rows, columns, { kind: 'shapes' })).sinkReport as Shape[];
}

/** For each `object` column, by its position: the cells to write, and their shape. */
export function* surveyObjects(
  rows: Rows,
  columns: readonly Expr[],
  names: readonly string[],
): Task<Map<number, Surveyed>> {
  const positions = [...columns.keys()].filter((j) => columns[j].type.kind === 'object');
  const shapes = yield* shapesOf(
    rows,
    positions.map((j) => columns[j]),
  );
  const surveyed = new Map<number, Surveyed>();
  for (const [k, j] of positions.entries()) {
    const [cells, shape] = [columns[j], shapes[k]];
    surveyed.set(
      j,
      hasReferences(shape) ? yield* withoutReferences(rows, cells, names[j]) : { cells, shape },
    );
  }
  return surveyed;
}
