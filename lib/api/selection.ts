// pandas' square brackets, `filter`, and the rows at either end.

import { cast } from '../algebra/cast.js';
import { withColumns } from '../algebra/frame.js';
import { maskSlice } from '../algebra/operators/mask.js';
import { DTypeError, KeyError, ValueError } from '../errors.js';
import { BOOL } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { Slice } from '../values/slice.js';
import { isList, type Label, type Tuple } from '../values/value.js';
import { chooseColumns, chosenColumns } from '../verbs/choose-columns.js';
import { keepItems, keepWhere } from '../verbs/drop.js';
import { onAxis } from '../verbs/levels.js';
import type { Axis } from '../verbs/reduce.js';
import { keepMatching } from '../verbs/text/labels.js';
import type { IndexLike } from './construct.js';
import { DataFrame } from './dataframe.js';
import type { Index } from './index-class.js';
import { isOne, Keys, type Many, type Mask } from './keys.js';
import { NDFrame } from './labelled.js';
import { locRows, type One } from './loc.js';
import { mixin } from './mixin.js';
import { applied } from './operands.js';
import {
  type AxisName,
  anAxis,
  anInteger,
  anything,
  aPattern,
  aString,
  parseOptions,
  withFirst,
} from './options.js';
import { pick } from './pick.js';
import { Series } from './series.js';
import type { AnyCell, CellOf, Computed, Key, Picked } from './typing.js';

/** One of `items`, `like` and `regex`. */
export interface FilterOptions {
  /** The labels to keep, in this order. Those that are not there are ignored. */
  items?: IndexLike;
  /** Keeps the labels that contain this text. */
  like?: string;
  /** Keeps the labels in which this is found. */
  regex?: string | RegExp;
  /** By default, a DataFrame's columns. */
  axis?: AxisName;
}

declare module './labelled.js' {
  interface NDFrame {
    /**
     * The first `n` rows; if `n` is negative, all but that many at the end.
     * @example new sb.Series([1, 2, 3]).head(2).toArray() // [1, 2]
     */
    head(n?: number | { n?: number }): this;
    /**
     * The last `n` rows; if `n` is negative, all but that many at the start.
     * @example new sb.Series([1, 2, 3]).tail(2).toArray() // [2, 3]
     */
    tail(n?: number | { n?: number }): this;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /** A column, or `default` if it is not there. */
    get<K extends Label, D>(label: K, options: { default: D }): Series<CellOf<Row, K>> | D;
    /** The column whose label has these levels. */
    get(label: Tuple): Series<AnyCell<Row>>;
    /** Some columns, in the order given. */
    get<const K extends Key<Row>>(labels: readonly K[]): DataFrame<Picked<Row, K>>;
    /** Some columns, by labels that are only known at run time. */
    get<K extends Label>(labels: readonly (K & Computed<K>)[]): DataFrame;
    /** The rows where a mask is true; a slice of rows; or the cells where a frame of booleans is true. */
    get(rows: Mask<this> | Slice | Pick<DataFrame, 'ndim'>): this;
    /** The columns that an Index or a Series lists. */
    get(labels: Index | Series<string> | Series<number>): DataFrame;
    /** A column, by a label that is only known at run time. */
    get<K extends Label>(label: K & Computed<K>): Series<AnyCell<Row>>;
    /**
     * A column: pandas' `df[label]`. A label that is repeated, or that names only some levels, gives
     * a DataFrame instead.
     * @example new sb.DataFrame({ a: [1, 2] }).get('a').toArray() // [1, 2]
     */
    get<K extends Key<Row>>(label: K): Series<CellOf<Row, K>>;
    /**
     * The rows where a mask is true; or, as in pandas, the columns or rows whose labels pass a test.
     * @example new sb.DataFrame({ ab: [1], c: [2] }).filter({ like: 'a' }).columns.toArray() // ['ab']
     */
    filter(mask: Mask<this>): this;
    filter(options: FilterOptions): DataFrame;
    filter(items: readonly Label[] | Index, options?: { axis?: AxisName }): DataFrame;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * pandas' `s[key]`: like `loc`, except that a slice of integers counts positions.
     * @example new sb.Series([1], { index: ['a'] }).get('b', { default: 0 }) // 0
     */
    get<D>(label: One, options: { default: D }): T | null | D;
    get(rows: Many<this>): this;
    get(label: One): T | null;
    /**
     * The cells where a mask is true; or, as in pandas, those whose labels pass a test.
     * @example const s = new sb.Series([1, 5]); s.filter(s.gt(2)).toArray() // [5]
     */
    filter(by: Mask<this> | FilterOptions | readonly Label[] | Index): this;
  }
}

function rowCount(method: string, n: unknown): number {
  return parseOptions(method, withFirst('n', n), { n: anInteger(5) }).n;
}

