// Selecting by label.
import type { Frame } from '../algebra/frame.js';
import { labelsFrame } from '../algebra/frame.js';
import { runSync, type Task } from '../engine/task.js';
import { IndexError, ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { Slice } from '../values/slice.js';
import { type Label, type Scalar, Tuple, tuple } from '../values/value.js';
import { crossSection, noLabel, rowsLabelled } from '../verbs/by-label.js';
import { cellAt } from '../verbs/cell.js';
import { choiceOf } from '../verbs/choose-columns.js';
import { partsOf } from '../verbs/find-labels.js';
import { truncated } from '../verbs/label-slices.js';
import { firstLevels, levelPositions, onAxis } from '../verbs/levels.js';
import { between, onlyPlace, type Selection } from '../verbs/selection.js';
import { DataFrame } from './dataframe.js';
import { expectKeys } from './iloc.js';
import { isOne, type List, type Many } from './keys.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import {
  type AxisName,
  aFlag,
  aList,
  anAxis,
  anything,
  parseOptions,
  withFirst,
} from './options.js';
import { pick, picked, settled } from './pick.js';
import { Series } from './series.js';
import type { Level } from './set-index.js';
import type { AnyCell, CellOf, Key, OneOrMore, Picked } from './typing.js';

/** One label, whole or only its first levels; or a key for each level. */
export type One = Scalar | Date | Tuple;

export interface CrossSectionOptions {
  axis?: AxisName;
  /** The levels that the key is in. By default, the first. */
  level?: OneOrMore<Level>;
  /** Whether the result does without those levels, as by default. */
  dropLevel?: boolean;
}

export interface TruncateOptions {
  before?: Label;
  after?: Label;
  axis?: AxisName;
}

/** A key for each level, of which one is a slice, and so keeps the axis. */
type Sliced<Part> = Tuple<Part> & (Slice extends Part ? unknown : never);

declare module './labelled.js' {
  interface NDFrame {
    /**
     * The rows, or the columns, from one label to another. The labels must be sorted.
     * @example new sb.Series([4, 5, 6]).truncate({ before: 1 }).toArray() // [5, 6]
     */
    truncate(options?: TruncateOptions): this;
    truncate(before: Label, options?: Omit<TruncateOptions, 'before'>): this;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Rows and columns by label. Each key is a label, a list, a slice that includes both its ends, a
     * mask, or a tuple of those for the levels. One label gives a row, unless it is repeated, is a
     * partial date or names only some levels.
     * @example new sb.DataFrame({ a: [1, 2, 3] }).loc(sb.slice(1, 2), 'a').toArray() // [2, 3]
     */
    loc(rows: Many<this>): this;
    loc<const K extends Key<Row>>(rows: Many<this>, columns: List<K>): DataFrame<Picked<Row, K>>;
    loc<K extends Key<Row> & One>(rows: Many<this>, column: K): Series<CellOf<Row, K>>;
    loc(rows: Many<this>, columns: Many<this, never> | Tuple): DataFrame;
    loc<Part>(rows: Sliced<Part>, columns?: Many<this, never>): DataFrame;
    loc<K extends Key<Row> & One>(
      row: One,
      column: K,
    ): CellOf<Row, K> | null | Series<CellOf<Row, K>>;
    loc(row: One): Series<AnyCell<Row>> | this;
    loc(row: One, columns: Many<this, Key<Row>> | Tuple): Series<AnyCell<Row>> | DataFrame;
    /**
     * One cell, by labels. As in pandas, a label that is repeated gives a Series instead.
     * @example new sb.DataFrame({ a: [1, 2] }, { index: ['x', 'y'] }).at('y', 'a') // 2
     */
    at<K extends Key<Row>>(row: Label, column: K): CellOf<Row, K> | null;
    /**
     * A cross-section: the rows, or the columns, that have a label in some levels.
     * @example new sb.DataFrame({ k: ['a', 'b'], n: [1, 2], v: [3, 4] }).setIndex(['k', 'n']).xs(2, { level: 'n' }).values // [[4]]
     */
    xs(key: Label, options: CrossSectionOptions & { level: OneOrMore<Level> }): DataFrame;
    xs(key: Label, options?: CrossSectionOptions): Series<AnyCell<Row>> | DataFrame;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Cells by label. The key is a label, a list, a slice that includes both its ends, a mask, or a
     * tuple of those for the levels.
     * @example new sb.Series([1, 2], { index: ['a', 'b'] }).loc('b') // 2
     */
    loc(rows: Many<this>): this;
    loc(row: One): T | null | this;
    /**
     * One cell, by label. As in pandas, a label that is repeated gives a Series instead.
     * @example new sb.Series([1, 2], { index: ['a', 'b'] }).at('a') // 1
     */
    at(row: Label): T | null;
    /**
     * A cross-section: the cells that have a label in some levels.
     * @example new sb.Series([5], { index: [sb.tuple('a', 1)] }).xs(1, { level: 1 }).index.toArray() // ['a']
     */
    xs(key: Label, options: CrossSectionOptions & { level: OneOrMore<Level> }): this;
    xs(key: Label, options?: CrossSectionOptions): T | null | this;
  }
}

