// An Index's names and levels, and its labels as cells.
import { cast } from '../algebra/cast.js';
import { categoriesIn } from '../algebra/categories.js';
import type { Expr } from '../algebra/expr.js';
import { type Frame, indexFrame, newFrame, seriesOver } from '../algebra/frame.js';
import { coalesce } from '../algebra/functions.js';
import { Labels } from '../algebra/labels.js';
import { fromValues, literal, retype } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import { read } from '../planner/look.js';
import { type CategoryType, OBJECT } from '../types/dtype.js';
import { isList, type Label, listOf } from '../values/value.js';
import { firstLevels, levelPosition, levelPositions, pickLevels } from '../verbs/levels.js';
import { withLevelNames } from '../verbs/relabel.js';
import { numbered } from '../verbs/selection.js';
import { rowLabelValues } from '../verbs/values.js';
import type { IndexLike } from './construct.js';
import { DataFrame } from './dataframe.js';
import { Index } from './index-class.js';
import { mixin } from './mixin.js';
import { type Codes, decoded, MultiIndex } from './multi-index.js';
import { aFlag, aList, anything, parseOptions, withFirst } from './options.js';
import { type Mapper, namesFrom } from './rename.js';
import { Series } from './series.js';
import type { Level } from './set-index.js';
import type { OneOrMore } from './typing.js';

declare module './index-class.js' {
  interface Index {
    /** The name of the only level; `null` if there are several. */
    readonly name: Label;
    /** The number of levels. */
    readonly nlevels: number;
    /** For each level, its distinct labels, sorted. */
    readonly levels: Index[];
    /** For each level, where each label is in `levels`; -1 for a missing one. */
    readonly codes: number[][];
    /** The length of each of `levels`. */
    readonly levshape: number[];
    /** The name of each level's type. */
    readonly dtypes: Series<string>;
    /**
     * The labels of one level, for every row.
     * @example new sb.Index([sb.tuple('a', 1)]).getLevelValues(1).toArray() // [1]
     */
    getLevelValues(level: Level): Index;
    /**
     * Names the levels, or some of them.
     * @example new sb.Index([sb.tuple('a', 1)]).setNames('n', { level: 1 }).names // [null, 'n']
     */
    setNames(names: OneOrMore<Label> | Mapper, options?: { level?: OneOrMore<Level> }): this;
    /** The same as `setNames`. */
    rename(names: OneOrMore<Label> | Mapper, options?: { level?: OneOrMore<Level> }): this;
    /**
     * Replaces `levels`, or one of them: each label takes the place of the one that was there.
     * @example new sb.Index([sb.tuple('b', 1), sb.tuple('a', 1)]).setLevels(['x', 'y'], { level: 0 }).get(0) // ['y', 1]
     */
    setLevels(
      levels: IndexLike | readonly IndexLike[],
      options?: { level?: OneOrMore<Level> },
    ): this;
    /**
     * Replaces `codes`, or those of one level.
     * @example new sb.Index([sb.tuple('a', 1), sb.tuple('b', 2)]).setCodes([1, 1], { level: 0 }).get(0) // ['b', 1]
     */
    setCodes(codes: Codes | readonly Codes[], options?: { level?: OneOrMore<Level> }): this;
    /**
     * The labels sorted by some levels first, and the positions that they came from.
     * @example new sb.Index([sb.tuple('a', 2), sb.tuple('b', 1)]).sortlevel(1)[1] // [1, 0]
     */
    sortlevel(
      level?: OneOrMore<Level>,
      options?: { ascending?: OneOrMore<boolean>; sortRemaining?: boolean },
    ): [this, number[]];
    /** The same labels: `levels` never has any that no row has. */
    removeUnusedLevels(): this;
    /**
     * One level, whose labels are the arrays that those of several levels read as.
     * @example new sb.Index([sb.tuple('a', 1)]).toFlatIndex().nlevels // 1
     */
    toFlatIndex(): Index;
    /**
     * The labels as cells, labelled by themselves or by `index`.
     * @example new sb.Index(['a']).toSeries().loc('a') // 'a'
     */
    toSeries(options?: { index?: IndexLike; name?: Label }): Series;
    /**
     * A column for each level. With `index: false` the rows get the default labels.
     * @example new sb.Index([7], { name: 'id' }).toFrame({ index: false }).columns.toArray() // ['id']
     */
    toFrame(options?: boolean | { index?: boolean; name?: OneOrMore<Label> }): DataFrame;
  }
}

function categoryOf(level: Expr): CategoryType {
  return level.type.kind === 'category' ? level.type : categoriesIn(level);
}

function codesOf(level: Expr): Expr {
  return retype(cast(level, categoryOf(level)));
}

