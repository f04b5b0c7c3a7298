// Quantiles, extremes and summaries of each group.

import { Labels } from '../../algebra/labels.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { literal } from '../../algebra/primitives.js';
import { confirmTypes } from '../../planner/guesses.js';
import { isList } from '../../values/value.js';
import { described } from '../../verbs/describe.js';
import {
  aggregateAll,
  aggregateEach,
  byGroup,
  labelsBelow,
} from '../../verbs/groupby/aggregate.js';
import {
  describeGroups,
  labelsOfExtremes,
  placeOfExtreme,
  summarizeGroups,
} from '../../verbs/groupby/statistics.js';
import { type Interpolation, reducerNamed } from '../../verbs/reducers.js';
import { DataFrame } from '../dataframe.js';
import { mixin } from '../mixin.js';
import { aFlag, oneOf, parseOptions, withFirst } from '../options.js';
import { NUMERIC, type ReduceOptions, selected } from '../reductions.js';
import { Series } from '../series.js';
import { PERCENTILES, percentilesOf, QUANTILE, quantilesOf } from '../statistics.js';
import type { OneOrMore } from '../typing.js';
import { GroupBy, SeriesGroupBy } from './classes.js';
import type { Aggregated, GroupShape, Summary } from './typing.js';

interface QuantileOptions {
  interpolation?: Interpolation;
  numericOnly?: boolean;
}

declare module './classes.js' {
  interface GroupBy<S extends GroupShape> {
    /**
     * Each group's quantile. With a list of them, the row labels get a last level.
     * @example new sb.Series([1, 2, 5]).groupby([0, 0, 0]).quantile(0.75).toArray() // [3.5]
     */
    quantile(
      q?: OneOrMore<number> | (QuantileOptions & { q?: OneOrMore<number> }),
      options?: QuantileOptions,
    ): Aggregated<S, 'quantile'>;
    /**
     * The label of each group's least cell. A group with no values is an error.
     * @example new sb.Series([3, 5, 2]).groupby([0, 1, 0]).idxmin().toArray() // [2, 1]
     */
    idxmin(options?: ReduceOptions): Aggregated<S, 'idxmin'>;
    /**
     * The label of each group's greatest cell. A group with no values is an error.
     * @example new sb.Series([3, 5, 2]).groupby([0, 1, 0]).idxmax().toArray() // [0, 1]
     */
    idxmax(options?: ReduceOptions): Aggregated<S, 'idxmax'>;
    /**
     * What `describe` says of each group, as a row.
     * @example new sb.Series([1, 3]).groupby([0, 0]).describe().get('mean').toArray() // [2]
     */
    describe(options?: { percentiles?: readonly number[] | null; include?: 'all' }): DataFrame;
    /**
     * Each group's first, greatest, least and last value: open, high, low and close.
     * @example new sb.Series([2, 9, 1, 5]).groupby([0, 0, 0, 0]).ohlc().values // [[2, 9, 1, 5]]
     */
    ohlc(): S['ndim'] extends 1 ? Summary<S['lead'], Record<keyof typeof OHLC, number>> : DataFrame;
  }

  interface SeriesGroupBy<T, Lead, Name> {
    /**
     * The name of the cells' type, for each group.
     * @example new sb.Series([1, 2]).groupby([0, 1]).dtype.toArray() // ['int64', 'int64']
     */
    readonly dtype: Lead extends undefined ? Series<string> : DataFrame;
  }
}

const OHLC = { open: 'first', high: 'max', low: 'min', close: 'last' } as const;

for (const name of ['idxmin', 'idxmax'] as const) {
  mixin(GroupBy, {
    [name](given?: unknown) {
      const options = parseOptions(name, given, { skipna: aFlag(true), ...NUMERIC });
      const place = placeOfExtreme(name, options.skipna);
      return this.summarize(this.values.constructor, this.values, function* (frame, grouping) {
        return yield* labelsOfExtremes(yield* selected(frame, options), grouping, place);
      });
    },
  });
}

mixin(GroupBy, {
  quantile(first?: unknown, given?: unknown) {
    const options = parseOptions('quantile', withFirst('q', first, given), {
      ...QUANTILE,
      ...NUMERIC,
    });
    const summaries = quantilesOf(options);
    const several = isList(options.q);
    return this.summarize(this.values.constructor, this.values, function* (values, grouping) {
      const frame = yield* selected(values, options);
      if (several) return summarizeGroups(frame, grouping, summaries);
      return aggregateEach(frame, grouping, byGroup(summaries[0][1]));
    });
  },

  describe(first?: unknown, given?: unknown) {
    const options = parseOptions('describe', withFirst('percentiles', first, given), {
      ...PERCENTILES,
      include: oneOf(['all']),
    });
    const percentiles = percentilesOf(options.percentiles);
    const wanted = options.include && (() => true);
    const { ndim } = this.values;
    return this.summarize(DataFrame, this.values, function* (frame, grouping) {
      return describeGroups(yield* described(frame, wanted), grouping, percentiles, ndim);
    });
  },

  ohlc(options?: unknown) {
    parseOptions('ohlc', options, {});
    const { ndim } = this.values;
    return this.summarize(DataFrame, this.values, (frame, grouping) => {
      const jobs = frame.labels.values.flatMap((_, position) =>
        Object.entries(OHLC).map(([name, how]) => ({
          position,
          name,
          of: maskColumns(frame, [position]),
          reducer: byGroup(reducerNamed(how)),
        })),
      );
      const labels = ndim === 1 ? Labels.of(Object.keys(OHLC)) : labelsBelow(frame.labels, jobs);
      return aggregateAll(jobs, labels, grouping);
    });
  },
});

mixin(SeriesGroupBy, {
  get dtype() {
    return this.summarize(Series, this.values, function* (frame, grouping) {
      yield* confirmTypes(frame.columns);
      return aggregateEach(frame, grouping, (_, { type }) => literal(type.name));
    });
  },
});
