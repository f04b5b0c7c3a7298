// Changing a frame's labels and their names, and moving them to and from its columns.
import type { Expr } from '../algebra/expr.js';
import { type Frame, indexFrame, zipFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { fromLabels, toLabels } from '../algebra/operators/labels.js';
import { columnAt } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf } from '../planner/look.js';
import { quote } from '../values/describe.js';
import { labelKey } from '../values/label-key.js';
import type { Label } from '../values/value.js';
import { columnPosition, dropColumnsAt, paddedLabel } from './columns.js';
import { firstLevels, levelPosition, levelPositions, withoutLevels } from './levels.js';

/** Gives a frame's rows the row labels of `axis`, by position. */
export function* withRowLabels(frame: Frame, axis: Frame): Task<Frame> {
  if (frame.rows !== axis.rows) {
    const [expected, found] = [yield* lengthOf(frame.rows), yield* lengthOf(axis.rows)];
    if (expected !== found) throw new ValueError(`expected ${expected} row labels, found ${found}`);
  }
  const { index, indexNames } = zipFrame(axis, frame.rows);
  return { ...frame, index, indexNames };
}

/** The levels of several axes side by side, matched by position. */
export function* zipLevels(...axes: Frame[]): Task<Frame> {
  const zipped: Frame[] = [];
  for (const axis of axes) zipped.push(yield* withRowLabels(axes[0], axis));
  return indexFrame(
    zipped.flatMap(({ index }) => index),
    zipped.flatMap(({ indexNames }) => indexNames),
  );
}

export function withColumnLabels(frame: Frame, labels: Labels): Frame {
  if (labels.length === frame.labels.length) return { ...frame, labels };
  throw new ValueError(`expected ${frame.labels.length} column labels, found ${labels.length}`);
}

/** A column's label, or a frame whose row labels are taken by position. */
export type IndexKey = { readonly label: Label } | Frame;

export function* setIndex(
  frame: Frame,
  keys: readonly IndexKey[],
  { drop = true, append = false } = {},
): Task<Frame> {
  const positions = keys.map((key) => ('label' in key ? columnPosition(frame, key.label) : -1));
  const levels: Expr[] = append ? [...frame.index] : [];
  const names: Label[] = append ? [...frame.indexNames] : [];
  for (const [i, key] of keys.entries()) {
    const { index, indexNames } =
      'label' in key
        ? { index: [columnAt(frame.columns, positions[i])], indexNames: [key.label] }
        : yield* withRowLabels(frame, key);
    levels.push(...index);
    names.push(...indexNames);
  }
  return toLabels(drop ? dropColumnsAt(frame, positions) : frame, levels, names);
}

export interface ResetIndexOptions {
  /** By default, all of them. */
  readonly level?: unknown;
  readonly drop?: boolean;
  /** The columns' labels, one for each level of the index. */
  readonly names?: readonly Label[];
  readonly colLevel?: unknown;
  readonly colFill?: Label;
  readonly allowDuplicates?: boolean;
}

/** What each level is called as a column. */
export function defaultNames({ indexNames, labels }: Frame): Label[] {
  const plain = indexNames.length === 1 && labels.positionsOf('index').length === 0;
  return indexNames.map((name, k) => name ?? (plain ? 'index' : `level_${k}`));
}

export function resetIndex(frame: Frame, options: ResetIndexOptions = {}): Frame {
  const { level, drop, names = defaultNames(frame), colLevel = 0, colFill = '' } = options;
  const { indexNames, labels } = frame;
  const chosen = level === undefined ? undefined : levelPositions(indexNames, level);
  const levels = firstLevels(indexNames.length).filter((k) => chosen?.includes(k) ?? true);
  if (drop) return withoutLevels(frame, levels);
  if (names.length < indexNames.length) {
    throw new ValueError(`resetIndex: expected ${indexNames.length} names, found ${quote(names)}`);
  }
  const at = labels.nlevels > 1 ? levelPosition(labels.names, colLevel) : 0;
  const added = levels.map((k) => paddedLabel(labels, names[k], at, colFill ?? names[k]));
  const keys = added.map(labelKey);
  const taken = added.find(
    (label, i) => labels.positionsOf(label).length > 0 || keys.indexOf(keys[i]) < i,
  );
  if (taken !== undefined && !options.allowDuplicates) {
    throw new ValueError(
      `resetIndex: there is already a column ${quote(taken)}. Pass { names } or { drop: true }`,
    );
  }
  return fromLabels(frame, levels, added);
}

/** Names the levels of the row labels. */
export function withLevelNames(frame: Frame, names: readonly Label[]): Frame {
  if (names.length === frame.index.length) return { ...frame, indexNames: names };
  throw new ValueError(
    `expected ${frame.index.length} names, one for each level, found ${quote(names)}`,
  );
}

/** `fn` of each label; with several levels, of each of its parts in `level`, or in all. */
export function mapLabels(labels: Labels, fn: (label: Label) => unknown, level?: unknown): Labels {
  const only = level === undefined ? undefined : levelPosition(labels.names, level);
  const part = (label: Label, k = 0): Label =>
    only === undefined || k === only ? ((fn(label) ?? null) as Label) : label;
  return Labels.of(
    labels.values.map((label) => (labels.nlevels > 1 ? (label as Label[]).map(part) : part(label))),
    labels.names,
  );
}
