// Some of each group's values: the different ones, their counts, the largest, or a random few.
import { nameOf } from '../../algebra/frame.js';
import { ValueError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { selectColumns } from '../../verbs/columns.js';
import type { CountOptions } from '../../verbs/counts.js';
import { keysAsColumns } from '../../verbs/groupby/groups.js';
import {
  countsPerGroup,
  extremesPerGroup,
  samplePerGroup,
  uniquePerGroup,
} from '../../verbs/groupby/values.js';
import { withoutLevels } from '../../verbs/levels.js';
import { COUNTS, type ValueCountsOptions } from '../counts.js';
import { DataFrame } from '../dataframe.js';
import { type Subset, subsetIn } from '../duplicates.js';
import type { NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import { anInteger, anything, oneOf, parseOptions, withFirst } from '../options.js';
import { SAMPLING, type SampleOptions, samplingOf } from '../sample.js';
import { Series } from '../series.js';
import { DataFrameGroupBy, GroupBy, SeriesGroupBy } from './classes.js';
import type { Aggregated, GroupShape, SeriesShape } from './typing.js';

type Counts<Lead> = Lead extends undefined ? Series<number> : DataFrame;
type Sampling = Pick<SampleOptions, 'n' | 'frac' | 'replace' | 'randomState'>;

interface ExtremesOptions {
  /** Which of the rows that tie for the last place are taken. */
  keep?: 'first' | 'last' | 'all';
}

declare module './classes.js' {
  interface GroupBy<S extends GroupShape> {
    /**
     * Rows drawn at random from each group, group by group.
     * @example new sb.Series([7, 8, 7]).groupby([0, 1, 0]).sample(1).toArray() // [7, 8]
     */
    sample(n?: number | Sampling, options?: Omit<Sampling, 'n'>): S['selected'];
  }

  interface SeriesGroupBy<T, Lead, Name> {
    /**
     * A list of each group's values, in order of first appearance.
     * @example new sb.Series([3, 1, 3]).groupby([0, 0, 0]).unique().toArray() // [[3, 1]]
     */
    unique(): Aggregated<SeriesShape<T, Lead, Name>, () => (T | null)[]>;
    /**
     * How often each value occurs in each group, the commonest first.
     * @example new sb.Series(['a', 'b', 'b']).groupby([0, 0, 0]).valueCounts().toArray() // [2, 1]
     */
    valueCounts(options?: ValueCountsOptions): Counts<Lead>;
    /**
     * Each group's `n` greatest cells, under its key.
     * @example new sb.Series([1, 5, 3]).groupby([0, 1, 0]).nlargest(1).toArray() // [3, 5]
     */
    nlargest(
      n?: number | (ExtremesOptions & { n?: number }),
      options?: ExtremesOptions,
    ): Lead extends undefined ? Series<T> : DataFrame;
    /**
     * Each group's `n` least cells, under its key.
     * @example new sb.Series([1, 5, 3]).groupby([0, 1, 0]).nsmallest(1).toArray() // [1, 5]
     */
    nsmallest(
      n?: number | (ExtremesOptions & { n?: number }),
      options?: ExtremesOptions,
    ): Lead extends undefined ? Series<T> : DataFrame;
  }

  interface DataFrameGroupByMethods<Values, Lead, Row> {
    /**
     * How often each row, or each combination of some columns, occurs in each group.
     * @example new sb.DataFrame({ k: [0, 0, 0], a: [1, 2, 2] }).groupby('k').valueCounts().toArray() // [2, 1]
     */
    valueCounts(
      subset?: Subset<Values, ValueCountsOptions>,
      options?: ValueCountsOptions,
    ): Counts<Lead>;
  }
}

function valueCounts<S extends GroupShape>(
  grouped: GroupBy<S>,
  options: CountOptions,
  subset?: unknown[],
): NDFrame {
  const { asIndex } = grouped.spec;
  return grouped.deriveAs<NDFrame>(
    asIndex ? Series : DataFrame,
    grouped.values,
    (frame, grouping) => {
      const counts = countsPerGroup(
        subset ? selectColumns(frame, subset) : frame,
        grouping,
        options,
      );
      if (asIndex) return counts;
      if (!counts.indexNames.includes(nameOf(counts))) return keysAsColumns(counts);
      throw new ValueError(
        `valueCounts: a column is labelled ${quote(nameOf(counts))} already. Rename it.`,
      );
    },
  );
}

mixin(GroupBy, {
  sample(first?: unknown, given?: unknown) {
    const sampling = samplingOf(parseOptions('sample', withFirst('n', first, given), SAMPLING));
    return this.derive(this.selected, (frame, grouping) =>
      samplePerGroup(frame, grouping, sampling),
    );
  },
});

mixin(SeriesGroupBy, {
  unique(options?: unknown) {
    parseOptions('unique', options, {});
    return this.summarize(Series, this.values, uniquePerGroup);
  },

  valueCounts(first?: unknown, given?: unknown) {
    return valueCounts(
      this,
      parseOptions('valueCounts', withFirst('normalize', first, given), COUNTS),
    );
  },
});

mixin(DataFrameGroupBy, {
  valueCounts(first?: unknown, given?: unknown) {
    const { subset, ...options } = parseOptions('valueCounts', withFirst('subset', first, given), {
      ...COUNTS,
      subset: anything(),
    });
    return valueCounts(this, options, subsetIn('valueCounts', subset));
  },
});

for (const method of ['nlargest', 'nsmallest'] as const) {
  mixin(SeriesGroupBy, {
    [method](first?: unknown, given?: unknown) {
      const options = parseOptions(method, withFirst('n', first, given), {
        n: anInteger(5),
        keep: oneOf(['first', 'last', 'all'], 'first'),
      });
      const { asIndex, groupKeys } = this.spec;
      const kind = asIndex || !groupKeys ? Series : DataFrame;
      return this.deriveAs<NDFrame>(kind, this.values, (frame, grouping) => {
        const result = extremesPerGroup(frame, grouping, { ...options, method });
        if (!groupKeys) return withoutLevels(result, [...grouping.keys.keys()]);
        return asIndex ? result : keysAsColumns(result, grouping.keys.length);
      });
    },
  });
}
