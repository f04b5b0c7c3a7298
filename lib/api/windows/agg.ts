// Choosing columns, several statistics at once, and statistics of the user's own.

import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns, zipFrame } from '../../algebra/frame.js';
import { valuesOf } from '../../algebra/in-memory.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { maskColumns, maskSlice } from '../../algebra/operators/mask.js';
import { fromValues, zip } from '../../algebra/primitives.js';
import { columnAt } from '../../algebra/runs.js';
import { runSync } from '../../engine/task.js';
import { DTypeError, ValueError } from '../../errors.js';
import { Recipe } from '../../planner/recipe.js';
import { FLOAT64 } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { isMissing, type Label } from '../../values/value.js';
import { rowLabelValues } from '../../verbs/values.js';
import { type Listing, listWindows } from '../../verbs/windows/listing.js';
import { stepped } from '../../verbs/windows/scene.js';
import { type AggSpec, aggSpecOf, checkedHow, jobsOf, labelsOfJobs } from '../agg-spec.js';
import { aFunction, callEach } from '../callbacks.js';
import { DataFrame } from '../dataframe.js';
import { type NDFrame, wrap } from '../labelled.js';
import { mixin } from '../mixin.js';
import { aFlag, aList, parseOptions } from '../options.js';
import { Series } from '../series.js';
import type { OneOrMore } from '../typing.js';
import { Rolling, Window } from './classes.js';
import { statisticOptions } from './statistics.js';
import type { ColumnIn } from './typing.js';

type Figure = number | boolean | null;
type How = string | ((window: Series<number>) => Figure);

declare module './classes.js' {
  interface Window<Out> {
    /** One statistic, by name or as a function. */
    agg(how: How): Out;
    /**
     * Several statistics: a list for every column, or some for each by its label.
     * @example new sb.Series([1, 3]).expanding().agg(['min', 'sum']).values // [[1, 1], [1, 4]]
     */
    agg(
      hows:
        | readonly How[]
        | Readonly<Record<string, OneOrMore<How>>>
        | ReadonlyMap<Label, OneOrMore<How>>,
    ): DataFrame;
    /** The same as `agg`. */
    aggregate: this['agg'];
    /** Calls `fn` with these windows. */
    pipe<Args extends unknown[], Result>(
      fn: (windows: this, ...args: Args) => Result,
      ...args: Args
    ): Result;
  }

  interface Rolling<Out> {
    /**
     * The same windows, over one column or several.
     * @example new sb.DataFrame({ a: [1, 2], b: [3, 4] }).rolling(2).get('b').sum().toArray() // [null, 7]
     */
    get(label: ColumnIn<Out>): Rolling<Series<number>>;
    get(labels: readonly ColumnIn<Out>[]): Rolling<DataFrame>;
    /** With `raw`, the function is given plain arrays, which is much faster. */
    apply<Args extends unknown[] = []>(
      fn: (window: (number | null)[], ...args: Args) => Figure,
      options: { raw: true; args?: Args },
    ): Out;
    /**
     * Calls `fn` now, for each window that has `minPeriods` cells.
     * @example new sb.Series([1, 2, 3]).rolling(2).apply((w) => w.prod()).toArray() // [null, 2, 6]
     */
    apply<Args extends unknown[] = []>(
      fn: (window: Series<number>, ...args: Args) => Figure,
      options?: { raw?: false; args?: Args },
    ): Out;
  }

  interface ExponentialMovingWindow<Out> {
    /** The same windows, over one column or several. */
    get(label: ColumnIn<Out>): ExponentialMovingWindow<Series<number>>;
    get(labels: readonly ColumnIn<Out>[]): ExponentialMovingWindow<DataFrame>;
  }
}

type Callback = (window: never, ...args: unknown[]) => unknown;

interface Calling {
  readonly raw?: boolean;
  readonly args?: readonly unknown[];
}

function asFigure(result: unknown): number | null {
  if (isMissing(result)) return null;
  if (['number', 'bigint', 'boolean'].includes(typeof result)) return Number(result);
  throw new DTypeError(`apply: expected the function to give a number, found ${quote(result)}`);
}

