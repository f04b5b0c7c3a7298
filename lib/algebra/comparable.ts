// Brings the operands of a comparison to one type that the kernels take, without losing exactness.
import {
  type CategoryType,
  INT32,
  INT64,
  isInteger,
  isNumeric,
  sameType,
  UINT64,
} from '../types/dtype.js';
import { cast, commonTypeOf, decategorize, suited, toCategory } from './cast.js';
import { convert } from './convert.js';
import { decimalLiteral } from './decimals.js';
import type { Expr } from './expr.js';
import { type Comparison, compare, ifElse, isNull, numericType, unsupported } from './functions.js';
import { comparableObjects, refuseUnordered } from './object-arithmetic.js';
import { literal, retype } from './primitives.js';
import { refuseWhere } from './refuse.js';
import { parsedTimes } from './text.js';

type Pair = readonly [Expr, Expr];

/** Where the signed one is negative it is the smaller, so the pair there becomes 0 and 1. */
function acrossSigns(signed: Expr, unsigned: Expr): Pair {
  const negative = compare('lt', signed, literal(0));
  const one = ifElse(compare('ge', unsigned, literal(0)), literal(1, UINT64), unsigned);
  return [cast(ifElse(negative, literal(0), signed), UINT64), ifElse(negative, one, unsigned)];
}

function numbers(a: Expr, b: Expr): Pair {
  const common = numericType([a, b]);
  if (common.kind === 'float' && isInteger(a.type) && isInteger(b.type)) {
    if (a.type.kind === 'int') return acrossSigns(a, b);
    const [y, x] = acrossSigns(b, a);
    return [x, y];
  }
  const narrow = isInteger(common) && common.bits < 64;
  const type = narrow ? (common.name === 'uint32' ? INT64 : INT32) : common;
  return [cast(a, type), cast(b, type)];
}

/** An operand as codes of an ordered categorical: a category, or a column with the same ones. */
function codesOf(fn: Comparison, operand: Expr, column: Expr, type: CategoryType): Expr {
  const own = operand.type;
  const related = own.kind === 'category' ? own.ordered : operand.rows === null;
  if (!type.ordered || !related) throw unsupported(fn, column, operand);
  if (own.kind !== 'category') return retype(toCategory(operand, type));
  const codes = retype(operand);
  if (sameType(own, type)) return codes;
  const moved = ifElse(
    compare('ge', codes, literal(0)),
    compare('ne', retype(cast(operand, type)), codes),
    literal(false),
  );
  const message =
    'categoricals can be ordered against each other only if they have the same categories';
  return refuseWhere(moved, codes, { message, culprit: codes, dtype: true });
}

/** Text beside a time, and a constant beside a decimal, are read as one. */
function readLike(fn: Comparison, operand: Expr, { type }: Expr): Expr {
  if (type.kind === 'decimal' && operand.op === 'literal')
    return decimalLiteral(operand.value, type) ?? operand;
  if (operand.op === 'literal' || operand.type.kind !== 'str') return suited(operand, type);
  if (type.kind === 'datetime')
    return fn === 'eq' ? parsedTimes(operand, type) : convert(operand, type);
  return type.kind === 'decimal' ? cast(operand, type) : operand;
}

export function comparableOperands(fn: Comparison, left: Expr, right: Expr): Pair {
  const ordering = fn !== 'eq' && !isNull(left) && !isNull(right);
  const column = [left, right].find(({ type }) => type.kind === 'category');
  if (column?.type.kind === 'category') {
    const { type } = column;
    if (ordering) return [codesOf(fn, left, column, type), codesOf(fn, right, column, type)];
    if (sameType(left.type, right.type)) return [retype(left), retype(right)];
    return comparableOperands(fn, decategorize(left), decategorize(right));
  }
  const [a, b] = [readLike(fn, left, right), readLike(fn, right, left)];
  if (isNumeric(a.type) && isNumeric(b.type)) return numbers(a, b);
  const type = commonTypeOf([a, b]);
  if (isNumeric(type)) return numbers(cast(a, type), cast(b, type));
  if (type.kind !== 'object') return [cast(a, type), cast(b, type)];
  if (ordering && a.type.kind !== 'object' && b.type.kind !== 'object') throw unsupported(fn, a, b);
  const [x, y] = [a, b].map(comparableObjects);
  return [ordering ? refuseUnordered(x, y) : x, y];
}
