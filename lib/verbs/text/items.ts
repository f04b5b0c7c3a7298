// What `get`, `len`, `slice` and `join` do to `object` cells: text, lists and structs.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, newFrame, seriesOver } from '../../algebra/frame.js';
import { coalesce, compare, ifElse, isna, logical } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import * as lists from '../../algebra/lists.js';
import { box, tagsOf, unbox } from '../../algebra/objects.js';
import { explode } from '../../algebra/operators/explode.js';
import { filter } from '../../algebra/operators/filter.js';
import { reductionOf } from '../../algebra/operators/reduce.js';
import { literal, whole } from '../../algebra/primitives.js';
import * as strings from '../../algebra/strings.js';
import { TAG } from '../../columns/object-cells.js';
import type { Task } from '../../engine/task.js';
import { DTypeError } from '../../errors.js';
import { materialize } from '../../planner/look.js';
import { BOOL, INT64, OBJECT, STR } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { isPlainObject, isTypedArray } from '../../values/value.js';
import { holdsEverywhere } from '../conform.js';
import { inferObjects } from '../infer.js';
import { eachValue } from './each-value.js';

/** `object` cells as the one type that holds them all, if there is one. */
export function* inferred(cells: Expr): Task<Expr> {
  return (yield* inferObjects(newFrame(rowsOf(cells), [cells], Labels.of([null])))).columns[0];
}

/** Whether the kernels can look into every cell: none is a JavaScript value. */
function areNative(cells: Expr): Task<boolean> {
  const tags = tagsOf(cells);
  const isNot = (tag: number): Expr => compare('ne', tags, literal(tag));
  const opaque = [TAG.reference, TAG.bytes, TAG.map];
  return holdsEverywhere(opaque.map(isNot).reduce((a, b) => logical('and', a, b)));
}

function sizeOf(value: unknown): number | null {
  if (Array.isArray(value) || isTypedArray(value)) return value.length;
  if (value instanceof Map || value instanceof Set) return value.size;
  return isPlainObject(value) ? Object.keys(value).length : null;
}

export function lengths(cells: Expr): Expr {
  if (cells.type.kind === 'str') return strings.textLength(cells);
  if (lists.isSplit(cells)) return lists.listLength(cells);
  const native = coalesce(lists.listLength(cells), strings.textLength(unbox(cells, STR)));
  return coalesce(native, eachValue(ifElse(isna(native), cells, literal(null)), INT64, sizeOf));
}

function itemOf(value: unknown, key: number | string): unknown {
  if (value instanceof Map) return value.get(key);
  if (isPlainObject(value)) return Object.hasOwn(value, key) ? value[key] : null;
  if (typeof key === 'string') return null;
  if (typeof value === 'string') return [...value].at(key);
  return Array.isArray(value) || isTypedArray(value) ? value.at(key) : null;
}

/** The character or the item at a position, or the field of a name. */
export function* itemAt(cells: Expr, key: number | string): Task<Expr> {
  if (typeof key === 'number' && cells.type.kind === 'str') return strings.characterAt(cells, key);
  if (typeof key === 'number' && lists.isSplit(cells)) return lists.textItem(cells, key);
  let items: Expr;
  if (!(yield* areNative(cells))) items = eachValue(cells, OBJECT, (it) => itemOf(it, key));
  else if (typeof key === 'string') items = lists.structField(cells, key);
  else
    items = coalesce(lists.listItem(cells, key), box(strings.characterAt(unbox(cells, STR), key)));
  const typed = yield* inferred(items);
  // With no item to go by it is text, as it would have been straight from a split.
  const unknown = typed.type === OBJECT && (yield* holdsEverywhere(isna(typed)));
  return unknown ? unbox(typed, STR) : typed;
}

export function sliced(cells: Expr, extent: strings.Extent): Expr {
  if (cells.type.kind === 'str') return strings.sliceText(cells, extent);
  return coalesce(
    lists.listSlice(cells, extent),
    box(strings.sliceText(unbox(cells, STR), extent)),
  );
}

/** The items of a list, or the characters of a text, with `separator` between them. */
export function joined(cells: Expr, separator: string): Expr {
  if (cells.type.kind === 'str') return strings.intersperse(cells, separator);
  return coalesce(lists.listJoin(cells, separator), joined(unbox(cells, STR), separator));
}

/** A row for each item of some lists, none for an empty one; and each item's place in its list. */
export function flattened(frame: Frame, cells: Expr): { items: Frame; place: Expr } {
  const filled = filter(
    seriesOver(frame, cells),
    compare('gt', lists.listLength(cells), literal(0)),
  );
  const [kept] = filled.columns;
  const { frame: copies, copy } = explode({ ...filled, columns: [] }, lists.listLength(kept));
  const items = whole({ kind: 'unnest' }, OBJECT, copies.rows, [kept]);
  return { items: seriesOver(copies, items), place: copy };
}

/** The names of the structs' fields, in order of appearance. Any other cell is an error. */
export function* fieldNames(structs: Expr): Task<string[]> {
  const names = new Set<string>();
  const note = (cell: unknown): boolean => {
    if (!isPlainObject(cell))
      throw new DTypeError(`struct: expected cells that are objects, found ${quote(cell)}`);
    for (const name in cell) names.add(name);
    return true;
  };
  // Those that a file gives all have the same fields.
  const alike = yield* areNative(structs);
  const cells = alike ? reductionOf(rowsOf(structs)).aggregate('first', [structs]) : structs;
  yield* materialize([eachValue(cells, BOOL, note)]);
  return [...names];
}
