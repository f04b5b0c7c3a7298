// The values that there are, and how often each occurs.

import { type Frame, seriesOver } from '../algebra/frame.js';
import { arithmetic } from '../algebra/functions.js';
import { literal } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import { lengthOf, read } from '../planner/look.js';
import { isList, type Label } from '../values/value.js';
import { selectColumns } from '../verbs/columns.js';
import { factorize as factorized, mode, valueCounts } from '../verbs/counts.js';
import { comparedColumns } from '../verbs/duplicates.js';
import { isCategorical } from '../verbs/groupby/groups.js';
import { alongColumns } from '../verbs/transpose.js';
import { cut } from './bins.js';
import { type IndexLike, labelsIn } from './construct.js';
import { DataFrame } from './dataframe.js';
import { type Subset, subsetIn } from './duplicates.js';
import { Index, indexOf } from './index-class.js';
import { wrap } from './labelled.js';
import { mixin } from './mixin.js';
import { type AxisName, aFlag, anAxis, anything, parseOptions, withFirst } from './options.js';
import { selected } from './reductions.js';
import { Series } from './series.js';

export interface ValueCountsOptions {
  /** Gives fractions of the total, and not counts. */
  normalize?: boolean;
  /** If false, the values come in order of first appearance, and not by count. */
  sort?: boolean;
  /** Puts the rarest first. */
  ascending?: boolean;
  /** If false, missing is counted as a value. */
  dropna?: boolean;
}

export interface BinsOption {
  /** Counts the numbers in each of this many bins, or between these edges, as `sb.cut` makes them. */
  bins?: number | readonly number[];
}

export interface FactorizeOptions {
  /** Numbers the values in their order, and not in order of first appearance. */
  sort?: boolean;
  /** If false, missing gets a code like any value, and not -1. */
  useNaSentinel?: boolean;
}

interface Countable<Options = ValueCountsOptions> {
  /**
   * How often each value occurs, the commonest first. Ties keep their order of first appearance.
   * @example new sb.Series(['a', 'b', 'b']).valueCounts().toArray() // [2, 1]
   */
  valueCounts(normalize?: boolean | Options, options?: Options): Series<number>;
  /**
   * A code for each cell, and the values that the codes stand for.
   * @example new sb.Series(['b', null, 'a', 'b']).factorize()[0] // [0, -1, 1, 0]
   */
  factorize(options?: FactorizeOptions): [codes: number[], uniques: Index];
}

declare module './series.js' {
  interface Series<T> extends Countable<ValueCountsOptions & BinsOption> {
    /**
     * The commonest values, in order.
     * @example new sb.Series([3, 1, 3, 1, 2]).mode().toArray() // [1, 3]
     */
    mode(options?: { dropna?: boolean }): this;
  }
}

declare module './index-class.js' {
  interface Index extends Countable {}
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * How often each row, or each combination of some columns, occurs: the commonest first.
     * @example new sb.DataFrame({ a: [1, 2, 2], b: [0, 0, 0] }).valueCounts().index.toArray() // [[2, 0], [1, 0]]
     */
    valueCounts(
      subset?: Subset<Row, ValueCountsOptions>,
      options?: ValueCountsOptions,
    ): Series<number>;
    /**
     * Each column's commonest values, in order. A column with fewer of them ends in missing cells.
     * @example new sb.DataFrame({ a: [1, 2], b: [5, 5] }).mode().values // [[1, 5], [2, null]]
     */
    mode(options?: { axis?: 0 | 'index' | 'rows'; numericOnly?: false; dropna?: boolean }): this;
    mode(options: { axis?: AxisName; numericOnly?: boolean; dropna?: boolean }): DataFrame;
  }
}

export const COUNTS = {
  normalize: aFlag(false),
  sort: aFlag(true),
  ascending: aFlag(false),
  dropna: aFlag(true),
};

