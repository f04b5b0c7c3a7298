// Finding, choosing and setting columns by label.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import type { Labels } from '../algebra/labels.js';
import { filterByTypes } from '../algebra/operators/filter-by-types.js';
import { maskColumns } from '../algebra/operators/mask.js';
import { over } from '../algebra/primitives.js';
import { sliceRuns } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { KeyError, ValueError } from '../errors.js';
import { confirmTypes } from '../planner/guesses.js';
import type { DType } from '../types/dtype.js';
import { quote, suggestion } from '../values/describe.js';
import type { Label } from '../values/value.js';

export function noColumn({ labels }: Frame, label: unknown): KeyError {
  const hint = labels.length <= 10_000 ? suggestion(label, labels.values) : '';
  const mayBeAPart = labels.nlevels > 1 && !Array.isArray(label);
  const spelling = mayBeAPart
    ? ' A label of several levels is an sb.tuple(), and not an array.'
    : '';
  return new KeyError(`no column ${quote(label)}.${hint}${spelling}`);
}

/** A label with as many levels as `labels` have: its parts from level `at` on, `fill` around them. */
export function paddedLabel(labels: Labels, label: unknown, at = 0, fill: Label = ''): Label {
  if (labels.nlevels === 1) return label as Label;
  const parts: Label[] = Array.isArray(label) ? label : [label];
  if (parts.length > labels.nlevels) {
    throw new KeyError(`expected a label of ${labels.nlevels} levels, found ${quote(label)}`);
  }
  const first = Math.min(at, labels.nlevels - parts.length);
  return labels.names.map((_, k) => (k - first in parts ? parts[k - first] : fill));
}

/** Where a whole label is: once, or several times. Its last levels may be left out if they are ''. */
export function columnPositions(frame: Frame, label: unknown): readonly number[] {
  const positions = frame.labels.positionsOf(paddedLabel(frame.labels, label));
  if (positions.length === 0) throw noColumn(frame, label);
  return positions;
}

/** Where a label is that must name exactly one column. */
export function columnPosition(frame: Frame, label: unknown): number {
  const positions = columnPositions(frame, label);
  if (positions.length > 1)
    throw new ValueError(`${positions.length} columns are labelled ${quote(label)}`);
  return positions[0];
}

export function columnNamed(frame: Frame, label: unknown): Expr {
  return maskColumns(frame, [columnPosition(frame, label)]).columns[0];
}

/** A key to sort, group or join by: a column, or else a level of the row labels. */
export function keyNamed(frame: Frame, label: unknown): Expr {
  const level = label === null ? -1 : frame.indexNames.indexOf(label as Label);
  if (level < 0) return columnNamed(frame, label);
  if (frame.labels.positionsOf(label).length === 0) return frame.index[level];
  throw new ValueError(`${quote(label)} is both a column and a level of the index`);
}

export function selectColumns(frame: Frame, labels: readonly unknown[]): Frame {
  return maskColumns(
    frame,
    labels.flatMap((label) => columnPositions(frame, label)),
  );
}

export function dropColumnsAt(frame: Frame, positions: readonly number[]): Frame {
  const dropped = new Set(positions);
  const all = Array.from({ length: frame.labels.length }, (_, j) => j);
  return maskColumns(
    frame,
    all.filter((j) => !dropped.has(j)),
  );
}

/** The columns whose type passes `test`, judged on all rows. */
export function* selectByType(frame: Frame, test: (type: DType) => boolean): Task<Frame> {
  yield* confirmTypes(frame.columns);
  return filterByTypes(frame, test);
}

export function replaceColumnAt(frame: Frame, position: number, column: Expr): Frame {
  const { columns, labels, rows } = frame;
  if (columns.length === labels.length) {
    return { ...frame, columns: columns.with(position, over(rows, column)) };
  }
  const before = sliceRuns(columns, 0, position);
  return {
    ...frame,
    columns: before.concat(over(rows, column), sliceRuns(columns, position + 1, labels.length)),
  };
}

/** Replaces the columns with this label, or adds one at the end. */
export function setColumn(frame: Frame, name: Label, column: Expr): Frame {
  const label = paddedLabel(frame.labels, name);
  const positions = frame.labels.positionsOf(label);
  if (positions.length > 0)
    return positions.reduce((result, at) => replaceColumnAt(result, at, column), frame);
  return {
    ...frame,
    columns: frame.columns.concat(over(frame.rows, column)),
    labels: frame.labels.append([label]),
  };
}
