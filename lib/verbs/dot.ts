// Matrix products. A missing cell makes every sum that it is in missing.
import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import { type Frame, labelsFrame, withColumns, zipFrame } from '../algebra/frame.js';
import { arithmetic, notna } from '../algebra/functions.js';
import { lookup } from '../algebra/operators/join.js';
import { map } from '../algebra/operators/map.js';
import { reduce } from '../algebra/operators/reduce.js';
import { call, callAcross, gather, literal, over, whole, zip } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import { singleColumns } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf, read } from '../planner/look.js';
import { untransposed } from '../planner/untranspose.js';
import { FLOAT32, FLOAT64, INT64, isNumeric, STR } from '../types/dtype.js';
import { conform, holdsEverywhere, rowLabelsEqual } from './conform.js';
import { floatsOf } from './maths.js';
import { reduceAxis } from './reduce.js';
import { reducerNamed } from './reducers.js';
import { transposed } from './transpose.js';

/** A right side larger than this square leaves the cache, and a morsel has too few rows to repay that. */
const WIDE = 512;

/** Each morsel of the left is multiplied by all of the right. */
export function byRows(left: Frame, right: Frame): Expr {
  const width = right.labels.length;
  const panels = whole({ kind: 'panels' }, STR, tableRows(1), floatsOf(right, 'dot'));
  const runs = [...floatsOf(left, 'dot'), gather(panels, literal(0))];
  return callAcross('dot', FLOAT64, width, runs, { width });
}

/** Both sides as columns over the inner dimension, which the sink splits as suits their shape. */
function* byInner(left: Frame, right: Frame): Task<Expr> {
  const tall = untransposed(left) ?? (yield* transposed(left));
  const factors = floatsOf(tall, 'dot');
  const from = [...factors, ...floatsOf(zipFrame(right, tall.rows), 'dot')];
  return whole(
    { kind: 'gram', left: factors.length },
    FLOAT64,
    left.rows,
    from,
    right.labels.length,
  );
}

function* floatProduct(left: Frame, right: Frame): Task<Expr> {
  const [inner, width] = [left.labels.length, right.labels.length];
  const isLarge = inner * width > WIDE * WIDE;
  const height = isLarge ? yield* lengthOf(left.rows) : (left.rows.length ?? 0);
  return height > 0 && (isLarge || inner > 4 * height)
    ? yield* byInner(left, right)
    : byRows(left, right);
}

function* largestIn(frame: Frame): Task<number> {
  const source = untransposed(frame) ?? frame;
  const { columns } = reduce(source, (aggregate, run) =>
    aggregate('max', [call('abs', FLOAT64, [cast(run, FLOAT64)])]),
  );
  return (yield* read(columns)).flat().reduce((most: number, it) => Math.max(most, Number(it)), 0);
}

/** Floats are exact up to 2^53. Beyond it, each column is summed in integers, which is slower. */
function* integerProduct(left: Frame, right: Frame): Task<Expr[]> {
  const bound = (yield* largestIn(left)) * (yield* largestIn(right)) * left.labels.length;
  if (bound < 2 ** 53) return [cast(yield* floatProduct(left, right), INT64)];
  const tall = untransposed(left) ?? (yield* transposed(left));
  return singleColumns(zipFrame(right, tall.rows).columns).map((factor) => {
    const terms = map(tall, (run) => arithmetic('mul', run, factor));
    return zip(left.rows, reduceAxis(terms, 0, reducerNamed('sum', { skipna: false })).columns[0]);
  });
}

/** `right` has a row for each of `left`'s columns, by position. */
export function* multiply(left: Frame, right: Frame): Task<Frame> {
  const [inner, found] = [left.labels.length, yield* lengthOf(right.rows)];
  if (inner !== found)
    throw new ValueError(
      `dot: expected ${inner} rows on the right, one for each column on the left, found ${found}`,
    );
  const result = (columns: readonly Expr[]): Frame => withColumns(left, columns, right.labels);
  if (right.labels.length === 0) return result([]);
  if (inner === 0) return result([over(left.rows, literal(0, FLOAT64), right.labels.length)]);
  const types = [...left.columns, ...right.columns].map(({ type }) => type);
  if (types.every((type) => isNumeric(type) && type.kind !== 'float'))
    return result(yield* integerProduct(left, right));
  const type = types.every(({ name }) => name === 'float32') ? FLOAT32 : FLOAT64;
  return result([cast(yield* floatProduct(left, right), type)]);
}

/** `right`'s rows are matched with `left`'s columns by label. */
export function* dot(left: Frame, right: Frame): Task<Frame> {
  const inner = untransposed(left) ?? labelsFrame(left.labels);
  if (yield* rowLabelsEqual(inner, right)) return yield* multiply(left, right);
  const same =
    right.index.length === inner.index.length &&
    (yield* lengthOf(right.rows)) === left.labels.length &&
    (yield* holdsEverywhere(notna(lookup(right.index, inner.index).positions)));
  if (!same) {
    throw new ValueError(
      'dot: expected the row labels on the right to be the column labels on the left. To multiply by position, pass its values',
    );
  }
  return yield* multiply(left, yield* conform(right, inner));
}
