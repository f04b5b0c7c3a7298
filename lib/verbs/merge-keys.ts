// What a merge matches by.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { isAbsent } from '../algebra/runs.js';
import { DTypeError, ValueError } from '../errors.js';
import { isNumeric, OBJECT, valueType } from '../types/dtype.js';
import { commonType } from '../types/promote.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import { keyNamed } from './columns.js';
import type { Keyed } from './pair.js';

export interface KeyChoice {
  readonly on?: readonly Label[];
  readonly leftOn?: readonly Label[];
  readonly rightOn?: readonly Label[];
  readonly leftIndex?: boolean;
  readonly rightIndex?: boolean;
}

export interface MergeKeys {
  readonly left: Keyed;
  readonly right: Keyed;
  /** The keys' labels. Undefined for a side that is joined on its row labels. */
  readonly leftOn?: readonly Label[];
  readonly rightOn?: readonly Label[];
}

function chosenLabels(
  left: Frame,
  right: Frame,
  choice: KeyChoice,
  isCross: boolean,
): Pick<MergeKeys, 'leftOn' | 'rightOn'> {
  const { on, leftOn, rightOn, leftIndex, rightIndex } = choice;
  const bySide = leftOn || rightOn || leftIndex || rightIndex;
  if (isCross) {
    if (on || bySide)
      throw new ValueError('a cross merge pairs every row with every other, and takes no keys');
    return { leftOn: [], rightOn: [] };
  }
  if (!bySide) {
    const shared =
      on ?? left.labels.values.filter((label) => right.labels.positionsOf(label).length > 0);
    if (shared.length > 0) return { leftOn: shared, rightOn: shared };
    throw new ValueError(
      'found no columns to merge on. Name the keys with on, leftOn and rightOn, or leftIndex and rightIndex.',
    );
  }
  if (on || !leftOn?.length === !leftIndex || !rightOn?.length === !rightIndex)
    throw new ValueError(
      'expected either on, or one of leftOn and leftIndex with one of rightOn and rightIndex',
    );
  return { leftOn: leftIndex ? undefined : leftOn, rightOn: rightIndex ? undefined : rightOn };
}

/** Keys that can never be equal are a mistake, not an empty result. */
function checkComparable(left: Expr, right: Expr, label: Label): void {
  const types = [left, right].map(({ type }) => valueType(type));
  const related =
    types.includes(OBJECT) || types.every(isNumeric) || commonType(types[0], types[1]) !== OBJECT;
  if (related || [left, right].some((key) => isAbsent(key) || key.rows?.length === 0)) return;
  throw new DTypeError(
    `cannot merge on ${quote(label)}: it is ${types[0].name} on the left and ${types[1].name} on the right. Convert one with astype.`,
  );
}

export function mergeKeys(
  left: Frame,
  right: Frame,
  choice: KeyChoice,
  isCross = false,
): MergeKeys {
  const { leftOn, rightOn } = chosenLabels(left, right, choice, isCross);
  const keysOf = (frame: Frame, labels?: readonly Label[]) =>
    labels?.map((label) => keyNamed(frame, label)) ?? frame.index;
  const [leftKeys, rightKeys] = [keysOf(left, leftOn), keysOf(right, rightOn)];
  const labels = leftOn ?? rightOn;
  if (labels && leftKeys.length !== rightKeys.length)
    throw new ValueError(
      `expected as many keys on each side, found ${leftKeys.length} on the left and ${rightKeys.length} on the right`,
    );
  for (const [k, label] of labels?.entries() ?? [])
    checkComparable(leftKeys[k], rightKeys[k], label);
  return {
    left: { frame: left, keys: leftKeys },
    right: { frame: right, keys: rightKeys },
    leftOn,
    rightOn,
  };
}
