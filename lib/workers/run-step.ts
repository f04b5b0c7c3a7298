// Running one udf step, wherever that is. The function is called by the code that calls a plain one.
import { compileFunction } from 'node:vm';
import type { Frame } from '../algebra/frame.js';
import { fromValues, stored } from '../algebra/primitives.js';
import { callOnColumns, callOnRows } from '../api/apply.js';
import { DataFrame } from '../api/dataframe.js';
import { eachGroup, namedGroup } from '../api/groupby/each-group.js';
import { JOINS } from '../api/groupby/join-results.js';
import { NDFrame, wrap } from '../api/labelled.js';
import { callOnCells } from '../api/map.js';
import { Series } from '../api/series.js';
import { settings } from '../engine/settings.js';
import { runSync } from '../engine/task.js';
import * as sb from '../index.js';
import { collect } from '../planner/look.js';
import type { Slice, Table } from '../planner/partitioned/workspace.js';
import { Recipe } from '../planner/recipe.js';
import { typeOfValue } from '../types/infer.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import type { Slices } from '../verbs/groupby/split.js';
import { packColumn, packFrame, packValue, unpackFrame, unpackValue } from '../verbs/udf/parcel.js';
import type {
  PackedObject,
  UdfFailure,
  UdfOutcome,
  UdfResult,
  UdfStep,
} from '../verbs/udf/step.js';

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

function groupsOf({ groups }: UdfStep, sorted: Frame): Slices {
  const { starts, names } = groups as NonNullable<UdfStep['groups']>;
  return { sorted, starts, names: unpackValue(names) as Label[] };
}

function resultsOf(step: UdfStep, sorted: Frame, call: Call): unknown[] {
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
      const groups = groupsOf(step, sorted);
      return eachGroup(groups, (g) =>
        call(namedGroup(step.ndim === 1 ? Series : DataFrame, groups, g)),
      );
    }
  }
}

function packObject(frame: Frame, ndim: 1 | 2, apart?: Slice[]): PackedObject {
  return { as: ndim === 1 ? 'Series' : 'DataFrame', frame: packFrame(frame, apart) };
}

function packResult(result: unknown, apart?: Slice[]): UdfResult {
  if (!(result instanceof NDFrame)) return packValue(result);
  const [frame] = result.look((own) => collect([own]));
  const isLong = (frame.rows.length as number) > settings.chunkRows;
  return packObject(frame, result.ndim, isLong ? apart : undefined);
}

/** The results of calls on cells or rows, as one column. A cell's may be a list; a row's may be spread. */
function packCells(step: UdfStep, results: unknown[], apart?: Slice[]): UdfOutcome | undefined {
  const isAbsent = (result: unknown): boolean => result === null || result === undefined;
  const isCell = (result: unknown): boolean =>
    isAbsent(result) || typeOfValue(result).kind !== 'object';
  if (results.every(isAbsent)) return { missing: results.length };
  const isList = (result: unknown): boolean => step.each === 'cell' && Array.isArray(result);
  if (!results.every((result) => isCell(result) || isList(result))) return undefined;
  return { column: packColumn(fromValues(results), apart) };
}

function packJoined(
  step: UdfStep,
  sorted: Frame,
  results: unknown[],
  apart?: Slice[],
): UdfOutcome | undefined {
  const { joinFor, ndim: given = 2 } = step;
  const joined = joinFor && runSync(JOINS[joinFor](groupsOf(step, sorted), results, given));
  if (!joined) return undefined;
  const { frame, ndim, groups, aligned } = joined;
  return { joined: { ...packObject(runSync(collect([frame]))[0], ndim, apart), groups, aligned } };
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
  try {
    const frame = unpackFrame(step.frame, (place, { rows, type, packed }) =>
      stored(rows, given[place], type, packed.width),
    );
    const results = resultsOf(step, frame, compiled(step));
    const together =
      step.each === 'cell' || step.each === 'row'
        ? packCells(step, results, apart)
        : packJoined(step, frame, results, apart);
    return together ?? { results: results.map((result) => packResult(result, apart)) };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}
