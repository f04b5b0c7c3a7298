// Several aggregations at once, and those that are a user's functions.

import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { zip } from '../../algebra/primitives.js';
import { columnAt } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { quote, suggestion } from '../../values/describe.js';
import type { Label } from '../../values/value.js';
import { labelsAt } from '../../verbs/extremes.js';
import { aggregateAll, byGroup, type GroupReducer } from '../../verbs/groupby/aggregate.js';
import { type Slices, split } from '../../verbs/groupby/split.js';
import { isExtreme, placeOfExtreme } from '../../verbs/groupby/statistics.js';
import {
  isReducerName,
  REDUCER_NAMES,
  type ReducerName,
  reducerNamed,
} from '../../verbs/reducers.js';
import { categoricalLike } from '../../verbs/shared-categories.js';
import {
  type AggSpec,
  aggSpecOf,
  type Callback,
  checkedHow,
  jobsOf,
  labelsOfJobs,
  stepsOf,
} from '../agg-spec.js';
import { callNamed, columnOfResults } from '../callbacks.js';
import { DataFrame } from '../dataframe.js';
import type { NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import type { NamedAgg } from '../named-agg.js';
import { parseOptions } from '../options.js';
import { Series } from '../series.js';
import type {
  AnyCell,
  AnyRow,
  CellOf,
  IsKnown,
  Key,
  OfSeries,
  OneOrMore,
  OnlyColumns,
} from '../typing.js';
import { DataFrameGroupBy, type GroupBy, SeriesGroupBy } from './classes.js';
import { eachGroup, groupObject } from './each-group.js';
import type { Aggregated, FrameShape, Outcome, SeriesShape, Summary } from './typing.js';

export type AggName = ReducerName | 'idxmin' | 'idxmax';

type HowOf<T> = AggName | OfSeries<T>;

type ByColumn<Row> =
  IsKnown<Row> extends true
    ? { readonly [K in keyof Row]?: OneOrMore<HowOf<CellOf<Row, K>>> }
    : Readonly<Record<string, OneOrMore<HowOf<unknown>>>>;

/** With a list among them, the labels have two levels. */
type ColumnsFor<Row, Spec> = [Extract<Spec[keyof Spec], readonly unknown[]>] extends [never]
  ? { -readonly [K in keyof Spec]: Outcome<Spec[K], CellOf<Row, K>> }
  : AnyRow;

type NamedFor<Row, Spec> = {
  -readonly [K in keyof Spec]: Spec[K] extends NamedAgg<infer Column, infer How>
    ? Outcome<How, CellOf<Row, Column>>
    : never;
};

declare module './classes.js' {
  interface DataFrameGroupByMethods<Values, Lead, Row> {
    /** Results with names of your choice. */
    agg<const Spec extends Record<string, NamedAgg<Key<Row>, HowOf<unknown>>>>(
      named: Spec,
    ): Summary<Lead, NamedFor<Row, Spec>>;
    /** Every column, in one way. */
    agg<const How extends HowOf<AnyCell<Values>>>(
      how: How,
    ): How extends 'size'
      ? ReturnType<this['size']>
      : Aggregated<FrameShape<Values, Lead, Row>, How>;
    /** Every column, in several ways. The column labels get a second level. */
    agg(
      hows:
        | readonly HowOf<AnyCell<Values>>[]
        | ReadonlyMap<Label, OneOrMore<HowOf<unknown>> | NamedAgg>,
    ): DataFrame;
    /**
     * Aggregates each column in its own way. Those given by name take one pass between them; a
     * function is called now, with each group's cells.
     * @example new sb.DataFrame({ k: [1, 1], a: [2, 3], b: [4, 5] }).groupby('k').agg({ a: 'sum', b: 'max' }).values // [[5, 5]]
     */
    agg<const Spec extends ByColumn<Row>>(
      byColumn: OnlyColumns<Spec, Row>,
    ): Summary<Lead, ColumnsFor<Row, Spec>>;
    /** The same as `agg`. */
    aggregate: this['agg'];
  }

  interface SeriesGroupBy<T, Lead, Name> {
    /** One way, by name or as a function, which is called now with each group's cells. */
    agg<const How extends HowOf<T>>(how: How): Aggregated<SeriesShape<T, Lead, Name>, How>;
    /** Results with names of your choice. */
    agg<const Spec extends Readonly<Record<string, HowOf<T>>>>(
      named: Spec,
    ): Summary<Lead, { -readonly [K in keyof Spec]: Outcome<Spec[K], T> }>;
    /**
     * A column for each way, in one pass.
     * @example new sb.Series([2, 3]).groupby([0, 0]).agg(['sum', 'max']).values // [[5, 3]]
     */
    agg<const How extends HowOf<T>>(
      hows: readonly How[],
    ): Summary<Lead, [How] extends [string] ? { [K in How]: Outcome<K, T> } : AnyRow>;
    /** The same as `agg`. */
    aggregate: this['agg'];
  }
}

function reducerFor(name: string): GroupReducer {
  if (isExtreme(name)) return placeOfExtreme(name, true);
  if (isReducerName(name)) return byGroup(reducerNamed(name));
  throw new ValueError(`agg: no aggregation ${quote(name)}.${suggestion(name, REDUCER_NAMES)}`);
}

/** What a callback makes of each group of one column. */
function called(groups: Slices, position: number, callback: Callback): Expr {
  const column = { ...groups, sorted: maskColumns(groups.sorted, [position]) };
  const results = eachGroup(column, (g) => callback(groupObject(Series, column, g)));
  return columnOfResults('agg', results, column.sorted.columns[0].type);
}

/** `idxmin` and `idxmax` are aggregated as positions in `frame`. */
function* withExtremesLabelled(
  result: Frame,
  jobs: ReturnType<typeof jobsOf>,
  frame: Frame,
): Task<Frame> {
  const columns = [...result.columns];
  for (const [j, { how }] of jobs.entries())
    if (isExtreme(how)) columns[j] = yield* labelsAt(frame, columns[j]);
  return { ...result, columns };
}

function aggregateBy(grouped: GroupBy, spec: AggSpec, lone: boolean): NDFrame {
  const of = spec.form === 'list' ? grouped.values : grouped.selected;
  let results: (Expr | undefined)[] = [];
  if (stepsOf(spec).some(({ how }) => typeof how === 'function')) {
    const groups = grouped.look(of, split);
    results = jobsOf(spec, groups.sorted).map(({ position, how }) =>
      typeof how === 'string' ? undefined : called(groups, position, how),
    );
  }
  return grouped.summarize(lone ? of.constructor : DataFrame, of, function* (frame, grouping) {
    const jobs = jobsOf(spec, frame);
    const typed: Expr[] = [];
    for (const [j, made] of results.entries())
      if (made) typed[j] = yield* categoricalLike(columnAt(frame.columns, jobs[j].position), made);
    const aggregations = jobs.map(({ position, how }, j) => ({
      of: maskColumns(frame, [position]),
      reducer:
        typeof how === 'string'
          ? reducerFor(how)
          : ((({ axis }) => zip(axis.rows, typed[j])) satisfies GroupReducer),
    }));
    const labels = lone ? frame.labels : labelsOfJobs(spec, jobs, frame, of.ndim);
    return yield* withExtremesLabelled(aggregateAll(aggregations, labels, grouping), jobs, frame);
  });
}

function agg(this: GroupBy, func: unknown, options?: unknown): unknown {
  if (typeof func === 'string') return callNamed('agg', this, func, options);
  parseOptions('agg', options, {});
  const spec = aggSpecOf('agg', func, this.selected.ndim);
  if (spec) return aggregateBy(this, spec, false);
  const steps = [{ name: null, how: checkedHow('agg', func) }];
  return aggregateBy(this, { form: 'list', steps }, true);
}

mixin(DataFrameGroupBy, { agg, aggregate: agg });
mixin(SeriesGroupBy, { agg, aggregate: agg });
