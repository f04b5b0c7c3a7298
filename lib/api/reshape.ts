// Between long and wide, with no aggregation.

import type { Frame } from '../algebra/frame.js';
import { explode } from '../algebra/operators/explode.js';
import { toLabels } from '../algebra/operators/labels.js';
import { fromValues, literal } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { INT64 } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { isList, type Label, listOf, type TypedArray } from '../values/value.js';
import { columnPosition } from '../verbs/columns.js';
import { byPosition } from '../verbs/conform.js';
import { levelPosition } from '../verbs/levels.js';
import { explodeLists } from '../verbs/reshape/explode.js';
import { wideToLong as lengthen, melt as meltFrame } from '../verbs/reshape/melt.js';
import { pivotSketch, spreadSketch } from '../verbs/reshape/spread-sketch.js';
import { pivot as pivotFrame, stack, unstack, unstackAll } from '../verbs/reshape/stack.js';
import { frameIn } from './data-arguments.js';
import { DataFrame } from './dataframe.js';
import { mixin } from './mixin.js';
import {
  aFlag,
  aList,
  anything,
  aString,
  checked,
  parseOptions,
  satisfying,
  withFirst,
} from './options.js';
import { Series } from './series.js';
import type { AnyRow, Extended, Key, OneOrMore } from './typing.js';

export interface PivotOptions<Row = AnyRow> {
  /** The columns whose values label the rows. By default the row labels stay. */
  index?: OneOrMore<Key<Row>>;
  /** The columns whose values label the columns. */
  columns: OneOrMore<Key<Row>>;
  /** The columns that fill the table. By default, all the others. */
  values?: OneOrMore<Key<Row>>;
}

export interface MeltOptions<Row = AnyRow> {
  /** The columns that are repeated beside each value. */
  idVars?: OneOrMore<Key<Row>>;
  /** The columns to put one below another. By default, all the others. */
  valueVars?: OneOrMore<Key<Row>>;
  varName?: OneOrMore<Label>;
  valueName?: Label;
  /** If false, the row labels are repeated too. */
  ignoreIndex?: boolean;
}

interface UnstackOptions {
  /** By default, the innermost. */
  level?: OneOrMore<Label>;
  /** For the cells that no row supplies. */
  fillValue?: unknown;
  /** If false, labels keep their order of appearance. */
  sort?: boolean;
}

type Item<T> = T extends readonly (infer Each)[] ? NonNullable<Each> : T;

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Spreads one column's values across the top. To aggregate repeated keys, use `pivotTable`.
     * @example new sb.DataFrame({ r: [1, 1], c: ['x', 'y'], v: [5, 6] }).pivot({ index: 'r', columns: 'c', values: 'v' }).values // [[5, 6]]
     */
    pivot(options: PivotOptions<Row>): DataFrame;
    /**
     * Puts columns one below another, beside their labels.
     * @example new sb.DataFrame({ k: [1], a: [5], b: [6] }).melt('k').values // [[1, 'a', 5], [1, 'b', 6]]
     */
    melt(idVars?: OneOrMore<Key<Row>> | MeltOptions<Row>, options?: MeltOptions<Row>): DataFrame;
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
    /**
     * A row for each item of the lists in a column. An empty list gives a missing cell.
     * @example new sb.DataFrame({ k: ['a'], v: [[1, 2]] }).explode('v').values // [['a', 1], ['a', 2]]
     */
    explode<const K extends Key<Row>>(
      column: OneOrMore<K>,
      options?: { ignoreIndex?: boolean },
    ): DataFrame<Extended<Row, { [P in K & keyof Row]: Item<Row[P]> }>>;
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
    /**
     * A row for each item of each list. An empty list gives a missing cell.
     * @example new sb.Series([[1, 2], []]).explode().toArray() // [1, 2, null]
     */
    explode(options?: { ignoreIndex?: boolean }): Series<Item<T>>;
    /**
     * Each row some number of times: one number for all, or one for each.
     * @example new sb.Series(['a', 'b']).repeat([2, 1]).toArray() // ['a', 'a', 'b']
     */
    repeat(repeats: number | readonly number[] | TypedArray | Series<number>): this;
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

