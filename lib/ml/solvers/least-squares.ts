// Least squares by QR, which does not square the condition number as the normal equations do.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { library, singular } from '../../linalg/dense.js';
import { triangleOf } from '../../linalg/tall.js';
import { quote } from '../../values/describe.js';
import { shifted } from '../core/features.js';
import { filled, type Matrix, summarize, type Vector } from '../core/passes.js';
import { dot, largest } from './dense.js';

/** A spread of this share of the values' own size is no more than the rounding of their last digits. */
const ROUNDING = 1e-13;

interface Reduced {
  readonly count: number;
  /** The columns' means or, without an intercept, zeros. */
  readonly origin: Vector;
  /** The R of the columns less `origin`. */
  readonly triangle: Matrix;
}

export function* reduce(model: string, x: Frame, centered: boolean): Task<Reduced> {
  const { count, mean } = yield* summarize(model, x, 'mean');
  const origin = centered ? mean : filled(mean.length);
  return { count, origin, triangle: (yield* triangleOf(shifted(x, origin).columns)).to2DArray() };
}

/** Refuses columns that depend on one another, and names them. Those of `x` lead the triangle's. */
export function checkRank(model: string, x: Frame, reduced: Reduced, centered: boolean): void {
  const { count, origin, triangle } = reduced;
  const labels = x.labels.values;
  const refuse = (cause: string): never => {
    throw new ValueError(`${model}: the system is singular, because ${cause}`);
  };
  const needed = labels.length + Number(centered);
  if (count < needed) refuse(`${count} rows cannot settle ${needed} weights`);
  const scaled = labels.map((label, j) => {
    const column = labels.map((_, i) => triangle[i][j]);
    const spread = column.reduce((length, cell) => Math.hypot(length, cell), 0);
    const size = Math.hypot(spread, Math.sqrt(count) * origin[j]);
    if (spread <= ROUNDING * size) refuse(`column ${quote(label)} is constant. Drop it.`);
    return column.map((cell) => cell / size);
  });
  const { s, v } = singular(new (library().Matrix)(scaled).transpose());
  if (s[s.length - 1] > ROUNDING) return;
  const weakest = v.getColumn(s.length - 1);
  const bound = labels.filter((_, j) => Math.abs(weakest[j]) > 1e-4 * largest(weakest));
  refuse(
    `the columns ${quote(bound)} are linearly dependent. Drop one of them; OneHotEncoder takes { drop: 'first' }.`,
  );
}

export function* leastSquares(
  model: string,
  x: Frame,
  target: Expr,
  centered: boolean,
): Task<{ coef: number[]; intercept: number }> {
  const width = x.labels.length;
  const both = withColumns(x, [...x.columns, target], x.labels.append([null]));
  const reduced = yield* reduce(model, both, centered);
  checkRank(model, x, reduced, centered);
  const { origin, triangle } = reduced;
  const coef = filled(width);
  for (let j = width - 1; j >= 0; j--)
    coef[j] = (triangle[j][width] - dot(coef, triangle[j])) / triangle[j][j];
  return { coef, intercept: origin[width] - dot(coef, origin) };
}
