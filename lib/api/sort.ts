// Sorting by values or by labels.

import type { Expr } from '../algebra/expr.js';
import { type Frame, labelsFrame, withColumns } from '../algebra/frame.js';
import { ValueError } from '../errors.js';
import { read } from '../planner/look.js';
import { quote } from '../values/describe.js';
import { isList, type Label, listOf, type TypedArray } from '../values/value.js';
import { isFrame, type Operand } from '../verbs/conform.js';
import { levelPositions, pickLevels } from '../verbs/levels.js';
import { argsort, keySeries, type Sorting, sortAxis } from '../verbs/sort.js';
import { DataFrame } from './dataframe.js';
import { Index, indexOf } from './index-class.js';
import { type Labelled, NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { operandsOf } from './operands.js';
import {
  type AxisName,
  aCallback,
  aFlag,
  anAxis,
  anything,
  type Check,
  oneOf,
  orNull,
  parseOptions,
  withFirst,
} from './options.js';
import { Series } from './series.js';
import type { Key, OneOrMore } from './typing.js';

/** Some values, in a form that has an order. */
export type Values<T = unknown> = Series<T> | Index | readonly (T | null)[] | TypedArray;

const KINDS = ['quicksort', 'mergesort', 'heapsort', 'stable'] as const;

export interface SortOptions<Sorted = Series> {
  /** 1 puts the columns in order. */
  axis?: AxisName;
  /** For all the keys, or for each. */
  ascending?: OneOrMore<boolean>;
  /** Where missing cells go, whichever way the rest are sorted. By default last. */
  naPosition?: 'first' | 'last';
  /** Numbers the result from 0, in place of its labels. */
  ignoreIndex?: boolean;
  /** Is given each key whole, and returns as many values to sort by instead. */
  key?: ((values: Sorted) => Values) | null;
  /** Any of pandas' names gives the one sort that there is, which is stable. */
  kind?: (typeof KINDS)[number];
}

export interface SortIndexOptions extends SortOptions<Index> {
  /** The levels to sort by, by name or number. By default all. */
  level?: OneOrMore<Label>;
  /** Whether the other levels then break ties, as they do unless `ascending` is a list. */
  sortRemaining?: boolean;
}

declare module './labelled.js' {
  interface NDFrame {
    /**
     * The rows, or the columns, in the order of their labels.
     * @example new sb.Series([1, 2], { index: ['b', 'a'] }).sortIndex().toArray() // [2, 1]
     */
    sortIndex(options?: SortIndexOptions): this;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * The rows in the order of some columns or index levels. Rows that tie keep their order.
     * @example new sb.DataFrame({ a: [2, 1], b: [3, 4] }).sortValues('a').values // [[1, 4], [2, 3]]
     */
    sortValues(by: OneOrMore<Key<Row>>, options?: SortOptions): this;
    /** The columns in the order of some rows. */
    sortValues(by: OneOrMore<Label>, options: SortOptions & { axis: 1 | 'columns' }): this;
    sortValues(options: SortOptions & { by: OneOrMore<Key<Row>> }): this;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * The values in order, with their labels. Those that tie keep their order.
     * @example new sb.Series([2, null, 1]).sortValues().toArray() // [1, 2, null]
     */
    sortValues(options?: SortOptions<this>): this;
    /**
     * The positions that would sort the values, missing ones last.
     * @example new sb.Series([30, 10, 20]).argsort().toArray() // [1, 2, 0]
     */
    argsort(options?: Pick<SortOptions, 'kind'>): Series<number>;
  }
}

declare module './index-class.js' {
  interface Index {
    /**
     * The labels in order.
     * @example new sb.Index(['b', 'a']).sortValues().toArray() // ['a', 'b']
     */
    sortValues(options?: Pick<SortIndexOptions, 'ascending' | 'naPosition' | 'key'>): this;
    /**
     * The positions that would sort the labels.
     * @example new sb.Index(['b', 'a']).argsort() // [1, 0]
     */
    argsort(): number[];
  }
}

type KeyFunction = (values: Labelled) => unknown;

const ascending: Check<Sorting['ascending']> = (value = true, reject) => {
  if (typeof value === 'boolean') return value;
  const flags = Array.isArray(value) && value.every((flag) => typeof flag === 'boolean');
  return flags ? [...value] : reject('true or false, or a list of those');
};

const kind = oneOf(KINDS);

const ORDER = {
  ascending,
  naPosition: oneOf(['first', 'last'], 'last'),
  key: orNull(aCallback<KeyFunction>()),
};

function sortingChecks({ ndim }: NDFrame) {
  return { ...ORDER, axis: anAxis(ndim, 0), ignoreIndex: aFlag(false), kind };
}

export function isValues(value: unknown): boolean {
  return isList(value) || value instanceof Series || value instanceof Index;
}

export function cellsOf(operand: Operand): Expr {
  return isFrame(operand) ? operand.columns[0] : operand;
}

function keyed(values: Labelled, key: KeyFunction | null | undefined): unknown {
  const result = key ? key(values) : values;
  if (isValues(result)) return result;
  throw new ValueError(`expected key to return a Series or a list, found ${quote(result)}`);
}

function sortedBy<T extends Labelled>(self: T, keys: readonly unknown[], sorting: Sorting): T {
  const { inputs, verb } = operandsOf(...keys);
  return self.derive(
    verb((frame, ...operands) => sortAxis(frame, operands.map(cellsOf), sorting)),
    ...inputs,
  );
}

interface LevelSorting extends Sorting {
  readonly key?: KeyFunction | null;
  readonly level?: unknown;
  readonly sortRemaining?: boolean;
}

function sortedByLabels<T extends Labelled>(self: T, sorting: LevelSorting): T {
  const { axis, key, sortRemaining } = sorting;
  const level = isList(sorting.level) ? [...sorting.level] : sorting.level;
  const labelsOf = (frame: Frame): Frame => (axis === 0 ? frame : labelsFrame(frame.labels));
  const levelsOf = ({ indexNames }: Frame): { chosen: number[]; others: number[] } => {
    const all = [...indexNames.keys()];
    const chosen = level === undefined || level === null ? all : levelPositions(indexNames, level);
    const breakTies = sortRemaining && typeof sorting.ascending === 'boolean';
    return { chosen, others: breakTies ? all.filter((k) => !chosen.includes(k)) : [] };
  };
  if (!key) {
    return self.derive((frame) => {
      const labels = labelsOf(frame);
      const { chosen, others } = levelsOf(labels);
      const keys = [...chosen, ...others].map((k) => labels.index[k]);
      return sortAxis(frame, keys, sorting);
    });
  }
  const { chosen, others } = levelsOf(labelsOf(self.frame));
  const levelAt = (k: number): Index => indexOf(self, (frame) => pickLevels(labelsOf(frame), [k]));
  const keys = [...chosen.map((k) => keyed(levelAt(k), key)), ...others.map(levelAt)];
  return sortedBy(self, keys, sorting);
}

mixin(NDFrame, {
  sortIndex(options?: unknown) {
    const checks = { ...sortingChecks(this), level: anything(), sortRemaining: aFlag(true) };
    return sortedByLabels(this, parseOptions('sortIndex', options, checks));
  },
});

mixin(DataFrame, {
  sortValues(first?: unknown, options?: unknown) {
    const { by, key, ...sorting } = parseOptions('sortValues', withFirst('by', first, options), {
      ...sortingChecks(this),
      by: anything<OneOrMore<Label>>(),
    });
    if (by === undefined) throw new ValueError('sortValues: expected the labels to sort by');
    const keys = listOf<Label>(by).map((label) =>
      keyed(
        this.deriveAs(Series, (frame) => keySeries(frame, sorting.axis, label)),
        key,
      ),
    );
    return sortedBy(this, keys, sorting);
  },
});

mixin(Series, {
  sortValues(options?: unknown) {
    const { key, ...sorting } = parseOptions('sortValues', options, sortingChecks(this));
    return sortedBy(this, [keyed(this, key)], sorting);
  },

  argsort(options?: unknown) {
    parseOptions('argsort', options, { kind });
    return this.derive((frame) => withColumns(frame, [argsort(frame.columns)]));
  },
});

mixin(Index, {
  sortValues(options?: unknown) {
    const order = parseOptions('sortValues', options, ORDER);
    return sortedByLabels(this, { ...order, axis: 0, ignoreIndex: false });
  },

  argsort(options?: unknown) {
    parseOptions('argsort', options, {});
    return this.look(({ index }) => read([argsort(index)]))[0];
  },
});
