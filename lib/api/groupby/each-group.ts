// Calling a user's function on each group.
import type { Frame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { resultOf, runSync, type Task } from '../../engine/task.js';
import { DTypeError } from '../../errors.js';
import { Recipe } from '../../planner/recipe.js';
import { quote } from '../../values/describe.js';
import {
  groupAt,
  type Slices,
  type Split,
  split,
  splitInPlace,
} from '../../verbs/groupby/split.js';
import type { Part } from '../../verbs/udf/parts.js';
import { callOnGroups } from '../../verbs/udf/run.js';
import type { GroupMethod } from '../../verbs/udf/step.js';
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
function namedGroup(kind: { prototype: NDFrame }, groups: Slices, position: number): NDFrame {
  const name = groups.names[position];
  const group = groupObject(kind, groups, position);
  if (group.ndim === 1) return group.derive((frame) => ({ ...frame, labels: Labels.of([name]) }));
  return Object.defineProperty(group, 'name', { value: name });
}

export function eachGroup<T>({ names }: Slices, call: (position: number) => T): T[] {
  return callEach(names.length, call, 'group', (position) => names[position]);
}

function verdict(result: unknown): unknown {
  if (typeof result === 'boolean' || result === null) return result;
  throw new DTypeError(
    `filter: expected the function to give true or false, found ${quote(result)}`,
  );
}

/** @param ndim 1 if the function is to get Series. */
export function callOnSlices(
  method: GroupMethod,
  groups: Slices,
  ndim: 1 | 2,
  call: (group: NDFrame) => unknown,
): unknown[] {
  return eachGroup(groups, (g) => {
    const result = call(namedGroup(ndim === 1 ? Series : DataFrame, groups, g));
    return method === 'filter' ? verdict(result) : result;
  });
}

/** Calls the function on each group of some of the sorted columns. */
export type Calls = (method: GroupMethod, sorted: Frame, ndim: 1 | 2) => Task<Part[]>;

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
    const groups = grouped.look(of, split);
    const now: Calls = (method, sorted, ndim) =>
      resultOf([callOnSlices(method, { ...groups, sorted }, ndim, (group) => fn(group, ...args))]);
    return runSync(work(groups, now));
  }
  const record = (decide: (made: NDFrame) => NDFrame): NDFrame =>
    grouped.derive(of, function* (frame, grouping) {
      const groups = yield* splitInPlace(frame, grouping);
      const onWorkers: Calls = (method, sorted, ndim) =>
        callOnGroups({ ...later, ndim, method }, { ...groups, sorted }, wrapResult);
      return yield* frameOf(decide(yield* work(groups, onWorkers)));
    });
  return isAlike ? record((made) => made) : undecided(record);
}
