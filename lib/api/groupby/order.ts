// The order of the rows within each group.

import { isList } from '../../values/value.js';
import { monotonicPerGroup, takePerGroup } from '../../verbs/groupby/order.js';
import type { DataFrame } from '../dataframe.js';
import { mixin } from '../mixin.js';
import { checked, satisfying } from '../options.js';
import { Series } from '../series.js';
import { GroupBy, SeriesGroupBy } from './classes.js';
import type { GroupShape } from './typing.js';

declare module './classes.js' {
  interface GroupBy<S extends GroupShape> {
    /**
     * The rows at these positions of each group, under its key. Every group must have them.
     * @example new sb.Series([1, 2, 3, 4]).groupby([0, 1, 0, 1]).take([-1, 0]).toArray() // [3, 1, 4, 2]
     */
    take(
      positions: readonly number[],
    ): S['ndim'] extends 1 ? S['selected'] : DataFrame<S['values']>;
  }

  interface SeriesGroupBy<T, Lead, Name> {
    /**
     * Whether each group's cells never fall, and none is missing.
     * @example new sb.Series([1, 5, 2, 4]).groupby([0, 1, 0, 1]).isMonotonicIncreasing.toArray() // [true, false]
     */
    readonly isMonotonicIncreasing: Lead extends undefined ? Series<boolean> : DataFrame;
    /**
     * Whether each group's cells never rise, and none is missing.
     * @example new sb.Series([1, 5, 2, 4]).groupby([0, 1, 0, 1]).isMonotonicDecreasing.toArray() // [false, true]
     */
    readonly isMonotonicDecreasing: Lead extends undefined ? Series<boolean> : DataFrame;
  }
}

mixin(GroupBy, {
  take(positions: unknown) {
    const isPositions = (it: unknown): boolean => isList(it) && [...it].every(Number.isSafeInteger);
    const given = checked(
      'take',
      'positions',
      positions ?? null,
      satisfying<number[]>('a list of integers', isPositions),
    );
    const [places, keyed] = [[...(given as number[])], this.spec.groupKeys && this.spec.asIndex];
    return this.derive(this.values, (frame, grouping) =>
      takePerGroup(frame, grouping, places, keyed),
    );
  },
});

mixin(SeriesGroupBy, {
  get isMonotonicIncreasing() {
    return this.summarize(Series, this.values, (frame, grouping) =>
      monotonicPerGroup(frame, grouping, 'increasing'),
    );
  },
  get isMonotonicDecreasing() {
    return this.summarize(Series, this.values, (frame, grouping) =>
      monotonicPerGroup(frame, grouping, 'decreasing'),
    );
  },
});
