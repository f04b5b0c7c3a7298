// Correlations and covariances within each group.

import { columnFor } from '../../verbs/conform.js';
import { aggregateEach } from '../../verbs/groupby/aggregate.js';
import { pairedByName, pairedWith, pairMatrices } from '../../verbs/groupby/statistics.js';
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
} from '../options.js';
import { NUMERIC, selected } from '../reductions.js';
import { Series } from '../series.js';
import type { GroupVerb } from './classes.js';
import { DataFrameGroupBy, SeriesGroupBy } from './classes.js';
import type { Aggregated, SeriesShape } from './typing.js';

interface CorrOptions {
  method?: 'pearson';
  /** A group with fewer rows on which both are present gives a missing value. */
  minPeriods?: number | null;
}

type CovOptions = Omit<CorrOptions, 'method'> & { ddof?: number };

declare module './classes.js' {
  interface SeriesGroupBy<T, Lead, Name> {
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
