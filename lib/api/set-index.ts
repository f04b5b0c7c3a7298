// Moving columns to the row labels and back, and giving an axis other labels.
import type { Frame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import { isList, type Label, listOf } from '../values/value.js';
import { labelsAreUnique } from '../verbs/label-facts.js';
import { resetIndex, setIndex, withColumnLabels, withRowLabels } from '../verbs/relabel.js';
import { columnLabelsIn, type IndexLike, labelsIn } from './construct.js';
import { DataFrame } from './dataframe.js';
import { Labelled, NDFrame, wrap } from './labelled.js';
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
import { Series } from './series.js';
import type { Key, Omitted, OneOrMore } from './typing.js';

/** A level's name or number. */
export type Level = Label;

export interface SetIndexOptions {
  /** Whether the columns go. By default they do. */
  drop?: boolean;
  /** Keeps the levels that are there, before the new ones. */
  append?: boolean;
  /** Makes repeated labels an error. */
  verifyIntegrity?: boolean;
}

export interface ResetIndexOptions {
  /** By default, all levels. */
  level?: OneOrMore<Level>;
  /** Discards the labels, instead of making them columns. */
  drop?: boolean;
  /** Lets a new column have the label of one that is there. */
  allowDuplicates?: boolean;
}

export interface FrameResetIndexOptions extends ResetIndexOptions {
  /** The new columns' labels, one for each level. By default, the levels' names. */
  names?: OneOrMore<Label>;
  /** Among column labels of several levels, the one that gets the name. */
  colLevel?: Level;
  /** What the others get: by default `''`, and with `null` the name again. */
  colFill?: Label;
}

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Gives the rows other labels, by position: pandas' `df.index = labels`.
     * @example new sb.Series([1, 2]).setAxis(['a', 'b']).index.toArray() // ['a', 'b']
     */
    setAxis(labels: IndexLike, options?: { axis?: 0 | 'index' | 'rows' }): this;
    setAxis(labels: IndexLike, options: { axis: AxisName }): DataFrame;
    /**
     * The same object: it never changes, so there is nothing to copy.
     * @example new sb.Series([1]).copy().toArray() // [1]
     */
    copy(options?: { deep?: boolean }): this;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Makes columns the row labels. A Series, an Index or a list among the keys is taken by position.
     * @example new sb.DataFrame({ k: ['a', 'b'], n: [1, 2] }).setIndex('k').index.toArray() // ['a', 'b']
     */
    setIndex(
      keys: OneOrMore<Key<Row> | IndexLike>,
      options: SetIndexOptions & { drop: false },
    ): this;
    setIndex<const K extends Key<Row>>(
      keys: K | readonly K[],
      options?: SetIndexOptions,
    ): DataFrame<Omitted<Row, K>>;
    setIndex(keys: Exclude<IndexLike, readonly unknown[]>, options?: SetIndexOptions): this;
    setIndex(keys: readonly (Key<Row> | IndexLike)[], options?: SetIndexOptions): DataFrame;
    /**
     * Makes the row labels, or some of their levels, the first columns.
     * @example new sb.DataFrame({ n: [5] }, { index: ['a'] }).resetIndex().values // [['a', 5]]
     */
    resetIndex(options: FrameResetIndexOptions & { drop: true }): this;
    resetIndex(options?: FrameResetIndexOptions): DataFrame;
    resetIndex(level: OneOrMore<Level>, options?: FrameResetIndexOptions): DataFrame;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * A DataFrame of the labels and the cells; or with `drop`, a Series without those labels.
     * @example new sb.Series([5], { index: ['a'] }).resetIndex({ name: 'n' }).columns.toArray() // ['index', 'n']
     */
    resetIndex(options: ResetIndexOptions & { drop: true }): this;
    resetIndex(options?: ResetIndexOptions & { name?: Label }): DataFrame;
    resetIndex(level: OneOrMore<Level>, options: ResetIndexOptions & { drop: true }): this;
    resetIndex(level: OneOrMore<Level>, options?: ResetIndexOptions & { name?: Label }): DataFrame;
    /**
     * A DataFrame of one column, labelled `name`: by default the Series' own, or else 0.
     * @example new sb.Series([1], { name: 'n' }).toFrame().columns.toArray() // ['n']
     */
    toFrame<const K extends string, Cell>(
      this: Series<Cell>,
      name: K | { name: K },
    ): DataFrame<Record<K, Cell>>;
    toFrame(name?: Label | { name?: Label }): DataFrame;
  }
}

