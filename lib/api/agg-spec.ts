// The forms that `agg` and `transform` take, as one list of what to do to which column.
import type { Frame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { isList, type Label, listOf, Tuple } from '../values/value.js';
import { columnPosition, columnPositions } from '../verbs/columns.js';
import { labelsBelow } from '../verbs/groupby/aggregate.js';
import { entriesOf } from './construct.js';
import type { NDFrame } from './labelled.js';
import { NamedAgg } from './named-agg.js';

export type Callback = (values: NDFrame, ...args: unknown[]) => unknown;

/** The name of a method, or a callback. */
export type How = string | Callback;

/** One way to aggregate, with the label that its results get. */
export interface Step {
  readonly name: Label;
  readonly how: How;
}

export type AggSpec =
  /** The same steps for every column. A Series' dict is this too. */
  | { readonly form: 'list'; readonly steps: readonly Step[] }
  /** `nested` if some column has a list, and so the results need both labels. */
  | {
      readonly form: 'byColumn';
      readonly columns: readonly (readonly [Label, readonly Step[]])[];
      readonly nested: boolean;
    }
  | { readonly form: 'named'; readonly columns: readonly (readonly [Label, readonly Step[]])[] };

export function checkedHow(method: string, how: unknown): How {
  if (typeof how === 'string' || typeof how === 'function') return how as How;
  throw new ValueError(
    `${method}: expected the name of a method or a function, found ${quote(how)}`,
  );
}

/** Functions with no name are labelled as pandas labels lambdas. A tuple is a label and a function. */
function stepsIn(method: string, given: unknown): Step[] {
  const list = listOf(given);
  const isAnonymous = (how: unknown): boolean => typeof how === 'function' && how.name === '';
  let lambdas = 0;
  return list.map((item) => {
    if (item instanceof Tuple) return { name: item[0], how: checkedHow(method, item[1]) };
    const how = checkedHow(method, item);
    if (!isAnonymous(how)) return { name: typeof how === 'string' ? how : how.name, how };
    return { name: list.length > 1 ? `<lambda_${lambdas++}>` : '<lambda>', how };
  });
}

/** Undefined for a lone name or function. */
export function aggSpecOf(method: string, func: unknown, ndim: 1 | 2): AggSpec | undefined {
  const entries = entriesOf(func);
  if (!entries && !isList(func)) return undefined;
  if ((entries ?? (func as unknown[])).length === 0)
    throw new ValueError(`${method}: expected at least one function, found none`);
  if (!entries) return { form: 'list', steps: stepsIn(method, func) };
  if (ndim === 1) {
    const steps = entries.map(([name, how]) => ({ name, how: checkedHow(method, how) }));
    return { form: 'list', steps };
  }
  if (!entries.some(([, value]) => value instanceof NamedAgg)) {
    const columns = entries.map(([label, hows]) => [label, stepsIn(method, hows)] as const);
    return { form: 'byColumn', columns, nested: entries.some(([, hows]) => isList(hows)) };
  }
  const columns = entries.map(([name, value]) => {
    if (value instanceof NamedAgg)
      return [value.column as Label, [{ name, how: checkedHow(method, value.aggfunc) }]] as const;
    throw new ValueError(
      `${method}: expected sb.namedAgg(column, function) for ${quote(name)}, as for the others, found ${quote(value)}`,
    );
  });
  return { form: 'named', columns };
}

export function stepsOf(spec: AggSpec): readonly Step[] {
  return spec.form === 'list' ? spec.steps : spec.columns.flatMap(([, steps]) => steps);
}

/** A step, on the column at `position`. */
export interface Job extends Step {
  readonly position: number;
}

export function jobsOf(spec: AggSpec, frame: Frame): Job[] {
  const on = (positions: Iterable<number>, steps: readonly Step[]): Job[] =>
    [...positions].flatMap((position) => steps.map((step) => ({ ...step, position })));
  if (spec.form === 'list') return on(new Array(frame.labels.length).keys(), spec.steps);
  return spec.columns.flatMap(([label, steps]) =>
    on(
      spec.form === 'named' ? [columnPosition(frame, label)] : columnPositions(frame, label),
      steps,
    ),
  );
}

/** The column labels of a result that has one column for each job. */
export function labelsOfJobs(spec: AggSpec, jobs: Job[], { labels }: Frame, ndim: 1 | 2): Labels {
  if (ndim === 1 || spec.form === 'named') return Labels.of(jobs.map(({ name }) => name));
  if (spec.form === 'byColumn' && !spec.nested)
    return labels.take(jobs.map(({ position }) => position));
  const nested = labelsBelow(labels, jobs);
  return spec.form === 'list' ? nested : nested.withNames(nested.names.map(() => null));
}
