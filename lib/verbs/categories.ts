// Reading and changing the categories of a categorical Series.
import { cast } from '../algebra/cast.js';
import { listedCategories } from '../algebra/categories.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, indexFrame, withColumns } from '../algebra/frame.js';
import { coalesce, compare, ifElse, isna, logical, notna } from '../algebra/functions.js';
import { filter } from '../algebra/operators/filter.js';
import { groupby } from '../algebra/operators/groupby.js';
import { lookup } from '../algebra/operators/join.js';
import { literal, retype, rowNumbers } from '../algebra/primitives.js';
import { refuseWhere } from '../algebra/refuse.js';
import type { Task } from '../engine/task.js';
import { DTypeError, ValueError } from '../errors.js';
import { read } from '../planner/look.js';
import { type CategoryType, category, INT32, isInteger } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { labelKey } from '../values/label-key.js';
import type { Label } from '../values/value.js';

export function categoryTypeOf({ columns: [{ type }] }: Frame): CategoryType {
  if (type.kind === 'category') return type;
  throw new DTypeError(
    `cat needs a categorical, found ${type.name}. Use astype('category') first.`,
  );
}

export function categoriesOf(series: Frame): Frame {
  return indexFrame([categoryTypeOf(series).categories.values], [null]);
}

/** Each cell's place among the categories, and -1 where it is missing. */
export function codesOf(series: Frame): Expr {
  return coalesce(retype(series.columns[0]), literal(-1));
}

/** The reverse of `codesOf`. */
export function fromCodes(codes: Expr, type: CategoryType): Expr {
  const count = rowsOf(type.categories.values).length as number;
  const empty = codes.rows?.length === 0;
  if (!isInteger(codes.type) && !empty)
    throw new DTypeError(`expected integer codes, found ${codes.type.name}`);
  const narrow = cast(codes, INT32);
  const outside = [
    isna(narrow),
    compare('lt', narrow, literal(-1)),
    compare('ge', narrow, literal(count)),
  ];
  const cells = retype(ifElse(compare('lt', narrow, literal(0)), literal(null), narrow), type);
  return refuseWhere(
    outside.reduce((a, b) => logical('or', a, b)),
    cells,
    {
      message: `expected codes from -1 to ${count - 1}, found {}`,
      culprit: narrow,
    },
  );
}

/** Gives new categories from the old. It throws if they do not suit. */
export type Change = (categories: readonly Label[]) => readonly Label[];

/** Cells keep their values, and are missing where those are no longer categories. */
export function* setCategories(series: Frame, change: Change, ordered?: boolean): Task<Frame> {
  const type = categoryTypeOf(series);
  const [old] = yield* read([type.categories.values]);
  const changed = listedCategories(change(old as Label[]), ordered ?? type.ordered);
  return withColumns(series, [cast(series.columns[0], changed)]);
}

/** Cells keep their codes. */
export function* renameCategories(series: Frame, change: Change): Task<Frame> {
  const type = categoryTypeOf(series);
  const [old] = yield* read([type.categories.values]);
  const names = change(old as Label[]);
  if (names.length !== old.length) {
    throw new ValueError(
      `expected ${old.length} names, one for each category, found ${names.length}`,
    );
  }
  return withColumns(series, [retype(series.columns[0], listedCategories(names, type.ordered))]);
}

/** Cells keep their codes, and are missing where the list is too short for those. */
export function replaceCategories(series: Frame, list: readonly Label[], ordered?: boolean): Frame {
  const type = listedCategories(list, ordered ?? categoryTypeOf(series).ordered);
  const codes = retype(series.columns[0]);
  const kept = ifElse(compare('lt', codes, literal(list.length)), codes, literal(null));
  return withColumns(series, [retype(kept, type)]);
}

export function removeUnusedCategories(series: Frame): Frame {
  const { ordered } = categoryTypeOf(series);
  const all = categoriesOf(series);
  const used = lookup([rowNumbers(all.rows)], groupby([retype(series.columns[0])]).keys);
  const [values] = filter(all, notna(used.positions)).index;
  return withColumns(series, [cast(series.columns[0], category({ values }, ordered))]);
}

export function without(removed: readonly Label[]): Change {
  return (categories) => {
    const [known, gone] = [categories, removed].map((list) => new Set(list.map(labelKey)));
    const stranger = removed.find((value) => value !== null && !known.has(labelKey(value)));
    if (stranger !== undefined)
      throw new ValueError(`${quote(stranger)} is not one of the categories`);
    return categories.filter((value) => !gone.has(labelKey(value)));
  };
}

export function reorderedAs(order: readonly Label[]): Change {
  return (categories) => {
    const [forgotten] = without(order)(categories);
    if (forgotten !== undefined)
      throw new ValueError(`the new order lacks the category ${quote(forgotten)}`);
    return order;
  };
}
