// Whether two objects are the same, and where they differ.
import { aggregateAcross } from '../algebra/aggregates.js';
import { type Frame, moveFrame, zipFrame } from '../algebra/frame.js';
import { ifElse, not } from '../algebra/functions.js';
import { Labels } from '../algebra/labels.js';
import { concatRows } from '../algebra/operators/concat.js';
import { filter } from '../algebra/operators/filter.js';
import { toLabels } from '../algebra/operators/labels.js';
import { maskColumns } from '../algebra/operators/mask.js';
import { reduce } from '../algebra/operators/reduce.js';
import { sortBy } from '../algebra/operators/sort-by.js';
import { carry, literal, over, rowNumbers } from '../algebra/primitives.js';
import { pairRuns, pickRuns } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { confirmTypes } from '../planner/guesses.js';
import { read } from '../planner/look.js';
import type { Label } from '../values/value.js';
import { mapWith } from './broadcast.js';
import { holdsEverywhere, identical, rowLabelsEqual } from './conform.js';
import type { Axis } from './reduce.js';

/** The same labels, types and cells, where missing equals missing. The names of Series do not count. */
export function* equals(a: Frame, b: Frame, areSeries: boolean): Task<boolean> {
  if (!(areSeries || a.labels.equals(b.labels)) || !(yield* rowLabelsEqual(a, b))) return false;
  yield* confirmTypes([...a.columns, ...b.columns]);
  const pairs = pairRuns(a.columns, zipFrame(b, a.rows).columns);
  if (pairs.some(([x, y]) => x.type.name !== y.type.name)) return false;
  const same = pairs.map(([x, y]) => identical(x, y));
  return same.length === 0 || (yield* holdsEverywhere(aggregateAcross('min', same)));
}

export interface Compare {
  /** Whether the two sides take turns in the rows or in the columns. */
  readonly alignAxis: Axis;
  readonly keepShape: boolean;
  readonly keepEqual: boolean;
  readonly resultNames: readonly Label[];
}

function takingTurnsDown(sides: readonly Frame[], names: readonly Label[]): Frame {
  const numbered = sides.map((side, i) => {
    const { rows, index, indexNames } = side;
    return toLabels(
      side,
      [rowNumbers(rows), ...index, over(rows, literal(names[i]))],
      [...indexNames, null],
    );
  });
  const both = concatRows(numbered);
  return sortBy({ ...both, index: both.index.slice(1) }, [{ key: both.index[0] }]);
}

function takingTurnsAcross(
  [a, b]: readonly Frame[],
  names: readonly Label[],
  areSeries: boolean,
): Frame {
  const { values, length, nlevels } = a.labels;
  const columns = pickRuns(
    [...a.columns, ...b.columns],
    values.flatMap((_, j) => [j, length + j]),
  );
  if (areSeries) return { ...a, columns, labels: Labels.of(names) };
  const labels = values.flatMap((label) =>
    names.map((name) => [...(nlevels > 1 ? (label as Label[]) : [label]), name]),
  );
  return { ...a, columns, labels: Labels.of(labels, [...a.labels.names, null]) };
}

/** The cells that differ, from both sides. */
export function* differences(
  a: Frame,
  b: Frame,
  options: Compare,
  areSeries: boolean,
): Task<Frame> {
  if (!(areSeries || a.labels.equals(b.labels)) || !(yield* rowLabelsEqual(a, b)))
    throw new ValueError(
      'compare: expected the same labels on both sides, in the same order. Call align first.',
    );
  let sides = [a, { ...zipFrame(b, a.rows), labels: a.labels, indexNames: a.indexNames }];
  const differs = mapWith(a, [sides[1]], (x, y) => not(identical(x, y)));
  if (!options.keepEqual)
    sides = sides.map((side) =>
      mapWith(side, [differs], (run, flag) => ifElse(flag, run, literal(null))),
    );
  if (!options.keepShape) {
    const flags = areSeries
      ? [true]
      : (yield* read(reduce(differs, (aggregate, run) => aggregate('max', [run])).columns)).flat();
    const positions = flags.flatMap((flag, j) => (flag ? [j] : []));
    const { rows } = filter(
      a,
      positions.length > 0 ? aggregateAcross('max', differs.columns) : literal(false),
    );
    sides = sides.map((side) =>
      moveFrame(maskColumns(side, positions), rows, (expr) => carry(rows, expr)),
    );
  }
  const { alignAxis, resultNames } = options;
  return alignAxis === 0
    ? takingTurnsDown(sides, resultNames)
    : takingTurnsAcross(sides, resultNames, areSeries);
}
