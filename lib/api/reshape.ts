import { ValueError } from '../errors.js';
import { isList, type Label, listOf } from '../values/value.js';
import { levelPosition } from '../verbs/levels.js';
import { pivotSketch, spreadSketch } from '../verbs/reshape/spread-sketch.js';
import { pivot as pivotFrame, stack, unstack, unstackAll } from '../verbs/reshape/stack.js';
import { frameIn } from './data-arguments.js';
import { DataFrame } from './dataframe.js';
import { mixin } from './mixin.js';
import { aFlag, aList, anything, parseOptions, withFirst } from './options.js';
import { Series } from './series.js';
import type { AnyRow, Key, OneOrMore } from './typing.js';

export interface PivotOptions<Row = AnyRow> {
  /** The columns whose values label the rows. By default the row labels stay. */
  index?: OneOrMore<Key<Row>>;
  /** The columns whose values label the columns. */
  columns: OneOrMore<Key<Row>>;
  /** The columns that fill the table. By default, all the others. */
  values?: OneOrMore<Key<Row>>;
}

interface UnstackOptions {
  /** By default, the innermost. */
  level?: OneOrMore<Label>;
  /** For the cells that no row supplies. */
  fillValue?: unknown;
  /** If false, labels keep their order of appearance. */
  sort?: boolean;
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Spreads one column's values across the top. To aggregate repeated keys, use `pivotTable`.
     * @example new sb.DataFrame({ r: [1, 1], c: ['x', 'y'], v: [5, 6] }).pivot({ index: 'r', columns: 'c', values: 'v' }).values // [[5, 6]]
     */
    pivot(options: PivotOptions<Row>): DataFrame;
    /**
     * Moves levels of the column labels, by default the innermost, to the rows. The result is a Series
     * if no level is left. Missing cells stay.
     * @example new sb.DataFrame({ a: [1, 3], b: [2, 4] }).stack().toArray() // [1, 2, 3, 4]
     */
    stack<Result extends Series | DataFrame = Series>(
      level?: OneOrMore<Label> | { level?: OneOrMore<Label> },
    ): Result;
    /**
     * Moves levels of the row labels to the columns. The result is a Series if no level is left.
     * @example new sb.DataFrame({ a: [1, 3], b: [2, 4] }).unstack().toArray() // [1, 3, 2, 4]
     */
    unstack<Result extends Series | DataFrame = DataFrame>(
      level?: OneOrMore<Label> | UnstackOptions,
      options?: UnstackOptions,
    ): Result;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Moves levels of the labels, by default the innermost, to the columns.
     * @example new sb.Series([5, 6], { index: [sb.tuple('r', 'x'), sb.tuple('r', 'y')] }).unstack().values // [[5, 6]]
     */
    unstack<Cell>(
      this: Series<Cell>,
      level?: OneOrMore<Label> | UnstackOptions,
      options?: UnstackOptions,
    ): DataFrame<Record<string, Cell>>;
  }
}

function unstackOptions(first: unknown, given: unknown) {
  const { level = -1, ...rest } = parseOptions('unstack', withFirst('level', first, given), {
    level: anything(),
    fillValue: anything(),
    sort: aFlag(true),
  });
  return { ...rest, level: listOf(level) };
}

mixin(DataFrame, {
  pivot(given: PivotOptions) {
    const { columns, ...options } = parseOptions('pivot', given, {
      index: aList<Label>(),
      columns: aList<Label>(),
      values: aList<Label>(),
    });
    if (!columns?.length)
      throw new ValueError('pivot: expected columns, the labels to spread, found none');
    const single = options.values !== undefined && !isList(given.values);
    const result = this.derive((frame) => pivotFrame(frame, { ...options, columns, single }));
    if (!single || columns.length > 1) return result;
    const { index = [] } = options;
    return result.resembling(this, 'open', (frame) => pivotSketch(frame, index, columns[0]));
  },

  stack(first?: unknown, given?: unknown) {
    const { level = -1 } = parseOptions('stack', withFirst('level', first, given), {
      level: anything(),
    });
    const levels = listOf(level);
    const kind = levels.length === this.outline.labels.nlevels ? Series : DataFrame;
    return this.deriveAs<Series | DataFrame>(kind, (frame) => stack(frame, levels));
  },

  unstack(first?: unknown, given?: unknown) {
    const options = unstackOptions(first, given);
    return options.level.length === this.outline.index.length
      ? this.deriveAs(Series, (frame) => unstackAll(frame, options.level))
      : this.derive((frame) => unstack(frame, options, false));
  },
});

mixin(Series, {
  unstack(first?: unknown, given?: unknown) {
    const options = unstackOptions(first, given);
    const result = this.deriveAs(DataFrame, (frame) => unstack(frame, options, true));
    if (options.level.length > 1) return result;
    return result.resembling(this, 'open', (frame) =>
      spreadSketch(frame, levelPosition(frame.indexNames, options.level[0])),
    );
  },
});

/** The same as `data.pivot(options)`. */
export function pivot<Row>(data: DataFrame<Row>, options: PivotOptions<Row>): DataFrame {
  return frameIn('pivot', data).pivot(options);
}
