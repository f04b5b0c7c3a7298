// Several reductions at once. Those in the table of reducers share one pass; any other is called now.
import type { Frame } from '../algebra/frame.js';
import { maskColumns } from '../algebra/operators/mask.js';
import { literal } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import type { Label } from '../values/value.js';
import type { Reducer } from '../verbs/reduce.js';
import { isReducerName, type ReducerName, reducerNamed } from '../verbs/reducers.js';
import {
  type Summary,
  summarizeColumns,
  summarizeEach,
  summarizeRows,
} from '../verbs/summaries.js';
import { rowAsSeries } from '../verbs/transpose.js';
import {
  type AggSpec,
  aggSpecOf,
  type Callback,
  checkedHow,
  type How,
  type Job,
  jobsOf,
} from './agg-spec.js';
import { callEach, callNamed } from './callbacks.js';
import { DataFrame } from './dataframe.js';
import { Labelled, type NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import type { NamedAgg } from './named-agg.js';
import { type AxisName, anAxis, parseOptions } from './options.js';
import { Series } from './series.js';
import { sideBySide } from './transform.js';
import type { AnyCell, Key, OfSeries, OneOrMore, SomeColumns } from './typing.js';

type Name = Exclude<ReducerName, 'first' | 'last'> | 'idxmin' | 'idxmax' | 'product' | 'kurtosis';

type HowOf<T> = Name | OfSeries<T>;

export type Several<Each> =
  readonly Each[] | Readonly<Record<string, Each>> | ReadonlyMap<Label, Each>;

type ByColumn<Row, Each> = SomeColumns<Row, Each> | ReadonlyMap<Label, Each>;

declare module './series.js' {
  interface Series<T> {
    /** What a function makes of this Series. */
    agg<Result>(fn: (values: this) => Result): Result;
    /**
     * A cell for each way to aggregate, in a list or under names of your choice. It is lazy, so this is
     * how a server awaits a scalar.
     * @example new sb.Series([1, 2, 9]).agg(['min', 'mean']).toArray() // [1, 4]
     */
    agg(hows: Several<Name | ((values: this) => unknown)>): Series;
    /** Calls the method of this name. */
    agg(method: string, options?: object): unknown;
    /** The same as `agg`. */
    aggregate: this['agg'];
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /** One value for each column: all in one way, or some each in its own. */
    agg(
      how: HowOf<AnyCell<Row>> | ByColumn<Row, HowOf<unknown>>,
      options?: { axis?: AxisName; numericOnly?: boolean },
    ): Series;
    /**
     * A row for each way to aggregate: the same list for all columns, a list for each, or `sb.namedAgg`s.
     * @example new sb.DataFrame({ a: [1, 2], b: [3, 4] }).agg(['min', 'sum']).values // [[1, 3], [3, 7]]
     */
    agg(
      hows:
        | readonly HowOf<AnyCell<Row>>[]
        | ByColumn<Row, OneOrMore<HowOf<unknown>>>
        | Readonly<Record<string, NamedAgg<Key<Row>>>>,
      options?: { axis?: AxisName },
    ): DataFrame;
    /** The same as `agg`. */
    aggregate: this['agg'];
  }
}

/** `first` and `last` are reductions of groups alone. */
function isOnePass(how: How): how is ReducerName {
  return isReducerName(how) && how !== 'first' && how !== 'last';
}

/** Each job's reducer. One that is not in the table is called now, and stands as its result. */
function outcomesOf(self: NDFrame, jobs: readonly Job[]): (Reducer | Series)[] {
  const outcomeOf = (j: number): Reducer | Series => {
    const { how, position } = jobs[j];
    if (isOnePass(how)) return reducerNamed(how);
    const column = self.deriveAs(Series, (frame) => maskColumns(frame, [position]));
    const value = typeof how === 'string' ? callNamed('agg', column, how) : how(column);
    if (value instanceof Series && value.index.equals(column.index)) return value;
    if (value instanceof Labelled)
      throw new ValueError('agg: expected the function to give one value, or one for each row');
    const result = literal(value);
    return () => result;
  };
  return callEach(jobs.length, outcomeOf, 'column', (j) =>
    self.outline.labels.at(jobs[j].position),
  );
}

/** The summaries of a list in which all are from the table. */
function onePassSummaries(spec: AggSpec): Summary[] | undefined {
  if (spec.form !== 'list' || !spec.steps.every(({ how }) => isOnePass(how))) return undefined;
  return spec.steps.map(({ name, how }) => [name, reducerNamed(how as ReducerName)]);
}

function aggregateDown(self: NDFrame, spec: AggSpec): NDFrame {
  const summaries = onePassSummaries(spec);
  if (summaries) return self.derive((frame) => summarizeColumns(frame, summaries));
  const jobs = jobsOf(spec, self.outline);
  const outcomes = outcomesOf(self, jobs);
  const reducers = outcomes.filter((it) => typeof it === 'function');
  if (reducers.length === 0 && jobs.length > 0)
    return sideBySide(self, spec, jobs, outcomes as Series[]);
  if (reducers.length < jobs.length)
    throw new ValueError(
      'agg: some of the functions give one value, and some a value for each row',
    );
  const flat = spec.form === 'byColumn' && !spec.nested;
  const byPosition = new Map<number, Summary[]>();
  jobs.forEach(({ position, name }, j) => {
    byPosition.set(position, [
      ...(byPosition.get(position) ?? []),
      [flat ? null : name, reducers[j]],
    ]);
  });
  const names = spec.form === 'named' ? jobs.map(({ name }) => name) : undefined;
  const table = (frame: Frame): Frame =>
    summarizeEach(maskColumns(frame, [...byPosition.keys()]), [...byPosition.values()], names);
  return flat ? self.deriveAs(Series, (frame) => rowAsSeries(table(frame))) : self.derive(table);
}

function agg(this: NDFrame, func: unknown, options?: unknown): unknown {
  if (typeof func === 'string') return callNamed('agg', this, func, options);
  const { axis } = parseOptions('agg', options, { axis: anAxis(this.ndim) });
  const spec = aggSpecOf('agg', func, this.ndim);
  if (!spec) {
    const callback = checkedHow('agg', func) as Callback;
    if (this.ndim === 1) return callback(this);
    return (this as DataFrame).apply((cells) => callback(cells), { axis });
  }
  if (axis === 0) return aggregateDown(this, spec);
  const summaries = onePassSummaries(spec);
  if (summaries) return this.derive((frame) => summarizeRows(frame, summaries));
  return (aggregateDown((this as DataFrame).T, spec) as DataFrame | Series).T;
}

mixin(Series, { agg, aggregate: agg });
mixin(DataFrame, { agg, aggregate: agg });