function exploder(given: unknown): (frame: Frame, positions: readonly number[]) => Task<Frame> {
  const { ignoreIndex } = parseOptions('explode', given, { ignoreIndex: aFlag(false) });
  return function* (frame, positions) {
    const result = yield* explodeLists(frame, positions);
    return ignoreIndex ? toLabels(result, [], []) : result;
  };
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

  melt(first?: unknown, given?: unknown) {
    const {
      idVars = [],
      valueName = 'value',
      ...options
    } = parseOptions('melt', withFirst('idVars', first, given), {
      idVars: aList<Label>(),
      valueVars: aList<Label>(),
      varName: aList<Label>(),
      valueName: anything<Label>(),
      ignoreIndex: aFlag(true),
    });
    return this.derive((frame) => meltFrame(frame, { ...options, idVars, valueName }));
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

  explode(column: unknown, options?: unknown) {
    const labels = listOf(column);
    if (labels.length === 0 || new Set(labels).size < labels.length)
      throw new ValueError(
        `explode: expected one or more different columns, found ${quote(column)}`,
      );
    const verb = exploder(options);
    return this.derive((frame) =>
      verb(
        frame,
        labels.map((label) => columnPosition(frame, label)),
      ),
    );
  },
});

const isCount = (value: unknown): boolean =>
  (typeof value === 'bigint' || Number.isSafeInteger(value)) && (value as number) >= 0;

mixin(Series, {
  unstack(first?: unknown, given?: unknown) {
    const options = unstackOptions(first, given);
    const result = this.deriveAs(DataFrame, (frame) => unstack(frame, options, true));
    if (options.level.length > 1) return result;
    return result.resembling(this, 'open', (frame) =>
      spreadSketch(frame, levelPosition(frame.indexNames, options.level[0])),
    );
  },

  explode(options?: unknown) {
    const verb = exploder(options);
    return this.derive((frame) => verb(frame, [0]));
  },

  repeat(repeats: unknown) {
    const list = listOf(repeats instanceof Series ? repeats.toArray() : repeats);
    checked(
      'repeat',
      'repeats',
      list,
      satisfying('integers that are not negative', () => list.every(isCount)),
    );
    const counts = list.length === 1 ? literal(list[0]) : fromValues(list.map(Number), INT64);
    return this.derive(function* (frame) {
      return explode(frame, yield* byPosition(counts, frame)).frame;
    });
  },
});

/** The same as `data.pivot(options)`. */
export function pivot<Row>(data: DataFrame<Row>, options: PivotOptions<Row>): DataFrame {
  return frameIn('pivot', data).pivot(options);
}

/** The same as `data.melt(options)`. */
export function melt<Row>(data: DataFrame<Row>, options?: MeltOptions<Row>): DataFrame {
  return frameIn('melt', data).melt(options);
}

/**
 * Gathers columns such as `a1` and `a2` into one for each stub, labelled by the ids `i` and by their
 * suffixes, in a level named `j`. By default a suffix is digits.
 * @example sb.wideToLong(new sb.DataFrame({ id: [7], a1: [5], a2: [6] }), 'a', 'id', 'n').index.toArray() // [[7, 1], [7, 2]]
 */
export function wideToLong<Row>(
  data: DataFrame<Row>,
  stubnames: OneOrMore<string>,
  i: OneOrMore<Key<Row>>,
  j: Label,
  options?: { sep?: string; suffix?: string | RegExp },
): DataFrame {
  const { sep, suffix } = parseOptions('wideToLong', options, {
    sep: aString(''),
    suffix: aWholePattern,
  });
  const stubs = listOf(stubnames).map((stub) =>
    checked('wideToLong', 'stubnames', stub ?? null, aString('')),
  );
  const ids = listOf<Label>(i);
  if (ids.length === 0 || j === undefined)
    throw new ValueError('wideToLong: expected i, the ids, and j, a name for the suffixes');
  return frameIn('wideToLong', data).deriveAs(DataFrame, (frame) =>
    lengthen(frame, { stubnames: stubs, ids, name: j, sep, suffix }),
  );
}

function aWholePattern(value: unknown = /\d+/, reject: (expected: string) => never): RegExp {
  if (typeof value !== 'string' && !(value instanceof RegExp)) return reject('a pattern');
  try {
    const { source, flags } = new RegExp(value);
    return new RegExp(`^(?:${source})$`, flags.replace(/[gym]/g, ''));
  } catch {
    return reject('a valid pattern');
  }
}
