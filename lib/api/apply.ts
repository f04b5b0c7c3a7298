// A user's function of each row or column, or of the whole. It is called now, once for each.

import { seriesOver } from '../algebra/frame.js';
import { maskColumns } from '../algebra/operators/mask.js';
import { zip } from '../algebra/primitives.js';
import { labelledBy } from '../verbs/results.js';
import { columnOfParts, samplesOf, tableOfParts, valuesOfParts } from '../verbs/udf/parts.js';
import { callOnFrame } from '../verbs/udf/run.js';
import type { UdfCall } from '../verbs/udf/step.js';
import { assemble, type Layout } from './apply-results.js';
import { ARGS, type ArgsOption, aFunction, callEach, tableOfSeries } from './callbacks.js';
import { DataFrame } from './dataframe.js';
import { NDFrame } from './labelled.js';
import { callOnCells, columnFrom, mapLater, withResults } from './map.js';
import { mixin } from './mixin.js';
import { type AxisName, aFlag, anAxis, oneOf, orNull, parseOptions } from './options.js';
import { rowSeriesOf } from './row-series.js';
import { Series } from './series.js';
import type { AnyCell } from './typing.js';
import { frameOf, promised, udfCall, undecided, wrapResult } from './udf.js';

export interface ApplyOptions extends ArgsOption {
  /** 1 gives the function each row. By default, each column. */
  axis?: AxisName;
  /**
   * `'expand'` spreads lists and dicts over columns; `'reduce'` keeps each result as one cell; and
   * `'broadcast'` gives a frame with this one's labels.
   */
  resultType?: 'expand' | 'reduce' | 'broadcast' | null;
}

/** Lists are spread if they come from columns, and are cells if they come from rows. */
type SpreadsLists<Options> = Options extends { resultType: 'reduce' }
  ? false
  : Options extends { resultType: 'expand' } | { raw: true }
    ? true
    : Options extends { axis: 1 | 'columns' }
      ? false
      : true;

type Applied<Options, Result> = Options extends { resultType: 'broadcast' }
  ? DataFrame
  : [Result] extends [Series<unknown>]
    ? DataFrame
    : [Result, Options] extends [
          Readonly<Record<string, unknown>> | ReadonlyMap<unknown, unknown>,
          { resultType: 'expand' },
        ]
      ? DataFrame
      : [Result, SpreadsLists<Options>] extends [readonly unknown[], true]
        ? DataFrame
        : Series<NonNullable<Result>>;

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Calls a function on this object, to keep a chain going.
     * @example new sb.Series([1, 2]).pipe((s, k) => s.add(k), 10).toArray() // [11, 12]
     */
    pipe<Args extends unknown[], Result>(
      fn: (self: this, ...args: Args) => Result,
      ...args: Args
    ): Result;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Calls a function on each cell, now. If it gives Series, they are the rows of a frame.
     * @example new sb.Series([1, 2]).apply((n, k) => (n ?? 0) * k, { args: [3] }).toArray() // [3, 6]
     */
    apply<Result>(
      fn: (cell: T | null, ...args: never[]) => Result,
      options?: ArgsOption,
    ): [Result] extends [Series<unknown>] ? DataFrame : Series<NonNullable<Result>>;
    /**
     * Spreads cells that are lists or dicts over columns.
     * @example new sb.Series(['a b', 'c']).str.split().apply(sb.Series).values // [['a', 'b'], ['c', null]]
     */
    apply(kind: typeof Series): DataFrame;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /** With `raw`, the function gets plain arrays, which is faster. */
    apply<Result, const Options extends ApplyOptions & { raw: true }>(
      fn: (cells: (AnyCell<Row> | null)[], ...args: never[]) => Result,
      options: Options,
    ): Applied<Options, Result>;
    /**
     * Calls a function on each column or row, now, as a Series whose name is its label. Values make a
     * Series, and Series make a frame.
     * @example new sb.DataFrame({ a: [1, 2], b: [3, 4] }).apply((row) => row.sum(), { axis: 1 }).toArray() // [4, 6]
     */
    apply<Result, const Options extends ApplyOptions & { raw?: false } = { axis: 0 }>(
      fn: (cells: Series<AnyCell<Row>>, ...args: never[]) => Result,
      options?: Options,
    ): Applied<Options, Result>;
  }
}

