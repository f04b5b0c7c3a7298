// The columns and row labels of a merge, laid out as pandas does.
import { decategorize } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { ifElse } from '../algebra/functions.js';
import { Labels } from '../algebra/labels.js';
import { toLabels } from '../algebra/operators/labels.js';
import { fromValues, literal, retype } from '../algebra/primitives.js';
import { sliceRuns } from '../algebra/runs.js';
import { ValueError } from '../errors.js';
import { category, INT32 } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { labelKey, sameLabel } from '../values/label-key.js';
import type { Label } from '../values/value.js';
import { commonNames } from './align.js';
import { dropColumnsAt, replaceColumnAt, setColumn } from './columns.js';
import type { MergeKeys } from './merge-keys.js';
import type { Paired } from './pair.js';

export type Suffixes = readonly [left: string | null, right: string | null];

function suffixedLabels(left: Labels, right: Labels, suffixes: Suffixes): Labels {
  if (left.nlevels !== right.nlevels && left.length > 0 && right.length > 0)
    throw new ValueError(
      `expected column labels of ${left.nlevels} levels on the right too, found ${right.nlevels}`,
    );
  const names =
    left.nlevels === right.nlevels
      ? commonNames([left.names, right.names])
      : (left.length > 0 ? left : right).names;
  const shared = left.values.filter((label) => right.positionsOf(label).length > 0);
  if (shared.length === 0) return Labels.of([...left.values, ...right.values], names);
  if (!suffixes[0] && !suffixes[1])
    throw new ValueError(
      `both sides have the columns ${quote(shared)}. Give suffixes to tell them apart.`,
    );

  // With several levels, it is the first that takes the suffix.
  const headOf = (label: Label): Label => (names.length > 1 ? (label as Label[])[0] : label);
  const heads = new Set(shared.map((label) => labelKey(headOf(label))));
  const suffixed = (label: Label, suffix: string | null): Label => {
    if (suffix === null || !heads.has(labelKey(headOf(label)))) return label;
    const head = `${headOf(label)}${suffix}`;
    return names.length > 1 ? (label as Label[]).with(0, head) : head;
  };
  const sides = [left, right];
  const labels = Labels.of(
    sides.flatMap(({ values }, side) => values.map((label) => suffixed(label, suffixes[side]))),
    names,
  );
  const repeats = sides.flatMap((own) => own.values.map((label) => own.positionsOf(label).length));
  const clash = labels.values.find((label, j) => labels.positionsOf(label).length > repeats[j]);
  if (clash !== undefined)
    throw new ValueError(
      `the suffixes ${quote(suffixes)} would give two columns the label ${quote(clash)}. Choose others.`,
    );
  return labels;
}

export function sideBySide(left: Frame, right: Frame, suffixes: Suffixes): Frame {
  return {
    ...left,
    columns: [...left.columns, ...right.columns],
    labels: suffixedLabels(left.labels, right.labels, suffixes),
  };
}

function insertColumn(frame: Frame, position: number, label: Label, column: Expr): Frame {
  const { columns, labels } = frame;
  return {
    ...frame,
    columns: [
      ...sliceRuns(columns, 0, position),
      column,
      ...sliceRuns(columns, position, labels.length),
    ],
    labels: Labels.of(labels.values.toSpliced(position, 0, label), labels.names),
  };
}

/**
 * The result of a merge on columns. A key that has one name is one column, with the values of whichever
 * side a row has. The row labels are those of the side that was not joined on its own, or else new.
 */
export function layOut(
  paired: Paired & { readonly keys: readonly Expr[] },
  keys: MergeKeys,
  suffixes: Suffixes,
): Frame {
  const { leftOn, rightOn } = keys;
  const names = (leftOn ?? rightOn ?? []).map((label, k) =>
    leftOn && rightOn && !sameLabel(label, rightOn[k]) ? undefined : label,
  );
  const repeated =
    leftOn && rightOn
      ? names.flatMap((name) => (name === undefined ? [] : paired.right.labels.positionsOf(name)))
      : [];
  let result = sideBySide(paired.left, dropColumnsAt(paired.right, repeated), suffixes);
  if (leftOn && rightOn) result = toLabels(result, [], []);
  else if (rightOn) result = toLabels(result, paired.right.index, paired.right.indexNames);

  const levelOf = ({ indexNames }: Frame, name: Label): number =>
    indexNames.findIndex((it) => sameLabel(it, name));
  const levels: number[] = [];
  for (const [k, name] of names.entries()) {
    if (name === undefined) continue;
    const [own, other] = [keys.left.keys[k], keys.right.keys[k]].map(
      ({ type }) => type.kind === 'category',
    );
    const key = own && !other ? decategorize(paired.keys[k]) : paired.keys[k];
    const [position] = result.labels.positionsOf(name);
    const level = levelOf(result, name);
    if (position !== undefined) {
      if (leftOn || paired.hasRight) result = replaceColumnAt(result, position, key);
    } else if (level >= 0) {
      result = { ...result, index: result.index.with(level, key) };
    } else if (
      leftOn &&
      rightOn &&
      levelOf(paired.left, name) >= 0 &&
      levelOf(paired.right, name) >= 0
    ) {
      levels.push(k);
    } else {
      result = insertColumn(result, Math.min(k - levels.length, result.labels.length), name, key);
    }
  }
  return levels.length > 0
    ? toLabels(
        result,
        levels.map((k) => paired.keys[k]),
        levels.map((k) => names[k] as Label),
      )
    : result;
}

export function withIndicator(result: Frame, label: string, { hasLeft, hasRight }: Paired): Frame {
  if (result.labels.positionsOf(label).length > 0)
    throw new ValueError(
      `there is already a column ${quote(label)}. Give indicator another label.`,
    );
  const [leftOnly, rightOnly, both] = [0, 1, 2].map((code) => literal(code, INT32));
  const ifLeft = hasRight ? ifElse(hasRight, both, leftOnly) : both;
  const type = category({ values: fromValues(['left_only', 'right_only', 'both']) });
  return setColumn(
    result,
    label,
    retype(hasLeft ? ifElse(hasLeft, ifLeft, rightOnly) : ifLeft, type),
  );
}
