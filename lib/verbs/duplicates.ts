// Rows whose keys another row has too. Missing keys are equal to each other.
import type { Expr } from '../algebra/expr.js';
import { type Frame, indexFrame } from '../algebra/frame.js';
import { compare } from '../algebra/functions.js';
import { filter } from '../algebra/operators/filter.js';
import { groupby } from '../algebra/operators/groupby.js';
import { maskRows } from '../algebra/operators/mask.js';
import { sortOrder } from '../algebra/operators/sort-by.js';
import { gather, groupIds, literal, rowNumbers } from '../algebra/primitives.js';
import { singleColumns } from '../algebra/runs.js';
import { selectColumns } from './columns.js';
import { sizesOf } from './groupby/groups.js';

/** Which of the rows with the same keys is not a duplicate. With `false`, none. */
export type Keep = 'first' | 'last' | false;

/** The columns that rows are compared by. Rows with no columns are all different. */
export function comparedColumns(frame: Frame, subset?: readonly unknown[]): Expr[] {
  const { columns } = subset ? selectColumns(frame, subset) : frame;
  return columns.length > 0 ? singleColumns(columns) : [rowNumbers(frame.rows)];
}

/** Whether each row is a duplicate. */
export function duplicated({ rows }: Frame, keys: readonly Expr[], keep: Keep): Expr {
  const { aggregate } = groupby(keys);
  const ids = groupIds(keys);
  if (!keep) return gather(compare('gt', sizesOf(aggregate, rows), literal(1)), ids);
  const numbers = rowNumbers(rows);
  return compare('ne', gather(aggregate(keep, [numbers]), ids), numbers);
}

export function dropDuplicates(frame: Frame, keys: readonly Expr[], keep: Keep = 'first'): Frame {
  const { rows, aggregate } = groupby(keys);
  const positions = aggregate(keep || 'first', [rowNumbers(frame.rows)]);
  // Groups come in order of first appearance, so their first rows are in order already.
  if (keep === 'first') return maskRows(frame, positions);
  if (keep === 'last')
    return maskRows(frame, gather(positions, sortOrder(rows, [{ key: positions }])));
  const alone = compare('eq', sizesOf(aggregate, frame.rows), literal(1));
  return maskRows(frame, filter(indexFrame([positions], [null]), alone).index[0]);
}

/** Each row label once, in order of first appearance. */
export function uniqueLabels({ index, indexNames }: Frame): Frame {
  return indexFrame(groupby(index).keys, indexNames);
}
