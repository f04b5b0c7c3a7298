// The work on cells that only JavaScript can do: patterns, mostly.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { NO_LABELS, newFrame } from '../../algebra/frame.js';
import { columnOf, valuesOf } from '../../algebra/in-memory.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { maskSlice } from '../../algebra/operators/mask.js';
import { gather, groupIds, scripted, stored } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import { encodeColumn } from '../../columns/encode.js';
import type { Column } from '../../engine/addon.js';
import { inSlices } from '../../engine/in-slices.js';
import { perform, type Task } from '../../engine/task.js';
import { MemoryError, ValueError } from '../../errors.js';
import { collect, lengthOf, materialize } from '../../planner/look.js';
import type { DType } from '../../types/dtype.js';

/** Values that JavaScript holds at once. */
const BATCH = 8192;
/** Values between two chances to pause. */
const STRIDE = 64;
/** The first rows, which tell whether a column is repetitive. */
const SAMPLE = 65_536;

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
    // V8 compiles a pattern only when it is first run.
    if (cause instanceof SyntaxError) throw new ValueError('the pattern is too large', { cause });
    if (!(cause instanceof RangeError)) throw cause;
    throw new MemoryError(`a cell is too large for JavaScript: ${cause.message}`, { cause });
  }
}

interface Work<T> {
  readonly compute: Compute<T>;
  readonly type: DType;
  readonly width?: number;
}

/** Arrays of `width` cells, or nulls, as the cells of a block. */
function rowByRow(rows: readonly unknown[], width: number): unknown[] {
  const cells = new Array<unknown>(rows.length * width);
  for (let i = 0; i < rows.length; i++)
    for (let j = 0; j < width; j++) cells[i * width + j] = (rows[i] as unknown[] | null)?.[j];
  return cells;
}

/** The results for each batch of some cells in memory. */
function* batches<T>(cells: Expr, { compute, type, width }: Work<T>) {
  const total = rowsOf(cells).length as number;
  const made: Expr[] = [];
  for (let first = 0; first < total || made.length === 0; first += BATCH) {
    const results = valuesOf(cells, first, Math.min(BATCH, total - first));
    for (let at = 0; at < results.length; at += STRIDE) {
      computeRange(results, at, Math.min(at + STRIDE, results.length), compute);
      yield (first + at) / total;
    }
    const column = encodeColumn(width ? rowByRow(results, width) : results, type, width);
    made.push(stored(tableRows(results.length), column, type, width));
  }
  return made;
}

function* computed<T>(cells: Expr, work: Work<T>): Task<Column> {
  const repetitive = yield* isRepetitive(cells);
  const [values] = yield* materialize(repetitive ? groupby([cells]).keys : [cells]);
  const made = yield* perform(inSlices(() => batches(values, work), rowsOf(values).length));
  const all = concatenation(made.map(rowsOf)).stack(made);
  const results = repetitive ? gather(all, groupIds([cells])) : all;
  const [{ columns }] = yield* collect([newFrame(rowsOf(results), [results], NO_LABELS)]);
  return columnOf(columns[0] as Expr<'stored'>);
}

/**
 * `compute` of each cell that is not missing; once for each value, if they repeat.
 * @param width The number of columns, if `compute` gives an array with a cell for each.
 */
export function eachValue<T = string>(
  cells: Expr,
  type: DType,
  compute: Compute<T>,
  width?: number,
): Expr {
  const from = cells.type;
  const script = (column: Column): Task<Column> =>
    computed(stored(tableRows(column.rows), column, from), { compute, type, width });
  return scripted(script, type, cells, width);
}
