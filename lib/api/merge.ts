// Joining frames on keys.
import { type Frame, nameOf } from '../algebra/frame.js';
import { ValueError } from '../errors.js';
import type { Verb } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import { type Label, listOf } from '../values/value.js';
import { type How, type Merge, merge as mergeFrames, VALIDATIONS } from '../verbs/merge.js';
import type { Suffixes } from '../verbs/merge-layout.js';
import { JOINS } from '../verbs/pair.js';
import { DataFrame } from './dataframe.js';
import { NDFrame } from './labelled.js';
import type { Joined, Merged } from './merge-typing.js';
import { mixin } from './mixin.js';
import { aFlag, aString, type Check, oneOf, parseOptions, satisfying } from './options.js';
import type { Series } from './series.js';
import type { AnyRow, Key, OneOrMore } from './typing.js';

export interface KeyOptions<Left = AnyRow, Right = AnyRow> {
  /** Columns or levels that both sides have. By default, all the columns that they share. */
  on?: OneOrMore<Key<Left> | Key<Right>>;
  leftOn?: OneOrMore<Key<Left>>;
  rightOn?: OneOrMore<Key<Right>>;
  /** For other columns that both sides have. By default, `['_x', '_y']`. */
  suffixes?: Suffixes;
}

export interface IndexOptions {
  /** Uses the left's row labels as its keys. */
  leftIndex?: boolean;
  rightIndex?: boolean;
}

interface CommonOptions {
  /** Which rows are kept. An outer join is sorted by its keys; others follow the side they keep. */
  how?: How;
  /** Sorts the result by its keys. */
  sort?: boolean;
  /** Makes repeated keys, on the side that says `one`, an error. */
  validate?: keyof typeof VALIDATIONS;
}

export interface MergeOptions<Left = AnyRow, Right = AnyRow>
  extends KeyOptions<Left, Right>,
    IndexOptions,
    CommonOptions {
  /** Adds a column, `_merge` unless it is named here, that says which sides each row has. */
  indicator?: boolean | string;
}

export interface JoinOptions<Left = AnyRow> extends CommonOptions {
  /** Columns or levels to match with the other's row labels. By default, the row labels. */
  on?: OneOrMore<Key<Left>>;
  /** For columns that both sides have. */
  lsuffix?: string;
  rsuffix?: string;
}

/** Inferring the options as they were written would otherwise let a misspelt one through. */
export type Only<Given, Known> = Given & Record<Exclude<keyof Given, keyof Known>, never>;

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Pairs each row with the rows of `right` that have the same keys. A missing key matches a missing
     * key. By default it is an inner join, in the order of this frame.
     * @example new sb.DataFrame({ k: [1, 2] }).merge(new sb.DataFrame({ k: [2], v: ['x'] }), { on: 'k' }).values // [[2, 'x']]
     */
    merge<Right, const Options extends MergeOptions<Row, Right> = Record<never, never>>(
      right: DataFrame<Right>,
      options?: Only<Options, MergeOptions>,
    ): DataFrame<Merged<Row, Right, Options>>;
    merge(right: Series, options?: MergeOptions<Row>): DataFrame;
    /**
     * Adds the columns of `other`, matched by its row labels. By default it is a left join.
     * @example new sb.DataFrame({ a: [1, 2] }).join(new sb.DataFrame({ b: ['x'] })).values // [[1, 'x'], [2, null]]
     */
    join<Right, const Options extends JoinOptions<Row> = Record<never, never>>(
      other: DataFrame<Right>,
      options?: Only<Options, JoinOptions>,
    ): DataFrame<Joined<Row, Right, Options>>;
    join(other: Series | readonly NDFrame[], options?: JoinOptions<Row>): DataFrame;
  }
}

export const someKeys: Check<Label[] | undefined> = (value, reject) => {
  if (value === undefined || value === null) return undefined;
  const labels = listOf(value as Label);
  return labels.some((label) => label instanceof NDFrame)
    ? reject('labels of columns or levels; assign computed keys first')
    : labels;
};

const twoSuffixes: Check<Suffixes> = (value = ['_x', '_y'], reject) => {
  const isSuffix = (item: unknown): boolean => item === null || typeof item === 'string';
  return Array.isArray(value) && value.length === 2 && value.every(isSuffix)
    ? [value[0], value[1]]
    : reject('two strings');
};

