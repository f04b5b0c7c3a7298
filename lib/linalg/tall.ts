// QR of a matrix with many rows. R comes from a tree of small Householder QRs, in one pass. Q is
// never stored: it is the rows divided by R, and by further triangles that mend the rounding.
import type { Matrix } from 'ml-matrix';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { callAcross, whole } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import { pack, singleColumns, widthOf } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { FLOAT64 } from '../types/dtype.js';
import { draws } from '../verbs/sample.js';
import { library, matrixOf, scaleOf } from './dense.js';

/** Each pass takes some fifteen digits off the condition number. */
const MOST_PASSES = 6;

export function triangleOf(runs: readonly Expr[]): Task<Matrix> {
  const side = widthOf(runs);
  return matrixOf([whole({ kind: 'triangle' }, FLOAT64, tableRows(side), runs, side)]);
}

/** A small matrix with the same singular values and right vectors. */
export function reduced(runs: readonly Expr[], height: number): Task<Matrix> {
  return height > widthOf(runs) ? triangleOf(runs) : matrixOf(runs);
}

/** The columns that those before them span, to within rounding. */
function dependentColumns(triangle: Matrix): number[] {
  const basis: Matrix[] = [];
  const dependent: number[] = [];
  for (let j = 0; j < triangle.columns; j++) {
    const rest = triangle.getColumnVector(j).mul(scaleOf(triangle.getColumn(j)));
    const length = rest.norm();
    // Twice, since once leaves rounding that is large beside a small remainder.
    for (const unit of [...basis, ...basis]) rest.sub(unit.clone().mul(unit.dot(rest)));
    if (rest.norm() > 64 * Number.EPSILON * length) basis.push(rest.div(rest.norm()));
    else dependent.push(j);
  }
  return dependent;
}

/** Random columns stand in for dependent ones, so that Q has full rank whatever the matrix has. */
function completed(runs: readonly Expr[], dependent: readonly number[]): readonly Expr[] {
  if (dependent.length === 0) return runs;
  return singleColumns(runs).map((run, j) => (dependent.includes(j) ? draws(rowsOf(run), j) : run));
}

function divided(block: Expr, triangle: Matrix): Expr {
  return callAcross('overTriangle', FLOAT64, block.width, [block], {
    triangle: triangle.to1DArray(),
  });
}

export interface Factors {
  readonly r: Matrix;
  /** Q, as one block, from the same runs. */
  basisOf(runs: readonly Expr[]): Expr;
}

/** `runs` have at least as many rows as columns. */
export function* factorize(runs: readonly Expr[]): Task<Factors> {
  const { Matrix } = library();
  let r = yield* triangleOf(runs);
  const last = r.rows - 1;
  const dependent = dependentColumns(r);
  const triangles = [r];
  if (dependent.length > 0) {
    const columns = singleColumns(runs);
    const both = yield* triangleOf([
      ...completed(runs, dependent),
      ...dependent.map((j) => columns[j]),
    ]);
    triangles[0] = both.subMatrix(0, last, 0, last);
    r = triangles[0].clone();
    dependent.forEach((j, k) => {
      for (let i = 0; i <= j; i++) r.set(i, j, i < j ? both.get(i, last + 1 + k) : 0);
    });
  }
  const basisOf = (cells: readonly Expr[]): Expr =>
    triangles.reduce(divided, pack(completed(cells, dependent)));
  while (triangles.length < MOST_PASSES) {
    const mend = yield* triangleOf([basisOf(runs)]);
    triangles.push(mend);
    r = mend.mmul(r);
    if (Matrix.eye(r.rows).sub(mend).norm() < 0.5) break;
  }
  return { r, basisOf };
}
