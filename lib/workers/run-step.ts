// Running one udf step, wherever that is. The function is called by the code that calls a plain one.
import { compileFunction } from 'node:vm';
import type { Frame } from '../algebra/frame.js';
import { stored } from '../algebra/primitives.js';
import { callOnColumns, callOnRows } from '../api/apply.js';
import { DataFrame } from '../api/dataframe.js';
import { callOnSlices } from '../api/groupby/each-group.js';
import { wrap } from '../api/labelled.js';
import { callOnCells } from '../api/map.js';
import { Series } from '../api/series.js';
import { runSync } from '../engine/task.js';
import * as sb from '../index.js';
import type { Slice, Table } from '../planner/partitioned/workspace.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import { slicesOf } from '../verbs/groupby/split.js';
import { type Fetch, unpackFrame, unpackValue } from '../verbs/udf/parcel.js';
import type { UdfFailure, UdfOutcome, UdfStep } from '../verbs/udf/step.js';
import { packGroups, packOneByOne, packTogether } from './pack-results.js';

type Call = (subject: unknown) => unknown;

/** Besides the globals, a udf sees `sb`; and `__name`, which tsx wraps round its inner functions. */
function compiled({ source, args }: UdfStep): Call {
  const make = compileFunction(`'use strict'; return ${source}`, ['sb', '__name'], {
    filename: 'udf',
  });
  const fn = make(sb, (inner: unknown) => inner);
  const more = unpackValue(args) as unknown[];
  return more.length > 0 ? (subject) => fn(subject, ...more) : fn;
}

/** Of a step that has no groups. */
function resultsOf(step: UdfStep, frame: Frame, call: Call): unknown[] {
  const series = wrap<Series>(Series, Recipe.of(frame));
  const df = wrap<DataFrame>(DataFrame, Recipe.of(frame));
  if (step.each === 'whole') return [call(series)];
  if (step.each === 'row') return callOnRows(df, call, step.raw === true);
  if (step.each === 'column') return callOnColumns(df, call, step.raw === true);
  return callOnCells(
    series,
    step.skipsMissing ? (cell) => (cell === null ? null : call(cell)) : call,
  );
}

function failureOf(error: unknown): UdfFailure {
  if (!(error instanceof Error)) return { name: 'Error', message: `the udf threw ${quote(error)}` };
  const { name, message, stack } = error;
  const [, stranger] =
    (error instanceof ReferenceError && /^(\S+) is not defined/.exec(message)) || [];
  if (stranger) {
    const problem = `udf: the function is not self-contained: it uses ${quote(stranger)}, which is outside it. Define that inside, pass it in { args }, or use a plain function.`;
    return { name: 'ValueError', message: problem, stack: `ValueError: ${problem}\n${stack}` };
  }
  const details = Object.entries(error).filter(
    ([, it]) => Object(it) !== it && typeof it !== 'symbol',
  );
  return { name, message, stack, details: Object.fromEntries(details) };
}

/**
 * @param given The columns that the step came without.
 * @param apart Takes those of its outcome, if they are not to be copied into it.
 */
export function runStep(step: UdfStep, given: Table = [], apart?: Slice[]): UdfOutcome {
  const fetch: Fetch = (place, { rows, type, packed }) =>
    stored(rows, given[place], type, packed.width);
  try {
    const [frame, call] = [unpackFrame(step.frame, fetch), compiled(step)];
    const { axis, method, ndim = 2 } = step;
    if (!(axis && method)) {
      const results = resultsOf(step, frame, call);
      return packTogether(step, frame, results, apart) ?? packOneByOne(results, apart);
    }
    const groups = runSync(slicesOf({ axis: unpackFrame(axis, fetch), sorted: frame }));
    const results = callOnSlices(method, groups, ndim, call);
    return packGroups(step, groups, results, apart) ?? packOneByOne(results, apart);
  } catch (error) {
    return { failure: failureOf(error) };
  }
}
