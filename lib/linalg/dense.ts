// Small matrices, in JavaScript. ml-matrix decomposes them, and loads on first use.
import { createRequire } from 'node:module';
import type { LuDecomposition, Matrix } from 'ml-matrix';
import type { Expr } from '../algebra/expr.js';
import { type Frame, newFrame } from '../algebra/frame.js';
import type { Labels } from '../algebra/labels.js';
import { stored, zip } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import { pack } from '../algebra/runs.js';
import { encodeColumn } from '../columns/encode.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { read } from '../planner/look.js';
import { FLOAT64 } from '../types/dtype.js';

export function library(): typeof import('ml-matrix') {
  return createRequire(import.meta.url)('ml-matrix');
}

/** The cells of some runs of floats. */
export function* matrixOf(runs: readonly Expr[]): Task<Matrix> {
  const block = pack(runs);
  const [cells] = (yield* read([block])) as number[][];
  if (!cells.every(Number.isFinite))
    throw new ValueError('expected numbers whose products fit a float64, found larger ones');
  return library().Matrix.from1DArray(cells.length / block.width, block.width, cells);
}

/** With the default index, unless `index` is given. */
export function frameOf(matrix: Matrix, labels: Labels, index?: Labels): Frame {
  const [rows, width] = [tableRows(matrix.rows), matrix.columns];
  const cells = encodeColumn(matrix.to1DArray(), FLOAT64, width);
  const frame = newFrame(rows, [stored(rows, cells, FLOAT64, width)], labels);
  if (!index) return frame;
  return {
    ...frame,
    index: index.levels.map((level) => zip(rows, level)),
    indexNames: index.names,
  };
}

/** The power of two that brings the largest of some numbers near 1. Scaling by it rounds nothing. */
export function scaleOf(cells: readonly number[]): number {
  const largest = cells.reduce((most, cell) => Math.max(most, Math.abs(cell)), 0);
  return largest === 0 ? 1 : 2 ** -Math.max(Math.floor(Math.log2(largest)), -1023);
}

export interface Singular {
  readonly u: Matrix;
  readonly s: number[];
  readonly v: Matrix;
}

/** The reduced decomposition. The largest entry of each column of `v` is positive. */
export function singular(matrix: Matrix): Singular {
  const scale = scaleOf(matrix.to1DArray());
  const found = new (library().SVD)(matrix.clone().mul(scale), { autoTranspose: true });
  const { leftSingularVectors: u, rightSingularVectors: v } = found;
  for (let j = 0; j < v.columns; j++) {
    const largest = v.getColumn(j).reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
    if (largest < 0) for (const side of [u, v]) side.mulColumn(j, -1);
  }
  return { u, s: found.diagonal.map((value) => value / scale), v };
}

/** By the 1-norm. A pivot would not do: all may be large in a matrix that is singular. */
function conditionOf(a: Matrix, factors: LuDecomposition): number {
  const norm = (matrix: Matrix): number => Math.max(...matrix.clone().abs().sum('column'));
  return norm(a) * norm(factors.solve(library().Matrix.eye(a.rows)));
}

/** The `x` of `a x = b`. Rows and columns are scaled first, so that units do not make `a` look singular. */
export function solution(method: string, a: Matrix, b: Matrix): Matrix {
  const byRow = a.to2DArray().map(scaleOf);
  const scaled = a.clone().mulColumnVector(byRow);
  const byColumn = scaled.transpose().to2DArray().map(scaleOf);
  const factors = new (library().LU)(scaled.mulRowVector(byColumn));
  if (factors.isSingular() || !(conditionOf(scaled, factors) < 1 / (4 * Number.EPSILON))) {
    throw new ValueError(
      `${method}: the matrix is singular: a column is a combination of others, to within rounding. lstsq gives the nearest solution.`,
    );
  }
  return factors.solve(b.clone().mulColumnVector(byRow)).mulColumnVector(byColumn);
}
