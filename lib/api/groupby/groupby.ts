// Making a groupby, and choosing its columns.

import { type Frame, NO_LABELS } from '../../algebra/frame.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { isList, isTypedArray, type Label, listOf, type TypedArray } from '../../values/value.js';
import { type GroupKey, keysInList, keysOf } from '../../verbs/groupby/keys.js';
import { levelPositions, pickLevels } from '../../verbs/levels.js';
import type { Categorical } from '../categorical.js';
import { type Col, evaluateCol, isCol } from '../col.js';
import { entriesOf } from '../construct.js';
import { DataFrame } from '../dataframe.js';
import { clockOf, Grouper } from '../frequencies/grouper.js';
import { Index, indexOf } from '../index-class.js';
import { Labelled, type NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import { operandsOf } from '../operands.js';
import { aFlag, anything, parseOptions, withFirst } from '../options.js';
import { Series } from '../series.js';
import type { AnyRow, CellOf, Key, Omitted, OneOrMore, Picked } from '../typing.js';
import {
  DataFrameGroupBy,
  type GroupBy,
  type GroupSpec,
  newGroupBy,
  type SeriesGroupBy,
} from './classes.js';

export interface GroupByOptions {
  /** If false, the keys are the first columns of an aggregate, and not its row labels. */
  asIndex?: boolean;
  /** If false, the groups come in order of first appearance, and not by key. */
  sort?: boolean;
  /** If false, missing is a key like any other. By default, its rows are in no group. */
  dropna?: boolean;
  /** If false, a category that no row has is a group too. */
  observed?: boolean;
  /** If false, `apply` does not add the keys to the row labels of what it joins. */
  groupKeys?: boolean;
}

/** A Series, aligned by label; values by position; or a dict or a function of the row labels. */
export type KeyValues =
  | Series
  | Index
  | Categorical
  | Col
  | Grouper
  | TypedArray
  | readonly Label[]
  | ReadonlyMap<Label, unknown>
  | ((label: never) => unknown);

type ByOrLevel<By> = { by: By; level?: undefined } | { level: OneOrMore<Label>; by?: undefined };
type LeadOf<Options, Keys> = Options extends { asIndex: false } ? Keys : undefined;
/** A list of text is taken for labels, so that a misspelt one is caught. */
type NotLabels = Exclude<KeyValues, readonly Label[]> | readonly Exclude<Label, string>[];

declare module '../dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Groups the rows by columns, by levels of the row labels, or by any values for them.
     * @example new sb.DataFrame({ k: ['a', 'b', 'a'], n: [1, 2, 3] }).groupby('k').get('n').sum().toArray() // [4, 2]
     */
    groupby<const K extends Key<Row>, const Options extends GroupByOptions = GroupByOptions>(
      by: K | readonly K[],
      options?: Options,
    ): DataFrameGroupBy<Omitted<Row, K>, LeadOf<Options, Picked<Row, K>>, Row>;
    groupby<
      const K extends Key<Row> = never,
      const Options extends GroupByOptions = GroupByOptions,
    >(
      by: NotLabels | readonly (K | KeyValues)[],
      options?: Options,
    ): DataFrameGroupBy<Omitted<Row, K>, LeadOf<Options, AnyRow>, Row>;
    groupby<const Options extends GroupByOptions & ByOrLevel<OneOrMore<Key<Row> | KeyValues>>>(
      options: Options,
    ): DataFrameGroupBy<
      Omitted<Row, Options['by'] extends readonly (infer K)[] ? K : Options['by']>,
      LeadOf<Options, AnyRow>,
      Row
    >;
  }
}

type SeriesGroupByOptions = GroupByOptions & { asIndex?: true };

declare module '../series.js' {
  interface Series<T> {
    /**
     * Groups the cells by levels of their labels, or by any values for them.
     * @example new sb.Series([1, 2, 3], { index: ['a', 'b', 'a'] }).groupby({ level: 0 }).sum().toArray() // [4, 2]
     */
    groupby(by: OneOrMore<Label | KeyValues>, options?: SeriesGroupByOptions): SeriesGroupBy<T>;
    groupby(
      options: SeriesGroupByOptions & ByOrLevel<OneOrMore<Label | KeyValues>>,
    ): SeriesGroupBy<T>;
  }
}

declare module './classes.js' {
  interface DataFrameGroupByMethods<Values, Lead, Row> {
    /** Some columns, in the same groups. */
    get<const K extends Key<Row>>(labels: readonly K[]): DataFrameGroupBy<Picked<Row, K>, Lead>;
    /**
     * One column, in the same groups: pandas' `grouped[label]`.
     * @example new sb.DataFrame({ k: [1, 1], n: [2, 3] }).groupby('k').get('n').max().toArray() // [3]
     */
    get<K extends Key<Row>>(label: K): SeriesGroupBy<CellOf<Row, K>, Lead, K>;
  }
}

