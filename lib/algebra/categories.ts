import { ValueError } from '../errors.js';
import { type CategoryType, category } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { labelKey } from '../values/label-key.js';
import { cast } from './cast.js';
import type { Expr } from './expr.js';
import { type Frame, indexFrame } from './frame.js';
import { notna } from './functions.js';
import { filter } from './operators/filter.js';
import { groupby } from './operators/groupby.js';
import { sortBy } from './operators/sort-by.js';
import { fromValues, retype } from './primitives.js';

function distinctValues(column: Expr): Frame {
  const { keys } = groupby([column]);
  return filter(indexFrame(keys, [null]), notna(keys[0]));
}

/** The type for a stored dictionary's entries, in their order. Those may repeat, or be missing. */
export function categoriesAsListed(entries: Expr, ordered: boolean): CategoryType {
  return category({ values: distinctValues(entries).index[0] }, ordered);
}

/** The type whose categories are a single column's distinct values, sorted. They stay a plan. */
export function categoriesIn(column: Expr, ordered = false): CategoryType {
  const present = distinctValues(column);
  const [values] = sortBy(present, [{ key: present.index[0] }]).index;
  return category({ values }, ordered);
}

/** The type with these categories, in this order. */
export function listedCategories(list: ArrayLike<unknown>, ordered = false): CategoryType {
  const keys = Array.from(list, labelKey);
  if (keys.includes(null)) throw new ValueError('a category cannot be missing');
  const seen = new Set<unknown>();
  const repeated = keys.findIndex((key) => seen.size === seen.add(key).size);
  if (repeated >= 0)
    throw new ValueError(`categories must be distinct, found ${quote(list[repeated])} twice`);
  const values = fromValues(list);
  const plain = keys.every((key) => typeof key !== 'object' && typeof key !== 'function');
  const fingerprint = plain ? `${values.type.name} ${labelKey(keys)}` : undefined;
  return category({ values, fingerprint }, ordered);
}

/** A single column as a categorical. One that already is keeps its categories, and by default its order. */
export function categorize(column: Expr, ordered?: boolean): Expr {
  const { type } = column;
  if (type.kind !== 'category') return cast(column, categoriesIn(column, ordered));
  return retype(column, category(type.categories, ordered ?? type.ordered));
}
