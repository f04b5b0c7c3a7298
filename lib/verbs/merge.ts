import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { not } from '../algebra/functions.js';
import { filter } from '../algebra/operators/filter.js';
import { toLabels } from '../algebra/operators/labels.js';
import { literal, over } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { joinOnLabels } from './align.js';
import { labelsAreUnique } from './label-facts.js';
import { firstOfEachKey, placesInWholeJoin } from './merge-anti.js';
import { type KeyChoice, type MergeKeys, mergeKeys } from './merge-keys.js';
import { layOut, type Suffixes, sideBySide, withIndicator } from './merge-layout.js';
import { type Join, type Keyed, type Paired, pair } from './pair.js';
import { withSharedCategories } from './shared-categories.js';

export type How = Join | 'cross' | 'left_anti' | 'right_anti';

/** For each check, whether the keys must be unique on the left and on the right. */
export const VALIDATIONS = {
  one_to_one: [true, true],
  one_to_many: [true, false],
  many_to_one: [false, true],
  many_to_many: [false, false],
  '1:1': [true, true],
  '1:m': [true, false],
  'm:1': [false, true],
  'm:m': [false, false],
} as const;

export interface Merge extends KeyChoice {
  readonly how: How;
  readonly sort?: boolean;
  readonly suffixes: Suffixes;
  /** The label of a column that says which sides each row has. */
  readonly indicator?: string;
  readonly validate?: keyof typeof VALIDATIONS;
}

const UNDERLYING: Record<How, Join> = {
  inner: 'inner',
  left: 'left',
  right: 'right',
  outer: 'outer',
  cross: 'inner',
  left_anti: 'left',
  right_anti: 'right',
};

function* checkUnique({ frame, keys }: Keyed, side: string, validate: string): Task<void> {
  const cells = keys.length > 0 ? keys : [over(frame.rows, literal(0))];
  if (!(yield* labelsAreUnique(cells)))
    throw new ValueError(
      `expected a ${validate} merge, found repeated keys on the ${side}. Find them with duplicated().`,
    );
}

/** Keys that come from either side stay categorical only if both have the same categories. */
function* inLeftCategories({ left, right }: MergeKeys): Task<Keyed> {
  const keys: Expr[] = [];
  for (const [k, key] of left.keys.entries())
    keys.push((yield* withSharedCategories([key, right.keys[k]]))[1]);
  return { ...right, keys };
}

interface Merged {
  readonly result: Frame;
  readonly paired: Paired & { readonly keys?: readonly Expr[] };
}

function* joined(keys: MergeKeys, { how, sort, suffixes }: Merge): Task<Merged> {
  const join = UNDERLYING[how];
  if (!keys.leftOn && !keys.rightOn) {
    const paired = joinOnLabels(keys.left.frame, keys.right.frame, { join }, sort);
    return { paired, result: sideBySide(paired.left, paired.right, suffixes) };
  }
  const keepsRight = join === 'right' || join === 'outer';
  const paired = pair(
    keys.left,
    keepsRight ? yield* inLeftCategories(keys) : keys.right,
    join,
    sort,
  );
  return { paired, result: layOut(paired, keys, suffixes) };
}

function* antiJoined(keys: MergeKeys, options: Merge): Task<Merged> {
  const other = options.how === 'left_anti' ? keys.right : keys.left;
  const [left, right] = [keys.left, keys.right].map((side) =>
    side === other ? firstOfEachKey(side) : side.frame,
  );
  const { result, paired } = yield* joined(mergeKeys(left, right, options), options);
  const isNumbered =
    keys.leftOn && keys.rightOn && result.index[0].op === 'range' && result.indexNames[0] === null;
  if (!isNumbered || !paired.keys) return { result, paired };
  return {
    paired,
    result: toLabels(result, [placesInWholeJoin(paired.keys, other)], [null]),
  };
}

export function* merge(left: Frame, right: Frame, options: Merge): Task<Frame> {
  const { how, indicator, validate } = options;
  const keys = mergeKeys(left, right, options, how === 'cross');
  const isAnti = how.endsWith('anti');
  const { result, paired } = yield* (isAnti ? antiJoined : joined)(keys, options);
  const marked = indicator === undefined ? result : withIndicator(result, indicator, paired);
  for (const [i, side] of (['left', 'right'] as const).entries()) {
    if (validate && VALIDATIONS[validate][i]) yield* checkUnique(keys[side], side, validate);
  }
  return isAnti ? filter(marked, not(paired.hasLeft ?? paired.hasRight ?? literal(true))) : marked;
}
