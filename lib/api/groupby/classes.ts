// What `groupby` returns. As with frames, each family of methods is mixed in from a file of its own.

import { inspect } from 'node:util';
import { type Frame, zipFrame } from '../../algebra/frame.js';
import { after, type Task } from '../../engine/task.js';
import { quote } from '../../values/describe.js';
import { binned } from '../../verbs/frequencies/binned.js';
import type { Binning } from '../../verbs/frequencies/bins.js';
import { type Grouping, type GroupOptions, keysAsColumns } from '../../verbs/groupby/groups.js';
import { withoutKeys } from '../../verbs/groupby/keys.js';
import { DataFrame } from '../dataframe.js';
import type { Index } from '../index-class.js';
import type { Labelled, NDFrame } from '../labelled.js';
import type { AnyRow } from '../typing.js';
import type { FrameShape, GroupShape, SeriesShape } from './typing.js';

/** A verb on some grouped columns, and then on the frames of other objects. */
export type GroupVerb<T = Frame> = (
  frame: Frame,
  grouping: Grouping,
  ...others: Frame[]
) => T | Task<T>;

/** What all the selections from one groupby share. */
export interface GroupSpec extends GroupOptions {
  /** The object that was grouped. */
  readonly source: NDFrame;
  /** The keys, over its rows. */
  readonly keys: Index;
  /** Whether the keys came as a list, so that even one of them names a group by a tuple. */
  readonly listed: boolean;
  readonly asIndex: boolean;
  readonly groupKeys: boolean;
  /** If given, the last key is times, and their bins are the groups. */
  readonly binning?: Binning;
  /** The columns that keys were made from. Like keys, they are not aggregated. */
  readonly origins?: readonly Index[];
}

declare const shape: unique symbol;

/** The base of DataFrameGroupBy and SeriesGroupBy. */
export abstract class GroupBy<S extends GroupShape = GroupShape> {
  declare readonly [shape]?: S;
  /** @internal */
  readonly spec: GroupSpec;
  readonly #selection: NDFrame | undefined;
  #values: NDFrame | undefined;

  /** @internal */
  constructor(spec: GroupSpec, selection?: NDFrame) {
    this.spec = spec;
    this.#selection = selection;
  }

  /**
   * What `head` or `filter` take rows from: the columns that were selected, or else all.
   * @internal
   */
  get selected(): NDFrame {
    return this.#selection ?? this.spec.source;
  }

  /**
   * What is aggregated or transformed: the columns that were selected, or else all but the keys.
   * @internal
   */
  get values(): NDFrame {
    const { source, keys, origins = [] } = this.spec;
    const rest = (frame: Frame, ...spent: Frame[]): Frame => spent.reduce(withoutKeys, frame);
    this.#values ??= this.#selection ?? source.derive(rest, keys, ...origins);
    return this.#values;
  }

  /**
   * The same selection, grouped with other options.
   * @internal
   */
  with(options: Partial<GroupSpec>): GroupBy {
    return newGroupBy({ ...this.spec, ...options }, this.#selection);
  }

  #withGrouping<T>(verb: GroupVerb<T>): (...frames: Frame[]) => T | Task<T> {
    const { sort, dropna, observed, binning } = this.spec;
    return (frame, axis, ...others) => {
      const { index, indexNames: names } = zipFrame(axis, frame.rows);
      const bins = binning && binned(index[index.length - 1], index.slice(0, -1), binning);
      const keys = bins ? index.with(-1, bins.labels) : index;
      return verb(frame, { keys, names, sort, dropna, observed, bins }, ...others);
    };
  }

  /**
   * Records a verb on `of`: `values`, `selected` or another object with their rows.
   * @internal
   */
  deriveAs<T extends Labelled>(
    kind: { prototype: T },
    of: NDFrame,
    verb: GroupVerb,
    ...others: readonly Labelled[]
  ): T {
    return of.deriveAs(kind, this.#withGrouping(verb), this.spec.keys, ...others);
  }

  /**
   * The result is of the class of `of`.
   * @internal
   */
  derive(of: NDFrame, verb: GroupVerb, ...others: readonly Labelled[]): NDFrame {
    return this.deriveAs<NDFrame>(of.constructor, of, verb, ...others);
  }

  /**
   * For a verb whose row labels are the keys, which become columns under `asIndex: false`.
   * @internal
   */
  summarize(
    kind: { prototype: NDFrame },
    of: NDFrame,
    verb: GroupVerb,
    ...others: readonly Labelled[]
  ): NDFrame {
    if (this.spec.asIndex) return this.deriveAs(kind, of, verb, ...others);
    const flattened: GroupVerb = (...inputs) => after(verb(...inputs), keysAsColumns);
    return this.deriveAs(DataFrame, of, flattened, ...others);
  }

  /**
   * Printing a groupby computes no cells.
   * @internal
   */
  [inspect.custom](): string {
    return `${this.constructor.name} by ${quote(this.spec.keys.names)}`;
  }

  /** @internal */
  look<T>(of: NDFrame, use: GroupVerb<T>, ...others: readonly Labelled[]): T {
    return of.look(this.#withGrouping(use), this.spec.keys, ...others);
  }
}

/** What each family of methods merges its declarations into. */
export abstract class DataFrameGroupByMethods<Values, Lead, Row> extends GroupBy<
  FrameShape<Values, Lead, Row>
> {}

/**
 * A DataFrame's rows, in groups. `Values` is the row that is aggregated; `Lead` the key columns that
 * lead each result under `asIndex: false`; and `Row` the row with the keys in it.
 * @example new sb.DataFrame({ k: ['a', 'b', 'a'], n: [1, 2, 3] }).groupby('k').sum().values // [[4], [2]]
 */
export class DataFrameGroupBy<
  /** @ts-expect-error Declared for the reason that a DataFrame's variance is. */
  out Values = AnyRow,
  Lead = undefined,
  /** @ts-expect-error Likewise. */
  out Row = Values,
> extends DataFrameGroupByMethods<Values, Lead, Row> {}

/**
 * One column's cells, in groups.
 * @example new sb.Series([1, 2, 3]).groupby(['a', 'b', 'a']).sum().toArray() // [4, 2]
 */
export class SeriesGroupBy<T = unknown, Lead = undefined, Name = string> extends GroupBy<
  SeriesShape<T, Lead, Name>
> {}

/** @param selection Some of the source's columns. By default, a DataFrame's keys are left out. */
export function newGroupBy(spec: GroupSpec, selection?: NDFrame): GroupBy {
  const kind = (selection ?? spec.source).ndim === 1 ? SeriesGroupBy : DataFrameGroupBy;
  return new kind(spec, selection) as unknown as GroupBy;
}
