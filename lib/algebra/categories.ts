import { type CategoryType, category } from '../types/dtype.js';
import { cast } from './cast.js';
import type { Expr } from './expr.js';
import { indexFrame } from './frame.js';
import { notna } from './functions.js';
import { filter } from './operators/filter.js';
import { groupby } from './operators/groupby.js';
import { sortBy } from './operators/sort-by.js';

/** The type whose categories are a single column's distinct values, sorted. They stay a plan. */
export function categoriesIn(column: Expr, ordered = false): CategoryType {
  const { keys } = groupby([column]);
  const present = filter(indexFrame(keys, [null]), notna(keys[0]));
  const [values] = sortBy(present, [{ key: present.index[0] }]).index;
  return category({ values }, ordered);
}

/** A single column as a categorical. One that already is keeps its categories. */
export function categorize(column: Expr): Expr {
  return column.type.kind === 'category' ? column : cast(column, categoriesIn(column));
}
