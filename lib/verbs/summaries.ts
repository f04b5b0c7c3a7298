// Several reductions at once, as a table with a row for each.
import type { Expr } from '../algebra/expr.js';
import { type Frame, withColumns } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { concatenation } from '../algebra/operators/concat.js';
import { eachRun } from '../algebra/operators/map.js';
import { maskSlice } from '../algebra/operators/mask.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { literal, over, zip } from '../algebra/primitives.js';
import type { Rows } from '../algebra/rows.js';
import { singleColumns } from '../algebra/runs.js';
import { labelKey } from '../values/label-key.js';
import type { Label } from '../values/value.js';
import { cellsAcross, cellsDown, type Reducer } from './reduce.js';

/** A reduction, and the label of its results. */
export type Summary = readonly [name: Label, reducer: Reducer];

/** One run's results by name. Each is a constant, or over one row. */
export type Results = readonly (readonly [name: Label, result: Expr])[];

/** A row for each name, and a run for each list of results, which has one for each name. */
function tableOf(one: Rows, names: readonly Label[], results: Expr[][], labels: Labels): Frame {
  const { rows, stack } = concatenation(names.map(() => one));
  const index = [zip(rows, Labels.of(names).levels[0])];
  return { rows, columns: results.map(stack), labels, index, indexNames: [null] };
}

/** The same reductions of every column, in one pass. */
export function summarizeColumns(frame: Frame, summaries: readonly Summary[]): Frame {
  if (summaries.length === 0) return { ...maskSlice(frame, 0, 0), indexNames: [null] };
  const { rows, aggregate } = reductionOf(frame.rows);
  const results = eachRun(frame, (run) =>
    summaries.map(([, reducer]) => over(rows, reducer(cellsDown(aggregate, run)), run.width)),
  );
  return tableOf(
    rows,
    summaries.map(([name]) => name),
    results,
    frame.labels,
  );
}

/** The same reductions of every row: a column for each. */
export function summarizeRows(frame: Frame, summaries: readonly Summary[]): Frame {
  const cells = cellsAcross(frame);
  const columns = summaries.map(([, reducer]) => reducer(cells));
  return withColumns(frame, columns, Labels.of(summaries.map(([name]) => name)));
}

/** The names that some lists have, once each, in order of appearance. */
export function namesIn(lists: readonly Results[]): Label[] {
  return [...new Map(lists.flat().map(([name]) => [labelKey(name), name])).values()];
}

/** Runs that have different results. A cell is missing where its run has none of that name. */
export function tabulate(
  one: Rows,
  runs: readonly Results[],
  labels: Labels,
  names = namesIn(runs),
): Frame {
  const inOrder = (results: Results): Expr[] => {
    const byName = new Map(results.map(([name, result]) => [labelKey(name), result]));
    return names.map((name) => byName.get(labelKey(name)) ?? literal(null));
  };
  return tableOf(one, names, runs.map(inOrder), labels);
}

/** Each column by its own list of reductions, in one pass. */
export function summarizeEach(
  frame: Frame,
  summaries: readonly (readonly Summary[])[],
  names?: Label[],
): Frame {
  const { rows, aggregate } = reductionOf(frame.rows);
  let position = 0;
  const results = eachRun(
    { ...frame, columns: singleColumns(frame.columns) },
    (column): Results =>
      summaries[position++].map(([name, reducer]) => [name, reducer(cellsDown(aggregate, column))]),
  );
  return tabulate(rows, results, frame.labels, names);
}
