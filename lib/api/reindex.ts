// Giving objects other labels: those of a list, of another object, or of each other.
import type { Frame } from '../algebra/frame.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import { Timedelta } from '../values/timedelta.js';
import type { Label } from '../values/value.js';
import { alignFrames, alignWithSeries } from '../verbs/combine.js';
import { JOINS, type Join } from '../verbs/pair.js';
import { type Reindex, reindexColumns, reindexRows } from '../verbs/reindex.js';
import { columnLabelsIn, type IndexLike, labelsIn } from './construct.js';
import { DataFrame } from './dataframe.js';
import { Labelled, NDFrame, wrap } from './labelled.js';
import { mixin } from './mixin.js';
import {
  type AxisName,
  aCount,
  anAxis,
  anything,
  type Check,
  oneOf,
  parseOptions,
  withFirst,
} from './options.js';

export interface NeighbourOptions {
  /** Gives a new label the cells of the label before it, after it, or nearest to it. */
  method?: 'ffill' | 'pad' | 'bfill' | 'backfill' | 'nearest' | null;
  /** How many new labels in a row one old label may fill. */
  limit?: number;
  /** How far apart the two labels may be. */
  tolerance?: number | bigint | string | Timedelta;
}

export interface ReindexOptions extends NeighbourOptions {
  /** The axis of the labels that are given first. */
  axis?: AxisName;
  /** The new row labels. */
  index?: IndexLike;
  /** The new column labels. */
  columns?: IndexLike;
  /** What a new label gets in place of missing cells. */
  fillValue?: unknown;
  /** The level of the new labels to repeat the cells along. */
  level?: Label;
}

type RowsOnly = ReindexOptions & { columns?: undefined; axis?: 0 | 'index' | 'rows' };

export interface AlignOptions {
  /** Whose labels both get. By default, `'outer'`: all of them, sorted. */
  join?: Join;
  /** By default two DataFrames are aligned on both axes. */
  axis?: AxisName | null;
  /** The level of a MultiIndex that the other side's labels are matched with. */
  level?: Label;
  /** What a new label gets in place of missing cells. */
  fillValue?: unknown;
}

declare module './labelled.js' {
  interface NDFrame {
    /** For column labels, which may be any. */
    reindex(
      this: { ndim: 2 },
      labels: IndexLike,
      options: ReindexOptions & { axis: 1 | 'columns' },
    ): DataFrame;
    reindex(this: { ndim: 2 }, options: ReindexOptions & { columns: IndexLike }): DataFrame;
    /**
     * The rows, or the columns, at some labels. A label that is not there gets missing cells.
     * @example new sb.Series({ a: 1, b: 2 }).reindex(['b', 'z']).toArray() // [2, null]
     */
    reindex(labels: IndexLike | RowsOnly, options?: RowsOnly): this;
    /** With a DataFrame, on both axes. */
    reindexLike<Row>(
      this: { ndim: 2 },
      other: DataFrame<Row>,
      options?: NeighbourOptions,
    ): DataFrame<Row>;
    /**
     * `reindex` to the labels of another object.
     * @example new sb.Series([1, 2]).reindexLike(new sb.Series([0, 0, 0])).toArray() // [1, 2, null]
     */
    reindexLike(other: NDFrame, options?: NeighbourOptions): this;
    /**
     * This object and another, with the same labels.
     * @example new sb.Series({ a: 1 }).align(new sb.Series({ b: 2 })).map((s) => s.toArray()) // [[1, null], [null, 2]]
     */
    align<Other extends NDFrame>(other: Other, options?: AlignOptions): [this, Other];
  }
}

/** Text is a duration, such as `'2s'`. */
export const aTolerance: Check<unknown> = (value, reject) => {
  if (value === undefined || value === null) return undefined;
  const distance = typeof value === 'string' ? new Timedelta(value) : value;
  const size = distance instanceof Timedelta ? distance.value : distance;
  const isNumber = typeof size === 'number' || typeof size === 'bigint';
  return isNumber && size >= 0 ? distance : reject('a number or a duration that is not negative');
};