function codesByLevel(self: Index): number[][] {
  return self.look(({ index }) =>
    read(index.map((level) => coalesce(codesOf(level), literal(-1)))),
  ) as number[][];
}

/** `items`, with `given` in the places of `level`, or of them all. */
function placed<T>(
  method: string,
  axis: Frame,
  items: readonly T[],
  given: readonly T[],
  level?: unknown[],
): T[] {
  const places = level ? levelPositions(axis.indexNames, level) : firstLevels(items.length);
  if (given.length !== places.length) {
    throw new ValueError(
      `${method}: expected one for each of ${places.length} levels, found ${given.length}`,
    );
  }
  return items.map((item, k) => (places.includes(k) ? given[places.indexOf(k)] : item));
}

function setNames(this: Index, given: unknown, options?: unknown): Index {
  const { level } = parseOptions('setNames', options, { level: aList() });
  const names = namesFrom(given ?? null, () => this.names);
  return this.derive((axis) =>
    withLevelNames(axis, placed('setNames', axis, axis.indexNames, names, level)),
  );
}

/** Makes the levels for which a list is given anew. */
function recoded(
  self: Index,
  method: string,
  lists: unknown,
  options: unknown,
  make: (given: IndexLike, level: number) => Index,
): Index {
  const { level } = parseOptions(method, options, { level: anything() });
  const given = level === undefined || isList(level) ? listOf(lists) : [lists];
  const { frame, names } = self;
  const all = placed<unknown>(
    method,
    frame,
    names.map(() => null),
    given,
    level === undefined ? level : listOf(level),
  );
  const arrays = all.map((list, k) =>
    list === null ? self.getLevelValues(k) : make(list as IndexLike, k),
  );
  return MultiIndex.fromArrays(arrays, { names });
}

mixin(Index, {
  setNames,
  rename: setNames,

  get name() {
    return this.nlevels === 1 ? this.names[0] : null;
  },
  get nlevels() {
    return this.outline.index.length;
  },
  get levels(): Index[] {
    return this.names.map((name, k) =>
      this.deriveAs(Index, ({ index }) =>
        indexFrame([categoryOf(index[k]).categories.values], [name]),
      ),
    );
  },
  get codes(): unknown[] {
    const codes = codesByLevel(this);
    return this.nlevels === 1 && this.dtype === 'category' ? codes[0] : codes;
  },
  get levshape(): number[] {
    return this.levels.map(({ length }) => length);
  },
  get dtypes(): Series<string> {
    return this.toFrame({ name: this.names.map((name, k) => name ?? `level_${k}`) }).dtypes;
  },

  getLevelValues(level: unknown) {
    return this.deriveAs(Index, (axis) =>
      pickLevels(axis, [levelPosition(axis.indexNames, level)]),
    );
  },

  setLevels(levels: unknown, options?: unknown) {
    return recoded(this, 'setLevels', levels, options, (given, k) =>
      decoded(given, codesByLevel(this)[k]),
    );
  },

  setCodes(codes: unknown, options?: unknown) {
    return recoded(this, 'setCodes', codes, options, (given, k) =>
      decoded(this.levels[k], given as Codes),
    );
  },

  sortlevel(first?: unknown, options?: unknown) {
    const how = parseOptions('sortlevel', withFirst('level', first, options), {
      level: anything<Level>(),
      ascending: anything<boolean>(),
      sortRemaining: aFlag(),
    });
    const sorted = this.deriveAs(Series, numbered).sortIndex({ ...how, level: how.level ?? 0 });
    return [sorted.index, sorted.toArray()];
  },

  removeUnusedLevels() {
    return this;
  },

  toFlatIndex() {
    return this.deriveAs(Index, function* (axis) {
      if (axis.index.length === 1) return axis;
      return indexFrame([fromValues(yield* rowLabelValues(axis), OBJECT, axis.rows)], [null]);
    });
  },

  toSeries(options?: unknown) {
    const { index, name } = parseOptions('toSeries', options, {
      index: anything<IndexLike>(),
      name: anything<Label>(),
    });
    const series = this.deriveAs(
      Series,
      (axis, flat) =>
        seriesOver(axis, flat.index[0], name === undefined ? flat.indexNames[0] : name),
      this.toFlatIndex(),
    );
    return index === undefined ? series : series.setAxis(index);
  },

  toFrame(first?: unknown, options?: unknown) {
    const { index, name } = parseOptions('toFrame', withFirst('index', first, options), {
      index: aFlag(true),
      name: aList<Label>(),
    });
    return this.deriveAs(DataFrame, (axis) => {
      const own = axis.indexNames.map((it, k) => it ?? k);
      const labels = Labels.of(name ? placed('toFrame', axis, own, name) : own);
      return index
        ? { ...axis, columns: axis.index, labels }
        : newFrame(axis.rows, axis.index, labels);
    });
  },
});
