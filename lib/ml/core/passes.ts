// Passes over the rows, and functions of each row. Both take frames of finite floats.
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { reductionOf } from '../../algebra/operators/reduce.js';
import { callAcross, literal, over, whole } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import type { Pass } from '../../engine/learning.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { read } from '../../planner/look.js';
import { FLOAT64, INT32 } from '../../types/dtype.js';

export type Vector = readonly number[];
export type Matrix = readonly Vector[];

export const filled = (length: number, value = 0): number[] => new Array(length).fill(value);

/** Cuts a list into rows of `width`. */
export function inRows(cells: Vector, width: number): number[][] {
  return Array.from({ length: cells.length / width }, (_, i) =>
    cells.slice(i * width, (i + 1) * width),
  );
}

export function checkOverflow(model: string, cells: readonly unknown[]): number[] {
  if (cells.every(Number.isFinite)) return cells as number[];
  throw new ValueError(`${model}: the values are so large that their sums overflow. Scale them.`);
}

/** The `count` totals of one pass. */
export function* totals(columns: readonly Expr[], pass: Pass, count: number): Task<number[]> {
  const sums = whole({ kind: 'totals', ...pass }, FLOAT64, tableRows(1), columns, count);
  return (yield* read([sums]))[0].map((cell) => (cell as number | null) ?? Number.NaN);
}

/** The number of rows, which is not 0, and some statistics of each column. One pass. */
export function* summarize<Name extends 'mean' | 'var' | 'min' | 'max'>(
  model: string,
  { rows, columns }: Frame,
  ...names: Name[]
): Task<Record<Name, number[]> & { count: number }> {
  const { aggregate } = reductionOf(rows);
  const [[count], ...results] = yield* read([
    aggregate('count', [over(rows, literal(true))]),
    ...names.flatMap((name) => columns.map((run) => aggregate(name, [run], { ddof: 0 }))),
  ]);
  if (count === 0) throw new ValueError(`${model}: expected at least one row, found none`);
  const lists = inRows(checkOverflow(model, results.flat()), results.flat().length / names.length);
  return { count, ...Object.fromEntries(names.map((name, i) => [name, lists[i]])) } as never;
}

/** The sums of products of every two columns, about their means. */
export function* scatterOf(model: string, x: Frame, count: number, mean: Vector): Task<number[][]> {
  const side = mean.length + 1;
  const cells = yield* totals(x.columns, { pass: 'moments', origin: mean }, side * side);
  const lower = inRows(checkOverflow(model, cells), side);
  // What is left in these is the rounding of the means.
  const sums = lower[side - 1];
  return mean.map((_, i) =>
    mean.map((_, j) => lower[Math.max(i, j)][Math.min(i, j)] - (sums[i] * sums[j]) / count),
  );
}

/** A block with a column for each of `vectors`: its product with the row less `origin`, plus an offset. */
export function project(x: Frame, vectors: Matrix, offsets?: Vector, origin?: Vector): Expr {
  return callAcross('project', FLOAT64, vectors.length, x.columns, {
    weights: vectors.flatMap((vector, i) => [...vector, offsets?.[i] ?? 0]),
    origin: origin ?? filled(x.labels.length),
  });
}

/** A block of the squared distances to each center, whose axes `scales` may weigh. */
export function distances(x: Frame, centers: Matrix, scales?: Matrix): Expr {
  const params = { centers: centers.flat(), scales: scales?.flat() };
  return callAcross('distances', FLOAT64, centers.length, x.columns, params);
}

export function nearestCenter(x: Frame, centers: Matrix): Expr {
  return callAcross('nearestCenter', INT32, 1, x.columns, { centers: centers.flat() });
}

/** The squared distance to the nearest center. */
export function leastDistance(x: Frame, centers: Matrix): Expr {
  const params = { centers: centers.flat(), distance: true };
  return callAcross('nearestCenter', FLOAT64, 1, x.columns, params);
}
