// Replacing labels by others.
import { decategorize } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import { type Frame, labelsFrame, withColumns } from '../algebra/frame.js';
import { arithmetic, ifElse, isna, notna } from '../algebra/functions.js';
import { Labels } from '../algebra/labels.js';
import { lookup } from '../algebra/operators/join.js';
import { fromValues, gather, literal } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { STR, sameType } from '../types/dtype.js';
import { labelKey } from '../values/label-key.js';
import type { Label } from '../values/value.js';
import { astype } from './astype.js';
import { noColumn } from './columns.js';
import { holdsEverywhere } from './conform.js';
import type { DropOptions } from './drop.js';
import { expectFound } from './find-labels.js';
import { levelPosition } from './levels.js';
import { mapLabels } from './relabel.js';

export type Renaming = readonly (readonly [from: Label, to: unknown])[];

/** Labels that are all replaced, or all kept, need no type that holds both. */
function* replaced(level: Expr, from: Expr, to: Expr): Task<Expr> {
  const { positions } = lookup([level], [from]);
  const [old, renamed] = [decategorize(level), gather(to, positions)];
  if (!sameType(old.type, to.type)) {
    if (yield* holdsEverywhere(isna(positions))) return level;
    if (yield* holdsEverywhere(notna(positions))) return renamed;
  }
  return ifElse(notna(positions), renamed, old);
}

export function* renameRows(
  frame: Frame,
  renaming: Renaming,
  { level, errors }: DropOptions = {},
): Task<Frame> {
  if (renaming.length === 0) return frame;
  const only = level === undefined ? undefined : levelPosition(frame.indexNames, level);
  const keys = labelsFrame(Labels.of(renaming.map(([label]) => label)));
  const [from, to] = [keys.index[0], fromValues(renaming.map(([, label]) => label))];
  if (errors === 'raise') {
    yield* expectFound(keys, lookup([from], [frame.index[only ?? 0]]).positions);
  }
  const index = [...frame.index];
  for (const [k, old] of index.entries()) {
    if (only === undefined || k === only) index[k] = yield* replaced(old, from, to);
  }
  return { ...frame, index };
}

/** Column labels are few or in memory already, and a narrow frame's never leave JavaScript. */
export function renameColumns(
  frame: Frame,
  renaming: Renaming,
  { level, errors }: DropOptions = {},
): Frame {
  const targets = new Map(renaming.map(([from, to]) => [labelKey(from), to]));
  const seen = new Set<unknown>();
  const rename = (label: Label): unknown => {
    const key = labelKey(label);
    if (!targets.has(key)) return label;
    seen.add(key);
    return targets.get(key);
  };
  const labels = mapLabels(frame.labels, rename, level);
  const absent = renaming.find(([from]) => !seen.has(labelKey(from)));
  if (absent && errors === 'raise') throw noColumn(frame, absent[0]);
  return { ...frame, labels };
}

/** The row labels as text, with more before or after them. */
export function* affixed(frame: Frame, text: string, side: 'before' | 'after'): Task<Frame> {
  const { columns } = yield* astype(
    withColumns(frame, frame.index, Labels.of(frame.indexNames)),
    STR,
  );
  const index = columns.map((level) =>
    side === 'before'
      ? arithmetic('add', literal(text), level)
      : arithmetic('add', level, literal(text)),
  );
  return { ...frame, index };
}
