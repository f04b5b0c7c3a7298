// Setting by label adds the rows and the columns that are not there.
import type { Expr } from '../algebra/expr.js';
import { type Frame, newFrame, withColumns } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { concatenation } from '../algebra/operators/concat.js';
import { literal, over, rowNumbers } from '../algebra/primitives.js';
import { type Rows, tableRows } from '../algebra/rows.js';
import { isAbsent } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { lengthOf } from '../planner/look.js';
import { OBJECT } from '../types/dtype.js';
import type { Label } from '../values/value.js';
import { rowsLabelled } from './by-label.js';
import { columnsLabelled } from './choose-columns.js';
import { replaceColumnAt, setColumn } from './columns.js';
import { columnFor, isFrame, type Operand } from './conform.js';
import { parsedLabel } from './date-labels.js';
import { partsOf } from './find-labels.js';
import { between, type Key, type Selection } from './selection.js';

function blank(rows: Rows, { type, width }: Expr): Expr {
  return over(rows, literal(null, type), width);
}

/** A row of missing cells at the end. Levels that the label leaves out get ''. */
function withRow(frame: Frame, length: number, label: Label): Frame {
  const parts = partsOf(label, frame.index.length);
  const { rows, stack } = concatenation([frame.rows, tableRows(1)]);
  const extended = (level: Expr, k: number): Expr => {
    const part = k < parts.length ? parsedLabel(level.type, parts[k]) : '';
    if (length === 0) return over(rows, literal(part));
    const continues = level.op === 'range' && part === level.start + level.step * length;
    return continues ? rowNumbers(rows, level.start, level.step) : stack([level, literal(part)]);
  };
  const longer = (run: Expr): Expr =>
    length === 0 || isAbsent(run) ? blank(rows, run) : stack([run, literal(null, run.type)]);
  return { ...frame, rows, columns: frame.columns.map(longer), index: frame.index.map(extended) };
}

/** A frame that has this row label, and where. */
export function* ensureRow(frame: Frame, label: Label): Task<[Frame, Selection]> {
  const found = yield* rowsLabelled(frame, label);
  if (found) return [frame, found];
  const length = yield* lengthOf(frame.rows);
  return [withRow(frame, length, label), { places: between(length, length + 1), single: true }];
}

/** A frame that has every column that a key lists. New ones are all missing. */
export function ensureColumns(frame: Frame, key: Key): Frame {
  const listed = key.kind === 'list' && key.items instanceof Labels ? key.items.values : [];
  return (key.kind === 'one' ? [key.value] : listed).reduce<Frame>(
    (result, label) =>
      columnsLabelled(result, label) ? result : setColumn(result, label, literal(null, OBJECT)),
    frame,
  );
}

/** A frame with no rows takes those of the first column that it is given. */
function adopting(frame: Frame, operand: Operand): Frame {
  const { rows } = operand;
  if (frame.rows.length !== 0 || !rows || rows.length === 0 || rows === frame.rows) return frame;
  const axis = isFrame(operand) ? operand : newFrame(rows, [], frame.labels);
  return withColumns(
    axis,
    frame.columns.map((run) => blank(rows, run)),
    frame.labels,
  );
}

export function* assignColumn(frame: Frame, label: Label, operand: Operand): Task<Frame> {
  const target = adopting(frame, operand);
  const column = yield* columnFor(operand, target);
  // The first levels of a label stand for every column under them.
  const under = target.labels.nlevels > 1 ? columnsLabelled(target, label) : undefined;
  if (!under) return setColumn(target, label, column);
  return under.positions.reduce((result, at) => replaceColumnAt(result, at, column), target);
}
