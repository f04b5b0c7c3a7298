// Merges of frames that are in order, such as time series.
import { keyTypeOf } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import { type Frame, NO_LABELS, newFrame } from '../algebra/frame.js';
import { type Grouped, groupby } from '../algebra/operators/groupby.js';
import { join } from '../algebra/operators/join.js';
import { toLabels } from '../algebra/operators/labels.js';
import { maskRows } from '../algebra/operators/mask.js';
import { filled, within } from '../algebra/operators/window.js';
import { gather, groupIds, rowNumbers } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { DTypeError, ValueError } from '../errors.js';
import { isNumber, isTemporal } from '../types/dtype.js';
import { sameLabel } from '../values/label-key.js';
import type { Label } from '../values/value.js';
import { columnNamed, dropColumnsAt, setColumn } from './columns.js';
import { isMonotonic } from './label-facts.js';
import { type KeyChoice, mergeKeys } from './merge-keys.js';
import { layOut, type Suffixes } from './merge-layout.js';
import { adjacentInOrder, type Direction, nearerOf, withinTolerance } from './nearest.js';
import { type Join, type Keyed, pair } from './pair.js';

export interface MergeAsof extends KeyChoice {
  readonly leftBy?: readonly Label[];
  readonly rightBy?: readonly Label[];
  readonly direction: Direction | 'nearest';
  readonly allowExactMatches: boolean;
  readonly tolerance?: unknown;
  readonly suffixes: Suffixes;
}

function* checkOrderedKey(keys: readonly Expr[], side: string): Task<void> {
  if (keys.length !== 1)
    throw new ValueError(
      `mergeAsof: expected one key on the ${side}, found ${keys.length}. Give the others as by.`,
    );
  const [{ type, rows }] = keys;
  if (!isNumber(type) && !isTemporal(type) && rows?.length !== 0)
    throw new DTypeError(
      `mergeAsof: expected a key of numbers or times on the ${side}, found ${type.name}`,
    );
  if (!(yield* isMonotonic(keys, 'increasing')))
    throw new ValueError(
      `mergeAsof: expected the ${side} keys in rising order, with none missing. Call dropna and sortValues first.`,
    );
}

/** A left join that gives each row the right row with the nearest key, among those with its `by` keys. */
export function* mergeAsof(left: Frame, right: Frame, options: MergeAsof): Task<Frame> {
  const { leftBy, rightBy, direction, allowExactMatches, tolerance, suffixes } = options;
  const keys = mergeKeys(left, right, options);
  const by = leftBy && mergeKeys(left, right, { leftOn: leftBy, rightOn: rightBy });
  const [own, other] = [keys.left.keys[0], keys.right.keys[0]];
  yield* checkOrderedKey(keys.left.keys, 'left');
  yield* checkOrderedKey(keys.right.keys, 'right');
  if (isNumber(own.type) && isNumber(other.type) && !isNumber(keyTypeOf([own, other])))
    throw new DTypeError(
      `mergeAsof: expected keys that one type holds, found ${own.type.name} and ${other.type.name}. Convert one with astype.`,
    );

  const toward = (way: Direction): Task<Expr> =>
    adjacentInOrder(
      { key: own, by: by?.left.keys },
      { key: other, by: by?.right.keys },
      way,
      allowExactMatches,
    );
  const positions =
    direction === 'nearest'
      ? nearerOf(own, other, yield* toward('backward'), yield* toward('forward'))
      : yield* toward(direction);
  const repeated = (leftBy ?? []).flatMap((label, k) =>
    sameLabel(label, rightBy?.[k]) ? right.labels.positionsOf(label) : [],
  );
  const matched = maskRows(
    dropColumnsAt(right, repeated),
    withinTolerance(own, other, positions, tolerance),
  );
  // Only a key that both sides name is laid out as one; the right's own keeps the value that matched.
  const named = keys.leftOn && keys.rightOn ? keys : { ...keys, leftOn: [], rightOn: undefined };
  return layOut({ left, right: matched, keys: [own] }, named, suffixes);
}

export interface MergeOrdered extends KeyChoice {
  readonly leftBy?: readonly Label[];
  readonly rightBy?: readonly Label[];
  readonly how: Join;
  readonly suffixes: Suffixes;
  /** With `'ffill'`, a row that lacks a side repeats that side of the row before it. */
  readonly fillMethod?: 'ffill' | null;
}

/** A side's rows as positions in its frame, which lead to its cells after any fill. */
function numbered({ frame, keys }: Keyed): Keyed {
  return { frame: toLabels(frame, [rowNumbers(frame.rows)], [null]), keys };
}

/** `other` once for each group; or, if it has the groups' columns, its rows of each. The group leads its keys. */
function forEachGroup(groups: Grouped, by: readonly Label[], other: Keyed): Keyed {
  const hasGroups = by.every((label) => other.frame.labels.positionsOf(label).length > 0);
  const { left, right } = join(
    newFrame(groups.rows, [], NO_LABELS),
    { ...other.frame, columns: other.keys },
    hasGroups ? groups.keys : [],
    hasGroups ? by.map((label) => columnNamed(other.frame, label)) : [],
    'inner',
  );
  return { frame: right, keys: [left.index[0], ...right.columns] };
}

/** A merge that is sorted by its keys; with `leftBy` or `rightBy`, one for each group of that side. */
export function mergeOrdered(left: Frame, right: Frame, options: MergeOrdered): Frame {
  const { leftBy, how, fillMethod, suffixes } = options;
  const keys = mergeKeys(left, right, options);
  const sides = [keys.left, keys.right].map(numbered);
  const by = leftBy ?? options.rightBy ?? [];
  const own = leftBy ? 0 : 1;
  const groupKeys = by.map((label) => columnNamed(sides[own].frame, label));
  const groups = by.length > 0 ? groupby(groupKeys) : undefined;
  if (groups) {
    sides[own] = { ...sides[own], keys: [groupIds(groupKeys), ...sides[own].keys] };
    sides[1 - own] = forEachGroup(groups, by, sides[1 - own]);
  }

  const paired = pair(sides[0], sides[1], how, true);
  const group = paired.keys.slice(0, groups ? 1 : 0);
  const sideOf = (frame: Frame, { index: [positions] }: Frame): Frame =>
    maskRows(frame, fillMethod ? filled(positions, {}, within(group)) : positions);
  const whole = { left: sideOf(left, paired.left), right: sideOf(right, paired.right) };
  const result = layOut({ ...whole, keys: paired.keys.slice(group.length) }, keys, suffixes);
  return (groups?.keys ?? []).reduce(
    (frame, key, k) => setColumn(frame, by[k], gather(key, group[0])),
    result,
  );
}
