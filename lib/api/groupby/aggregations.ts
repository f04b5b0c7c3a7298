// One value for each group, by name.

import { nameOf } from '../../algebra/frame.js';
import { after } from '../../engine/task.js';
import { aggregateEach, byGroup, groupSizes } from '../../verbs/groupby/aggregate.js';
import { type ReducerName, type ReducerOptions, reducerNamed } from '../../verbs/reducers.js';
import { mixin } from '../mixin.js';
import { aFlag, type Check, parseOptions, withFirst } from '../options.js';
import {
  PLAIN,
  type ReduceOptions,
  SPREAD,
  type SpreadOptions,
  type SumOptions,
  selected,
  TOTAL,
} from '../reductions.js';
import { Series } from '../series.js';
import { GroupBy } from './classes.js';
import type { Aggregated, GroupShape, Summary } from './typing.js';

declare module './classes.js' {
  interface GroupBy<S extends GroupShape> {
    /**
     * Each group's total: 0 if it has no cells. Text is joined.
     * @example new sb.Series([1, 2, 3]).groupby([0, 1, 0]).sum().toArray() // [4, 2]
     */
    sum(options?: SumOptions): Aggregated<S, 'sum'>;
    /** @example new sb.Series([2, 5, 3]).groupby([0, 1, 0]).prod().toArray() // [6, 5] */
    prod(options?: SumOptions): Aggregated<S, 'prod'>;
    /** @example new sb.Series([1, 5, 2]).groupby([0, 1, 0]).mean().toArray() // [1.5, 5] */
    mean(options?: ReduceOptions): Aggregated<S, 'mean'>;
    /** @example new sb.Series([1, 9, 2]).groupby([0, 0, 0]).median().toArray() // [2] */
    median(options?: ReduceOptions): Aggregated<S, 'median'>;
    /** @example new sb.Series([3, 5, 2]).groupby([0, 1, 0]).min().toArray() // [2, 5] */
    min(options?: SumOptions): Aggregated<S, 'min'>;
    /** @example new sb.Series([3, 5, 2]).groupby([0, 1, 0]).max().toArray() // [3, 5] */
    max(options?: SumOptions): Aggregated<S, 'max'>;
    /**
     * Each group's first cell that is not missing; with `skipna: false`, its first.
     * @example new sb.Series([null, 5, 2]).groupby([0, 1, 0]).first().toArray() // [2, 5]
     */
    first(options?: SumOptions): Aggregated<S, 'first'>;
    /**
     * Each group's last cell that is not missing; with `skipna: false`, its last.
     * @example new sb.Series([3, 5, null]).groupby([0, 1, 0]).last().toArray() // [3, 5]
     */
    last(options?: SumOptions): Aggregated<S, 'last'>;
    /**
     * How many of each group's cells are not missing.
     * @example new sb.Series([3, 5, null]).groupby([0, 1, 0]).count().toArray() // [1, 1]
     */
    count(): Aggregated<S, 'count'>;
    /**
     * How many rows each group has.
     * @example new sb.Series([3, 5, null]).groupby([0, 1, 0]).size().toArray() // [2, 1]
     */
    size(): S['lead'] extends undefined ? Series<number> : Summary<S['lead'], { size: number }>;
    /**
     * How many different values each group has. With `dropna: false`, missing is one of them.
     * @example new sb.Series([3, 5, 3]).groupby([0, 1, 0]).nunique().toArray() // [1, 1]
     */
    nunique(options?: { dropna?: boolean }): Aggregated<S, 'nunique'>;
    /**
     * The sample variance.
     * @example new sb.Series([1, 3]).groupby([0, 0]).var().toArray() // [2]
     */
    var(options?: SpreadOptions): Aggregated<S, 'var'>;
    /**
     * The sample standard deviation.
     * @example new sb.Series([1, 3, 5]).groupby([0, 0, 0]).std().toArray() // [2]
     */
    std(options?: SpreadOptions): Aggregated<S, 'std'>;
    /**
     * The standard error of the mean.
     * @example new sb.Series([1, 3]).groupby([0, 0]).sem().toArray() // [1]
     */
    sem(options?: SpreadOptions): Aggregated<S, 'sem'>;
    /**
     * The skewness, corrected for bias.
     * @example new sb.Series([1, 2, 3]).groupby([0, 0, 0]).skew().toArray() // [0]
     */
    skew(options?: ReduceOptions): Aggregated<S, 'skew'>;
    /**
     * The excess kurtosis, corrected for bias.
     * @example new sb.Series([5, 5, 5, 5]).groupby([0, 0, 0, 0]).kurt().toArray() // [0]
     */
    kurt(options?: ReduceOptions): Aggregated<S, 'kurt'>;
    /**
     * Whether some cell of each group is true.
     * @example new sb.Series([0, 0, 2]).groupby([0, 1, 0]).any().toArray() // [true, false]
     */
    any(options?: { skipna?: boolean }): Aggregated<S, 'any'>;
    /**
     * Whether every cell of each group is true.
     * @example new sb.Series([0, 1, 2]).groupby([0, 1, 0]).all().toArray() // [false, true]
     */
    all(options?: { skipna?: boolean }): Aggregated<S, 'all'>;
  }
}

const TRUTH = { skipna: aFlag(true) };

/** Each method's options. */
const AGGREGATIONS = {
  sum: TOTAL,
  prod: TOTAL,
  mean: PLAIN,
  median: PLAIN,
  min: TOTAL,
  max: TOTAL,
  first: TOTAL,
  last: TOTAL,
  count: {},
  nunique: { dropna: aFlag(true) },
  var: SPREAD,
  std: SPREAD,
  sem: SPREAD,
  skew: PLAIN,
  kurt: PLAIN,
  any: TRUTH,
  all: TRUTH,
} satisfies Partial<Record<ReducerName, Record<string, Check<unknown>>>>;

for (const [name, checks] of Object.entries(AGGREGATIONS)) {
  mixin(GroupBy, {
    [name](first?: unknown, given?: unknown) {
      const named = 'ddof' in checks ? withFirst('ddof', first, given) : first;
      const options: ReducerOptions & ReduceOptions = parseOptions(name, named, checks);
      const reducer = byGroup(reducerNamed(name as ReducerName, options));
      return this.summarize(this.values.constructor, this.values, (frame, grouping) =>
        after(selected(frame, options), (chosen) => aggregateEach(chosen, grouping, reducer)),
      );
    },
  });
}

mixin(GroupBy, {
  size(options?: unknown) {
    parseOptions('size', options, {});
    const { selected: of, spec } = this;
    return this.summarize(Series, of, (frame, grouping) =>
      groupSizes(frame, grouping, spec.asIndex ? (of.ndim === 1 ? nameOf(frame) : null) : 'size'),
    );
  },
});
