// The values that there are, and how often each occurs.
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, NO_LABELS, newFrame, seriesOver } from '../algebra/frame.js';
import { arithmetic, coalesce, compare } from '../algebra/functions.js';
import { filter } from '../algebra/operators/filter.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { sortBy } from '../algebra/operators/sort-by.js';
import { gather, literal } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import { singleColumns } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';

import { concatSideBySide } from './concat.js';
import { groupSizes } from './groupby/aggregate.js';
import { type Grouping, groupNumbers, groupsOf } from './groupby/groups.js';

export interface CountOptions {
  /** Fractions of the total, and not counts. */
  readonly normalize: boolean;
  /** By count, and not by first appearance. */
  readonly sort: boolean;
  readonly ascending: boolean;
  /** Leaves out the rows that have a missing value. */
  readonly dropna: boolean;
}

/** An aggregate of a whole column, as a constant. */
function overall(fn: 'sum' | 'max', column: Expr): Expr {
  return gather(reductionOf(rowsOf(column)).aggregate(fn, [column]), literal(0));
}

export function orderedByCount(counts: Frame, { sort, ascending }: CountOptions): Frame {
  return sort ? sortBy(counts, [{ key: counts.columns[0], descending: !ascending }]) : counts;
}

/**
 * How many rows have each combination of some keys. A category that no row has is counted too.
 * @param values With `sort`, ties are in the order of their keys, and not of first appearance.
 */
export function valueCounts(
  frame: Frame,
  values: Pick<Grouping, 'keys' | 'names' | 'sort'>,
  options: CountOptions,
): Frame {
  const { dropna, normalize } = options;
  const sizes = groupSizes(frame, { ...values, dropna, observed: false }, 'count');
  const counts = orderedByCount(sizes, options);
  if (!normalize) return counts;
  const total = overall('sum', sizes.columns[0]);
  return seriesOver(counts, arithmetic('div', counts.columns[0], total), 'proportion');
}

function commonest(frame: Frame, column: Expr, dropna: boolean): Frame {
  const grouping = { keys: [column], names: [null], sort: false, dropna, observed: true };
  const counts = groupSizes(frame, grouping, null);
  const [sizes] = counts.columns;
  const tied = filter(counts, compare('eq', sizes, overall('max', sizes)));
  const { rows, index } = sortBy(tied, [{ key: tied.index[0] }]);
  return newFrame(rows, index, counts.labels);
}

/** Each column's commonest values, in order. A column that has fewer of them ends in missing cells. */
export function* mode(frame: Frame, dropna: boolean): Task<Frame> {
  const each = singleColumns(frame.columns).map((column) => commonest(frame, column, dropna));
  if (each.length === 0) return newFrame(tableRows(0), [], NO_LABELS);
  const joined = each.length === 1 ? each[0] : yield* concatSideBySide(each);
  return newFrame(joined.rows, joined.columns, frame.labels);
}

/** Each row's place among the distinct `keys`, or -1 if it is dropped; and those keys. */
export function factorize(
  keys: readonly Expr[],
  { sort, dropna }: { sort: boolean; dropna: boolean },
): { codes: Expr; uniques: Frame } {
  const grouping = { keys, names: keys.map(() => null), sort, dropna, observed: true };
  const groups = groupsOf(grouping);
  return { codes: coalesce(groupNumbers(grouping, groups), literal(-1)), uniques: groups.axis };
}
