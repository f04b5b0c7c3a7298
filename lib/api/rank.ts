// Ranks, and the rows at either end of an order.
import { nameOf } from '../algebra/frame.js';
import { isQuantity } from '../types/dtype.js';
import { listOf } from '../values/value.js';
import { selectByType } from '../verbs/columns.js';
import { NA_OPTIONS, RANK_METHODS, type Ranking, rank } from '../verbs/rank.js';
import { type Extremes, extremeRows } from '../verbs/sort.js';
import { DataFrame } from './dataframe.js';
import type { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import {
  type AxisName,
  aFlag,
  anAxis,
  anInteger,
  checked,
  oneOf,
  parseOptions,
  satisfying,
  withFirst,
} from './options.js';
import { Series } from './series.js';
import type { Key, Numbers, OneOrMore } from './typing.js';

export interface RankOptions {
  /** 1 ranks within each row. */
  axis?: AxisName;
  /**
   * What equal cells get: the mean, least or greatest of their ranks; each its own (`'first'`); or
   * one more than the value before them (`'dense'`).
   */
  method?: Ranking['method'];
  /** Whether missing cells stay missing, or get the first ranks or the last. */
  naOption?: Ranking['naOption'];
  ascending?: boolean;
  /** Ranks as fractions, up to 1. */
  pct?: boolean;
  /** Leaves out the columns that are neither numbers nor booleans. */
  numericOnly?: boolean;
}

export interface KeepOptions {
  /** Which of the rows that tie for the last place are taken. With `'all'` there may be more than `n`. */
  keep?: Extremes['keep'];
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Each value's place in order, from 1.
     * @example new sb.Series([7, 2, 7]).rank().toArray() // [2.5, 1, 2.5]
     */
    rank(options?: RankOptions): Series<number>;
    /**
     * The `n` greatest values, greatest first; by default 5. The others are not sorted.
     * @example new sb.Series([3, 9, 5]).nlargest(2).toArray() // [9, 5]
     */
    nlargest(n?: number | (KeepOptions & { n?: number }), options?: KeepOptions): this;
    /**
     * The `n` least values, least first; by default 5. The others are not sorted.
     * @example new sb.Series([3, 9, 5]).nsmallest(2).toArray() // [3, 5]
     */
    nsmallest(n?: number | (KeepOptions & { n?: number }), options?: KeepOptions): this;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Each cell's place in the order of its column, or of its row, from 1.
     * @example new sb.DataFrame({ a: [7, 2] }).rank().values // [[2], [1]]
     */
    rank(options?: RankOptions): DataFrame<Numbers<Row>>;
    /**
     * The `n` rows that are greatest in some columns, greatest first.
     * @example new sb.DataFrame({ a: [3, 9, 5] }).nlargest(1, 'a').values // [[9]]
     */
    nlargest(n: number, columns: OneOrMore<Key<Row>>, options?: KeepOptions): this;
    /**
     * The `n` rows that are least in some columns, least first.
     * @example new sb.DataFrame({ a: [3, 9, 5] }).nsmallest(1, 'a').values // [[3]]
     */
    nsmallest(n: number, columns: OneOrMore<Key<Row>>, options?: KeepOptions): this;
  }
}

/** The options that a groupby's `rank` has too. */
export const RANKING = {
  method: oneOf(RANK_METHODS, 'average'),
  naOption: oneOf(NA_OPTIONS, 'keep'),
  ascending: aFlag(true),
  pct: aFlag(false),
};

const ranks = {
  rank(this: NDFrame, options?: unknown) {
    const { axis, numericOnly, ...ranking } = parseOptions('rank', options, {
      ...RANKING,
      axis: anAxis(this.ndim, 0),
      numericOnly: aFlag(false),
    });
    const narrows = numericOnly && this.ndim === 2;
    const cells = narrows ? this.derive((frame) => selectByType(frame, isQuantity)) : this;
    return cells.derive((frame) => rank(frame, { axis }, ranking));
  },
};
mixin(Series, ranks);
mixin(DataFrame, ranks);

const keep = oneOf(['first', 'last', 'all'], 'first');
const someLabels = satisfying<unknown[]>(
  'at least one label',
  (labels) => listOf(labels).length > 0,
);

for (const method of ['nlargest', 'nsmallest'] as const) {
  mixin(Series, {
    [method](n?: unknown, options?: unknown) {
      const given = parseOptions(method, withFirst('n', n, options), { n: anInteger(5), keep });
      return this.derive((frame) => extremeRows(frame, [nameOf(frame)], { ...given, method }));
    },
  });

  mixin(DataFrame, {
    [method](count: unknown, columns: unknown = [], options?: unknown) {
      const n = checked(method, 'n', count ?? null, anInteger(0));
      const labels = listOf(columns);
      checked(method, 'columns', labels, someLabels);
      const extremes = { ...parseOptions(method, options, { keep }), n, method };
      return this.derive((frame) => extremeRows(frame, labels, extremes));
    },
  });
}
