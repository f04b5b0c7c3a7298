// From long to wide: levels of the row labels become levels of the column labels.
import { aggregatorOver } from '../../algebra/aggregates.js';
import { cast } from '../../algebra/cast.js';
import { type Expr, newKeyTable, rowsOf } from '../../algebra/expr.js';
import { type Frame, indexFrame, labelsFrame } from '../../algebra/frame.js';
import { ifElse, isna } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { join, lookup } from '../../algebra/operators/join.js';
import { maskRows } from '../../algebra/operators/mask.js';
import { sortOrder } from '../../algebra/operators/sort-by.js';
import { gather, literal, rowNumbers } from '../../algebra/primitives.js';
import { pickRuns } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { isUnique, materialize, rowLabelsOf } from '../../planner/look.js';
import { INT32 } from '../../types/dtype.js';
import { isMissing, type Label } from '../../values/value.js';
import { checkRoom } from '../room.js';

/** Puts distinct labels in order. They come in order of first appearance. */
export type Arrange = (labels: Frame) => Frame;

export const asTheyAppear: Arrange = (labels) => labels;

/** By some keys over them; by default, by the labels themselves. */
export function sorted(labels: Frame, keys = labels.index, missingFirst = true): Frame {
  return maskRows(
    labels,
    sortOrder(
      labels.rows,
      keys.map((key) => ({ key, missingFirst })),
    ),
  );
}

export interface Spread {
  /** The levels that become columns. Some others must stay. */
  readonly levels: readonly number[];
  readonly rows: Arrange;
  readonly columns: Arrange;
  /** For the cells that no row supplies. */
  readonly fillValue?: unknown;
}

/** The frame's cells and labels, computed now. */
export function* inMemory(frame: Frame): Task<Frame> {
  const exprs = yield* materialize([...frame.columns, ...frame.index]);
  const split = frame.columns.length;
  return {
    ...frame,
    rows: rowsOf(exprs[0]),
    columns: exprs.slice(0, split),
    index: exprs.slice(split),
  };
}

/** Each of `outer` with each of `inner`, as labels with the levels of both. */
function crossed(outer: Labels, inner: Labels): Task<Labels> {
  const { left, right } = join(labelsFrame(outer), labelsFrame(inner), [], [], 'inner');
  return rowLabelsOf(indexFrame([...left.index, ...right.index], [...outer.names, ...inner.names]));
}

/** @param sources For each cell that a column is spread into, the row that supplies it. */
function spreadRun(run: Expr, sources: Expr, fillValue: unknown): Expr {
  const { width } = sources;
  const each = (place: (column: number) => number): number[] =>
    Array.from({ length: width * run.width }, (_, j) => place(j));
  const gathered = gather(run, sources);
  // That keeps the cells of a block's row together, and pandas keeps those of its column.
  const [cells] =
    run.width === 1
      ? [gathered]
      : pickRuns(
          [gathered],
          each((j) => (j % width) * run.width + Math.floor(j / width)),
        );
  if (isMissing(fillValue)) return cells;
  const [absent] =
    run.width === 1 || width === 1
      ? [isna(sources)]
      : pickRuns(
          [isna(sources)],
          each((j) => j % width),
        );
  return ifElse(absent, literal(fillValue), cells);
}

/** The wide frame. Its column labels are the levels that moved, under the old ones unless `series`. */
export function* spread(given: Frame, how: Spread, series = false): Task<Frame> {
  const frame = yield* inMemory(given);
  if (!(yield* isUnique(newKeyTable(frame.rows, frame.index)))) {
    throw new ValueError(
      'cannot reshape: several rows have the same labels. To aggregate them, use pivotTable',
    );
  }
  const kept = [...frame.index.keys()].filter((k) => !how.levels.includes(k));
  const [rowKeys, columnKeys] = [kept, how.levels].map((levels) =>
    levels.map((k) => frame.index[k]),
  );
  const namesOf = (levels: readonly number[]): Label[] => levels.map((k) => frame.indexNames[k]);

  const across = yield* rowLabelsOf(
    how.columns(indexFrame(groupby(columnKeys).keys, namesOf(how.levels))),
  );
  const groups = groupby(rowKeys);
  const width = frame.labels.length * across.length;
  yield* checkRoom(groups.rows, { width, cellBytes: 8, mostRows: frame.rows.length });
  const labels = series ? across : yield* crossed(frame.labels, across);
  const axis = indexFrame(groups.keys, namesOf(kept));
  if (across.length === 0) return { ...axis, labels };

  // One block says which row supplies each cell, whatever the number and the types of the columns.
  const place = { by: lookup(columnKeys, across.levels).positions, width: across.length };
  const found = aggregatorOver(groups.rows, place)('first', [cast(rowNumbers(frame.rows), INT32)]);
  const wide = how.rows({ ...axis, columns: [found], labels: Labels.range(across.length) });
  const columns = frame.columns.map((run) => spreadRun(run, wide.columns[0], how.fillValue));
  return { ...wide, columns, labels };
}
