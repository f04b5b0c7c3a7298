// Categoricals: making one, and the `cat` accessor.
import { type Frame, indexFrame, seriesOver } from '../algebra/frame.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import { labelKey } from '../values/label-key.js';
import { type Label, listOf, type TypedArray } from '../values/value.js';
import * as verbs from '../verbs/categories.js';
import { rowLabelValues } from '../verbs/values.js';
import { entriesOf, type IndexLike } from './construct.js';
import { CategoricalDtype, valuesIn } from './dtypes.js';
import { Index } from './index-class.js';
import { Labelled, wrap } from './labelled.js';
import { mixin } from './mixin.js';
import { aFlag, anything, parseOptions, satisfying } from './options.js';
import { Series } from './series.js';
import type { OneOrMore } from './typing.js';

export interface CategoricalOptions {
  /** By default, the distinct values, sorted. A value that is not among them becomes missing. */
  categories?: IndexLike;
  ordered?: boolean;
  /** In place of the other two. */
  dtype?: CategoricalDtype;
}

function dtypeIn(options: unknown): CategoricalDtype | 'category' {
  const { dtype, ...parts } = parseOptions('Categorical', options, {
    categories: anything<IndexLike>(),
    ordered: aFlag(),
    dtype: satisfying<CategoricalDtype>(
      'a CategoricalDtype',
      (it) => it instanceof CategoricalDtype,
    ),
  });
  if (parts.categories === undefined && parts.ordered === undefined) return dtype ?? 'category';
  if (dtype)
    throw new ValueError('Categorical: give dtype, or categories and ordered, but not both');
  return new CategoricalDtype(parts);
}

/**
 * A list whose values are from a fixed set. It goes wherever a list does, and makes a categorical column.
 * @example new sb.Categorical(['b', 'a', 'b']).codes // [1, 0, 1]
 */
export class Categorical<T = unknown> extends Labelled {
  constructor(
    values: readonly (T | null | undefined)[] | TypedArray | Series<T> | Index,
    options?: CategoricalOptions,
  ) {
    const { recipe } = new Series(values).astype(dtypeIn(options));
    super(Recipe.from([recipe], ({ columns }) => indexFrame(columns, [null])));
  }

  /**
   * From each value's place among the categories; -1 is missing.
   * @example sb.Categorical.fromCodes([1, -1], { categories: ['no', 'yes'] }).toArray() // ['yes', null]
   */
  static fromCodes(
    codes: readonly number[] | TypedArray | Series<number>,
    options: CategoricalOptions,
  ): Categorical {
    const dtype = dtypeIn(options);
    const type = dtype === 'category' ? undefined : dtype.target;
    if (type?.kind !== 'category') throw new ValueError('fromCodes: give the categories');
    const decode = ({ columns }: Frame): Frame =>
      indexFrame([verbs.fromCodes(columns[0], type)], [null]);
    return wrap(Categorical, Recipe.from([new Series(codes).recipe], decode));
  }

  /** The values that a cell may have, in their order. */
  get categories(): Index {
    return new Series(this).cat.categories;
  }

  /** Each value's place among the categories, and -1 where it is missing. */
  get codes(): number[] {
    return new Series(this).cat.codes.toArray() as number[];
  }

  /** Whether the order of the categories means something. */
  get ordered(): boolean {
    return new Series(this).cat.ordered;
  }

  /** Always `'category'`. */
  get dtype(): 'category' {
    return 'category';
  }

  /** The values. A missing one is `null`. */
  toArray(): (T | null)[] {
    return this.look(rowLabelValues) as (T | null)[];
  }
}

function labelsGiven(method: string, labels: unknown): Label[] {
  return valuesIn(method, labels instanceof Labelled ? labels : listOf(labels));
}

/** Declared as a method, so that a `Series<string>` is still a `Series<unknown>`. */
type Renamer<T, U> = { rename(category: T): U }['rename'];

/** The methods of `cat` that give other categories. */
export const CHANGES = [
  ...['addCategories', 'removeCategories', 'removeUnusedCategories', 'renameCategories'],
  ...['reorderCategories', 'setCategories', 'asOrdered', 'asUnordered'],
] as const;

/** What `series.cat` gives. */
export class CategoricalAccessor<T = unknown> {
  readonly #series: Series;

