// Columns are found as rows are, on their labels as an axis of their own.
import { type Frame, labelsFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { maskColumns } from '../algebra/operators/mask.js';
import { runSync, type Task } from '../engine/task.js';
import type { Label } from '../values/value.js';
import { rowsLabelled } from './by-label.js';
import { noColumn, paddedLabel } from './columns.js';
import { isFrame } from './conform.js';
import { withoutLevels } from './levels.js';
import { locate } from './locate.js';
import { type By, type Key, readPositions, type Selection } from './selection.js';

export interface ColumnChoice extends Omit<Selection, 'places'> {
  readonly positions: readonly number[];
  /** What a single column is called, if not by its label. */
  readonly name?: Label;
}

export function* choiceOf(axis: Frame, { places, ...rest }: Selection): Task<ColumnChoice> {
  return { ...rest, positions: yield* readPositions(axis, places) };
}

/** The columns of a whole label, or of its first levels. Undefined if there are none. */
export function columnsLabelled({ labels }: Frame, label: Label): ColumnChoice | undefined {
  const isWhole = labels.nlevels === 1 || (Array.isArray(label) && label.length === labels.nlevels);
  const positions = isWhole ? labels.positionsOf(label) : [];
  if (positions.length > 0) return { positions, single: positions.length === 1 };
  const axis = labelsFrame(labels);
  const found = runSync(rowsLabelled(axis, label));
  const choice = found && runSync(choiceOf(axis, found));
  // A column that `resetIndex` or `assign` added has '' in its other levels, and stands alone.
  const padded = !isWhole && labels.positionsOf(paddedLabel(labels, label)).length === 1;
  return padded && choice?.positions.length === 1
    ? { positions: choice.positions, single: true, name: label }
    : choice;
}

function choiceByLabel(frame: Frame, label: Label): ColumnChoice {
  const choice = columnsLabelled(frame, label);
  if (choice) return choice;
  throw noColumn(frame, label);
}

/** Whether finding a key takes the cells of some frame, and not only what the caller gave. */
function needsData(key: Key): boolean {
  if (key.kind === 'levels') return key.parts.some(needsData);
  return key.kind === 'mask' && isFrame(key.mask);
}

/** Column labels are in memory, so they are found at the call, and a wrong one throws there. */
export function* chooseColumns(frame: Frame, by: By, key: Key): Task<ColumnChoice> {
  if (by === 'label' && key.kind === 'one') return choiceByLabel(frame, key.value);
  if (by === 'label' && key.kind === 'list' && key.items instanceof Labels) {
    return { positions: key.items.values.flatMap((it) => choiceByLabel(frame, it).positions) };
  }
  const axis = labelsFrame(frame.labels);
  const task = (function* () {
    return yield* choiceOf(axis, yield* locate(by, axis, key));
  })();
  return needsData(key) ? yield* task : runSync(task);
}

export function chosenColumns(frame: Frame, { positions, spent, name }: ColumnChoice): Frame {
  const chosen = maskColumns(frame, positions);
  if (name !== undefined) return { ...chosen, labels: Labels.of([name]) };
  if (!spent) return chosen;
  const { index, indexNames } = withoutLevels(labelsFrame(chosen.labels), spent);
  return { ...chosen, labels: Labels.fromLevels(index, indexNames) };
}

/** A frame of one column as a Series, whose name has no levels. */
export function asSeries(frame: Frame): Frame {
  const { labels } = frame;
  const isPlain = labels.nlevels === 1 && labels.names[0] === null;
  return isPlain ? frame : { ...frame, labels: Labels.of(labels.values) };
}
