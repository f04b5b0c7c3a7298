// Quantiles, extremes, summaries and correlations of each group.
import { Labels } from '../../algebra/labels.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { literal } from '../../algebra/primitives.js';
import { confirmTypes } from '../../planner/guesses.js';
import { isList } from '../../values/value.js';
import { columnFor } from '../../verbs/conform.js';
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
  pairedByName,
  pairedWith,
  pairMatrices,
  placeOfExtreme,
  summarizeGroups,
} from '../../verbs/groupby/statistics.js';
import { type Interpolation, reducerNamed } from '../../verbs/reducers.js';
import { DataFrame } from '../dataframe.js';
import { NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import {
  aCount,
  aFlag,
  aNumber,
  checked,
  oneOf,
  orNull,
  parseOptions,
  satisfying,
  withFirst,
} from '../options.js';
import { type ReduceOptions, selected } from '../reductions.js';
import { Series } from '../series.js';
import { PERCENTILES, percentilesOf, QUANTILE, quantilesOf } from '../statistics.js';
import type { OneOrMore } from '../typing.js';
import type { GroupVerb } from './classes.js';
import { DataFrameGroupBy, GroupBy, SeriesGroupBy } from './classes.js';
import type { Aggregated, GroupShape, SeriesShape, Summary } from './typing.js';

interface QuantileOptions {
  interpolation?: Interpolation;
  numericOnly?: boolean;
}

interface CorrOptions {
  method?: 'pearson';
  /** A group with fewer rows on which both are present gives a missing value. */
  minPeriods?: number | null;
}

type CovOptions = Omit<CorrOptions, 'method'> & { ddof?: number };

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
    /**
     * Each group's Pearson correlation with a Series, which is aligned by label.
     * @example new sb.Series([1, 1, 3, 3]).groupby([0, 0, 0, 0]).corr(new sb.Series([4, 4, 2, 2])).toArray() // [-1]
     */
    corr(other: Series, options?: CorrOptions): Aggregated<SeriesShape<T, Lead, Name>, 'corr'>;
    /**
     * Each group's covariance with a Series, which is aligned by label.
     * @example new sb.Series([1, 2]).groupby([0, 0]).cov(new sb.Series([4, 2])).toArray() // [-1]
     */
    cov(other: Series, options?: CovOptions): Aggregated<SeriesShape<T, Lead, Name>, 'cov'>;
  }

  interface DataFrameGroupByMethods<Values, Lead, Row> {
    /**
     * Each group's matrix of Pearson correlations.
     * @example new sb.DataFrame({ k: [0, 0, 0, 0], a: [1, 1, 3, 3], b: [4, 4, 2, 2] }).groupby('k').corr().values // [[1, -1], [-1, 1]]
     */
    corr(options?: CorrOptions & { numericOnly?: boolean }): DataFrame;
    /**
     * Each group's matrix of covariances.
     * @example new sb.DataFrame({ k: [0, 0], a: [1, 3] }).groupby('k').cov().values // [[2]]
     */
    cov(options?: CovOptions & { numericOnly?: boolean }): DataFrame;
    /**
     * Each group's Pearson correlation of each column with a Series, or with its namesake in a frame.
     * With `drop`, a column that has no namesake is left out.
     * @example new sb.DataFrame({ k: [0, 0, 0, 0], a: [1, 1, 3, 3] }).groupby('k').corrwith(new sb.Series([4, 4, 2, 2])).values // [[-1]]
     */
    corrwith(
      other: NDFrame,
      options?: CorrOptions & { drop?: boolean; numericOnly?: boolean },
    ): DataFrame;
  }
}

const NUMERIC = { numericOnly: aFlag(false) };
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

const PAIRINGS = {
  corr: { minPeriods: orNull(aCount()), method: oneOf(['pearson']) },
  cov: { minPeriods: orNull(aCount()), ddof: aNumber(1) },
};

for (const fn of ['corr', 'cov'] as const) {
  mixin(SeriesGroupBy, {
    [fn](other: unknown, given?: unknown) {
      const pairing = { ...parseOptions(fn, given, PAIRINGS[fn]), fn };
      checked(
        fn,
        'other',
        other ?? null,
        satisfying('a Series', (it) => it instanceof Series),
      );
      return this.summarize(
        Series,
        this.values,
        function* (frame, grouping, series) {
          return aggregateEach(
            frame,
            grouping,
            pairedWith(yield* columnFor(series, frame), pairing),
          );
        },
        other as Series,
      );
    },
  });

  mixin(DataFrameGroupBy, {
    [fn](given?: unknown) {
      const options = parseOptions(fn, given, { ...PAIRINGS[fn], ...NUMERIC });
      return this.summarize(DataFrame, this.values, function* (frame, grouping) {
        return pairMatrices(yield* selected(frame, options), grouping, { ...options, fn });
      });
    },
  });
}

mixin(SeriesGroupBy, {
  get dtype() {
    return this.summarize(Series, this.values, function* (frame, grouping) {
      yield* confirmTypes(frame.columns);
      return aggregateEach(frame, grouping, (_, { type }) => literal(type.name));
    });
  },
});

mixin(DataFrameGroupBy, {
  corrwith(other: unknown, given?: unknown) {
    const options = parseOptions('corrwith', given, {
      ...PAIRINGS.corr,
      ...NUMERIC,
      drop: aFlag(false),
    });
    const isFrame = satisfying<NDFrame>('a DataFrame or a Series', (it) => it instanceof NDFrame);
    const partner = checked('corrwith', 'other', other ?? null, isFrame) as NDFrame;
    const pairing = { ...options, fn: 'corr' } as const;
    const verb: GroupVerb = function* (values, grouping, others) {
      const frame = yield* selected(values, options);
      if (partner.ndim === 1)
        return aggregateEach(frame, grouping, pairedWith(yield* columnFor(others, frame), pairing));
      return yield* pairedByName(
        frame,
        yield* selected(others, options),
        grouping,
        pairing,
        options.drop,
      );
    };
    return this.summarize(DataFrame, this.values, verb, partner);
  },
});
