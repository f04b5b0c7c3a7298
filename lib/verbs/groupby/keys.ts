// What a groupby groups by, and which columns that leaves to aggregate.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, indexFrame, nameOf } from '../../algebra/frame.js';
import { fromValues, over } from '../../algebra/primitives.js';
import { columnAt } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { lengthOf } from '../../planner/look.js';
import type { Label } from '../../values/value.js';
import { dropColumnsAt, keyNamed } from '../columns.js';
import { byPosition, columnFor, isFrame, type Operand } from '../conform.js';

export type GroupKey =
  /** A column, or else a level of the row labels. */
  | { readonly label: Label }
  /** A value for each row. By default, a Series keeps its name. */
  | { readonly values: Operand; readonly name?: Label };

/** The keys over the frame's rows, as the row labels of a frame with no columns. */
export function* keysOf(frame: Frame, keys: readonly GroupKey[]): Task<Frame> {
  const levels: Expr[] = [];
  const names: Label[] = [];
  for (const key of keys) {
    if ('label' in key) {
      levels.push(keyNamed(frame, key.label));
      names.push(key.label);
    } else {
      const { values, name = isFrame(values) ? nameOf(values) : null } = key;
      levels.push(over(frame.rows, yield* columnFor(values, frame)));
      names.push(name);
    }
  }
  return indexFrame(levels, names);
}

/** A list of plain values is a list of labels, unless it is not and has a value for each row. */
export function* keysInList(frame: Frame, list: readonly Label[]): Task<Frame> {
  const isKnown = (label: Label): boolean =>
    frame.labels.positionsOf(label).length > 0 || frame.indexNames.includes(label ?? NaN);
  // A misspelt label should not cost a pass over a file, or wait for one.
  const meantAsLabels = frame.rows.length === undefined && (list.length < 2 || list.some(isKnown));
  if (!meantAsLabels && !list.every(isKnown) && list.length === (yield* lengthOf(frame.rows)))
    return indexFrame([yield* byPosition(fromValues(list), frame)], [null]);
  return yield* keysOf(
    frame,
    list.map((label) => ({ label })),
  );
}

/** A column of a block is a new expression each time that it is taken out. */
function isSameColumn(a: Expr, b: Expr): boolean {
  if (a.op === 'call' && b.op === 'call' && a.fn === 'pick' && b.fn === 'pick')
    return a.args[0] === b.args[0] && a.params.start === b.params.start;
  return a === b || (a.op === 'fill' && b.op === 'fill' && a.args[0] === b.args[0]);
}

/** The columns that are not keys, whether a key was given by its label or as the column itself. */
export function withoutKeys(frame: Frame, { index, indexNames }: Frame): Frame {
  const positions = index.flatMap((key, k) =>
    frame.labels
      .positionsOf(indexNames[k])
      .filter((position) => isSameColumn(columnAt(frame.columns, position), key)),
  );
  return positions.length > 0 ? dropColumnsAt(frame, positions) : frame;
}
