// Indexes as sets of labels. Each takes and gives frames that have only row labels.
import { type Frame, indexFrame } from '../algebra/frame.js';
import { compare, ifElse, not } from '../algebra/functions.js';
import { concatenation, concatRows } from '../algebra/operators/concat.js';
import { explode } from '../algebra/operators/explode.js';
import { filter } from '../algebra/operators/filter.js';
import { groupby } from '../algebra/operators/groupby.js';
import { literal } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf } from '../planner/look.js';
import { commonNames, sortedByLabels } from './align.js';
import { rowLabelsEqual } from './conform.js';
import { uniqueLabels } from './duplicates.js';
import { isAmong } from './find-labels.js';

/** With `null`, pandas sorts unless one side is empty or both are equal. */
export type Sort = boolean | null;

/** Those of some indexes that have a say in the result's type and levels. */
function* nonEmpty(axes: readonly Frame[]): Task<Frame[]> {
  const kept: Frame[] = [];
  for (const axis of axes) if ((yield* lengthOf(axis.rows)) > 0) kept.push(axis);
  const depths = new Set(kept.map(({ index }) => index.length));
  if (depths.size > 1) {
    throw new ValueError(`expected labels of as many levels, found ${[...depths].join(' and ')}`);
  }
  return kept.length > 0 ? kept : [axes[0]];
}

function finished(result: Frame, sources: readonly Frame[], sort: Sort): Frame {
  const alike = sources.filter(({ index }) => index.length === result.index.length);
  const named = { ...result, indexNames: commonNames(alike.map(({ indexNames }) => indexNames)) };
  return sort === false ? named : sortedByLabels(named);
}

export function* append(axes: readonly Frame[]): Task<Frame> {
  return finished(concatRows(yield* nonEmpty(axes)), axes, false);
}

/** Each label as often as the side that has it most. */
export function* union(a: Frame, b: Frame, sort: Sort): Task<Frame> {
  const sides = yield* nonEmpty([a, b]);
  if (sides.length === 1 || (yield* rowLabelsEqual(a, b))) {
    return finished(sides[0], [a, b], sort === true);
  }
  const { stack, stackKeys } = concatenation([a.rows, b.rows]);
  const { keys, aggregate } = groupby(a.index.map((level, k) => stackKeys([level, b.index[k]])));
  const [left, right] = [
    aggregate('sum', [stack([literal(1), literal(0)])]),
    aggregate('sum', [stack([literal(0), literal(1)])]),
  ];
  const counts = ifElse(compare('gt', left, right), left, right);
  return finished(explode(indexFrame(keys, a.indexNames), counts).frame, [a, b], sort);
}

export function* intersection(a: Frame, b: Frame, sort: Sort): Task<Frame> {
  const others = (yield* nonEmpty([a, b])).length === 2 ? b : undefined;
  const shared = filter(a, others ? isAmong(a.index, others) : literal(false));
  return finished(uniqueLabels(shared), [a, b], sort);
}

function* onlyIn(a: Frame, b: Frame): Task<Frame> {
  const both = (yield* nonEmpty([a, b])).length === 2;
  return uniqueLabels(both ? filter(a, not(isAmong(a.index, b))) : a);
}

export function* difference(a: Frame, b: Frame, sort: Sort): Task<Frame> {
  const isWhole = (yield* lengthOf(b.rows)) === 0;
  return finished(yield* onlyIn(a, b), [a, b], isWhole ? sort === true : sort);
}

export function* symmetricDifference(a: Frame, b: Frame, sort: Sort): Task<Frame> {
  return finished(yield* append([yield* onlyIn(a, b), yield* onlyIn(b, a)]), [a, b], sort);
}
