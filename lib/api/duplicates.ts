// Rows, cells and labels that repeat.
import { type Frame, nameOf, seriesOver } from '../algebra/frame.js';
import { toLabels } from '../algebra/operators/labels.js';
import { ValueError } from '../errors.js';
import { read } from '../planner/look.js';
import { type Label, listOf } from '../values/value.js';
import {
  comparedColumns,
  dropDuplicates,
  duplicated,
  type Keep,
  uniqueLabels,
} from '../verbs/duplicates.js';
import { levelPosition, pickLevels } from '../verbs/levels.js';
import { type IndexLike, labelsIn } from './construct.js';
import { DataFrame } from './dataframe.js';
import { Index, indexOf } from './index-class.js';
import { type NDFrame, wrap } from './labelled.js';
import { mixin } from './mixin.js';
import { aFlag, anything, oneOf, parseOptions, withFirst } from './options.js';
import { Series } from './series.js';
import type { Key, OneOrMore } from './typing.js';

export interface KeepOptions {
  /** Which occurrence is not a duplicate: by default the first; with `false`, none. */
  keep?: Keep;
}

export interface DropDuplicatesOptions extends KeepOptions {
  /** Labels the rows 0, 1, 2... */
  ignoreIndex?: boolean;
}

/** The columns to compare. By default, all. */
export type Subset<Row, Options> =
  OneOrMore<Key<Row>> | (Options & { subset?: OneOrMore<Key<Row>> });

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Whether each row repeats another. Missing cells are equal.
     * @example new sb.DataFrame({ a: [1, 1], b: [2, 3] }).duplicated('a').toArray() // [false, true]
     */
    duplicated(subset?: Subset<Row, KeepOptions>, options?: KeepOptions): Series<boolean>;
    /**
     * The rows that do not repeat another, in their order.
     * @example new sb.DataFrame({ a: [1, 1], b: [2, 3] }).dropDuplicates('a').values // [[1, 2]]
     */
    dropDuplicates(
      subset?: Subset<Row, DropDuplicatesOptions>,
      options?: DropDuplicatesOptions,
    ): this;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Whether each cell repeats another. Missing cells are equal.
     * @example new sb.Series([1, 2, 1]).duplicated().toArray() // [false, false, true]
     */
    duplicated(keep?: Keep | KeepOptions): Series<boolean>;
    /**
     * The cells that do not repeat another, with their labels.
     * @example new sb.Series([1, 2, 1]).dropDuplicates({ keep: 'last' }).toArray() // [2, 1]
     */
    dropDuplicates(options?: DropDuplicatesOptions): this;
    /**
     * Each value once, in order of first appearance.
     * @example new sb.Series([3, null, 3, 1]).unique() // [3, null, 1]
     */
    unique(): (T | null)[];
  }
}

declare module './index-class.js' {
  interface Index {
    /**
     * Whether each label repeats another.
     * @example new sb.Index(['a', 'b', 'a']).duplicated() // [false, false, true]
     */
    duplicated(keep?: Keep | KeepOptions): boolean[];
    /**
     * The labels that do not repeat another.
     * @example new sb.Index(['a', 'b', 'a']).dropDuplicates({ keep: false }).toArray() // ['b']
     */
    dropDuplicates(options?: KeepOptions): Index;
    /**
     * Each label, or each value of one level, once, in order of first appearance.
     * @example new sb.Index(['b', 'a', 'b']).unique().toArray() // ['b', 'a']
     */
    unique(level?: Label | { level?: Label }): Index;
  }
}

const KEEP = { keep: oneOf(['first', 'last', false], 'first') };
const DROP = { ...KEEP, ignoreIndex: aFlag(false) };

/** A copy of the labels that were given, if any were. */
export function subsetIn(method: string, subset: unknown): unknown[] | undefined {
  if (subset === undefined || subset === null) return undefined;
  const labels = listOf(subset);
  if (labels.length > 0) return labels;
  throw new ValueError(`${method}: expected at least one column in subset, found none`);
}

function withoutDuplicates<T extends NDFrame>(
  self: T,
  { keep, ignoreIndex, subset }: { keep: Keep; ignoreIndex: boolean; subset?: unknown },
): T {
  const labels = subsetIn('dropDuplicates', subset);
  return self.derive((frame) => {
    const kept = dropDuplicates(frame, comparedColumns(frame, labels), keep);
    return ignoreIndex ? toLabels(kept, [], []) : kept;
  });
}

mixin(DataFrame, {
  duplicated(first?: unknown, options?: unknown) {
    const { keep, subset } = parseOptions('duplicated', withFirst('subset', first, options), {
      ...KEEP,
      subset: anything(),
    });
    const labels = subsetIn('duplicated', subset);
    return this.deriveAs(Series, (frame) =>
      seriesOver(frame, duplicated(frame, comparedColumns(frame, labels), keep)),
    );
  },

  dropDuplicates(first?: unknown, options?: unknown) {
    const given = withFirst('subset', first, options);
    return withoutDuplicates(
      this,
      parseOptions('dropDuplicates', given, { ...DROP, subset: anything() }),
    );
  },
});

mixin(Series, {
  duplicated(first?: unknown) {
    const { keep } = parseOptions('duplicated', withFirst('keep', first), KEEP);
    return this.derive((frame) =>
      seriesOver(frame, duplicated(frame, frame.columns, keep), nameOf(frame)),
    );
  },

  dropDuplicates(options?: unknown) {
    return withoutDuplicates(this, parseOptions('dropDuplicates', options, DROP));
  },

  unique(options?: unknown) {
    parseOptions('unique', options, {});
    return unique(this);
  },
});

mixin(Index, {
  duplicated(first?: unknown) {
    const { keep } = parseOptions('duplicated', withFirst('keep', first), KEEP);
    return this.look((frame) => read([duplicated(frame, frame.index, keep)]))[0];
  },

  dropDuplicates(options?: unknown) {
    const { keep } = parseOptions('dropDuplicates', options, KEEP);
    return indexOf(this, (frame) => dropDuplicates(frame, frame.index, keep));
  },

  unique(first?: unknown) {
    const { level } = parseOptions('unique', withFirst('level', first), { level: anything() });
    const chosen = (frame: Frame): Frame =>
      level === undefined || level === null
        ? frame
        : pickLevels(frame, [levelPosition(frame.indexNames, level)]);
    return indexOf(this, (frame) => uniqueLabels(chosen(frame)));
  },
});

/**
 * Each value once, in order of first appearance.
 * @example sb.unique([3, 1, 3]) // [3, 1]
 */
export function unique<T>(values: Series<T> | readonly (T | null | undefined)[]): (T | null)[];
export function unique(values: Index): Index;
export function unique(values: IndexLike): Label[];
export function unique(values: unknown): unknown {
  const distinct = wrap(Index, labelsIn(values)).unique();
  return values instanceof Index ? distinct : distinct.toArray();
}
