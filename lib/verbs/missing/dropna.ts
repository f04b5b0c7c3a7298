// Finding the rows and columns that have their cells.
import { aggregateAcross } from '../../algebra/aggregates.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { arithmetic, compare, ifElse, logical, notna } from '../../algebra/functions.js';
import { filter } from '../../algebra/operators/filter.js';
import { maskColumns, maskRows } from '../../algebra/operators/mask.js';
import { reduce, reductionOf } from '../../algebra/operators/reduce.js';
import { literal, rowNumbers } from '../../algebra/primitives.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { lengthOf, read, readScalar } from '../../planner/look.js';
import type { Label } from '../../values/value.js';
import { rowLabelAt } from '../cell.js';
import { isMonotonic } from '../label-facts.js';
import { searchsorted } from '../sort.js';

/** How many of its cells a row or a column must have. */
export type Quorum = 'all' | 'some' | number;

/** Whether each row has enough cells in some runs. */
export function hasCells(runs: readonly Expr[], quorum: Quorum): Expr {
  if (runs.length === 0) return literal(quorum === 'all' || quorum === 0);
  const present = runs.map(notna);
  if (typeof quorum === 'number')
    return compare('ge', aggregateAcross('sum', present), literal(quorum));
  const [across, join] = quorum === 'all' ? (['min', 'and'] as const) : (['max', 'or'] as const);
  return present
    .map((flags) => (flags.width === 1 ? flags : aggregateAcross(across, [flags])))
    .reduce((a, b) => logical(join, a, b));
}

/** The columns that have enough cells in `judged`, which is some of the frame's rows. */
export function* columnsWithCells(frame: Frame, judged: Frame, quorum: Quorum): Task<Frame> {
  const totals = reduce(judged, (aggregate, run) => aggregate('count', [run]));
  const counts = (yield* read(totals.columns)).flat() as number[];
  const least = quorum === 'all' ? yield* lengthOf(judged.rows) : quorum === 'some' ? 1 : quorum;
  return maskColumns(
    frame,
    [...counts.keys()].filter((j) => counts[j] >= least),
  );
}

/** The label of the first, or last, row that has a cell; null if none has. */
export function* validLabel(frame: Frame, end: 'first' | 'last'): Task<Label> {
  const { rows, columns } = frame;
  const valid = ifElse(hasCells(columns, 'some'), rowNumbers(rows), literal(null));
  const position = yield* readScalar(reductionOf(rows).aggregate(end, [valid]));
  return position === null ? null : yield* rowLabelAt(frame, position as number);
}

/**
 * For each label in `wanted`, a frame with no columns: the last row up to it that has all its cells
 * in `judged`, which are runs over the frame's rows.
 */
export function* asof(frame: Frame, wanted: Frame, judged: readonly Expr[]): Task<Frame> {
  if (frame.index.length > 1 || !(yield* isMonotonic(frame.index, 'increasing')))
    throw new ValueError('asof: expected one level of sorted labels. Call sortIndex() first.');
  const valid = filter(frame, hasCells(judged, 'all'));
  const after = yield* searchsorted(valid.index[0], wanted.index[0], 'right');
  const found = ifElse(
    compare('gt', after, literal(0)),
    arithmetic('sub', after, literal(1)),
    literal(null),
  );
  return { ...maskRows(valid, found), index: wanted.index, indexNames: wanted.indexNames };
}
