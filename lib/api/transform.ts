// Functions of whole columns that keep the row labels.
import { withColumns } from '../algebra/frame.js';
import { zip } from '../algebra/primitives.js';
import { runBlocking } from '../engine/blocking.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import type { Label } from '../values/value.js';
import { rowLabelsEqual } from '../verbs/conform.js';
import type { Axis } from '../verbs/reduce.js';
import { valuesOfParts } from '../verbs/udf/parts.js';
import { callOnFrame } from '../verbs/udf/run.js';
import type { UdfCall } from '../verbs/udf/step.js';
import type { Several } from './agg.js';
import { type AggSpec, aggSpecOf, type Job, jobsOf, labelsOfJobs } from './agg-spec.js';
import { columnsOf } from './apply.js';
import { assemble } from './apply-results.js';
import { ARGS, type ArgsOption, aFunction, callEach, callNamed } from './callbacks.js';
import { DataFrame } from './dataframe.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { type AxisName, anAxis, parseOptions } from './options.js';
import { Series } from './series.js';
import type { AnyCell, OfSeries, OneOrMore, SomeColumns } from './typing.js';
import { frameOf, udfCall, wrapResult } from './udf.js';

/** The name of a Series' method, or a function of one. */
type HowOf<T> = string | OfSeries<T, NDFrame>;
type Hows<Row> = OneOrMore<HowOf<AnyCell<Row>>>;

declare module './series.js' {
  interface Series<T> {
    /** A column for each of several functions. */
    transform(hows: Several<string | ((series: this) => NDFrame)>): DataFrame;
    /** Calls the method of this name, with these options. */
    transform(method: string, options?: object): Series;
    /**
     * Calls a function on the whole Series, and checks that the result has the same labels.
     * @example new sb.Series([1, 5]).transform((s) => s.sub(s.min())).toArray() // [0, 4]
     */
    transform<Result>(
      fn: (series: this, ...args: never[]) => Series<Result>,
      options?: ArgsOption,
    ): Series<Result>;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /** Calls the method of this name, with these options. */
    transform(method: string, options?: object): DataFrame;
    /**
     * Applies functions to each column, and checks that the results have the same row labels.
     * @example new sb.DataFrame({ a: [1, 5] }).transform({ a: 'cumsum' }).values // [[1], [6]]
     */
    transform(
      hows: Hows<Row> | SomeColumns<Row, Hows<Row>> | ReadonlyMap<Label, Hows<Row>>,
      options?: ArgsOption & { axis?: AxisName },
    ): DataFrame;
  }
}

function* alike(source: NDFrame, result: unknown): Task<NDFrame> {
  const isAlike = result instanceof NDFrame && result.ndim === source.ndim;
  if (isAlike && (yield* Recipe.look([source.recipe, result.recipe], rowLabelsEqual)))
    return result;
  throw new ValueError(
    `transform: expected a ${source.constructor.name} with the same row labels. To aggregate, use agg`,
  );
}

function checked(source: NDFrame, result: unknown): NDFrame {
  return runBlocking(alike(source, result));
}

function transformLater(source: NDFrame, call: UdfCall, axis: Axis): NDFrame {
  return source.derive(function* (frame) {
    const results = yield* valuesOfParts(yield* callOnFrame(call, frame, wrapResult));
    const result =
      source instanceof DataFrame ? assemble(source, results, { axis, raw: false }) : results[0];
    return yield* frameOf(yield* alike(source, result));
  });
}

function transformEach(source: NDFrame, spec: AggSpec, args: readonly unknown[]): DataFrame {
  const { labels } = source.outline;
  const jobs = jobsOf(spec, source.outline);
  const columnAt = columnsOf(source);
  const run = (j: number): NDFrame => {
    const { how, position } = jobs[j];
    const column = columnAt(position);
    const result =
      typeof how === 'string' ? callNamed('transform', column, how) : how(column, ...args);
    return checked(column, result);
  };
  const results = callEach(jobs.length, run, 'column', (j) => labels.at(jobs[j].position));
  return sideBySide(source, spec, jobs, results);
}

/** A column for each job's result, over the rows of `source`. */
export function sideBySide(
  source: NDFrame,
  spec: AggSpec,
  jobs: Job[],
  results: readonly NDFrame[],
): DataFrame {
  return source.deriveAs(
    DataFrame,
    (frame, ...made) =>
      withColumns(
        frame,
        made.map(({ columns }) => zip(frame.rows, columns[0])),
        labelsOfJobs(spec, jobs, frame, source.ndim),
      ),
    ...results,
  );
}

function transform(this: NDFrame, func: unknown, options?: unknown): NDFrame {
  if (typeof func === 'string') return checked(this, callNamed('transform', this, func, options));
  const { axis, args } = parseOptions('transform', options, {
    ...ARGS,
    axis: anAxis(this.ndim, 0),
  });
  const spec = aggSpecOf('transform', func, this.ndim);
  if (!spec) {
    const fn = aFunction('transform', func);
    const each = this.ndim === 1 ? 'whole' : axis === 0 ? 'column' : 'row';
    const later = udfCall(fn, args, { each });
    if (later) return transformLater(this, later, axis);
    const result = this instanceof DataFrame ? this.apply(fn, { axis, args }) : fn(this, ...args);
    return checked(this, result);
  }
  return axis === 0
    ? transformEach(this, spec, args)
    : transformEach((this as DataFrame).T, spec, args).T;
}

mixin(Series, { transform });
mixin(DataFrame, { transform });