export function columnsOf(object: NDFrame): (position: number) => Series {
  return (position) => object.deriveAs(Series, (frame) => maskColumns(frame, [position]));
}

export function callOnColumns(
  df: DataFrame,
  call: (cells: unknown) => unknown,
  raw: boolean,
): unknown[] {
  const { labels } = df.cache().frame;
  const columnAt = columnsOf(df);
  return callEach(
    labels.length,
    (j) => call(raw ? columnAt(j).toArray() : columnAt(j)),
    'column',
    (j) => labels.at(j),
  );
}

export function callOnRows(
  df: DataFrame,
  call: (cells: unknown) => unknown,
  raw: boolean,
): unknown[] {
  const [rows, names] = [df.toArray(), df.index.toArray()];
  const seriesOf = rowSeriesOf(df.frame);
  return callEach(
    rows.length,
    (i) => call(raw ? rows[i] : seriesOf(rows[i], names[i])),
    'row',
    (i) => names[i],
  );
}

/** A udf of each row is taken to give one value unless the options say otherwise, so that a chain can go on from it. */
function applyLater(df: DataFrame, call: UdfCall, layout: Layout): NDFrame {
  const { axis, resultType } = layout;
  const spreads = resultType === 'expand' || resultType === 'broadcast';
  const record = (kind: { prototype: NDFrame }, decide: (made: NDFrame) => NDFrame): NDFrame =>
    df.deriveAs(kind, function* (frame) {
      const parts = yield* callOnFrame(spreads ? { ...call, resultType } : call, frame, wrapResult);
      const column = !spreads && columnOfParts(parts);
      if (column) return seriesOver(frame, zip(frame.rows, column));
      if (spreads && axis === 1 && parts.length === 0) return frame;
      const samples = samplesOf(parts);
      if (!samples)
        return yield* frameOf(decide(assemble(df, yield* valuesOfParts(parts), layout)));
      const { labels } = yield* frameOf(decide(assemble(df.head(samples.length), samples, layout)));
      return yield* tableOfParts(parts, frame, labels);
    });
  if (axis === 0) return undecided((decide) => record(Series, decide));
  return record(spreads ? DataFrame : Series, (made) => promised(spreads ? 2 : 1, made));
}

/** Names, lists and dicts mean what they do to `agg`. */
function callAgg(object: Series | DataFrame, func: unknown, options: unknown): unknown {
  return Reflect.apply(object.agg, object, [func, options]);
}

mixin(NDFrame, {
  pipe(func: unknown, ...args: unknown[]) {
    return aFunction('pipe', func)(this, ...args);
  },
});

mixin(Series, {
  apply(func: unknown, options?: unknown) {
    if (typeof func !== 'function') return callAgg(this, func, options);
    const { args } = parseOptions('apply', options, ARGS);
    const fn = aFunction('apply', func);
    const later = udfCall(fn, args, { each: 'cell' });
    if (later) return mapLater('apply', this, later);
    const results = callOnCells(this, (cell) => fn(cell, ...args));
    if (!(results[0] instanceof Series))
      return withResults(this, [columnFrom('apply', this, results)]);
    const table = tableOfSeries('apply', results);
    return this.deriveAs(DataFrame, (frame) => labelledBy(frame, table));
  },
});

mixin(DataFrame, {
  apply(func: unknown, options?: unknown) {
    if (typeof func !== 'function') return callAgg(this, func, options);
    const { args, axis, raw, resultType } = parseOptions('apply', options, {
      ...ARGS,
      axis: anAxis(2, 0),
      raw: aFlag(false),
      resultType: orNull(oneOf(['expand', 'reduce', 'broadcast'])),
    });
    const fn = aFunction('apply', func);
    const layout = { axis, raw, resultType };
    const later = udfCall(fn, args, { each: axis === 0 ? 'column' : 'row', raw });
    if (later) return applyLater(this, later, layout);
    const callOn = axis === 0 ? callOnColumns : callOnRows;
    return assemble(
      this,
      callOn(this, (cells) => fn(cells, ...args), raw),
      layout,
    );
  },
});