function callOnEach(listing: Listing, fn: Callback, { raw, args = [] }: Calling, step = 1): Expr {
  const { cells, begins, ends, enough } = listing;
  const numbers = raw ? valuesOf(cells.columns[0]) : undefined;
  const windowAt = (row: number): unknown =>
    numbers?.slice(begins[row], ends[row]) ??
    wrap(Series, Recipe.of(maskSlice(cells, begins[row], ends[row])));
  const results = callEach(
    begins.length,
    (row) =>
      row % step === 0 && enough[row] ? asFigure(fn(windowAt(row) as never, ...args)) : null,
    'row',
    (row) => runSync(rowLabelValues(maskSlice(cells, row, row + 1)))[0],
  );
  return fromValues(results, FLOAT64);
}

function called(window: Window, position: number, fn: Callback, calling: Calling): Expr {
  if (!(window instanceof Rolling))
    throw new ValueError('ewm: expected the name of a statistic, found a function');
  const listing = window.look((frame, scene) =>
    listWindows(maskColumns(frame, [position]), scene, window.shape),
  );
  return callOnEach(listing, fn, calling, window.source.step);
}

/** @param lone Whether there is one step, for every column, and the labels stay as they are. */
function aggregateBy(window: Window, spec: AggSpec, lone: boolean, calling: Calling = {}): NDFrame {
  const { values, on, step } = window.source;
  const clockAt =
    on === undefined || values.ndim === 1 ? [] : values.outline.labels.positionsOf(on);
  const jobs = jobsOf(spec, values.outline).filter(
    ({ position }) => lone || !clockAt.includes(position),
  );
  const makers = jobs.map(({ position, how }) => {
    if (clockAt.includes(position)) return undefined;
    if (typeof how === 'string') return { name: how, options: statisticOptions(window, how) };
    return { results: called(window, position, how as Callback, calling) };
  });
  return window.deriveAs(lone ? values.constructor : DataFrame, (given, scene) => {
    const frame = scene.bring(given);
    const compute = window.statistics(scene);
    const columns = makers.map((maker, j) => {
      const cells = columnAt(frame.columns, jobs[j].position);
      if (!maker) return cells;
      return maker.results
        ? zip(scene.rows, maker.results)
        : compute(maker.name, [cells], maker.options);
    });
    const labels = lone ? frame.labels : labelsOfJobs(spec, jobs, frame, values.ndim);
    return stepped(withColumns(frame, columns, labels), step);
  });
}

function agg(this: Window, func: unknown, options?: unknown): NDFrame {
  if (typeof func === 'string') {
    statisticOptions(this, func, options);
    return Reflect.get(this, func).call(this, options);
  }
  parseOptions('agg', options, {});
  const spec = aggSpecOf('agg', func, this.source.values.ndim);
  const lone = (): AggSpec => ({
    form: 'list',
    steps: [{ name: null, how: checkedHow('agg', func) }],
  });
  return aggregateBy(this, spec ?? lone(), !spec);
}

mixin<Window & Pick<Rolling, 'get'>>(Window as never, {
  agg,
  aggregate: agg,
  pipe(fn: unknown, ...args: unknown[]) {
    return aFunction('pipe', fn)(this, ...args);
  },
  get(key: Label) {
    const { values, grouped, clock, on } = this.source;
    if (values.ndim === 1) throw new ValueError('get: these windows are over one column already');
    const selection: NDFrame = (values as DataFrame).get(key);
    if (!grouped || !clock || on === undefined)
      return this.over({ ...this.source, values: selection });
    // As in pandas, a selection within groups is labelled by its times.
    const relabel = (frame: Frame, times: Frame): Frame =>
      toLabels(frame, zipFrame(times, frame.rows).columns, [on]);
    return this.over({ ...this.source, values: selection.derive(relabel, clock), on: undefined });
  },
});

mixin(Rolling, {
  apply(fn: unknown, options?: unknown) {
    const how = aFunction('apply', fn);
    const calling = parseOptions('apply', options, {
      raw: aFlag(false),
      args: aList(),
    });
    return aggregateBy(
      this,
      { form: 'list', steps: [{ name: null, how: how as never }] },
      true,
      calling,
    );
  },
});
