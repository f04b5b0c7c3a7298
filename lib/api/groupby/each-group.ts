// Calling a user's function on each group, now.
import type { Frame } from '../../algebra/frame.js';
import { Recipe } from '../../planner/recipe.js';
import { groupAt, type Split } from '../../verbs/groupby/split.js';
import { callEach } from '../callbacks.js';
import { type NDFrame, wrap } from '../labelled.js';

/** @param kind The class of what the function is given. */
export function eachGroup<T>(
  groups: Split,
  kind: { prototype: NDFrame },
  call: (group: NDFrame, position: number) => T,
): T[] {
  const object = (frame: Frame): NDFrame => wrap(kind, Recipe.of(frame));
  return callEach(
    groups.names.length,
    (position) => call(object(groupAt(groups, position)), position),
    'group',
    (position) => groups.names[position],
  );
}
