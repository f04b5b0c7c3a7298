// Calling a user's function on each group.
import { Labels } from '../../algebra/labels.js';
import { resultOf, runSync, type Task } from '../../engine/task.js';
import { Recipe } from '../../planner/recipe.js';
import {
  groupAt,
  type Slices,
  type Split,
  split,
  splitInPlace,
} from '../../verbs/groupby/split.js';
import { callOnGroups } from '../../verbs/udf/run.js';
import type { UdfCall } from '../../verbs/udf/step.js';
import { callEach } from '../callbacks.js';
import { DataFrame } from '../dataframe.js';
import { type NDFrame, wrap } from '../labelled.js';
import { Series } from '../series.js';
import { frameOf, udfCall, undecided, wrapResult } from '../udf.js';
import type { GroupBy } from './classes.js';

export function groupObject<T extends NDFrame>(
  kind: { prototype: T },
  groups: Slices,
  position: number,
): T {
  return wrap(kind, Recipe.of(groupAt(groups, position)));
}

/** A group whose `name` is its key, as `apply`, `filter` and `transform` give it. */
export function namedGroup(
  kind: { prototype: NDFrame },
  groups: Slices,
  position: number,
): NDFrame {
  const name = groups.names[position];
  const group = groupObject(kind, groups, position);
  if (group.ndim === 1) return group.derive((frame) => ({ ...frame, labels: Labels.of([name]) }));
  return Object.defineProperty(group, 'name', { value: name });
}

export function eachGroup<T>({ names }: Slices, call: (position: number) => T): T[] {
  return callEach(names.length, call, 'group', (position) => names[position]);
}

/** Calls the function on each of some groups, which it gets as Series if `ndim` is 1. */
export type Calls = (groups: Split, ndim: 1 | 2, joinFor?: UdfCall['joinFor']) => Task<unknown[]>;

/** Makes a method's result from the groups of its columns. */
type Work = (groups: Split, calls: Calls) => Task<NDFrame>;

/**
 * Does some work now or, if the function is a udf, when the result is needed.
 * @param isAlike Whether the result is sure to be of the class of `of`.
 */
export function withCalls(
  grouped: GroupBy,
  of: NDFrame,
  [fn, args]: readonly [(...args: unknown[]) => unknown, readonly unknown[]],
  isAlike: boolean,
  work: Work,
): NDFrame {
  const later = udfCall(fn, args, { each: 'group' });
  if (!later) {
    const now: Calls = (groups, ndim) =>
      resultOf(
        eachGroup(groups, (g) =>
          fn(namedGroup(ndim === 1 ? Series : DataFrame, groups, g), ...args),
        ),
      );
    return runSync(work(grouped.look(of, split), now));
  }
  const onWorkers: Calls = (groups, ndim, joinFor) =>
    callOnGroups({ ...later, ndim, joinFor }, groups, wrapResult);
  const record = (decide: (made: NDFrame) => NDFrame): NDFrame =>
    grouped.derive(of, function* (frame, grouping) {
      return yield* frameOf(decide(yield* work(yield* splitInPlace(frame, grouping), onWorkers)));
    });
  return isAlike ? record((made) => made) : undecided(record);
}
