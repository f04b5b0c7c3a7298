// The groups as frames of their own, for callbacks. The rows are sorted once, and each group is a slice.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, indexFrame, seriesOver } from '../../algebra/frame.js';
import { notna } from '../../algebra/functions.js';
import { rowsFrom, valuesOf } from '../../algebra/in-memory.js';
import { filter } from '../../algebra/operators/filter.js';
import { maskRows, maskSlice } from '../../algebra/operators/mask.js';
import { sortBy } from '../../algebra/operators/sort-by.js';
import { rowNumbers } from '../../algebra/primitives.js';
import type { Task } from '../../engine/task.js';
import { currentRunner } from '../../planner/engines.js';
import { confirmTypes } from '../../planner/guesses.js';
import { cacheCells, collect } from '../../planner/look.js';
import type { Label } from '../../values/value.js';
import { type Grouping, groupNumbers, groupsOf, sizesOf } from './groups.js';

/** All in memory, but for the rows of a split that is made in place. */
export interface Split {
  /** A row for each group, labelled by its keys. */
  readonly axis: Frame;
  /** Each group's key; of several keys, an array. */
  readonly names: readonly Label[];
  /** The rows that are in a group, group by group. */
  readonly sorted: Frame;
  /** Where each of those rows was. */
  readonly origins: Expr;
  /** Where each group starts in `sorted`, and then where the last ends. */
  readonly starts: readonly number[];
}

/** The positions of the rows that are in a group, group by group. */
export function groupOrder(numbers: Expr): Expr {
  const numbered = indexFrame([numbers, rowNumbers(rowsOf(numbers))], [null, null]);
  const grouped = filter(numbered, notna(numbers));
  return sortBy(grouped, [{ key: grouped.index[0] }]).index[1];
}

export function split(frame: Frame, grouping: Grouping): Task<Split> {
  return splitBy(collect, frame, grouping);
}

/** For a udf. On a cluster the rows stay there, and only the groups' keys and sizes are fetched. */
export function splitInPlace(frame: Frame, grouping: Grouping): Task<Split> {
  function* cached([axis, sorted]: readonly Frame[]): Task<Frame[]> {
    yield* cacheCells(axis);
    yield* cacheCells(sorted);
    return [...(yield* collect([axis])), sorted];
  }
  return splitBy(currentRunner().home ? cached : collect, frame, grouping);
}

function* splitBy(compute: typeof collect, frame: Frame, grouping: Grouping): Task<Split> {
  yield* confirmTypes([...frame.columns, ...frame.index, ...grouping.keys]);
  const groups = groupsOf(grouping);
  const order = groupOrder(groupNumbers(grouping, groups));
  const moved = maskRows(frame, order);
  const [axis, { columns, ...sorted }] = yield* compute([
    seriesOver(groups.axis, sizesOf(groups.aggregate, frame.rows)),
    { ...moved, columns: [order, ...moved.columns] },
  ]);

  const starts = [0];
  for (const size of valuesOf(axis.columns[0]))
    starts.push(starts[starts.length - 1] + (size as number));
  const keys = axis.index.map((key) => valuesOf(key));
  return {
    axis,
    names: (keys.length === 1 ? keys[0] : rowsFrom(keys, keys[0].length)) as Label[],
    sorted: { ...sorted, columns: columns.slice(1) },
    origins: columns[0],
    starts,
  };
}

/** What is needed to call a function on each group. */
export type Slices = Pick<Split, 'sorted' | 'starts' | 'names'>;

export function groupAt({ sorted, starts }: Slices, group: number): Frame {
  return maskSlice(sorted, starts[group], starts[group + 1]);
}