export const FILL_METHODS = {
  ffill: 'ffill',
  pad: 'ffill',
  bfill: 'bfill',
  backfill: 'bfill',
  nearest: 'nearest',
} as const;
const aMethodName = oneOf([...(Object.keys(FILL_METHODS) as (keyof typeof FILL_METHODS)[]), null]);
const aMethod: Check<Reindex['method']> = (value, reject) => {
  const name = aMethodName(value, reject);
  return name ? FILL_METHODS[name] : undefined;
};
const NEIGHBOUR_OPTIONS = { method: aMethod, limit: aCount(), tolerance: aTolerance };

/** A plain list has no names of its own, so the axis keeps those it has. */
function namesFor(given: unknown, own: readonly Label[], old: readonly Label[]): readonly Label[] {
  return given instanceof Labelled || own.length !== old.length ? own : old;
}

function reindex(self: NDFrame, index: unknown, columns: unknown, options: Reindex): NDFrame {
  if (
    options.method
      ? options.level !== undefined
      : (options.limit ?? options.tolerance) !== undefined
  )
    throw new ValueError('reindex: limit and tolerance need a method, and a method takes no level');
  let result = self;
  if (columns !== undefined && columns !== null) {
    if (self.ndim === 1) throw new ValueError('reindex: a Series has no columns');
    const labels = columnLabelsIn(columns);
    result = result.derive((frame) =>
      reindexColumns(
        frame,
        labels.withNames(namesFor(columns, labels.names, frame.labels.names)),
        options,
      ),
    );
  }
  if (index === undefined || index === null) return result;
  const verb = (frame: Frame, target: Frame) =>
    reindexRows(
      frame,
      { ...target, indexNames: namesFor(index, target.indexNames, frame.indexNames) },
      options,
    );
  return wrap(self.constructor, Recipe.from([result.recipe, labelsIn(index)], verb));
}

function checkedOther(method: string, other: unknown): NDFrame {
  if (other instanceof NDFrame) return other;
  throw new ValueError(`${method}: expected a Series or a DataFrame, found ${quote(other)}`);
}

/** The right half of each alignment, by its left half: the two then share their rows. */
const partners = new WeakMap<Frame, Frame>();

mixin(NDFrame, {
  reindex(first?: unknown, options?: unknown) {
    const { labels, index, columns, axis, level, ...rest } = parseOptions(
      'reindex',
      withFirst('labels', first, options),
      {
        labels: anything(),
        index: anything(),
        columns: anything(),
        axis: anAxis(this.ndim, undefined),
        fillValue: anything(),
        level: anything(),
        ...NEIGHBOUR_OPTIONS,
      },
    );
    if (labels === undefined ? axis !== undefined : (axis === 1 ? columns : index) !== undefined)
      throw new ValueError('reindex: expected either labels and an axis, or index and columns');
    const settings = { ...rest, level: level ?? undefined };
    return axis === 1
      ? reindex(this, index, labels, settings)
      : reindex(this, labels ?? index, columns, settings);
  },

  reindexLike(other: unknown, options?: unknown) {
    const { index } = checkedOther('reindexLike', other);
    const columns = this.ndim === 2 && other instanceof DataFrame ? other.columns : undefined;
    return reindex(this, index, columns, parseOptions('reindexLike', options, NEIGHBOUR_OPTIONS));
  },

  align(given: unknown, options?: unknown) {
    const other = checkedOther('align', given);
    const anyAxis = anAxis(this.ndim, undefined);
    const { axis, level, ...rest } = parseOptions('align', options, {
      join: oneOf(JOINS, 'outer'),
      axis: (value, reject) => anyAxis(value ?? undefined, reject),
      level: anything(),
      fillValue: anything(),
    });
    if (this.ndim > other.ndim && axis === undefined)
      throw new ValueError(
        'align: pass { axis: 0 } to match the Series with the rows, or { axis: 1 } with the columns',
      );
    const settings = {
      ...rest,
      level: level ?? undefined,
      axis: this.ndim === 1 ? 0 : axis,
    } as const;
    const align = other.ndim === 2 ? alignFrames : alignWithSeries;
    const left = this.derive(function* (a, b) {
      const [own, partner] = yield* align(a, b, settings);
      const half = { ...own };
      partners.set(half, partner);
      return half;
    }, other);
    return [left, left.deriveAs(other.constructor, (half) => partners.get(half) as Frame)];
  },
});
