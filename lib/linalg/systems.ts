import type { Matrix } from 'ml-matrix';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { zip } from '../algebra/primitives.js';
import {
  frameArgument,
  type MatrixLike,
  seriesArgument,
  type VectorLike,
} from '../api/data-arguments.js';
import { DataFrame } from '../api/dataframe.js';
import { CONTROL, type CollectOptions } from '../api/execution.js';
import { type NDFrame, wrap } from '../api/labelled.js';
import { orAbsent, parseOptions, satisfying } from '../api/options.js';
import type { Series } from '../api/series.js';
import { type Control, runAsync, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { rowLabelsOf } from '../planner/look.js';
import { Recipe } from '../planner/recipe.js';
import { isList } from '../values/value.js';
import { frameOf, library, matrixOf, singular, solution } from './dense.js';
import { asFloats, asSeries, type Floats, type Operand, operandOf } from './operands.js';
import { triangleOf } from './tall.js';

/** A Series for a vector on the right side, and a DataFrame for a matrix. */
type Solved<B> = B extends VectorLike ? Series<number> : Floats;

interface System {
  readonly left: Operand;
  /** Over the rows of the left. */
  readonly right: readonly Expr[];
  /** Gives a solution the labels of both sides' columns. */
  labelled(x: Matrix): NDFrame;
}

function withSystem<T>(
  method: string,
  [a, b]: readonly unknown[],
  control: Control,
  use: (system: System) => Task<T>,
): Promise<T> {
  const isMatrix = b instanceof DataFrame || (Array.isArray(b) && isList(b[0]));
  const sides = [
    frameArgument(method, 'a', a),
    (isMatrix ? frameArgument : seriesArgument)(method, 'b', b),
  ];
  function* onFrames(first: Frame, second: Frame): Task<T> {
    const [left, { runs, height }] = [
      yield* operandOf(method, first),
      yield* operandOf(method, second),
    ];
    if (height !== left.height)
      throw new ValueError(
        `${method}: expected ${left.height} rows in b, as in a, found ${height}`,
      );
    return yield* use({
      left,
      right: runs.map((run) => zip(first.rows, run)),
      labelled: (x) =>
        wrap(sides[1].constructor, Recipe.of(frameOf(x, second.labels, first.labels))),
    });
  }
  const recipes = sides.map(({ recipe }) => recipe);
  return runAsync(Recipe.look(recipes, onFrames), control);
}

function squareOf(method: string, { runs, height, width }: Operand): Task<Matrix> {
  if (height === width) return matrixOf(runs);
  throw new ValueError(
    `${method}: expected a square matrix, found ${height} x ${width}. lstsq takes any shape.`,
  );
}

/**
 * The `x` for which `a.dot(x)` is `b`, whose rows are matched by position. It is labelled by the
 * columns of `a`. A singular matrix is an error.
 * @example (await linalg.solve(new sb.DataFrame({ x: [1, 1], y: [1, -1] }), [3, 1])).toArray() // [2, 1]
 */
export async function solve<B extends VectorLike | MatrixLike>(
  a: MatrixLike,
  b: B,
  options?: CollectOptions,
): Promise<Solved<B>> {
  return withSystem('solve', [a, b], parseOptions('solve', options, CONTROL), function* (system) {
    const [left, right] = [yield* squareOf('solve', system.left), yield* matrixOf(system.right)];
    return system.labelled(solution('solve', left, right)) as Solved<B>;
  });
}

function* inverseOf(frame: Frame): Task<Floats> {
  const matrix = yield* squareOf('inv', yield* operandOf('inv', frame));
  const inverse = solution('inv', matrix, library().Matrix.eye(matrix.rows));
  return asFloats(inverse, yield* rowLabelsOf(frame), frame.labels);
}

/**
 * The inverse, with the labels of the two axes swapped. A singular matrix is an error.
 * @example (await linalg.inv([[2, 1], [1, 1]])).values // [[1, -1], [-1, 2]]
 */
export async function inv(a: MatrixLike, options?: CollectOptions): Promise<Floats> {
  const control = parseOptions('inv', options, CONTROL);
  return runAsync(Recipe.look([frameArgument('inv', 'a', a).recipe], inverseOf), control);
}

/** The four results of NumPy's `lstsq`. */
export interface LstsqResult<X> {
  /** Labelled by the columns of `a`. Of several that fit as well, the shortest. */
  x: X;
  /** Each column's sum of squares. Empty unless `a` has full rank, and more rows than columns. */
  residuals: number[];
  rank: number;
  /** The singular values of `a`. */
  s: Series<number>;
}

/** The triangle of both sides together holds R, Qᵀb and, below that, what is left of b. */
function* leastSquares(
  { left, right, labelled }: System,
  rcond?: number,
): Task<LstsqResult<NDFrame>> {
  const { runs, height, width } = left;
  const both = yield* (height > width ? triangleOf : matrixOf)([...runs, ...right]);
  const [side, end] = [Math.min(height, width), both.columns - 1];
  const { u, s, v } = singular(both.subMatrix(0, side - 1, 0, width - 1));
  const cutoff = s[0] * (rcond ?? Number.EPSILON * Math.max(height, width));
  const rank = s.filter((value) => value > cutoff).length;
  const turned = u.transpose().mmul(both.subMatrix(0, side - 1, width, end));
  const x = v.mmul(turned.divColumnVector(s.map((value, i) => (i < rank ? value : Infinity))));
  const rest = rank === width && height > width && both.subMatrix(width, end, width, end);
  return { x: labelled(x), residuals: rest ? rest.pow(2).sum('column') : [], rank, s: asSeries(s) };
}

/**
 * The `x` that brings `a.dot(x)` nearest to `b`, whose rows are matched by position. Singular
 * values up to `rcond` times the largest count as zero.
 * @example (await linalg.lstsq(new sb.DataFrame({ one: [1, 1, 1] }), [1, 2, 6])).x.round(9).toArray() // [3]
 */
export async function lstsq<B extends VectorLike | MatrixLike>(
  a: MatrixLike,
  b: B,
  options?: CollectOptions & { rcond?: number | null },
): Promise<LstsqResult<Solved<B>>> {
  const isRatio = (value: unknown) => typeof value === 'number' && value >= 0;
  const { rcond, ...control } = parseOptions('lstsq', options, {
    ...CONTROL,
    rcond: orAbsent(satisfying<number>('a number that is not negative', isRatio)),
  });
  const found = await withSystem('lstsq', [a, b], control, (system) => leastSquares(system, rcond));
  return found as LstsqResult<Solved<B>>;
}
