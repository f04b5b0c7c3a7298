// Running one udf step, wherever that is. The function is called by the code that calls a plain one.
import { compileFunction } from 'node:vm';
import { fromValues } from '../algebra/primitives.js';
import { callOnColumns, callOnRows } from '../api/apply.js';
import { DataFrame } from '../api/dataframe.js';
import { eachGroup, namedGroup } from '../api/groupby/each-group.js';
import { NDFrame, wrap } from '../api/labelled.js';
import { callOnCells } from '../api/map.js';
import { Series } from '../api/series.js';
import * as sb from '../index.js';
import { collect } from '../planner/look.js';
import { Recipe } from '../planner/recipe.js';
import { typeOfValue } from '../types/infer.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import { packColumn, packFrame, packValue, unpackFrame, unpackValue } from '../verbs/udf/parcel.js';
import type { UdfFailure, UdfOutcome, UdfResult, UdfStep } from '../verbs/udf/step.js';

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

function resultsOf(step: UdfStep, call: Call): unknown[] {
  const sorted = unpackFrame(step.frame);
  const series = wrap<Series>(Series, Recipe.of(sorted));
  const df = wrap<DataFrame>(DataFrame, Recipe.of(sorted));
  switch (step.each) {
    case 'whole':
      return [call(series)];
    case 'cell':
      return callOnCells(
        series,
        step.skipsMissing ? (cell) => (cell === null ? null : call(cell)) : call,
      );
    case 'row':
      return callOnRows(df, call, step.raw === true);
    case 'column':
      return callOnColumns(df, call, step.raw === true);
    case 'group': {
      const { starts, names } = step.groups as NonNullable<UdfStep['groups']>;
      const groups = { sorted, starts, names: unpackValue(names) as Label[] };
      return eachGroup(groups, (g) =>
        call(namedGroup(step.ndim === 1 ? Series : DataFrame, groups, g)),
      );
    }
  }
}

function packResult(result: unknown): UdfResult {
  if (!(result instanceof NDFrame)) return packValue(result);
  const as = result.ndim === 1 ? 'Series' : 'DataFrame';
  return { as, frame: packFrame(result.look((frame) => collect([frame]))[0]) };
}

function isCell(result: unknown): boolean {
  return result === null || result === undefined || typeOfValue(result).kind !== 'object';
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

export function runStep(step: UdfStep): UdfOutcome {
  try {
    const results = resultsOf(step, compiled(step));
    return (step.each === 'cell' || step.each === 'row') && results.every(isCell)
      ? { column: packColumn(fromValues(results)) }
      : { results: results.map(packResult) };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}