const OPTIONS = {
  by: anything(),
  level: anything(),
  asIndex: aFlag(true),
  sort: aFlag(true),
  dropna: aFlag(true),
  observed: aFlag(true),
  groupKeys: aFlag(true),
};

function isLabel(key: unknown): key is Label {
  return !(
    key instanceof Labelled ||
    key instanceof Grouper ||
    typeof key === 'function' ||
    isList(key) ||
    entriesOf(key)
  );
}

/** The values of a key that is not a label, and their name if they do not carry one. */
function valuesFor(source: NDFrame, key: unknown): { data: unknown; name?: Label } {
  if (isCol(key)) return { data: evaluateCol(key, source) };
  if (key instanceof Grouper) return valuesFor(source, key.keysOf(source));
  if (key instanceof DataFrame)
    throw new ValueError('groupby: expected a key to be one column, found a DataFrame');
  if (key instanceof Index) return { data: key, name: key.names[0] };
  if (key instanceof Labelled || isList(key)) return { data: key };
  const { index } = source;
  const name = index.names.length === 1 ? index.names[0] : null;
  if (typeof key === 'function') return { data: index.toArray().map((label) => key(label)), name };
  return { data: new Series(key as Map<Label, unknown>), name };
}

function keysBy(source: NDFrame, by: unknown): Index {
  // A Series' name is not a key.
  const searched = (frame: Frame): Frame =>
    source.ndim === 1 ? { ...frame, columns: [], labels: NO_LABELS } : frame;
  const given: unknown[] = isTypedArray(by) ? [by] : listOf(by);
  if (given.length === 0 && source.length > 0)
    throw new ValueError('groupby: expected at least one key, found an empty list');
  if (isList(by) && given.every(isLabel))
    return source.deriveAs(Index, (frame) => keysInList(searched(frame), given));

  const levels = given.flatMap((key) =>
    key instanceof Index && key.names.length > 1
      ? key.names.map((_, k) => indexOf(key, (frame) => pickLevels(frame, [k])))
      : [key],
  );
  const values = levels.map((key) => (isLabel(key) ? undefined : valuesFor(source, key)));
  const { inputs, verb } = operandsOf(...values.map((value) => value?.data));
  const resolve = verb((frame, ...operands): Task<Frame> => {
    const keys = levels.map(
      (key, k): GroupKey =>
        isLabel(key) ? { label: key } : { values: operands[k], name: values[k]?.name },
    );
    return keysOf(searched(frame), keys);
  });
  return source.deriveAs(Index, resolve, ...inputs);
}

function keysAt(source: NDFrame, level: unknown): Index {
  const wanted = listOf(level);
  if (wanted.length === 0)
    throw new ValueError('groupby: expected at least one level, found an empty list');
  return indexOf(source, (frame) => pickLevels(frame, levelPositions(frame.indexNames, wanted)));
}

/** Alone, a Grouper of times has a group for each bin, even an empty one. */
function byGrouper(
  given: NDFrame,
  grouper: Grouper,
  options: Omit<GroupSpec, 'source' | 'keys'>,
): GroupBy {
  const { binning, key, sort } = grouper;
  const source = grouper.ordered(given);
  const keys = clockOf(source, grouper, binning);
  const spec = { ...options, source, keys, binning, sort, observed: options.observed && !binning };
  return newGroupBy(spec, key === undefined || source.ndim === 1 ? source : undefined);
}

function groupby(this: NDFrame, first?: unknown, given?: unknown): GroupBy {
  const { by, level, ...options } = parseOptions('groupby', withFirst('by', first, given), OPTIONS);
  const byLevel = level !== undefined && level !== null;
  if (byLevel === (by !== undefined && by !== null))
    throw new ValueError(`groupby: expected by or level, found ${byLevel ? 'both' : 'neither'}`);
  if (this.ndim === 1 && !options.asIndex)
    throw new ValueError('groupby: asIndex: false needs a DataFrame. Call toFrame() first.');
  const [only, ...more] = Array.isArray(by) ? by : [by];
  if (only instanceof Grouper && more.length === 0)
    return byGrouper(this, only, { ...options, listed: isList(by) });
  const keys = byLevel ? keysAt(this, level) : keysBy(this, by);
  const groupers = Array.isArray(by)
    ? by.filter((key) => key instanceof Grouper && key.key !== undefined)
    : [];
  const origins = groupers.map((grouper) => clockOf(this, grouper));
  const spec: GroupSpec = { ...options, source: this, keys, origins, listed: isList(by ?? level) };
  return newGroupBy(spec, byLevel || this.ndim === 1 ? this : undefined);
}

mixin(DataFrame, { groupby });
mixin(Series, { groupby });

mixin(DataFrameGroupBy, {
  get(key: unknown) {
    if (!isLabel(key) && !(isList(key) && Array.from<unknown>(key).every(isLabel)))
      throw new ValueError(`get: expected a label or a list of labels, found ${quote(key)}`);
    return newGroupBy(this.spec, (this.selected as DataFrame).get(key as Label));
  },
});
