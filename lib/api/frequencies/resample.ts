// Making a Resampler, and its aggregations.
import type { Frame } from '../../algebra/frame.js';
import { KeyError, ValueError } from '../../errors.js';
import type { Frequency } from '../../values/frequencies/frequency-text.js';
import { isPlainObject, type Label } from '../../values/value.js';
import { withoutKeys } from '../../verbs/groupby/keys.js';
import { aFunction, callNamed } from '../callbacks.js';
import type { DataFrame } from '../dataframe.js';
import { type DataFrameGroupBy, GroupBy, type SeriesGroupBy } from '../groupby/classes.js';
import { NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import { aFlag, parseOptions } from '../options.js';
import type { Series } from '../series.js';
import type { CellOf, Key, Omitted, Picked } from '../typing.js';
import { BINNING, type BinOptions, clockOf, LABEL } from './grouper.js';
import { Resampler, resampleSpec } from './resampler.js';

export interface ResampleOptions<On = never> extends BinOptions {
  /** The column that holds the times. By default they are the row labels. */
  on?: On | null;
  /** Whether `apply` adds the bins to the row labels of what it joins. */
  groupKeys?: boolean;
}

export type SeriesResampler<T> = Resampler<SeriesGroupBy<T>, Series<T>>;

export interface FrameResampler<Values, Row = Values>
  extends Resampler<DataFrameGroupBy<Values, undefined, Row>, DataFrame<Values>> {
  /** Some columns, in the same bins. */
  get<const K extends Key<Row>>(labels: readonly K[]): FrameResampler<Picked<Row, K>>;
  /**
   * One column, in the same bins.
   * @example new sb.DataFrame({ t: sb.dateRange('2024-01-01', { periods: 2 }), n: [1, 2] }).resample('MS', { on: 't' }).get('n').sum().toArray() // [3]
   */
  get<K extends Key<Row>>(label: K): SeriesResampler<CellOf<Row, K>>;
}

declare module '../series.js' {
  interface Series<T> {
    /**
     * Puts the cells in bins of time, by their labels.
     * @example new sb.Series([1, 2], { index: sb.toDatetime(['2024-01-01', '2024-01-03']) }).resample('D').sum().toArray() // [1, 0, 2]
     */
    resample(rule: Frequency, options?: ResampleOptions): SeriesResampler<T>;
  }
}

declare module '../dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Puts the rows in bins of time, by their labels or by the column `on`.
     * @example new sb.DataFrame({ t: sb.dateRange('2024-01-31', { periods: 3 }), n: [1, 2, 4] }).resample('ME', { on: 't' }).sum().values // [[1], [6]]
     */
    resample<const On extends Key<Row> = never>(
      rule: Frequency,
      options?: ResampleOptions<On>,
    ): FrameResampler<Omitted<Row, On>, Row>;
  }
}

declare module '../groupby/classes.js' {
  interface SeriesGroupBy<T, Lead, Name> {
    /**
     * Resamples each group by itself, from its first time to its last.
     * @example new sb.Series([1, 2, 4], { index: sb.dateRange('2024-01-01', { periods: 3 }) }).groupby(['a', 'b', 'a']).resample('D').sum().toArray() // [1, 0, 4, 2]
     */
    resample(rule: Frequency, options?: ResampleOptions<Label>): SeriesResampler<T>;
  }

  interface DataFrameGroupByMethods<Values, Lead, Row> {
    /**
     * Resamples each group by itself, from its first time to its last.
     * @example new sb.DataFrame({ k: [1, 1], n: [2, 3] }, { index: sb.dateRange('2024-01-01', { periods: 2 }) }).groupby('k').resample('MS').sum().values // [[5]]
     */
    resample<const On extends Key<Row> = never>(
      rule: Frequency,
      options?: ResampleOptions<On>,
    ): FrameResampler<Omitted<Values, On>, Row>;
  }
}

const UNORDERED = [
  ...['count', 'size', 'nunique', 'prod', 'mean', 'median', 'quantile', 'min', 'max'],
  ...['std', 'var', 'sem', 'sum', 'skew', 'any', 'all'],
] as const;
const ORDERED = [
  ...['first', 'last', 'ohlc', 'transform', 'getGroup', 'idxmin', 'idxmax', 'valueCounts'],
  ...['head', 'tail', 'cumsum', 'cumprod', 'cummin', 'cummax', 'cumcount', 'rank', 'diff', 'shift'],
] as const;

/** The methods that are those of a groupby. */
export type Borrowed = (typeof UNORDERED | typeof ORDERED)[number] | 'agg' | 'aggregate';