/** A Series as a frame of one column. A name that is a tuple has a level for each part. */
function asFrame(series: Frame, name: Label = series.labels.at(0)): Frame {
  if (name === null) return { ...series, labels: Labels.range(1) };
  const levelled = Array.isArray(name) && name.length > 1;
  const labels = levelled
    ? Labels.of(
        [[...name]],
        name.map(() => null),
      )
    : Labels.of([name]);
  return { ...series, labels };
}

function* verified(frame: Frame): Task<Frame> {
  if (yield* labelsAreUnique(frame.index)) return frame;
  throw new ValueError('setIndex: some labels are repeated');
}

const RESET = { level: aList(), drop: aFlag(false), allowDuplicates: aFlag(false) };

mixin(NDFrame, {
  setAxis(labels: unknown, options?: unknown) {
    const { axis } = parseOptions('setAxis', options, { axis: anAxis(this.ndim) });
    if (axis === 0) {
      return wrap(this.constructor, Recipe.from([this.recipe, labelsIn(labels)], withRowLabels));
    }
    const columns = columnLabelsIn(labels);
    return this.derive((frame) => withColumnLabels(frame, columns));
  },

  copy(options?: unknown) {
    parseOptions('copy', withFirst('deep', options), { deep: aFlag() });
    return this.derive((frame) => frame);
  },
});

mixin(DataFrame, {
  setIndex(given: unknown, options?: unknown) {
    const { verifyIntegrity, ...settings } = parseOptions('setIndex', options, {
      drop: aFlag(true),
      append: aFlag(false),
      verifyIntegrity: aFlag(false),
    });
    const keys = Array.isArray(given) ? listOf(given) : [given];
    if (given === undefined || keys.length === 0) {
      throw new ValueError('setIndex: expected a column, or a list of columns');
    }
    const isData = (key: unknown): boolean => key instanceof Labelled || isList(key);
    const inputs = keys.filter(isData);
    const places = keys.map((key) => inputs.indexOf(key));
    const recipe = Recipe.from([this.recipe, ...inputs.map(labelsIn)], function* (frame, ...axes) {
      const levels = keys.map((key, i) => axes[places[i]] ?? { label: key as Label });
      const result = yield* setIndex(frame, levels, settings);
      return verifyIntegrity ? yield* verified(result) : result;
    });
    return wrap(DataFrame, recipe);
  },

  resetIndex(level?: unknown, options?: unknown) {
    const settings = parseOptions('resetIndex', withFirst('level', level, options), {
      ...RESET,
      names: aList<Label>(),
      colLevel: anything(),
      colFill: anything<Label>(),
    });
    return this.derive((frame) => resetIndex(frame, settings));
  },
});

mixin(Series, {
  resetIndex(level?: unknown, options?: unknown) {
    const { name, ...settings } = parseOptions('resetIndex', withFirst('level', level, options), {
      ...RESET,
      name: anything<Label>(),
    });
    if (settings.drop) return this.derive((frame) => resetIndex(frame, settings));
    return this.deriveAs(DataFrame, (frame) => resetIndex(asFrame(frame, name), settings));
  },

  toFrame(options?: unknown) {
    const { name } = parseOptions('toFrame', withFirst('name', options), {
      name: anything<Label>(),
    });
    return this.deriveAs(DataFrame, (frame) => asFrame(frame, name));
  },
});
