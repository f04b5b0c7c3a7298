// The levels of an axis' labels.

import type { Frame } from '../algebra/frame.js';
import { toLabels } from '../algebra/operators/labels.js';
import type { Task } from '../engine/task.js';
import { DTypeError, IndexError, KeyError, ValueError } from '../errors.js';
import { quote, suggestion } from '../values/describe.js';
import { sameLabel } from '../values/label-key.js';
import { type Label, listOf, Tuple } from '../values/value.js';
import type { Axis } from './reduce.js';
import { onColumnLabels } from './transpose.js';

/** The position of a level, from its name or else its number, which may count from the end. */
export function levelPosition(names: readonly Label[], level: unknown): number {
  const named = names.flatMap((name, k) => (sameLabel(name, level) ? [k] : []));
  if (named.length === 1) return named[0];
  if (typeof level === 'number' && Number.isInteger(level)) {
    if (level >= -names.length && level < names.length)
      return (level + names.length) % names.length;
    throw new IndexError(`no level ${level}: the labels have ${names.length}`);
  }
  if (named.length > 1) {
    throw new ValueError(`${named.length} levels are named ${quote(level)}: give a number`);
  }
  const hint = suggestion(level, names) || ` The levels are ${quote(names)}.`;
  throw new KeyError(`no level ${quote(level)}.${hint}`);
}

/** The positions of one level or of a list of them. */
export function levelPositions(names: readonly Label[], levels: unknown): number[] {
  // As in pandas, a tuple is a list here.
  const listed = listOf(levels).flatMap((it) => (it instanceof Tuple ? [...it] : [it]));
  return listed.map((level) => levelPosition(names, level));
}

export function firstLevels(count: number): number[] {
  return Array.from({ length: count }, (_, k) => k);
}

/** A verb that picks, orders or relabels rows by their labels, applied to either axis. */
export function onAxis(
  frame: Frame,
  axis: Axis,
  verb: (frame: Frame) => Frame | Task<Frame>,
): Frame | Task<Frame> {
  return axis === 0 ? verb(frame) : onColumnLabels(frame, verb);
}

/** Keeps these levels of the row labels, in this order. With none, the rows get the default index. */
export function pickLevels(frame: Frame, levels: readonly number[]): Frame {
  return toLabels(
    frame,
    levels.map((k) => frame.index[k]),
    levels.map((k) => frame.indexNames[k]),
  );
}

export function withoutLevels(frame: Frame, levels: readonly number[]): Frame {
  return pickLevels(
    frame,
    firstLevels(frame.index.length).filter((k) => !levels.includes(k)),
  );
}

export function droplevel(frame: Frame, level: unknown): Frame {
  const levels = levelPositions(frame.indexNames, level);
  if (new Set(levels).size === frame.index.length) {
    throw new ValueError('droplevel: one level must be left. To drop them all, use resetIndex');
  }
  return withoutLevels(frame, levels);
}

export function swaplevel(frame: Frame, i: unknown, j: unknown): Frame {
  if (frame.index.length === 1) throw new ValueError('swaplevel: the labels have only one level');
  const [a, b] = [i, j].map((level) => levelPosition(frame.indexNames, level));
  return pickLevels(frame, firstLevels(frame.index.length).with(a, b).with(b, a));
}

export function reorderLevels(frame: Frame, order: readonly unknown[]): Frame {
  const levels = levelPositions(frame.indexNames, order);
  if (levels.length !== frame.index.length) {
    throw new ValueError(
      `reorderLevels: expected all ${frame.index.length} levels, found ${quote(order)}`,
    );
  }
  return pickLevels(frame, levels);
}

/** The position of the level that holds the times, which must be named if there are several. */
export function timeLevel(names: readonly Label[], level: unknown): number {
  if (level === undefined && names.length > 1)
    throw new DTypeError(
      `the labels have ${names.length} levels. Say which holds the times with { level }.`,
    );
  return levelPosition(names, level ?? 0);
}
