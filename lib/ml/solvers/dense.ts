// Small dense problems, which go to ml-matrix.
import { CholeskyDecomposition, Matrix as Dense, EigenvalueDecomposition } from 'ml-matrix';
import type { Matrix, Vector } from '../core/passes.js';

export const dot = (a: Vector, b: Vector): number => a.reduce((sum, x, i) => sum + x * b[i], 0);

export const sum = (a: Vector): number => a.reduce((total, x) => total + x, 0);

/** `a + factor * b` */
export const plus = (a: Vector, factor: number, b: Vector): number[] =>
  a.map((x, i) => x + factor * b[i]);

export const largest = (a: Vector): number => a.reduce((most, x) => Math.max(most, Math.abs(x)), 0);

/** Of a symmetric matrix, the largest value first. */
export function eigen(matrix: Matrix): { values: number[]; vectors: number[][] } {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(matrix as number[][], {
    assumeSymmetric: true,
  });
  return {
    values: realEigenvalues.toReversed(),
    vectors: eigenvectorMatrix.transpose().to2DArray().reverse(),
  };
}

/** Solves a symmetric system, with as little added to its diagonal as makes it positive definite. */
export function solveDamped(matrix: Matrix, right: Vector): number[] {
  const scale = largest(matrix.map((row, i) => row[i])) || 1;
  for (let damping = 1e-12 * scale; damping < 1e3 * scale; damping *= 100) {
    const damped = matrix.map((row, i) => row.with(i, row[i] + damping));
    const factors = new CholeskyDecomposition(damped);
    if (factors.isPositiveDefinite()) return factors.solve(Dense.columnVector(right)).to1DArray();
  }
  return right.map((x) => x / scale);
}
