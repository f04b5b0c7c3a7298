// Aggregates of groups that are more than one reducer of one column.

import { decategorize } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, indexFrame, withColumns } from '../../algebra/frame.js';
import { compare, ifElse, logical, notna } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { concatRows } from '../../algebra/operators/concat.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { lookup } from '../../algebra/operators/join.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { sortBy } from '../../algebra/operators/sort-by.js';
import { gather, literal, over, rowNumbers } from '../../algebra/primitives.js';
import { singleColumns } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { alignColumns } from '../align.js';
import { conform } from '../conform.js';
import { isMeasure, measures } from '../describe.js';
import { checkedPlace, labelsAt } from '../extremes.js';
import { cellsDown } from '../reduce.js';
import type { Results, Summary } from '../summaries.js';
import { aggregateEach, byGroup, type GroupReducer, labelsBelow, reduced } from './aggregate.js';
import { type Grouping, type Groups, groupsOf, isCategorical } from './groups.js';

export function isExtreme(name: unknown): name is 'idxmin' | 'idxmax' {
  return name === 'idxmin' || name === 'idxmax';
}

/** The position of the row where each group first has its extreme. */
export function placeOfExtreme(name: 'idxmin' | 'idxmax', skipna: boolean): GroupReducer {
  return ({ aggregate }, run) => {
    const place = aggregate(name === 'idxmin' ? 'argmin' : 'argmax', [
      run,
      rowNumbers(rowsOf(run)),
    ]);
    return checkedPlace(place, cellsDown(aggregate, run), skipna);
  };
}

/** The label of that row. */
export function* labelsOfExtremes(
  frame: Frame,
  grouping: Grouping,
  place: GroupReducer,
): Task<Frame> {
  const places = aggregateEach(frame, grouping, place);
  const runs = frame.index.length > 1 ? singleColumns(places.columns) : places.columns;
  const columns: Expr[] = [];
  for (const run of runs) columns.push(yield* labelsAt(frame, run));
  return { ...places, columns };
}

/** For each group, one row from each of `tables`, under a last level that has a label for each. */
function interleaved(
  { axis }: Groups,
  tables: readonly Expr[][],
  level: Labels,
  labels: Labels,
): Frame {
  if (tables.length === 0)
    throw new ValueError('expected at least one quantile or column, found none');
  const numbered = (columns: Expr[], t: number): Frame => ({
    ...withColumns(axis, columns, labels),
    index: [rowNumbers(axis.rows), over(axis.rows, literal(t))],
  });
  const stacked = concatRows(tables.map(numbered));
  const result = sortBy(stacked, [{ key: stacked.index[0] }]);
  const [group, table] = result.index;
  return toLabels(
    result,
    [
      ...axis.index.map((key) => gather(key, group)),
      ...level.levels.map((part) => gather(part, table)),
    ],
    [...axis.indexNames, ...level.names],
  );
}

/** A row for each group and each summary. */
export function summarizeGroups(
  frame: Frame,
  grouping: Grouping,
  summaries: readonly Summary[],
): Frame {
  const groups = groupsOf(grouping);
  const tables = summaries.map(([, reducer]) => reduced(frame, groups, byGroup(reducer)));
  return interleaved(groups, tables, Labels.of(summaries.map(([name]) => name)), frame.labels);
}

export interface Pairing {
  readonly fn: 'corr' | 'cov';
  readonly ddof?: number;
  /** A group with fewer rows on which both are present gives a missing value. */
  readonly minPeriods?: number | null;
}

/** How each column of a run varies with the single column `other`. */
export function pairedWith(other: Expr, { fn, ddof = 1, minPeriods }: Pairing): GroupReducer {
  return ({ aggregate }, run) => {
    const result = aggregate(fn, [run, other], { ddof });
    if (!minPeriods) return result;
    const pairs = aggregate('sum', [logical('and', notna(run), notna(other))]);
    return ifElse(compare('lt', pairs, literal(minPeriods)), literal(null), result);
  };
}

/** Each column with its namesake. Unless `drop`, those that have none follow, with no value. */
export function* pairedByName(
  frame: Frame,
  other: Frame,
  grouping: Grouping,
  pairing: Pairing,
  drop: boolean,
): Task<Frame> {
  const groups = groupsOf(grouping);
  const [left, right] = alignColumns(frame, yield* conform(other, frame), { join: 'inner' });
  const partners = singleColumns(right.columns);
  const shared = singleColumns(left.columns).map((column, j) =>
    pairedWith(partners[j], pairing)(groups, column),
  );
  const all = drop ? [] : alignColumns(frame, other, { join: 'outer' })[0].labels.values;
  const alone = all.filter((label) => left.labels.positionsOf(label).length === 0);
  return withColumns(
    groups.axis,
    [...shared, ...alone.map(() => literal(null))],
    left.labels.append(alone),
  );
}

/** Each group's matrix of every column with every column. */
export function pairMatrices(frame: Frame, grouping: Grouping, pairing: Pairing): Frame {
  const groups = groupsOf(grouping);
  const tables = singleColumns(frame.columns).map((column) =>
    reduced(frame, groups, pairedWith(column, pairing)),
  );
  return interleaved(groups, tables, frame.labels, frame.labels);
}

/** Of values that are as frequent, the top is the first to appear, or the first category. */
function frequencies(grouping: Grouping, groups: Groups, column: Expr): Results {
  const pairs = groupby([column, ...grouping.keys]);
  const found = indexFrame([pairs.aggregate('count', [column]), ...pairs.keys], []);
  const { rows, index } = isCategorical(column) ? sortBy(found, [{ key: pairs.keys[0] }]) : found;
  const [counts, values, ...keys] = index;
  const perGroup = groupby(keys);
  const { positions } = lookup(groups.axis.index, perGroup.keys);
  const best = gather(perGroup.aggregate('argmax', [counts, rowNumbers(rows)]), positions);
  const most = gather(counts, best);
  return [
    ['count', groups.aggregate('count', [column])],
    ['unique', groups.aggregate('nunique', [column], { dropna: true })],
    ['top', decategorize(gather(values, best))],
    ['freq', ifElse(compare('gt', most, literal(0)), most, literal(null))],
  ];
}

/** `describe`, as a row for each group. Several columns get a level of labels of their own. */
export function describeGroups(
  frame: Frame,
  grouping: Grouping,
  percentiles: readonly number[],
  ndim: 1 | 2,
): Frame {
  const groups = groupsOf(grouping);
  const each = singleColumns(frame.columns).map((column) =>
    isMeasure(column.type)
      ? measures(groups, column, percentiles)
      : frequencies(grouping, groups, column),
  );
  const columns = each.flatMap((results) => results.map(([, result]) => result));
  if (ndim === 1)
    return withColumns(groups.axis, columns, Labels.of(each[0].map(([name]) => name)));
  const places = each.flatMap((results, position) => results.map(([name]) => ({ position, name })));
  return withColumns(groups.axis, columns, labelsBelow(frame.labels, places));
}
