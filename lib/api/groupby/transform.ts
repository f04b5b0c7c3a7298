// One result for each row, from the rows of its group. A row that is in no group gets a missing one.
import { maskRows } from '../../algebra/operators/mask.js';
import { cumcount, cumulate } from '../../verbs/cumulative.js';
import { propagate } from '../../verbs/fill.js';
import { shiftLabels } from '../../verbs/frequencies/shift-labels.js';
import { groupNumbers, groupsOf } from '../../verbs/groupby/groups.js';
import { groupOrder } from '../../verbs/groupby/split.js';
import { ngroup, withinGroups } from '../../verbs/groupby/transform.js';
import { type Ranking, rank } from '../../verbs/rank.js';
import { diff, pctChange, shift } from '../../verbs/shift.js';
import { mixin } from '../mixin.js';
import { aCount, aFlag, anInteger, orNull, parseOptions, withFirst } from '../options.js';
import { RANKING } from '../rank.js';
import { type ReduceOptions, selected } from '../reductions.js';
import { Series } from '../series.js';
import { fillFor, SHIFT, type ShiftOptions } from '../shift.js';
import { GroupBy } from './classes.js';
import type { GroupShape, Transformed } from './typing.js';

type Periods = number | { periods?: number };
type Limit = number | { limit?: number | null };
type Ascending = boolean | { ascending?: boolean };

declare module './classes.js' {
  interface GroupBy<S extends GroupShape> {
    /**
     * The running total of each group.
     * @example new sb.Series([1, 2, 3]).groupby([0, 1, 0]).cumsum().toArray() // [1, 2, 4]
     */
    cumsum(options?: ReduceOptions): Transformed<S, 'cumsum'>;
    /**
     * The running product of each group.
     * @example new sb.Series([2, 5, 3]).groupby([0, 1, 0]).cumprod().toArray() // [2, 5, 6]
     */
    cumprod(options?: ReduceOptions): Transformed<S, 'cumprod'>;
    /**
     * The least value so far in each group.
     * @example new sb.Series([2, 5, 3]).groupby([0, 1, 0]).cummin().toArray() // [2, 5, 2]
     */
    cummin(options?: ReduceOptions): Transformed<S>;
    /**
     * The greatest value so far in each group.
     * @example new sb.Series([3, 1, 2]).groupby([0, 1, 0]).cummax().toArray() // [3, 1, 3]
     */
    cummax(options?: ReduceOptions): Transformed<S>;
    /**
     * Numbers the rows of each group from 0, or down to 0.
     * @example new sb.Series([7, 7, 7]).groupby([0, 1, 0]).cumcount().toArray() // [0, 0, 1]
     */
    cumcount(ascending?: Ascending): Series<number>;
    /**
     * The number of each row's group, in the order in which groups are aggregated.
     * @example new sb.Series([7, 7, 7]).groupby(['b', 'a', 'b']).ngroup().toArray() // [1, 0, 1]
     */
    ngroup(ascending?: Ascending): Series<number>;
    /**
     * The cell that is `periods` earlier in the group. With `freq` the labels move, and come group by group.
     * @example new sb.Series([1, 2, 3]).groupby([0, 1, 0]).shift().toArray() // [null, null, 1]
     */
    shift(
      periods?: number | Omit<ShiftOptions, 'axis'>,
      options?: Omit<ShiftOptions, 'axis' | 'periods'>,
    ): Transformed<S>;
    /**
     * The change from the row that is `periods` earlier in the group.
     * @example new sb.Series([1, 2, 4]).groupby([0, 1, 0]).diff().toArray() // [null, null, 3]
     */
    diff(periods?: Periods): Transformed<S, 'diff'>;
    /**
     * The change from the row that is `periods` earlier in the group, as a fraction of it.
     * @example new sb.Series([2, 9, 3]).groupby([0, 1, 0]).pctChange().toArray() // [null, null, 0.5]
     */
    pctChange(periods?: Periods): Transformed<S, 'pctChange'>;
    /**
     * Fills each missing cell from the one before it in the group.
     * @example new sb.Series([1, 2, null]).groupby([0, 1, 0]).ffill().toArray() // [1, 2, 1]
     */
    ffill(limit?: Limit): Transformed<S>;
    /**
     * Fills each missing cell from the one after it in the group.
     * @example new sb.Series([null, 2, 3]).groupby([0, 1, 0]).bfill().toArray() // [3, 2, 3]
     */
    bfill(limit?: Limit): Transformed<S>;
    /**
     * Each cell's rank in its group, from 1.
     * @example new sb.Series([3, 5, 2]).groupby([0, 1, 0]).rank().toArray() // [2, 1, 1]
     */
    rank(options?: Ranking['method'] | Partial<Ranking>): Transformed<S, 'rank'>;
  }
}

for (const aggregate of ['sum', 'prod', 'min', 'max'] as const) {
  const name: string = `cum${aggregate}`;
  mixin(GroupBy, {
    [name](given?: unknown) {
      const options = parseOptions(name, given, { skipna: aFlag(true), numericOnly: aFlag(false) });
      return this.derive(this.values, function* (values, grouping) {
        const frame = yield* selected(values, options);
        return withinGroups(grouping, (course) =>
          cumulate(frame, aggregate, course, options.skipna),
        );
      });
    },
  });
}

for (const [name, verb] of Object.entries({ diff, pctChange })) {
  mixin(GroupBy, {
    [name](first?: unknown) {
      const { periods } = parseOptions(name, withFirst('periods', first), {
        periods: anInteger(1),
      });
      return this.derive(this.values, (frame, grouping) =>
        withinGroups(grouping, (course) => verb(frame, periods, course)),
      );
    },
  });
}

for (const [name, backward] of Object.entries({ ffill: false, bfill: true })) {
  mixin(GroupBy, {
    [name](first?: unknown) {
      const { limit } = parseOptions(name, withFirst('limit', first), { limit: orNull(aCount()) });
      const fill = { backward, limit: limit ?? undefined };
      return this.derive(this.values, (frame, grouping) =>
        withinGroups(grouping, (course) => propagate(frame, fill, course)),
      );
    },
  });
}

function isAscending(method: string, first: unknown): boolean {
  return parseOptions(method, withFirst('ascending', first), { ascending: aFlag(true) }).ascending;
}

mixin(GroupBy, {
  cumcount(first?: unknown) {
    const ascending = isAscending('cumcount', first);
    return this.deriveAs(Series, this.selected, (frame, grouping) =>
      withinGroups(grouping, (course) => cumcount(frame, course, ascending)),
    );
  },

  ngroup(first?: unknown) {
    const ascending = isAscending('ngroup', first);
    return this.deriveAs(Series, this.selected, (frame, grouping) =>
      ngroup(frame, grouping, ascending),
    );
  },

  rank(first?: unknown, given?: unknown) {
    const ranking = parseOptions('rank', withFirst('method', first, given), RANKING);
    return this.derive(this.values, (frame, grouping) =>
      withinGroups(grouping, (course) => rank(frame, course, ranking)),
    );
  },

  shift(first?: unknown, given?: unknown) {
    const options = parseOptions('shift', withFirst('periods', first, given), SHIFT);
    const { periods, freq } = options;
    const fill = fillFor(options);
    if (freq !== undefined) {
      return this.derive(this.values, (frame, grouping) => {
        const order = groupOrder(groupNumbers(grouping, groupsOf(grouping)));
        return shiftLabels(maskRows(frame, order), periods, freq);
      });
    }
    return this.derive(this.values, (frame, grouping) =>
      withinGroups(grouping, (course) => shift(frame, periods, course, fill), fill),
    );
  },
});
