// Merges of frames that are in order, such as time series.
import { ValueError } from '../errors.js';
import type { Timedelta } from '../values/timedelta.js';
import { mergeAsof as asof, mergeOrdered as ordered } from '../verbs/merge-ordered.js';
import { JOINS, type Join } from '../verbs/pair.js';
import type { DataFrame } from './dataframe.js';
import type { NDFrame } from './labelled.js';
import {
  deriveMerged,
  INDEX_OPTIONS,
  type IndexOptions,
  KEY_OPTIONS,
  type KeyOptions,
  type Only,
  someKeys,
} from './merge.js';
import type { ByKeys, Merged } from './merge-typing.js';
import { aFlag, oneOf, parseOptions } from './options.js';
import { aTolerance } from './reindex.js';
import type { Series } from './series.js';
import type { AnyRow, Key, OneOrMore } from './typing.js';

export interface MergeAsofOptions<Left = AnyRow, Right = AnyRow>
  extends KeyOptions<Left, Right>,
    IndexOptions {
  /** Keys that must be equal before the nearest is looked for. */
  by?: OneOrMore<Key<Left> | Key<Right>>;
  leftBy?: OneOrMore<Key<Left>>;
  rightBy?: OneOrMore<Key<Right>>;
  /** Where to look: at smaller keys, the default; at larger ones; or at both. */
  direction?: 'backward' | 'forward' | 'nearest';
  /** Whether an equal key is a match. By default it is. */
  allowExactMatches?: boolean;
  /** How far apart the keys may be. */
  tolerance?: number | bigint | string | Timedelta;
}

export interface MergeOrderedOptions<Left = AnyRow, Right = AnyRow>
  extends KeyOptions<Left, Right> {
  /** Merges each group of the left by itself: with the right's rows of that group, or all of them. */
  leftBy?: OneOrMore<Key<Left>>;
  rightBy?: OneOrMore<Key<Right>>;
  /** By default, `'outer'`. */
  how?: Join;
  /** With `'ffill'`, a row that lacks a side repeats that side of the row before it. */
  fillMethod?: 'ffill' | null;
}

/**
 * A left join on the nearest key: by default, the last one that is not later. Both sides must be
 * sorted by their key.
 * @example sb.mergeAsof(new sb.DataFrame({ t: [1, 5] }), new sb.DataFrame({ t: [2], v: [9] }), { on: 't' }).values // [[1, null], [5, 9]]
 */
export function mergeAsof<
  Left,
  Right,
  const Options extends MergeAsofOptions<Left, Right> = Record<never, never>,
>(
  left: DataFrame<Left>,
  right: DataFrame<Right>,
  options?: Only<Options, MergeAsofOptions>,
): DataFrame<Merged<Left, Right, Options, ByKeys<Options>>>;
export function mergeAsof(left: Series, right: NDFrame, options?: MergeAsofOptions): DataFrame;
export function mergeAsof(left: NDFrame, right: Series, options?: MergeAsofOptions): DataFrame;
export function mergeAsof(left: unknown, right: unknown, options?: unknown): NDFrame {
  const { by, ...rest } = parseOptions('mergeAsof', options, {
    ...KEY_OPTIONS,
    ...INDEX_OPTIONS,
    by: someKeys,
    leftBy: someKeys,
    rightBy: someKeys,
    direction: oneOf(['backward', 'forward', 'nearest'], 'backward'),
    allowExactMatches: aFlag(true),
    tolerance: aTolerance,
  });
  if (!rest.leftBy !== !rest.rightBy || (by && rest.leftBy))
    throw new ValueError('mergeAsof: expected either by, or both leftBy and rightBy');
  const settings = by ? { ...rest, leftBy: by, rightBy: by } : rest;
  return deriveMerged('mergeAsof', left, right, (a, b) => asof(a, b, settings));
}

/**
 * A merge that is sorted by its keys, and may fill its gaps from the rows before them.
 * @example sb.mergeOrdered(new sb.DataFrame({ t: [1], a: [7] }), new sb.DataFrame({ t: [2] }), { fillMethod: 'ffill' }).values // [[1, 7], [2, 7]]
 */
export function mergeOrdered<
  Left,
  Right,
  const Options extends MergeOrderedOptions<Left, Right> = Record<never, never>,
>(
  left: DataFrame<Left>,
  right: DataFrame<Right>,
  options?: Only<Options, MergeOrderedOptions>,
): DataFrame<Merged<Left, Right, Options>>;
export function mergeOrdered(
  left: Series,
  right: NDFrame,
  options?: MergeOrderedOptions,
): DataFrame;
export function mergeOrdered(
  left: NDFrame,
  right: Series,
  options?: MergeOrderedOptions,
): DataFrame;
export function mergeOrdered(left: unknown, right: unknown, options?: unknown): NDFrame {
  const settings = parseOptions('mergeOrdered', options, {
    ...KEY_OPTIONS,
    leftBy: someKeys,
    rightBy: someKeys,
    how: oneOf(JOINS, 'outer'),
    fillMethod: oneOf(['ffill', null]),
  });
  if (settings.leftBy && settings.rightBy)
    throw new ValueError('mergeOrdered: expected leftBy or rightBy, found both');
  return deriveMerged('mergeOrdered', left, right, (a, b) => ordered(a, b, settings));
}
