// One row for each group.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, seriesOver, withColumns } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { eachRun } from '../../algebra/operators/map.js';
import { over } from '../../algebra/primitives.js';
import type { Label } from '../../values/value.js';
import { cellsDown, type Reducer } from '../reduce.js';
import { type Grouping, type Groups, groupsOf, sizesOf } from './groups.js';

/** Makes a run over the groups from a run over the rows. */
export type GroupReducer = (groups: Groups, run: Expr) => Expr;

export function byGroup(reducer: Reducer): GroupReducer {
  return ({ aggregate }, run) => reducer(cellsDown(aggregate, run));
}

export function reduced(frame: Frame, groups: Groups, reducer: GroupReducer): Expr[] {
  return eachRun(frame, (run) => over(groups.axis.rows, reducer(groups, run), run.width));
}

/** Every column, aggregated in one way. */
export function aggregateEach(frame: Frame, grouping: Grouping, reducer: GroupReducer): Frame {
  const groups = groupsOf(grouping);
  return withColumns(groups.axis, reduced(frame, groups, reducer), frame.labels);
}

export interface Aggregation {
  /** Some of the columns that are grouped. */
  readonly of: Frame;
  readonly reducer: GroupReducer;
}

/** Several aggregations side by side, in one pass. `labels` has one for each column that they give. */
export function aggregateAll(
  aggregations: readonly Aggregation[],
  labels: Labels,
  grouping: Grouping,
): Frame {
  const groups = groupsOf(grouping);
  const columns = aggregations.flatMap(({ of, reducer }) => reduced(of, groups, reducer));
  return withColumns(groups.axis, columns, labels);
}

export function groupSizes({ rows }: Frame, grouping: Grouping, name: Label): Frame {
  const { axis, aggregate } = groupsOf(grouping);
  return seriesOver(axis, sizesOf(aggregate, rows), name);
}

/** Labels for several results from each column: the column's own, and below it the result's name. */
export function labelsBelow(
  labels: Labels,
  results: readonly { readonly position: number; readonly name: Label }[],
): Labels {
  const parts = (label: Label): Label[] => (labels.nlevels > 1 ? (label as Label[]) : [label]);
  return Labels.of(
    results.map(({ position, name }) => [...parts(labels.at(position)), name]),
    [...labels.names, null],
  );
}