/** A Series' cells, or a list's, as labels. */
function asIndex(values: unknown): Index {
  return wrap(Index, labelsIn(values));
}

mixin(Index, {
  valueCounts(first?: unknown, given?: unknown) {
    const options = parseOptions('valueCounts', withFirst('normalize', first, given), COUNTS);
    return this.deriveAs(Series, (axis) => {
      const { index: keys, indexNames: names } = axis;
      const sort = keys.length > 1 || isCategorical(keys[0]);
      return valueCounts(axis, { keys, names, sort }, options);
    });
  },

  factorize(first?: unknown, given?: unknown) {
    const { sort, useNaSentinel } = parseOptions('factorize', withFirst('sort', first, given), {
      sort: aFlag(false),
      useNaSentinel: aFlag(true),
    });
    const of = ({ index }: Frame) =>
      factorized(index, { sort, dropna: useNaSentinel && index.length === 1 });
    const [codes] = this.look((axis) => read([of(axis).codes]));
    return [codes, indexOf(this, (axis) => of(axis).uniques)];
  },
});

mixin(Series, {
  valueCounts(first?: unknown, given?: unknown) {
    const { bins, ...options } = parseOptions('valueCounts', withFirst('normalize', first, given), {
      ...COUNTS,
      bins: anything<number | number[]>(),
    });
    if (bins === undefined || bins === null) return asIndex(this).valueCounts(options);
    const binned = cut(this, bins, { includeLowest: true }).rename(null);
    const counts = asIndex(binned).valueCounts({ ...options, dropna: true, normalize: false });
    if (!options.normalize) return counts;
    // As in pandas, the cells that are in no bin are part of the total.
    return counts.derive(function* (sizes, { rows }) {
      const total = literal(yield* lengthOf(rows));
      return seriesOver(sizes, arithmetic('div', sizes.columns[0], total), 'proportion');
    }, this);
  },

  factorize(options?: FactorizeOptions) {
    return asIndex(this).factorize(options);
  },

  mode(first?: unknown) {
    const { dropna } = parseOptions('mode', withFirst('dropna', first), { dropna: aFlag(true) });
    return this.derive((frame) => mode(frame, dropna));
  },
});

mixin(DataFrame, {
  valueCounts(first?: unknown, given?: unknown) {
    const { subset, ...options } = parseOptions('valueCounts', withFirst('subset', first, given), {
      ...COUNTS,
      subset: anything(),
    });
    const labels = subsetIn('valueCounts', subset);
    return this.deriveAs(Series, (frame) => {
      const counted = labels ? selectColumns(frame, labels) : frame;
      if (counted.labels.length === 0)
        throw new ValueError('valueCounts: expected at least one column, found none');
      const keys = comparedColumns(counted);
      return valueCounts(frame, { keys, names: counted.labels.values, sort: false }, options);
    });
  },

  mode(given?: unknown) {
    const { axis, dropna, numericOnly } = parseOptions('mode', given, {
      axis: anAxis(2, 0),
      numericOnly: aFlag(false),
      dropna: aFlag(true),
    });
    const down = (frame: Frame) => mode(frame, dropna);
    return this.derive(function* (whole) {
      const frame = yield* selected(whole, { numericOnly });
      return yield* axis === 0 ? down(frame) : alongColumns(frame, down);
    });
  },
});

/**
 * A code for each value, and the values that the codes stand for. Missing is -1.
 * @example sb.factorize([3, 1, 3], { sort: true }) // [[1, 0, 1], [1, 3]]
 */
export function factorize(
  values: Series | Index,
  options?: FactorizeOptions,
): [codes: number[], uniques: Index];
export function factorize(
  values: IndexLike,
  options?: FactorizeOptions,
): [codes: number[], uniques: Label[]];
export function factorize(values: unknown, options?: FactorizeOptions): [number[], unknown] {
  const [codes, uniques] = asIndex(values).factorize(options);
  return [codes, isList(values) ? uniques.toArray() : uniques];
}
