// Calling a user's function on each group, now.
import { Labels } from '../../algebra/labels.js';
import { Recipe } from '../../planner/recipe.js';
import { groupAt, type Split } from '../../verbs/groupby/split.js';
import { callEach } from '../callbacks.js';
import { type NDFrame, wrap } from '../labelled.js';

export function groupObject<T extends NDFrame>(
  kind: { prototype: T },
  groups: Split,
  position: number,
): T {
  return wrap(kind, Recipe.of(groupAt(groups, position)));
}

/** A group whose `name` is its key, as `apply`, `filter` and `transform` give it. */
export function namedGroup(kind: { prototype: NDFrame }, groups: Split, position: number): NDFrame {
  const name = groups.names[position];
  const group = groupObject(kind, groups, position);
  if (group.ndim === 1) return group.derive((frame) => ({ ...frame, labels: Labels.of([name]) }));
  return Object.defineProperty(group, 'name', { value: name });
}

export function eachGroup<T>({ names }: Split, call: (position: number) => T): T[] {
  return callEach(names.length, call, 'group', (position) => names[position]);
}
