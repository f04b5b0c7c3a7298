// What `resample` returns: a groupby whose last key is binned, and ways to add rows.

import { inspect } from 'node:util';
import { type Frame, indexFrame, zipFrame } from '../../algebra/frame.js';
import { isInMemory } from '../../algebra/in-memory.js';
import { maskRows } from '../../algebra/operators/mask.js';
import { sortOrder } from '../../algebra/operators/sort-by.js';
import { rowNumbers } from '../../algebra/primitives.js';
import type { Task } from '../../engine/task.js';
import { quote } from '../../values/describe.js';
import type { Label } from '../../values/value.js';
import type { Binning } from '../../verbs/frequencies/bins.js';
import { isMonotonic } from '../../verbs/label-facts.js';
import type { DataFrame } from '../dataframe.js';
import { type GroupBy, type GroupSpec, newGroupBy } from '../groupby/classes.js';
import { Index } from '../index-class.js';
import type { Labelled, NDFrame } from '../labelled.js';
import { type Clock, clockOf } from './grouper.js';
import type { Borrowed } from './resample.js';

type Aggregating = Record<Borrowed | 'apply', unknown>;

/** The last of the keys is the times. */
export type ResampleSpec = GroupSpec & { readonly binning: Binning };

export function resampleSpec(
  source: NDFrame,
  clock: Clock,
  binning: Binning,
  groupKeys: boolean,
  outer?: GroupSpec,
): ResampleSpec {
  const times = clockOf(source, clock, binning);
  const beside = (own: Frame, keys: Frame): Frame =>
    indexFrame(
      [...zipFrame(keys, own.rows).index, ...own.index],
      [...keys.indexNames, ...own.indexNames],
    );
  const { sort = true, dropna = true, asIndex = true, origins } = outer ?? {};
  const keys = outer ? times.derive(beside, outer.keys) : times;
  return {
    source,
    keys,
    origins,
    binning,
    sort,
    dropna,
    asIndex,
    groupKeys,
    observed: false,
    listed: false,
  };
}

/**
 * Rows in bins of time. It has the aggregations of `G`, which is a groupby, and gives a row for each bin
 * from the first to the last.
 * @example new sb.Series([1, 2, 4], { index: sb.dateRange('2024-01-01', { periods: 3 }) }).resample('2D').sum().toArray() // [3, 4]
 */
export class Resampler<G extends Aggregating = Aggregating, Self = unknown> {
  /** @internal */
  readonly spec: ResampleSpec;
  readonly #selection: NDFrame | undefined;

  /** @internal */
  constructor(spec: ResampleSpec, selection?: NDFrame) {
    this.spec = spec;
    this.#selection = selection;
  }

  /**
   * The columns that were selected, or else all.
   * @internal
   */
  get selected(): NDFrame {
    return this.#selection ?? this.spec.source;
  }

  /**
   * The columns that were selected, or else all but the keys and the times.
   * @internal
   */
  get values(): NDFrame {
    const { source } = this.spec;
    return this.#selection ?? (source.ndim === 1 ? source : newGroupBy(this.spec).values);
  }

  /**
   * @param needsOrder Whether the result for a frame depends on its rows being in order of time.
   * @internal
   */
  grouped(needsOrder: (frame: Frame) => boolean, of = this.values): GroupBy {
    const orderFor = function* (frame: Frame, { rows, index }: Frame): Task<Frame> {
      const key = index[index.length - 1];
      // Times in memory are quick to check, and mostly in order.
      const stays =
        !needsOrder(frame) || (isInMemory(key) && (yield* isMonotonic([key], 'increasing')));
      return indexFrame([stays ? rowNumbers(rows) : sortOrder(rows, [{ key }])], [null]);
    };
    const order = of.deriveAs(Index, orderFor, this.spec.keys);
    const arranged = <T extends Labelled>(it: T): T =>
      it.derive(
        (frame, { index: [at] }) => (at.op === 'range' ? frame : maskRows(frame, at)),
        order,
      );
    const source = arranged(of);
    return newGroupBy({ ...this.spec, source, keys: arranged(this.spec.keys) }, source);
  }

  /** @internal */
  selecting(key: unknown): Resampler {
    return new Resampler(this.spec, (this.selected as DataFrame).get(key as Label));
  }

  /** @internal */
  [inspect.custom](): string {
    return `Resampler by ${quote(this.spec.binning.freq)}`;
  }
}