export const KEY_OPTIONS = {
  on: someKeys,
  leftOn: someKeys,
  rightOn: someKeys,
  suffixes: twoSuffixes,
};
export const INDEX_OPTIONS = { leftIndex: aFlag(false), rightIndex: aFlag(false) };

const commonOptions = (how: How) => ({
  how: oneOf<How, How>([...JOINS, 'cross', 'left_anti', 'right_anti'], how),
  sort: aFlag(false),
  validate: oneOf(Object.keys(VALIDATIONS) as (keyof typeof VALIDATIONS)[]),
});

/** Records a verb on two sides, each a DataFrame or a Series with a name. */
export function deriveMerged(
  method: string,
  left: unknown,
  right: unknown,
  verb: (left: Frame, right: Frame) => ReturnType<Verb>,
): DataFrame {
  const sides = [left, right].map((side) => {
    if (side instanceof NDFrame) return side;
    throw new ValueError(`${method}: expected a DataFrame or a Series, found ${quote(side)}`);
  });
  const checked = (frame: Frame, side: number): Frame => {
    if (sides[side].ndim === 2 || nameOf(frame) !== null) return frame;
    throw new ValueError(
      `${method}: a Series needs a name, to label its column. Give it one with rename.`,
    );
  };
  return sides[0]
    .deriveAs(DataFrame, (a, b) => verb(checked(a, 0), checked(b, 1)), sides[1])
    .resembling(sides[0], 'rough');
}

function merged(method: string, left: unknown, right: unknown, options: Merge): DataFrame {
  return deriveMerged(method, left, right, (a, b) => mergeFrames(a, b, options));
}

/**
 * The same as `left.merge(right, options)`.
 * @example sb.merge(new sb.DataFrame({ k: [1, 2] }), new sb.DataFrame({ k: [2] })).values // [[2]]
 */
export function merge<
  Left,
  Right,
  const Options extends MergeOptions<Left, Right> = Record<never, never>,
>(
  left: DataFrame<Left>,
  right: DataFrame<Right>,
  options?: Only<Options, MergeOptions>,
): DataFrame<Merged<Left, Right, Options>>;
export function merge(left: Series, right: NDFrame, options?: MergeOptions): DataFrame;
export function merge(left: NDFrame, right: Series, options?: MergeOptions): DataFrame;
export function merge(left: unknown, right: unknown, options?: unknown): NDFrame {
  return parsedMerge(left, right, options);
}

function parsedMerge(left: unknown, right: unknown, options: unknown): DataFrame {
  const { indicator, ...rest } = parseOptions('merge', options, {
    ...KEY_OPTIONS,
    ...INDEX_OPTIONS,
    ...commonOptions('inner'),
    indicator: satisfying<boolean | string>('true, false or a label', (value) =>
      ['boolean', 'string'].includes(typeof value),
    ),
  });
  return merged('merge', left, right, {
    ...rest,
    indicator: indicator === true ? '_merge' : indicator || undefined,
  });
}

mixin(DataFrame, {
  merge(right: unknown, options?: unknown) {
    return parsedMerge(this, right, options);
  },

  join(other: unknown, options?: unknown) {
    const { on, lsuffix, rsuffix, ...rest } = parseOptions('join', options, {
      on: someKeys,
      lsuffix: aString(''),
      rsuffix: aString(''),
      ...commonOptions('left'),
    });
    if (Array.isArray(other) && (on || lsuffix || rsuffix))
      throw new ValueError(
        'join: a list is joined on its row labels, and takes no on, lsuffix or rsuffix',
      );
    const keys = rest.how === 'cross' ? { on } : { leftOn: on, leftIndex: !on, rightIndex: true };
    const settings: Merge = { ...rest, ...keys, suffixes: [lsuffix, rsuffix] };
    const others = listOf(other);
    // A right join of several follows the last of them, and loses no cell on the way there.
    const howAt = (i: number): How =>
      rest.how === 'right' && i < others.length - 1 ? 'outer' : rest.how;
    return others.reduce<DataFrame>(
      (left, right, i) => merged('join', left, right, { ...settings, how: howAt(i) }),
      this,
    );
  },
});
