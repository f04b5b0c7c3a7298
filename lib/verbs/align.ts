// Giving frames the same labels, on either axis.
import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import { type Frame, indexFrame, labelsFrame, seriesOver, zipFrame } from '../algebra/frame.js';
import { allOf, ifElse, notna } from '../algebra/functions.js';
import type { Labels } from '../algebra/labels.js';
import { concatRows } from '../algebra/operators/concat.js';
import { filter } from '../algebra/operators/filter.js';
import { groupby } from '../algebra/operators/groupby.js';
import { lookup } from '../algebra/operators/join.js';
import { map } from '../algebra/operators/map.js';
import { sortBy } from '../algebra/operators/sort-by.js';
import { literal, over, rowNumbers } from '../algebra/primitives.js';
import { pack, pickRuns } from '../algebra/runs.js';
import { runSync, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { read, rowLabelsOf } from '../planner/look.js';
import { isNumber } from '../types/dtype.js';
import { holds } from '../types/infer.js';
import { commonType } from '../types/promote.js';
import { quote } from '../values/describe.js';
import { sameLabel } from '../values/label-key.js';
import { isMissing, type Label } from '../values/value.js';
import { conform, rowLabelsEqual } from './conform.js';
import { levelPosition } from './levels.js';
import { type Join, type Paired, pair } from './pair.js';

export interface Alignment {
  /** By default, `'outer'`. */
  readonly join?: Join;
  /** The level of one side's labels that the other side's single level is matched with. */
  readonly level?: unknown;
}

function labelled(paired: Paired, index: readonly Expr[], indexNames: readonly Label[]): Paired {
  const { left, right } = paired;
  return {
    ...paired,
    left: { ...left, index, indexNames },
    right: { ...right, index, indexNames },
  };
}

const MIRRORED: Partial<Record<Join, Join>> = {
  left: 'right',
  right: 'left',
};

/** Repeats the rows of `flat` along one level of `deep`, whose order is kept. No label is added. */
function joinOnLevel(deep: Frame, flat: Frame, how: Join, level: number): Paired {
  const kept = how === 'left' || how === 'outer' ? 'left' : 'inner';
  const paired = pair(
    { frame: deep, keys: [deep.index[level]] },
    { frame: flat, keys: flat.index },
    kept,
  );
  return labelled(paired, paired.left.index, deep.indexNames);
}

/** Pairs of levels, one from each side, that have the same name. */
function sharedLevels(left: Frame, right: Frame): [number, number][] {
  const [a, b] = [left.indexNames, right.indexNames];
  if (a.length === b.length && (a.length === 1 || sameLabel(a, b))) return a.map((_, k) => [k, k]);
  const shared = a.flatMap((name, k): [number, number][] => {
    const other = b.findIndex((it) => sameLabel(it, name));
    return other < 0 || a.indexOf(name) < k ? [] : [[k, other]];
  });
  if (shared.length > 0) return shared;
  throw new ValueError(
    `expected the levels ${quote(a)} and ${quote(b)} to share a name. Name them with renameAxis, or pass { level }.`,
  );
}

/** Joins two frames on their row labels, and gives both the labels of the result. */
export function joinOnLabels(
  left: Frame,
  right: Frame,
  { join = 'outer', level }: Alignment,
  sort = false,
): Paired {
  const [leftIsDeep, rightIsDeep] = [left, right].map(({ index }) => index.length > 1);
  if (rightIsDeep && !leftIsDeep) {
    const mirror = joinOnLabels(right, left, { join: MIRRORED[join] ?? join, level });
    return {
      left: mirror.right,
      right: mirror.left,
      hasLeft: mirror.hasRight,
      hasRight: mirror.hasLeft,
    };
  }
  if (leftIsDeep && !rightIsDeep) {
    const number =
      level === undefined ? sharedLevels(left, right)[0][0] : levelPosition(left.indexNames, level);
    return joinOnLevel(left, right, join, number);
  }
  if (leftIsDeep && level !== undefined)
    throw new ValueError(
      'level is ambiguous when both sides have several. Leave it out, to match levels by name.',
    );

  const shared = sharedLevels(left, right);
  const keyed = (frame: Frame, side: 0 | 1) => ({
    frame,
    keys: shared.map((levels) => frame.index[levels[side]]),
  });
  const paired = pair(keyed(left, 0), keyed(right, 1), join, sort);
  const levelsOf = ({ index, indexNames }: Frame, side: 0 | 1) =>
    index.map((own, k) => {
      const key = paired.keys[shared.findIndex((levels) => levels[side] === k)];
      return { cells: key ?? own, name: indexNames[k], isShared: key !== undefined };
    });
  const sides = [levelsOf(paired.left, 0), levelsOf(paired.right, 1)];
  const [first, second] = join === 'right' ? sides.reverse() : sides;
  const levels = [...first, ...second.filter(({ isShared }) => !isShared)];
  return labelled(
    paired,
    levels.map(({ cells }) => cells),
    levels.map(({ name }) => name),
  );
}

/** Two frames over the same rows. Equal labels stay as they are, and any others are joined. */
export function* alignRows(left: Frame, right: Frame, alignment: Alignment = {}): Task<Paired> {
  if (!(yield* rowLabelsEqual(left, right))) return joinOnLabels(left, right, alignment);
  const beside =
    right.rows === left.rows ? right : { ...zipFrame(right, left.rows), index: left.index };
  // The same instants in two zones are shown in UTC.
  const index = left.index.map((level, k) => {
    const [own, other] = [level.type, right.index[k].type];
    const differ = own.kind === 'datetime' && other.kind === 'datetime' && own.tz !== other.tz;
    return differ ? cast(level, commonType(own, other)) : level;
  });
  if (index.every((level, k) => level === left.index[k])) return { left, right: beside };
  return { left: { ...left, index }, right: { ...beside, index } };
}

/** Puts `value` in the rows that alignment added: those where `isOwn` is false. */
export function fillAdded(frame: Frame, isOwn: Expr | undefined, value: unknown): Frame {
  if (!isOwn || isMissing(value)) return frame;
  return map(frame, (run) => ifElse(isOwn, run, literal(value)));
}

/** A Series of each column's position, by its label: what row logic takes to work on columns. */
export function columnNumbers({ labels }: Frame): Frame {
  const axis = labelsFrame(labels);
  return seriesOver(axis, rowNumbers(axis.rows));
}

/** The columns at `positions`, with new labels. Where a position is null, a column of `fillValue`. */
export function takeColumns(
  frame: Frame,
  positions: readonly (number | null)[],
  labels: Labels,
  fillValue: unknown = null,
): Frame {
  const { rows, columns } = frame;
  let next = frame.labels.length;
  const picks = positions.map((position) => position ?? next++);
  const added = next - frame.labels.length;
  if (added === 0) return { ...frame, columns: pickRuns(columns, picks), labels };
  // New columns among those of a block join it, or it would fall apart into a run for each.
  const [block] = columns;
  const joins =
    columns.length === 1 && block.width > 1 && isNumber(block.type) && holds(block.type, fillValue);
  const all = [...columns, over(rows, literal(fillValue, joins ? block.type : undefined), added)];
  return { ...frame, columns: pickRuns(joins ? [pack(all)] : all, picks), labels };
}

/** The columns that `numbers`, made from `columnNumbers(frame)`, asks for. */
export function columnsAt(frame: Frame, numbers: Frame, fillValue?: unknown): Frame {
  const [positions] = runSync(read(numbers.columns));
  return takeColumns(frame, positions as number[], runSync(rowLabelsOf(numbers)), fillValue);
}

/** Two frames with the same column labels. It runs at the call: those are in memory. */
export function alignColumns(
  left: Frame,
  right: Frame,
  alignment: Alignment = {},
  fillValue?: unknown,
): [Frame, Frame] {
  if (left.labels.equals(right.labels)) return [left, right];
  const numbers = joinOnLabels(columnNumbers(left), columnNumbers(right), alignment);
  return [columnsAt(left, numbers.left, fillValue), columnsAt(right, numbers.right, fillValue)];
}

/** For each level, the name that all agree on, or none. */
export function commonNames([first, ...others]: readonly (readonly Label[])[]): Label[] {
  return first.map((name, k) => (others.every((names) => sameLabel(names[k], name)) ? name : null));
}

export function sortedByLabels(frame: Frame): Frame {
  return sortBy(
    frame,
    frame.index.map((key) => ({ key })),
  );
}

function combinedLabels(frames: readonly Frame[], join: 'outer' | 'inner'): Frame {
  const axes = frames.map(({ index, indexNames }) => indexFrame(index, indexNames));
  const [first, ...others] = axes;
  if (others.some(({ index }) => index.length !== first.index.length))
    throw new ValueError(
      'expected row labels with the same number of levels. Drop or add a level first.',
    );
  if (join === 'outer') return indexFrame(groupby(concatRows(axes).index).keys, first.indexNames);
  return filter(
    first,
    allOf(others.map(({ index }) => notna(lookup(first.index, index).positions))),
  );
}

/**
 * One or more frames over the same rows. Labels that are all equal stay as they are. Otherwise they
 * must be unique, and the result has their union or intersection, in order of appearance or sorted.
 */
export function* alignMany(
  frames: readonly Frame[],
  { join = 'outer', sort = true }: { join?: 'outer' | 'inner'; sort?: boolean } = {},
): Task<Frame[]> {
  const [first] = frames;
  const indexNames = commonNames(frames.map((frame) => frame.indexNames));
  let equal = true;
  for (const frame of frames) equal &&= yield* rowLabelsEqual(first, frame);
  if (equal)
    return frames.map((frame) => ({
      ...zipFrame(frame, first.rows),
      index: first.index,
      indexNames,
    }));

  // No labels, no say in their type or their levels.
  const labelled = frames.filter(({ rows }) => join === 'inner' || rows.length !== 0);
  const combined = combinedLabels(labelled.length > 0 ? labelled : [first], join);
  const target = sort ? sortedByLabels(combined) : combined;
  const named = indexNames.length === target.index.length ? { ...target, indexNames } : target;
  const aligned: Frame[] = [];
  for (const frame of frames) aligned.push(yield* conform(frame, named));
  return aligned;
}
