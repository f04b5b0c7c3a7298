// What users select with, and the places on an axis that it comes to.
import type { Expr } from '../algebra/expr.js';
import { type Frame, seriesOver } from '../algebra/frame.js';
import { allOf, arithmetic, compare, notna } from '../algebra/functions.js';
import type { Labels } from '../algebra/labels.js';
import { filter } from '../algebra/operators/filter.js';
import { lookup } from '../algebra/operators/join.js';
import { maskRows, maskSlice } from '../algebra/operators/mask.js';
import { literal, rowNumbers } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import type { Task } from '../engine/task.js';
import { lengthOf, read } from '../planner/look.js';
import { type Slice, strideOf } from '../values/slice.js';
import type { Label } from '../values/value.js';
import type { Operand } from './conform.js';
import { withoutLevels } from './levels.js';

/** What goes between pandas' square brackets, for one axis. */
export type Key =
  /** One label or position. An array is a label's first levels, or all of them. */
  | { readonly kind: 'one'; readonly value: Label }
  | { readonly kind: 'slice'; readonly slice: Slice }
  /** Values that were given in JavaScript, or the row labels of a frame. */
  | { readonly kind: 'list'; readonly items: Labels | Frame }
  | { readonly kind: 'mask'; readonly mask: Operand }
  /** A key for each of the first levels. */
  | { readonly kind: 'levels'; readonly parts: readonly Key[] };

/** Some of an axis' places, in order. */
export type Places =
  /** By Python's rules, so that the length need not be known. */
  | {
      readonly by: 'slice';
      readonly start: number | null;
      readonly stop: number | null;
      readonly step: number;
    }
  | { readonly by: 'mask'; readonly predicate: Expr }
  /** They are in range, and over rows of their own. */
  | { readonly by: 'positions'; readonly positions: Expr };

export interface Selection {
  readonly places: Places;
  /** Whether the key names one place, so that the result has no such axis. */
  readonly single?: boolean;
  /** The levels that the key used up, which the result does not have. */
  readonly spent?: readonly number[];
}

/** What a key names. */
export type By = 'label' | 'position';

export function isEverything(key: Key): boolean {
  if (key.kind !== 'slice') return false;
  const { start, stop, step } = key.slice;
  return start === null && stop === null && step === 1;
}

export function between(start: number | null, stop: number | null, step = 1): Places {
  return { by: 'slice', start, stop, step };
}

/** The position of the one place that a key named, if it named one. */
export function onlyPlace(found: Selection | undefined): number | undefined {
  return found?.single && found.places.by === 'slice' ? (found.places.start ?? 0) : undefined;
}

export function* rowsAt(frame: Frame, places: Places): Task<Frame> {
  if (places.by === 'mask') return filter(frame, places.predicate);
  if (places.by === 'positions') return maskRows(frame, places.positions);
  if (places.step === 1) return maskSlice(frame, places.start ?? 0, places.stop);
  const length = yield* lengthOf(frame.rows);
  const { start, step, count } = strideOf(places.start, places.stop, places.step, length);
  return maskRows(frame, rowNumbers(tableRows(count), start, step));
}

export function* selectRows(frame: Frame, { places, spent }: Selection): Task<Frame> {
  const rows = yield* rowsAt(frame, places);
  return spent ? withoutLevels(rows, spent) : rows;
}

/** A Series of each row's position. */
export function numbered(frame: Frame): Frame {
  return seriesOver(frame, rowNumbers(frame.rows));
}

/** The position of each of some places, over rows of its own. */
export function* positionsOf(axis: Frame, places: Places): Task<Expr> {
  if (places.by === 'positions') return places.positions;
  return (yield* rowsAt(numbered(axis), places)).columns[0];
}

export function* readPositions(axis: Frame, places: Places): Task<number[]> {
  return (yield* read([yield* positionsOf(axis, places)]))[0] as number[];
}

/** Whether each row is one of `places`. */
export function* isChosen(frame: Frame, places: Places): Task<Expr> {
  if (places.by === 'mask') return places.predicate;
  const numbers = rowNumbers(frame.rows);
  if (places.by === 'positions') return notna(lookup([numbers], [places.positions]).positions);
  const length = yield* lengthOf(frame.rows);
  const { start, step, count } = strideOf(places.start, places.stop, places.step, length);
  const ends = [start, start + step * (count - 1)];
  const [low, high] = step > 0 ? ends : ends.reverse();
  const tests = [compare('ge', numbers, literal(low)), compare('le', numbers, literal(high))];
  if (Math.abs(step) > 1) {
    const past = arithmetic('mod', arithmetic('sub', numbers, literal(low)), literal(step));
    tests.push(compare('eq', past, literal(0)));
  }
  return allOf(tests);
}
