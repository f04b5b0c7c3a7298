// Calling users' functions, and reading what they give.
import type { Expr } from '../algebra/expr.js';
import { type Frame, NO_LABELS } from '../algebra/frame.js';
import type { Labels } from '../algebra/labels.js';
import { fromValues } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import { confirmTypes } from '../planner/guesses.js';
import { rowLabelsOf } from '../planner/look.js';
import { type DType, valueType } from '../types/dtype.js';
import { quote, suggestion } from '../values/describe.js';
import { isMissing, type Label } from '../values/value.js';
import { commonNames } from '../verbs/align.js';
import { REDUCER_NAMES } from '../verbs/reducers.js';
import { type LabelledRow, rowOfSeries, tableOfRows } from '../verbs/results.js';
import { isCol } from './col.js';
import { Labelled } from './labelled.js';
import { parseOptions, satisfying } from './options.js';
import { Series } from './series.js';

/**
 * `call` for each of `count` things. Its error reaches the caller as it was thrown, stack and all,
 * with a note of where: `row 'b'`, say.
 */
export function callEach<T>(
  count: number,
  call: (position: number) => T,
  kind: 'row' | 'column' | 'group',
  labelAt: (position: number) => unknown,
): T[] {
  const results = new Array<T>(count);
  let position = 0;
  try {
    for (; position < count; position++) results[position] = call(position);
  } catch (error) {
    annotate(error, `${kind} ${quote(labelAt(position))}`);
    throw error;
  }
  return results;
}

/** A frozen error stays as it is. */
export function annotate(error: unknown, place: string): void {
  if (!(error instanceof Error)) return;
  const { message, stack } = error;
  const noted = `${message} (at ${place})`;
  if (Reflect.set(error, 'message', noted) && message !== '')
    Reflect.set(
      error,
      'stack',
      stack?.replace(message, () => noted),
    );
}

export function aFunction(method: string, given: unknown): (...args: unknown[]) => unknown {
  // As in Python, the class stands for its constructor: `lists.apply(sb.Series)`.
  if (given === Series) return (cell) => new Series((isMissing(cell) ? [] : cell) as never);
  if (typeof given === 'function' && !isCol(given)) return given as () => unknown;
  throw new ValueError(`${method}: expected a function, found ${quote(given)}`);
}

export interface ArgsOption {
  /** More arguments for the function, after the first. */
  args?: readonly unknown[];
}

export const ARGS = {
  args: satisfying<readonly unknown[], readonly unknown[]>('a list', Array.isArray, []),
};

/** Calls the method, or reads the property, that a string given to `agg` or `transform` names. */
export function callNamed(
  caller: string,
  object: object,
  name: string,
  options?: unknown,
): unknown {
  // A string value keeps pandas' spelling: `'pct_change'`.
  const spelt = name.replace(/(?<=[a-z])_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  if (!(spelt in object) || spelt in Object.prototype)
    throw new ValueError(`${caller}: no method ${quote(name)}.${suggestion(name, REDUCER_NAMES)}`);
  const member: unknown = Reflect.get(object, spelt);
  if (typeof member === 'function') return member.call(object, options);
  parseOptions(caller, options, {});
  return member;
}

export function notOneValue(method: string): ValueError {
  return new ValueError(
    `${method}: expected the function to give one value, found a Series or a frame`,
  );
}

/** The cells that a function gave, as a column. With none, it is of the type that they came from. */
export function columnOfResults(method: string, results: readonly unknown[], like?: DType): Expr {
  if (results.some((result) => result instanceof Labelled)) throw notOneValue(method);
  return fromValues(results, results.length === 0 && like ? valueType(like) : undefined);
}

/** Series, as the rows of a table. A missing one is a row of missing cells. */
export function tableOfSeries(method: string, results: readonly unknown[]): Frame {
  const rowOf = (result: unknown): LabelledRow => {
    if (result instanceof Series) return result.look(rowOfSeries);
    if (isMissing(result)) return { labels: NO_LABELS, cells: [] };
    throw new ValueError(
      `${method}: expected the function to give a Series every time, found ${quote(result)}`,
    );
  };
  return tableOfRows(results.map(rowOf));
}

/** A result's frame, with no guess left in its types, so that a verb may keep it. */
export function settledFrame(result: Labelled): Frame {
  return result.look(function* (frame) {
    yield* confirmTypes([...frame.columns, ...frame.index]);
    return frame;
  });
}

/** Whether all the Series among some results have the same labels, in the same order. */
export function haveEqualLabels(results: readonly unknown[]): boolean {
  const all = results.filter((result) => result instanceof Series);
  const first = all.at(0)?.look(rowLabelsOf);
  return all.every((series) => series.look(rowLabelsOf).equals(first as Labels));
}

/** The name of some results, if each is a Series that has it. */
export function sharedName(results: readonly unknown[]): Label {
  return commonNames(results.map((result) => [result instanceof Series ? result.name : null]))[0];
}
