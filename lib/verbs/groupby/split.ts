// The groups as frames of their own, for callbacks. The rows are sorted once, and each group is a slice.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, indexFrame, seriesOver } from '../../algebra/frame.js';
import { notna } from '../../algebra/functions.js';
import { rowsFrom } from '../../algebra/in-memory.js';
import { filter } from '../../algebra/operators/filter.js';
import { maskRows, maskSlice } from '../../algebra/operators/mask.js';
import { sortBy } from '../../algebra/operators/sort-by.js';
import { rowNumbers } from '../../algebra/primitives.js';
import type { Task } from '../../engine/task.js';
import { currentRunner } from '../../planner/engines.js';
import { confirmTypes } from '../../planner/guesses.js';
import { cacheCells, collect, read } from '../../planner/look.js';
import type { Label } from '../../values/value.js';
import { type Grouping, groupNumbers, groupsOf, sizesOf } from './groups.js';

/** A frame's rows, group by group. */
export interface Runs {
  /** Each group's size, labelled by its keys. */
  readonly axis: Frame;
  /** The rows that are in a group. */
  readonly sorted: Frame;
}

export interface Split extends Runs {
  /** Where each of the sorted rows was. */
  readonly origins: Expr;
}

/** What is needed to call a function on each group. */
export interface Slices extends Runs {
  /** Each group's key; of several keys, an array. */
  readonly names: readonly Label[];
  /** Where each group starts in `sorted`, and then where the last ends. */
  readonly starts: readonly number[];
}

/** The positions of the rows that are in a group, group by group. */
export function groupOrder(numbers: Expr): Expr {
  const numbered = indexFrame([numbers, rowNumbers(rowsOf(numbers))], [null, null]);
  const grouped = filter(numbered, notna(numbers));
  return sortBy(grouped, [{ key: grouped.index[0] }]).index[1];
}

/** All in memory. */
export function* split(frame: Frame, grouping: Grouping): Task<Split & Slices> {
  const groups = yield* splitBy(collect, frame, grouping);
  return { ...groups, ...(yield* slicesOf(groups)) };
}

/** For a udf. On a cluster the rows stay there, and so do the groups' keys and sizes. */
export function splitInPlace(frame: Frame, grouping: Grouping): Task<Split> {
  function* cached(frames: readonly Frame[]): Task<Frame[]> {
    for (const each of frames) yield* cacheCells(each);
    return [...frames];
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
  return { axis, sorted: { ...sorted, columns: columns.slice(1) }, origins: columns[0] };
}

/** Where each of some consecutive runs starts, and then where the last ends. */
export function startsOf(sizes: readonly unknown[]): number[] {
  const starts = [0];
  for (const size of sizes) starts.push(starts[starts.length - 1] + (size as number));
  return starts;
}

export function* slicesOf({ axis, sorted }: Runs): Task<Slices> {
  const [sizes, ...keys] = yield* read([...axis.columns, ...axis.index]);
  const names = (keys.length === 1 ? keys[0] : rowsFrom(keys, sizes.length)) as Label[];
  return { axis, sorted, names, starts: startsOf(sizes) };
}

export function groupAt({ sorted, starts }: Slices, group: number): Frame {
  return maskSlice(sorted, starts[group], starts[group + 1]);
}
