// Finding, for each cell of a frame, the cell of something else that goes with it.
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, newFrame, zipFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { map } from '../algebra/operators/map.js';
import { transpose } from '../algebra/operators/transpose.js';
import { gather, literal, over } from '../algebra/primitives.js';
import { bare, cutAlike, isAbsent, pairRuns } from '../algebra/runs.js';
import { runSync, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf } from '../planner/look.js';
import { alignColumns, alignRows, columnNumbers, columnsAt } from './align.js';
import { byPosition, conform } from './conform.js';
import type { Paired } from './pair.js';
import type { Axis } from './reduce.js';
import { transposed } from './transpose.js';

/** What a user may put beside a frame. A `grid` is a list of rows, which has no labels. */
export type Other =
  | { readonly shape: 'scalar' | 'list'; readonly values: Expr }
  | { readonly shape: 'series' | 'frame' | 'grid'; readonly frame: Frame };

export interface Broadcast {
  /** What a Series or a list runs along. */
  readonly axis: Axis;
  readonly level?: unknown;
  /** Whether the frame gains the labels that only the other has. If not, it stays as it is. */
  readonly grows?: boolean;
}

function* matchRows(left: Frame, right: Frame, { level, grows }: Broadcast): Task<Paired> {
  if (grows) return yield* alignRows(left, right, { level });
  return { left, right: yield* conform(right, left, level) };
}

function matchColumns(left: Frame, right: Frame, { level, grows }: Broadcast): [Frame, Frame] {
  if (grows || left.labels.equals(right.labels)) return alignColumns(left, right, { level });
  return [
    left,
    columnsAt(right, runSync(conform(columnNumbers(right), columnNumbers(left), level))),
  ];
}

/** One column, or a constant, beside each of a frame's. */
function besideEach(frame: Frame, column: Expr): Frame {
  return { ...frame, columns: frame.columns.map(({ width }) => over(frame.rows, column, width)) };
}

/** The one row of `row`, beside each of a frame's. */
function belowEach(frame: Frame, row: Frame): Frame {
  const { rows } = frame;
  const repeated = (cells: Expr): Expr => {
    if (isAbsent(cells)) return literal(null);
    return gather(cells, cells.width > 1 ? over(rows, literal(0)) : literal(0));
  };
  const columns = pairRuns(frame.columns, row.columns).map(([{ width }, cells]) =>
    over(rows, repeated(cells), width),
  );
  return { ...frame, columns };
}

function checkWidth({ labels }: Frame, found: number): void {
  if (found !== labels.length)
    throw new ValueError(`expected ${labels.length} values, one for each column, found ${found}`);
}

function* alongColumns(frame: Frame, values: Expr): Task<Frame> {
  const rows = rowsOf(values);
  checkWidth(frame, yield* lengthOf(rows));
  return belowEach(frame, transpose(newFrame(rows, [values], Labels.of([null])), frame.labels));
}

function* onGrid(frame: Frame, grid: Frame): Task<Frame> {
  checkWidth(frame, grid.labels.length);
  const [expected, found] = [yield* lengthOf(frame.rows), yield* lengthOf(grid.rows)];
  if (expected !== found) throw new ValueError(`expected ${expected} rows, found ${found}`);
  return zipFrame(grid, frame.rows);
}

/** The frame and the other, over the same rows and with as many columns. */
export function* broadcast(frame: Frame, other: Other, how: Broadcast): Task<Paired> {
  if ('values' in other) {
    const { shape, values } = other;
    const right =
      shape === 'list' && how.axis === 1
        ? yield* alongColumns(frame, values)
        : besideEach(frame, yield* byPosition(values, frame));
    return { left: frame, right };
  }
  if (other.shape === 'grid') return { left: frame, right: yield* onGrid(frame, other.frame) };
  if (other.shape === 'frame') {
    // Rows first, so that the columns that one side lacks are still seen to be absent.
    const paired = yield* matchRows(frame, other.frame, how);
    const [left, right] = matchColumns(paired.left, paired.right, how);
    return { ...paired, left, right };
  }
  if (how.axis === 1) {
    const [left, row] = matchColumns(frame, yield* transposed(other.frame), how);
    return { left, right: belowEach(left, row) };
  }
  const paired = yield* matchRows(frame, other.frame, how);
  return { ...paired, right: besideEach(paired.left, paired.right.columns[0]) };
}

/**
 * `map`, with the matching pieces of frames that `broadcast` gave. Constants come as such, so that
 * they take the type of the cells where it holds them.
 */
export function mapWith(
  frame: Frame,
  others: readonly Frame[],
  fn: (run: Expr, ...pieces: Expr[]) => Expr,
): Frame {
  const [columns, ...rest] = cutAlike([frame, ...others].map((it) => it.columns));
  let i = -1;
  return map({ ...frame, columns }, (run) => {
    i++;
    return fn(isAbsent(run) ? bare(run) : run, ...rest.map((runs) => bare(runs[i])));
  });
}
