// The groups themselves, and rows by their place in them.

import { aggregateAcross } from '../../algebra/aggregates.js';
import type { Expr } from '../../algebra/expr.js';
import { type Frame, NO_LABELS, withColumns } from '../../algebra/frame.js';
import { notna } from '../../algebra/functions.js';
import { valuesOf } from '../../algebra/in-memory.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { lengthOf } from '../../planner/look.js';
import { quote } from '../../values/describe.js';
import { Slice } from '../../values/slice.js';
import { type Label, listOf } from '../../values/value.js';
import { type Grouping, groupsOf } from '../../verbs/groupby/groups.js';
import { type Slices, type Split, split } from '../../verbs/groupby/split.js';
import { groupNamed, head, nth, tail } from '../../verbs/groupby/transform.js';
import { DataFrame } from '../dataframe.js';
import type { Index } from '../index-class.js';
import { mixin } from '../mixin.js';
import { anInteger, oneOf, orNull, parseOptions, withFirst } from '../options.js';
import type { OneOrMore } from '../typing.js';
import { GroupBy } from './classes.js';
import { groupObject } from './each-group.js';
import type { GroupShape } from './typing.js';

declare module './classes.js' {
  interface GroupBy<S extends GroupShape> {
    /**
     * Each group's first `n` rows, in their order; if `n` is negative, all but that many at its end.
     * @example new sb.Series([1, 2, 3]).groupby([0, 1, 0]).head(1).toArray() // [1, 2]
     */
    head(n?: number | { n?: number }): S['selected'];
    /**
     * Each group's last `n` rows, in their order; if `n` is negative, all but that many at its start.
     * @example new sb.Series([1, 2, 3]).groupby([0, 1, 0]).tail(1).toArray() // [2, 3]
     */
    tail(n?: number | { n?: number }): S['selected'];
    /**
     * The rows at these places in their group. With `dropna`, rows that have any or only missing
     * cells are not counted.
     * @example new sb.Series([1, 2, 3]).groupby([0, 1, 0]).nth(1).toArray() // [3]
     */
    nth(n: OneOrMore<number | Slice>, options?: { dropna?: 'any' | 'all' | null }): S['selected'];
    /**
     * The rows of one group. Several keys go in a tuple.
     * @example new sb.Series([1, 2, 3]).groupby(['a', 'b', 'a']).getGroup('a').toArray() // [1, 3]
     */
    getGroup(name: Label): S['selected'];
    /** How many groups there are. */
    readonly ngroups: number;
    /** The same as `ngroups`. */
    readonly length: number;
    /** The labels of each group's rows, by its key. */
    readonly groups: Map<Label, Index>;
    /** The positions of each group's rows, by its key. */
    readonly indices: Map<Label, number[]>;
    /**
     * Each group's key, which is an array if the keys were given as a list, and its rows.
     * @example [...new sb.Series([1, 2]).groupby(['b', 'a'])].map(([, s]) => s.sum()) // [2, 1]
     */
    [Symbol.iterator](): IterableIterator<[key: Label, group: S['selected']]>;
  }
}

for (const [name, verb] of Object.entries({ head, tail })) {
  mixin(GroupBy, {
    [name](first?: unknown) {
      const { n } = parseOptions(name, withFirst('n', first), { n: anInteger(5) });
      return this.derive(this.selected, (frame, grouping) => verb(frame, grouping, n));
    },
  });
}

function checkedPlace(place: unknown): number | Slice {
  const isBound = (end: unknown): boolean => end === null || Number.isSafeInteger(end);
  if (Number.isSafeInteger(place)) return place as number;
  if (
    place instanceof Slice &&
    isBound(place.start) &&
    isBound(place.stop) &&
    (place.step ?? 1) > 0
  )
    return place;
  throw new ValueError(
    `nth: expected integers, or slices of them that go forwards, found ${quote(place)}`,
  );
}

function isComplete({ columns }: Frame, dropna: 'any' | 'all'): Expr {
  return aggregateAcross(dropna === 'any' ? 'min' : 'max', columns.map(notna));
}

function countGroups(_: Frame, grouping: Grouping): Task<number> {
  return lengthOf(groupsOf(grouping).axis.rows);
}

/** The groups with no cells, which need not be computed to know their rows. */
function bareGroups(grouped: GroupBy): Split & Slices {
  return grouped.look(grouped.selected, (frame, grouping) =>
    split(withColumns(frame, [], NO_LABELS), grouping),
  );
}

mixin(GroupBy, {
  nth(n: unknown, options?: unknown) {
    const { dropna } = parseOptions('nth', options, { dropna: orNull(oneOf(['any', 'all'])) });
    const places = listOf(n).map(checkedPlace);
    return this.derive(this.selected, (frame, grouping) =>
      nth(frame, grouping, places, dropna ? isComplete(frame, dropna) : undefined),
    );
  },

  getGroup(name: Label) {
    const isTuple = Array.isArray(name) && (this.spec.listed || this.spec.keys.names.length > 1);
    const key = isTuple ? [...name] : [name];
    const group = this.derive(this.selected, (frame, grouping) => groupNamed(frame, grouping, key));
    // An unknown key throws here, as an unknown label does.
    group.look(() => undefined);
    return group;
  },

  get ngroups() {
    return this.look(this.selected, countGroups);
  },

  get length() {
    return this.ngroups;
  },

  get groups() {
    const groups = bareGroups(this);
    return new Map(groups.names.map((name, g) => [name, groupObject(DataFrame, groups, g).index]));
  },

  get indices() {
    const { names, origins, starts } = bareGroups(this);
    const positions = valuesOf(origins);
    return new Map(names.map((name, g) => [name, positions.slice(starts[g], starts[g + 1])]));
  },

  *[Symbol.iterator]() {
    const groups = this.look(this.selected, split);
    const wraps = this.spec.listed && groups.axis.index.length === 1;
    for (const [g, name] of groups.names.entries())
      yield [wraps ? [name] : name, groupObject(this.selected.constructor, groups, g)];
  },
});
