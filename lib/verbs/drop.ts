// Keeping and leaving out rows and columns by label.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { allOf, not } from '../algebra/functions.js';
import { Labels } from '../algebra/labels.js';
import { filter } from '../algebra/operators/filter.js';
import { maskRows } from '../algebra/operators/mask.js';
import type { Task } from '../engine/task.js';
import type { Label } from '../values/value.js';
import { predicateFor } from './by-label.js';
import { columnsLabelled } from './choose-columns.js';
import { dropColumnsAt, noColumn } from './columns.js';
import type { Operand } from './conform.js';
import {
  allMatches,
  expectFound,
  isAmong,
  itemsAmong,
  lookupItems,
  partsOf,
} from './find-labels.js';
import { levelPosition } from './levels.js';
import { onColumnLabels } from './transpose.js';

export interface DropOptions {
  /** The level that the labels are in. By default they start at the first. */
  readonly level?: unknown;
  readonly errors?: 'raise' | 'ignore';
}

/** Labels that name more levels and fewer, as lists that each name as many. */
function byDepth(items: Labels | Frame, depth: number): (Labels | Frame)[] {
  if (depth === 1 || !(items instanceof Labels) || items.length === 0) return [items];
  const lists: Label[][] = [];
  for (const item of items.values) {
    const { length } = partsOf(item, depth);
    lists[length] ??= [];
    lists[length].push(item);
  }
  return Object.values(lists).map((list) => Labels.of(list));
}

export function* dropRows(
  frame: Frame,
  labels: Labels | Frame,
  { level, errors }: DropOptions = {},
): Task<Frame> {
  const { index, indexNames } = frame;
  const levels = level === undefined ? index : [index[levelPosition(indexNames, level)]];
  const kept: Expr[] = [];
  for (const list of byDepth(labels, levels.length)) {
    const items = itemsAmong(levels, list);
    if (errors !== 'ignore') yield* expectFound(items, lookupItems(levels, items).positions);
    kept.push(not(isAmong(levels, items)));
  }
  return filter(frame, allOf(kept));
}

export function dropColumns(
  frame: Frame,
  labels: Labels | Frame,
  options: DropOptions = {},
): Frame {
  if (options.level !== undefined || !(labels instanceof Labels)) {
    return onColumnLabels(frame, (axis) => dropRows(axis, labels, options));
  }
  const positions = labels.values.flatMap((label) => {
    const choice = columnsLabelled(frame, label);
    if (!choice && options.errors !== 'ignore') throw noColumn(frame, label);
    return choice?.positions ?? [];
  });
  return dropColumnsAt(frame, positions);
}

/** The rows with these labels, in their order. Labels that are not there are ignored. */
export function keepItems(frame: Frame, labels: Labels | Frame): Frame {
  const items = itemsAmong(frame.index, labels);
  return maskRows(frame, allMatches(items, lookupItems(frame.index, items)));
}

export function* keepWhere(frame: Frame, mask: Operand): Task<Frame> {
  return filter(frame, yield* predicateFor(mask, frame));
}
