// Selecting on both axes. What comes back is a DataFrame, a Series or a cell, as the keys say.
import type { Frame } from '../algebra/frame.js';
import { isInMemory } from '../algebra/in-memory.js';
import { after, runSync, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import { cellAt } from '../verbs/cell.js';
import {
  asSeries,
  type ColumnChoice,
  chooseColumns,
  chosenColumns,
} from '../verbs/choose-columns.js';
import { locate } from '../verbs/locate.js';
import {
  type By,
  isEverything,
  type Key,
  onlyPlace,
  type Selection,
  selectRows,
} from '../verbs/selection.js';
import { transposed } from '../verbs/transpose.js';
import { isOne, Keys } from './keys.js';
import type { NDFrame } from './labelled.js';
import { applied } from './operands.js';
import { Series } from './series.js';

/** How one axis is selected on. */
export interface Picker<Found> {
  /** Whether the result lacks this axis. */
  readonly single: boolean;
  /** Whether `find` reads any of its inputs. */
  readonly hasInputs?: boolean;
  find(frame: Frame, inputs: readonly Frame[]): Task<Found>;
}

/** What has been found at the call. */
export function settled<Found extends { readonly single?: boolean } | undefined>(
  found: Found,
): Picker<Found> {
  return {
    single: found?.single === true,
    // biome-ignore lint/correctness/useYield: a task that needs no data
    *find() {
      return found;
    },
  };
}

/** Whether a label is one row depends on the labels, so it is looked for at the call. */
function rowPicker(self: NDFrame, keys: Keys, by: By, key: unknown): Picker<Selection> {
  const read = keys.add(key);
  const find = (frame: Frame, inputs: readonly Frame[]) => locate(by, frame, read(inputs));
  if (by === 'label' && isOne(key)) return settled(self.look((frame) => find(frame, [])));
  return { single: isOne(key), find };
}

function* someColumns(frame: Frame, by: By, key: Key): Task<ColumnChoice | undefined> {
  return isEverything(key) ? undefined : yield* chooseColumns(frame, by, key);
}

/** Whether a label will be one column or none, of a frame whose labels are not all known yet. */
function seemsOneColumn({ recipe: { sketch } }: NDFrame, label: Label): boolean {
  if (!sketch || sketch.fidelity === 'exact' || sketch.frame.labels.nlevels > 1) return false;
  const { length } = sketch.frame.labels.positionsOf(label);
  return length === 1 || (length === 0 && sketch.fidelity === 'open');
}

function onlyColumn(choice: ColumnChoice | undefined, label: Label): ColumnChoice {
  if (choice?.single) return choice;
  throw new ValueError(
    `${quote(label)} turned out to name several columns. Ask for [${quote(label)}], or collect() first.`,
  );
}

function columnPicker(
  self: NDFrame,
  keys: Keys,
  by: By,
  key: unknown,
): Picker<ColumnChoice | undefined> {
  const read = keys.add(key);
  const find = (frame: Frame, inputs: readonly Frame[]) => someColumns(frame, by, read(inputs));
  if (!isOne(key)) return { single: false, hasInputs: keys.inputs.length > 0, find };
  if (by !== 'label' || !seemsOneColumn(self, key)) return settled(runSync(find(self.outline, [])));
  return { single: true, find: (frame) => after(find(frame, []), (it) => onlyColumn(it, key)) };
}

/** Labels that are looked up in about the time that a call takes. */
const FEW = 2 ** 16;

/**
 * A verb that looks up row labels waits until its result is needed. Among few labels in memory there
 * is nothing to gain by that, so it runs now, and a wrong label throws at the call.
 */
export function promptly<T extends NDFrame>(
  source: NDFrame,
  result: T,
  inputs: readonly unknown[],
): T {
  const { known } = source.recipe;
  const isCheap =
    known &&
    inputs.length === 0 &&
    known.index.every(isInMemory) &&
    (known.rows.length ?? FEW) < FEW;
  if (isCheap && !result.recipe.known) result.look(() => undefined);
  return result;
}

export function picked(
  self: NDFrame,
  rows: Picker<Selection>,
  columns: Picker<ColumnChoice | undefined>,
  { inputs }: Keys = new Keys(),
): unknown {
  function* narrowed(frame: Frame, others: readonly Frame[]): Task<Frame> {
    const choice = yield* columns.find(frame, others);
    return choice ? chosenColumns(frame, choice) : frame;
  }
  const isColumn = self.ndim === 1 || columns.single;
  if (rows.single && isColumn) {
    return self.look(function* (frame) {
      const [row, choice] = [yield* rows.find(frame, []), yield* columns.find(frame, [])];
      return yield* cellAt(frame, onlyPlace(row) as number, choice?.positions[0] ?? 0);
    });
  }
  function* verb(frame: Frame, ...others: Frame[]): Task<Frame> {
    const part = yield* selectRows(yield* narrowed(frame, others), yield* rows.find(frame, others));
    if (rows.single) return asSeries(yield* transposed(part));
    return isColumn ? asSeries(part) : part;
  }
  const kind = rows.single || isColumn ? Series : self.constructor;
  const result = self.deriveAs<NDFrame>(kind, verb, ...inputs);
  // A key may use up some of several levels.
  const fidelity = self.recipe.sketch?.frame.index.length === 1 ? 'exact' : 'rough';
  if (!rows.single && !columns.hasInputs)
    result.resembling(self, fidelity, (frame) =>
      after(narrowed(frame, []), (part) => (isColumn ? asSeries(part) : part)),
    );
  return promptly(self, result, inputs);
}

/** `loc` or `iloc`. A key that is `undefined` selects everything. */
export function pick(self: NDFrame, by: By, rowKey: unknown, columnKey?: unknown): unknown {
  const keys = new Keys();
  const columns = columnPicker(self, keys, by, applied(columnKey, self));
  return picked(self, rowPicker(self, keys, by, applied(rowKey, self)), columns, keys);
}