mixin(NDFrame, {
  head(n?: unknown) {
    const count = rowCount('head', n);
    return this.derive((frame) => maskSlice(frame, 0, count));
  },

  tail(n?: unknown) {
    const count = rowCount('tail', n);
    return this.derive((frame) =>
      count === 0 ? maskSlice(frame, 0, 0) : maskSlice(frame, -count, null),
    );
  },
});

function sliced(self: NDFrame, key: Slice): unknown {
  const counts = [key.start, key.stop].every((end) => end === null || Number.isInteger(end));
  return pick(self, counts ? 'position' : 'label', key);
}

/** A mask selects rows, and a list columns. Which one a Series is, is known only from its type. */
function rowsOrColumns(self: DataFrame, key: unknown): DataFrame {
  const keys = new Keys();
  const read = keys.add(key);
  return self.derive(
    function* (frame, ...inputs) {
      const found = read(inputs);
      if (found.kind === 'mask') return yield* keepWhere(frame, found.mask);
      return chosenColumns(frame, yield* chooseColumns(frame, 'label', found));
    },
    ...keys.inputs,
  );
}

function fromFrame(self: DataFrame, key: unknown): unknown {
  if (key instanceof Slice) return sliced(self, key);
  if (key instanceof DataFrame) return self.where(key);
  return isOne(key) ? pick(self, 'label', undefined, key) : rowsOrColumns(self, key);
}

function fromSeries(self: Series, key: unknown): unknown {
  return key instanceof Slice ? sliced(self, key) : locRows(self, key);
}

function getter<T extends NDFrame>(from: (self: T, key: unknown) => unknown) {
  return function get(this: T, given: unknown, options?: unknown): unknown {
    const { default: fallback } = parseOptions('get', options, { default: anything() });
    const key = applied(given, this);
    if (key === undefined) throw new ValueError('get: expected a key, found undefined');
    if (fallback === undefined) return from(this, key);
    try {
      const found = from(this, key);
      // A list of row labels is otherwise only looked up when the result is.
      if (found instanceof NDFrame) found.look(() => undefined);
      return found;
    } catch (error) {
      if (error instanceof KeyError) return fallback;
      throw error;
    }
  };
}

/** Column labels are JavaScript values already, and the result's are then known at the call. */
function withLabelsMatching(self: NDFrame, axis: Axis, wanted: string | RegExp): unknown {
  if (axis === 0)
    return self.derive((frame) => keepMatching(frame, wanted)).resembling(self, 'rough');
  const passes = (text: string): boolean =>
    typeof wanted === 'string' ? text.includes(wanted) : text.search(wanted) >= 0;
  const { values } = self.outline.labels;
  return self.take(
    values.flatMap((label, i) => (passes(String(label)) ? [i] : [])),
    { axis },
  );
}

/** A Series that is given first is a mask whatever its type: an empty one has none to go by. */
function withMask(self: NDFrame, mask: Series, axis: Axis): NDFrame {
  const kept = self.derive((frame, given) => {
    const [{ type }] = given.columns;
    if (type.kind !== 'bool' && type.kind !== 'object') {
      throw new DTypeError(`filter: expected a mask of booleans, found a Series of ${type.name}`);
    }
    const flags = withColumns(given, [cast(given.columns[0], BOOL)]);
    return onAxis(frame, axis, (labels) => keepWhere(labels, flags));
  }, mask);
  return kept.resembling(self, 'rough');
}

function filter(this: NDFrame, given: unknown, options?: unknown): unknown {
  const first = applied(given, this);
  const { items, like, regex, axis } = parseOptions('filter', withFirst('items', first, options), {
    items: anything(),
    like: aString(),
    regex: aPattern(),
    axis: anAxis(this.ndim, undefined),
  });
  if ([items, like, regex].filter((it) => it !== undefined).length !== 1) {
    throw new ValueError('filter: expected a mask, or one of items, like and regex');
  }
  if (first instanceof Series) return withMask(this, first, axis ?? 0);
  const labelAxis = axis ?? ((this.ndim - 1) as Axis);
  const wanted = like ?? regex;
  if (wanted !== undefined) return withLabelsMatching(this, labelAxis, wanted);
  // The mask of a frame that has no rows.
  if (isList(first) && first.length === 0 && this.length === 0) return this;

  const keys = new Keys();
  const read = keys.add(items);
  return this.derive(
    (frame, ...inputs) => {
      const key = read(inputs);
      if (key.kind === 'mask')
        return onAxis(frame, axis ?? 0, (labels) => keepWhere(labels, key.mask));
      if (key.kind === 'list')
        return onAxis(frame, labelAxis, (labels) => keepItems(labels, key.items));
      throw new ValueError(`filter: expected a mask or a list of labels, found ${quote(items)}`);
    },
    ...keys.inputs,
  );
}

mixin(DataFrame, { get: getter(fromFrame), filter });
mixin(Series, { get: getter(fromSeries), filter });
