import type { Expr } from '../algebra/expr.js';
import { type Frame, withColumns } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { zip } from '../algebra/primitives.js';
import { sliceRuns } from '../algebra/runs.js';
import { frameArgument, type MatrixLike } from '../api/data-arguments.js';
import { DataFrame } from '../api/dataframe.js';
import { CONTROL, type CollectOptions } from '../api/execution.js';
import { aFlag, oneOf, parseOptions, satisfying } from '../api/options.js';
import type { Series } from '../api/series.js';
import { runAsync, type Task } from '../engine/task.js';
import { Recipe } from '../planner/recipe.js';
import { byRows } from '../verbs/dot.js';
import { finiteFloats } from '../verbs/finite.js';
import { frameOf, matrixOf, singular } from './dense.js';
import { asFloats, asSeries, type Floats, operandOf } from './operands.js';
import { factorize, reduced } from './tall.js';

/** The factor that has a row for each of the matrix's. It is lazy, and keeps their labels. */
function tallFactor(a: DataFrame, method: string, blockOf: (runs: Expr[], frame: Frame) => Expr) {
  return a.deriveAs<Floats>(DataFrame, (frame) => {
    const block = blockOf(finiteFloats(method, frame), frame);
    return withColumns(frame, [block], Labels.range(block.width));
  });
}

function* qrOf(
  a: DataFrame,
  frame: Frame,
  onlyR: boolean,
): Task<Floats | { q: Floats; r: Floats }> {
  const { runs, height, width } = yield* operandOf('qr', frame);
  const side = Math.min(height, width);
  const leading = (cells: readonly Expr[]): Expr[] => sliceRuns(cells, 0, side);
  const { r: square, basisOf } = yield* factorize(leading(runs));
  let cells = square;
  if (width > side) {
    cells = (yield* matrixOf([basisOf(leading(runs))])).transpose().mmul(yield* matrixOf(runs));
    cells.setSubMatrix(square, 0, 0);
  }
  const r = asFloats(cells, frame.labels);
  return onlyR ? r : { q: tallFactor(a, 'qr', (all) => basisOf(leading(all))), r };
}

/**
 * The reduced QR decomposition. `q` is lazy and has the rows' labels; `r` has the columns' labels,
 * and no negative cell on its diagonal.
 * @example (await linalg.qr(new sb.DataFrame({ a: [3, 4] }))).r.values // [[5]]
 */
export function qr(
  a: MatrixLike,
  options?: CollectOptions & { mode?: 'reduced' },
): Promise<{ q: Floats; r: Floats }>;
/** Only `r`. */
export function qr(a: MatrixLike, options: CollectOptions & { mode: 'r' }): Promise<Floats>;
export async function qr(a: MatrixLike, options?: unknown): Promise<unknown> {
  const { mode, ...control } = parseOptions('qr', options, {
    ...CONTROL,
    mode: oneOf(['reduced', 'r'], 'reduced'),
  });
  const matrix = frameArgument('qr', 'a', a);
  return runAsync(
    Recipe.look([matrix.recipe], (frame) => qrOf(matrix, frame, mode === 'r')),
    control,
  );
}

/** A matrix as `u`, times the diagonal `s`, times `vh`. */
export interface SvdResult {
  /** Lazy, with the labels of the matrix's rows. */
  u: Floats;
  /** From the largest down. */
  s: Series<number>;
  /** With the labels of the matrix's columns. The largest cell of each row is positive. */
  vh: Floats;
}

function* svdOf(a: DataFrame, frame: Frame, computeUv: boolean): Task<SvdResult | Series<number>> {
  const operand = yield* operandOf('svd', frame);
  if (!computeUv) return asSeries(singular(yield* reduced(operand.runs, operand.height)).s);
  const factors = operand.height > operand.width ? yield* factorize(operand.runs) : undefined;
  const { u, s, v } = singular(factors?.r ?? (yield* matrixOf(operand.runs)));
  const turn = frameOf(u, Labels.range(s.length));
  return {
    u: tallFactor(a, 'svd', (runs, own) =>
      factors
        ? byRows(withColumns(own, [factors.basisOf(runs)]), turn)
        : zip(own.rows, turn.columns[0]),
    ),
    s: asSeries(s),
    vh: asFloats(v.transpose(), frame.labels),
  };
}

/**
 * The reduced singular value decomposition: NumPy's, with `full_matrices=False`.
 * @example (await linalg.svd(new sb.DataFrame({ a: [3, 0, 0], b: [0, 4, 0] }))).s.toArray() // [4, 3]
 */
export function svd(
  a: MatrixLike,
  options?: CollectOptions & { fullMatrices?: false; computeUv?: true },
): Promise<SvdResult>;
/** Only the singular values, which take fewer passes. */
export function svd(
  a: MatrixLike,
  options: CollectOptions & { fullMatrices?: false; computeUv: false },
): Promise<Series<number>>;
export async function svd(a: MatrixLike, options?: unknown): Promise<unknown> {
  const { computeUv, engine, signal, onProgress } = parseOptions('svd', options, {
    ...CONTROL,
    computeUv: aFlag(true),
    fullMatrices: satisfying('false, as only the reduced form is built', (it) => it === false),
  });
  const matrix = frameArgument('svd', 'a', a);
  return runAsync(
    Recipe.look([matrix.recipe], (frame) => svdOf(matrix, frame, computeUv)),
    { engine, signal, onProgress },
  );
}