  /** @internal */
  constructor(series: Series) {
    this.#series = series.derive((frame) => {
      verbs.categoryTypeOf(frame);
      return frame;
    });
  }

  /** The values that a cell may have, in their order. */
  get categories(): Index {
    return this.#series.deriveAs(Index, verbs.categoriesOf);
  }

  /** Each cell's place among the categories, and -1 where it is missing. */
  get codes(): Series<number> {
    return this.#series.deriveAs(Series, (frame) =>
      seriesOver(frame, verbs.codesOf(frame)),
    ) as Series<number>;
  }

  /** Whether the order of the categories means something, so that `lt` or `max` can use it. */
  get ordered(): boolean {
    return this.#series.look(verbs.categoryTypeOf).ordered;
  }

  /** @example new sb.Series(['b', 'a'], { dtype: 'category' }).cat.asOrdered().max() // 'b' */
  asOrdered(): Series<T> {
    return this.#series.astype(new CategoricalDtype({ ordered: true })) as Series<T>;
  }

  /** @example new sb.Series(['a'], { dtype: 'category' }).cat.asUnordered().cat.ordered // false */
  asUnordered(): Series<T> {
    return this.#series.astype(new CategoricalDtype({ ordered: false })) as Series<T>;
  }

  /**
   * Gives the categories other values: from a list of as many, a dict of some, or a function.
   * @example new sb.Series(['a'], { dtype: 'category' }).cat.renameCategories({ a: 'z' }).toArray() // ['z']
   */
  renameCategories<U extends Label>(names: readonly U[] | Renamer<T, U>): Series<U>;
  renameCategories<U extends Label>(
    names: Readonly<Record<string, U>> | ReadonlyMap<T, U>,
  ): Series<T | U>;
  renameCategories(names: unknown): unknown {
    const pairs = entriesOf(names);
    const renamed = new Map(pairs?.map(([from, to]) => [labelKey(from), to as Label]));
    const listed = pairs
      ? undefined
      : valuesIn(
          'renameCategories',
          typeof names === 'function' ? this.categories.toArray().map((it) => names(it)) : names,
        );
    const change: verbs.Change = (old) =>
      listed ??
      old.map((it) => (renamed.has(labelKey(it)) ? (renamed.get(labelKey(it)) as Label) : it));
    return this.#series.derive((frame) => verbs.renameCategories(frame, change));
  }

  /**
   * Adds categories after the last.
   * @example new sb.Series(['a'], { dtype: 'category' }).cat.addCategories('b').cat.categories.toArray() // ['a', 'b']
   */
  addCategories(categories: OneOrMore<Label> | IndexLike): Series<T> {
    const added = labelsGiven('addCategories', categories);
    return this.#changed((old) => [...old, ...added]);
  }

  /**
   * Removes categories. Their cells become missing.
   * @example new sb.Series(['a', 'b'], { dtype: 'category' }).cat.removeCategories('a').toArray() // [null, 'b']
   */
  removeCategories(categories: OneOrMore<Label> | IndexLike): Series<T> {
    return this.#changed(verbs.without(labelsGiven('removeCategories', categories)));
  }

  /** @example new sb.Series(['a', 'b'], { dtype: 'category' }).head(1).cat.removeUnusedCategories().cat.categories.length // 1 */
  removeUnusedCategories(): Series<T> {
    return this.#series.derive(verbs.removeUnusedCategories) as Series<T>;
  }

  /**
   * Replaces the categories. A cell that is none of the new ones becomes missing; with `rename`, cells keep their codes.
   * @example new sb.Series(['a', 'b'], { dtype: 'category' }).cat.setCategories(['b']).toArray() // [null, 'b']
   */
  setCategories(
    categories: IndexLike,
    options?: { ordered?: boolean; rename?: boolean },
  ): Series<T> {
    const listed = valuesIn('setCategories', categories);
    const { ordered, rename } = parseOptions('setCategories', options, {
      ordered: aFlag(),
      rename: aFlag(false),
    });
    if (!rename) return this.#changed(() => listed, ordered);
    return this.#series.derive((frame) =>
      verbs.replaceCategories(frame, listed, ordered),
    ) as Series<T>;
  }

  /**
   * Puts the same categories in another order.
   * @example new sb.Series(['a', 'b'], { dtype: 'category' }).cat.reorderCategories(['b', 'a']).cat.codes.toArray() // [1, 0]
   */
  reorderCategories(categories: IndexLike, options?: { ordered?: boolean }): Series<T> {
    const { ordered } = parseOptions('reorderCategories', options, { ordered: aFlag() });
    return this.#changed(verbs.reorderedAs(valuesIn('reorderCategories', categories)), ordered);
  }

  #changed(change: verbs.Change, ordered?: boolean): Series<T> {
    return this.#series.derive((frame) => verbs.setCategories(frame, change, ordered)) as Series<T>;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * The categories of a categorical Series, and ways to change them.
     * @example new sb.Series(['b', 'a'], { dtype: 'category' }).cat.codes.toArray() // [1, 0]
     */
    readonly cat: CategoricalAccessor<T>;
  }
}

mixin(Series, {
  get cat() {
    return new CategoricalAccessor(this);
  },
});