declare module './resampler.js' {
  interface Resampler<G, Self> extends Pick<G, Borrowed> {
    /**
     * A function of each bin. A DataFrame's columns are given one at a time, or if the function fails
     * on one, together.
     * @example new sb.Series([1, 4], { index: sb.dateRange('2024-01-01', { periods: 2 }) }).resample('MS').apply((s) => s.length).toArray() // [2]
     */
    apply: G['agg'] & G['apply'];
    /** @example new sb.Series([1], { index: sb.toDatetime(['2024-01-01']) }).resample('D').pipe((bins) => bins.ngroups) // 1 */
    pipe<Args extends unknown[], Result>(
      fn: (bins: this, ...args: Args) => Result,
      ...args: Args
    ): Result;
    /** The number of bins, with the empty ones. */
    readonly ngroups: number;
    /** For each bin, how many rows are in it or before it. */
    readonly groups: Map<Label, number>;
    /** For each bin that has rows, their positions in order of time. */
    readonly indices: Map<Label, number[]>;
    /** Each bin's label and rows. */
    [Symbol.iterator](): IterableIterator<[label: Label, rows: Self]>;
  }
}

function optionsOf(rule: unknown, options: unknown) {
  const { on, level, groupKeys, ...bins } = parseOptions('resample', options, {
    ...BINNING,
    on: LABEL,
    level: LABEL,
    groupKeys: aFlag(false),
  });
  return [{ key: on, level }, { ...bins, freq: rule }, groupKeys] as const;
}

mixin(NDFrame as { prototype: NDFrame } as { prototype: Series }, {
  resample(rule: unknown, options?: unknown) {
    return new Resampler(resampleSpec(this, ...optionsOf(rule, options)));
  },
});

mixin(GroupBy as object as { prototype: GroupBy & { resample: unknown } }, {
  resample(rule: unknown, options?: unknown) {
    const { spec } = this;
    if (spec.binning)
      throw new ValueError(
        'resample: the groups are bins of time already. Group by a list of keys.',
      );
    const [clock, ...binning] = optionsOf(rule, options);
    const { selected } = this;
    const bins = resampleSpec(spec.source, clock, ...binning, spec);
    if (selected === spec.source) return new Resampler(bins);
    const hasTimes = selected.ndim === 2 && clock.key !== undefined;
    return new Resampler(
      bins,
      hasTimes ? selected.derive(withoutKeys, clockOf(spec.source, clock)) : selected,
    );
  },
});

const always = (): boolean => true;

/** Whether the order of the rows shows in the result of `how`, which is anything that `agg` takes. */
function needsOrder(how: unknown, frame: Frame): boolean {
  if (how === 'sum') return frame.columns.some(({ type }) => type.storage === 'str');
  if (typeof how === 'string') return !UNORDERED.includes(how as 'sum');
  if (typeof how !== 'object' || how === null) return true;
  return [...(how instanceof Map ? how.values() : Object.values(how))].some((it) =>
    needsOrder(it, frame),
  );
}

function invoke(grouped: GroupBy, name: string, args: readonly unknown[]): unknown {
  return Reflect.apply(Reflect.get(grouped, name), grouped, args);
}

for (const name of [...UNORDERED, ...ORDERED]) {
  mixin(Resampler, {
    [name](...args: unknown[]) {
      return invoke(
        this.grouped((frame) => needsOrder(name, frame)),
        name,
        args,
      );
    },
  });
}

function agg(this: Resampler, how: unknown, options?: unknown): unknown {
  if (typeof how === 'string' && how in this) return callNamed('agg', this, how, options);
  const byColumn = isPlainObject(how) || how instanceof Map;
  const grouped = this.grouped(
    (frame) => needsOrder(how, frame),
    byColumn ? this.selected : this.values,
  );
  if (typeof how !== 'function') return invoke(grouped, 'agg', [how, options]);
  if (grouped.selected.ndim === 2 && options === undefined) {
    try {
      return invoke(grouped, 'agg', [how]);
    } catch (error) {
      if (![KeyError, ValueError, TypeError].some((kind) => error instanceof kind)) throw error;
    }
  }
  return invoke(grouped, 'apply', [how, options]);
}

mixin(Resampler as { prototype: Resampler } as { prototype: FrameResampler<unknown> }, {
  agg,
  aggregate: agg,
  apply: agg,

  get(key: unknown) {
    return this.selecting(key);
  },

  pipe(fn: unknown, ...args: unknown[]) {
    return aFunction('pipe', fn)(this, ...args);
  },

  get ngroups() {
    return this.grouped(() => false).ngroups;
  },

  get groups() {
    const ends = (
      this.grouped(() => false)
        .with({ asIndex: true })
        .size() as Series<number>
    ).cumsum();
    const counts = ends.toArray();
    return new Map(ends.index.toArray().map((label, i) => [label, counts[i]]));
  },

  get indices() {
    return this.grouped(always).with({ observed: true }).indices;
  },

  [Symbol.iterator]() {
    return this.grouped(always, this.selected)[Symbol.iterator]();
  },
});
