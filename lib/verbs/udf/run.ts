// Cutting a udf's work into steps, and reading what comes back.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { valuesOf } from '../../algebra/in-memory.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { settings } from '../../engine/settings.js';
import { perform, type Task } from '../../engine/task.js';
import * as errors from '../../errors.js';
import { currentRunner } from '../../planner/engines.js';
import { confirmTypes } from '../../planner/guesses.js';
import { collect } from '../../planner/look.js';
import { FLOAT64, INT64, sameType } from '../../types/dtype.js';
import type { Split } from '../groupby/split.js';
import { packFrame, packValue, unpackColumn, unpackFrame, unpackValue } from './parcel.js';
import { onWorkers, type UdfSteps } from './pool.js';
import type { UdfCall, UdfFailure, UdfOutcome, UdfStep } from './step.js';

/** Enough steps to even out calls of unequal cost. */
const STEPS_PER_THREAD = 8;
/** So that a step's values fit a worker's heap, and the caller is never long at packing one. */
const MOST_CELLS = 2 ** 16;

/** Makes a Series or a DataFrame, which this layer does not know. */
export type Wrap = (kind: 'Series' | 'DataFrame', frame: Frame) => unknown;

/** The results of one step. */
export type Part = Expr | unknown[];

function errorOf({ name, message, stack, details }: UdfFailure): Error {
  const kinds = { ...errors, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
  const kind = Object.hasOwn(kinds, name) ? kinds[name as keyof typeof kinds] : Error;
  const error = Object.assign(new kind(message), details, stack && { stack });
  return error.name === name ? error : Object.assign(error, { name });
}

function partOf(outcome: UdfOutcome, wrap: Wrap): Part {
  if ('failure' in outcome) throw errorOf(outcome.failure);
  if ('column' in outcome) return unpackColumn(outcome.column);
  return outcome.results.map((it) =>
    'frame' in it ? wrap(it.as, unpackFrame(it.frame)) : unpackValue(it),
  );
}

/** Calls on `count` things that have `cells` in all. `input` gives those from one place up to another. */
function* inSteps(
  call: UdfCall,
  [count, cells]: readonly [number, number],
  input: (first: number, stop: number) => Pick<UdfStep, 'frame' | 'groups'>,
  wrap: Wrap,
): Task<Part[]> {
  if (count === 0) return [];
  const size = Math.ceil(count / Math.max(STEPS_PER_THREAD * settings.threads, cells / MOST_CELLS));
  const steps: UdfSteps<Part> = {
    count: Math.ceil(count / size),
    stepAt: (k) => ({ ...call, ...input(k * size, Math.min(count, (k + 1) * size)) }),
    accept: (outcome) => partOf(outcome, wrap),
  };
  return yield* currentRunner().runSteps?.(steps) ?? perform({ ...onWorkers(steps), rows: count });
}

/** Calls a udf on each cell, row or column of a frame, or on the whole. */
export function* callOnFrame(call: UdfCall, source: Frame, wrap: Wrap): Task<Part[]> {
  yield* confirmTypes([...source.columns, ...source.index]);
  if (call.each !== 'column') {
    const [frame] = yield* collect([source]);
    const length = frame.rows.length as number;
    if (call.each === 'whole')
      return yield* inSteps(call, [1, 1], () => ({ frame: packFrame(frame) }), wrap);
    const rows = (first: number, stop: number) => ({
      frame: packFrame(frame, first, stop - first),
    });
    return yield* inSteps(call, [length, length * frame.labels.length], rows, wrap);
  }
  const columns = yield* collect(source.labels.values.map((_, j) => maskColumns(source, [j])));
  const some = (first: number, stop: number) => {
    const runs = columns.slice(first, stop).map((column) => column.columns[0]);
    const labels = source.labels.take(runs.map((_, j) => first + j));
    return { frame: packFrame({ ...columns[first], columns: runs, labels }) };
  };
  return yield* inSteps(
    call,
    [columns.length, columns.length * (source.rows.length ?? 0)],
    some,
    wrap,
  );
}

export function* callOnGroups(
  call: UdfCall,
  { sorted, starts, names }: Split,
  wrap: Wrap,
): Task<Part[]> {
  const [frame] = yield* collect([sorted]);
  const some = (first: number, stop: number) => ({
    frame: packFrame(frame, starts[first], starts[stop] - starts[first]),
    groups: {
      starts: starts.slice(first, stop + 1).map((start) => start - starts[first]),
      names: packValue(names.slice(first, stop)),
    },
  });
  return yield* inSteps(
    call,
    [names.length, starts[names.length] * frame.labels.length],
    some,
    wrap,
  );
}

export function valuesOfParts(parts: readonly Part[]): unknown[] {
  return parts.flatMap((part) => (Array.isArray(part) ? part : valuesOf(part)));
}

/** All the results as one column, if that needs no look at their values. */
export function columnOfParts(parts: readonly Part[]): Expr | undefined {
  const columns = parts.filter((part): part is Expr => !Array.isArray(part));
  if (columns.length === 0 || columns.length < parts.length) return undefined;
  const agree =
    columns.every(({ type }) => type === INT64 || type === FLOAT64) ||
    columns.every(({ type }) => sameType(type, columns[0].type));
  return agree ? concatenation(columns.map(rowsOf)).stack(columns) : undefined;
}