/** Where only a label can be meant, an array is one: labels of several levels read as arrays. */
function asLabel(key: unknown): unknown {
  return Array.isArray(key) ? tuple(...key) : key;
}

function isOpen(part: unknown): boolean {
  return part instanceof Slice && part.start === null && part.stop === null && part.step === 1;
}

function* sectionOf(axis: Frame, key: unknown, level?: readonly unknown[]): Task<Selection> {
  const parts =
    level?.length === 1 && !Array.isArray(key) ? [key] : partsOf(key, axis.index.length);
  const levels = level ? levelPositions(axis.indexNames, level) : firstLevels(parts.length);
  if (levels.length !== parts.length) {
    throw new ValueError(`xs: expected a label for each of ${quote(level)}, found ${quote(key)}`);
  }
  const isNamed = (_: unknown, k: number): boolean => !isOpen(parts[k]);
  const named = parts.filter(isNamed);
  if (!named.every(isOne))
    throw new ValueError(`xs: expected labels, found ${quote(key)}. Use loc`);
  if (named.length === 0) return { places: between(null, null) };
  const found = yield* crossSection(axis, levels.filter(isNamed), named);
  if (!found) throw noLabel(key);
  return level ? { ...found, single: false } : found;
}

function xs(this: NDFrame, key: unknown, options?: unknown): unknown {
  const { axis, level, dropLevel } = parseOptions('xs', options, {
    axis: anAxis(this.ndim),
    level: aList(),
    dropLevel: aFlag(true),
  });
  if (axis === 1 && !level && dropLevel) return pick(this, 'label', undefined, asLabel(key));
  function* section(labels: Frame): Task<Selection> {
    const found = yield* sectionOf(labels, key, level);
    return dropLevel ? found : { places: found.places, single: axis === 0 && found.single };
  }
  if (axis === 0) return picked(this, settled(this.look(section)), settled(undefined));
  const labels = labelsFrame(this.outline.labels);
  const choice = runSync(choiceOf(labels, runSync(section(labels))));
  return picked(this, settled<Selection>({ places: between(null, null) }), settled(choice));
}

/** With more parts than axes, labels and open slices are a cross-section, as in `s.loc[:, 2021]`. */
export function locRows(self: NDFrame, key: unknown): unknown {
  const isSection =
    key instanceof Tuple &&
    key.length > self.ndim &&
    key.some(isOpen) &&
    key.every((part) => isOpen(part) || isOne(part));
  return isSection ? xs.call(self, key) : pick(self, 'label', key);
}

mixin(NDFrame, {
  truncate(first?: unknown, options?: unknown) {
    const {
      before = null,
      after = null,
      axis = 0,
    } = parseOptions('truncate', withFirst('before', first, options), {
      before: anything<Label>(),
      after: anything<Label>(),
      axis: anAxis(this.ndim),
    });
    return this.derive((frame) =>
      onAxis(frame, axis, (labels) => truncated(labels, before, after)),
    );
  },
});

function expectLabels(self: NDFrame, keys: readonly unknown[]): void {
  if (keys.length === self.ndim && keys.every(isOne)) return;
  throw new IndexError(`at: expected a label for each axis, found ${quote(keys)}. Use loc`);
}

/** Cells are read in loops, so the usual case goes without what `loc` needs for the others. */
function* cellLabelled(
  frame: Frame,
  label: unknown,
  column: number,
): Task<{ value: unknown } | undefined> {
  const row = onlyPlace(yield* rowsLabelled(frame, label));
  return row === undefined ? undefined : { value: yield* cellAt(frame, row, column) };
}

function at(this: NDFrame, ...given: unknown[]): unknown {
  const keys = given.map(asLabel);
  expectLabels(this, keys);
  const columns = this.ndim === 1 ? [0] : this.outline.labels.positionsOf(keys[1]);
  const cell =
    columns.length === 1 && this.look((frame) => cellLabelled(frame, keys[0], columns[0]));
  if (cell) return cell.value;
  return pick(this, 'label', keys[0], keys[1]);
}

mixin(DataFrame, {
  at,
  xs,
  loc(...keys: unknown[]) {
    expectKeys('loc', this, keys);
    return keys[1] === undefined ? locRows(this, keys[0]) : pick(this, 'label', keys[0], keys[1]);
  },
});

mixin(Series, {
  at,
  xs,
  loc(...keys: unknown[]) {
    expectKeys('loc', this, keys);
    return locRows(this, keys[0]);
  },
});
