// Finding rows by position: `iloc`, `iat` and `take`.
import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { arithmetic, compare, ifElse, isna } from '../algebra/functions.js';
import { Labels } from '../algebra/labels.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { fromValues, literal } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { DTypeError, IndexError } from '../errors.js';
import { lengthOf, read } from '../planner/look.js';
import { INT64, isInteger } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { byPosition, isFrame } from './conform.js';
import { between, type Key, type Selection } from './selection.js';

function anInteger(value: unknown): number {
  if (typeof value === 'bigint' || Number.isInteger(value)) return Number(value);
  throw new DTypeError(
    `expected a position, which is an integer, found ${quote(value)}. For labels, use loc`,
  );
}

/** A position that may count from the end, as one from the start. */
export function positionAmong(length: number, given: unknown): number {
  const position = anInteger(given);
  if (position >= -length && position < length) return position < 0 ? position + length : position;
  throw new IndexError(`position ${position} is out of bounds for a length of ${length}`);
}

function* positionsAmong(length: number, items: Labels | Frame): Task<Expr> {
  if (items instanceof Labels) {
    return fromValues(
      items.values.map((item) => positionAmong(length, item)),
      INT64,
    );
  }
  const [given, ...others] = items.index;
  if (others.length > 0 || !isInteger(given.type)) {
    throw new DTypeError(`expected positions, which are integers, found ${given.type.name}`);
  }
  const positions = cast(given, INT64);
  const { aggregate } = reductionOf(items.rows);
  const [[least], [greatest], [hasGap]] = yield* read([
    aggregate('min', [positions]),
    aggregate('max', [positions]),
    aggregate('max', [isna(positions)]),
  ]);
  for (const extreme of hasGap ? [null] : least === null ? [] : [least, greatest]) {
    positionAmong(length, extreme);
  }
  const fromEnd = arithmetic('add', positions, literal(length));
  return (least as number) < 0
    ? ifElse(compare('lt', positions, literal(0)), fromEnd, positions)
    : positions;
}

export function* locatePositions(axis: Frame, key: Key): Task<Selection> {
  switch (key.kind) {
    case 'one': {
      const position = positionAmong(yield* lengthOf(axis.rows), key.value);
      return { places: between(position, position + 1), single: true };
    }
    case 'slice': {
      const { start, stop, step } = key.slice;
      const end = (value: unknown): number | null => (value === null ? null : anInteger(value));
      return { places: between(end(start), end(stop), step) };
    }
    case 'list': {
      const positions = yield* positionsAmong(yield* lengthOf(axis.rows), key.items);
      return { places: { by: 'positions', positions } };
    }
    case 'mask': {
      const mask = isFrame(key.mask) ? key.mask.columns[0] : key.mask;
      return { places: { by: 'mask', predicate: yield* byPosition(mask, axis) } };
    }
    case 'levels':
      throw new DTypeError('expected positions, found a tuple. For labels, use loc');
  }
}
