// The work on cells that only JavaScript can do: patterns, mostly.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { NO_LABELS, newFrame } from '../../algebra/frame.js';
import { valuesOf } from '../../algebra/in-memory.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { maskSlice } from '../../algebra/operators/mask.js';
import { fromValues, gather, groupIds, zip } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import { inSlices } from '../../engine/in-slices.js';
import { perform, type Task } from '../../engine/task.js';
import { MemoryError } from '../../errors.js';
import { lengthOf, materialize } from '../../planner/look.js';
import type { DType } from '../../types/dtype.js';

/** Values that JavaScript holds at once. */
const BATCH = 8192;
/** Values between two chances to pause. */
const STRIDE = 64;
/** The first rows, which tell whether a column is repetitive. */
const SAMPLE = 65_536;

/** Gives one result for a value, or with a `width`, an array of so many. Never sees a missing one. */
type Compute<T> = (value: T) => unknown;

function* isRepetitive(cells: Expr): Task<boolean> {
  const head = maskSlice(newFrame(rowsOf(cells), [cells], NO_LABELS), 0, SAMPLE);
  return (yield* lengthOf(groupby(head.columns).rows)) < 0.9 * (head.rows.length as number);
}

/** `results` from `first` up to `stop`, from the values that are in their place. */
function computeRange<T>(results: unknown[], first: number, stop: number, compute: Compute<T>) {
  try {
    for (let i = first; i < stop; i++)
      if (results[i] !== null) results[i] = compute(results[i] as T);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new MemoryError(`a cell is too large for JavaScript: ${cause.message}`, { cause });
  }
}

/** For each batch of some cells in memory, its columns of results. */
function* batches<T>(cells: Expr, type: DType, compute: Compute<T>, width?: number) {
  const total = rowsOf(cells).length as number;
  const made: Expr[][] = [];
  for (let first = 0; first < total || made.length === 0; first += BATCH) {
    const results = valuesOf(cells, first, Math.min(BATCH, total - first));
    for (let at = 0; at < results.length; at += STRIDE) {
      computeRange(results, at, Math.min(at + STRIDE, results.length), compute);
      yield (first + at) / total;
    }
    const rows = tableRows(results.length);
    const column = (j: number) => results.map((row) => (row as unknown[] | null)?.[j]);
    const columns = width ? Array.from({ length: width }, (_, j) => column(j)) : [results];
    made.push(columns.map((values) => fromValues(values, type, rows)));
  }
  return made;
}

function* computed<T>(given: Expr, type: DType, compute: Compute<T>, width?: number): Task<Expr[]> {
  const [cells] = yield* materialize([given]);
  const grouped = (yield* isRepetitive(cells)) ? groupby([cells]) : undefined;
  const [values] = grouped ? yield* materialize(grouped.keys) : [cells];
  const made = yield* perform(inSlices(() => batches(values, type, compute, width)));
  const { stack } = concatenation(made.map(([first]) => rowsOf(first)));
  const columns = made[0].map((_, j) => stack(made.map((batch) => batch[j])));
  const ids = grouped && groupIds([cells]);
  const results = yield* materialize(ids ? columns.map((it) => gather(it, ids)) : columns);
  return results.map((column) => zip(rowsOf(given), column));
}

/** `compute` of each cell that is not missing; once for each value, if they repeat. */
export function* eachValue<T = string>(cells: Expr, type: DType, compute: Compute<T>): Task<Expr> {
  return (yield* computed(cells, type, compute))[0];
}

/** The same for a function that gives `width` results, or null. */
export function columnsOfEach<T = string>(
  cells: Expr,
  type: DType,
  width: number,
  compute: Compute<T>,
): Task<Expr[]> {
  return computed(cells, type, compute, width);
}
