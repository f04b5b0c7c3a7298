// Functions of each cell, with their typing rules. Operands are over the same rows, or constants.

import { DTypeError } from '../errors.js';
import {
  BOOL,
  type DType,
  FLOAT64,
  INT32,
  INT64,
  isInteger,
  isNumeric,
  isTemporal,
  STR,
} from '../types/dtype.js';
import { arithmeticType, fractionType } from '../types/promote.js';
import { cast, commonTypeOf, unify } from './cast.js';
import { comparableOperands } from './comparable.js';
import type { Expr } from './expr.js';
import { objectArithmetic } from './object-arithmetic.js';
import { offsetArithmetic } from './offsets.js';
import { periodArithmetic } from './periods.js';
import { call, literal } from './primitives.js';
import { timeArithmetic } from './time-arithmetic.js';

export type Arithmetic = 'add' | 'sub' | 'mul' | 'div' | 'floordiv' | 'mod' | 'pow';
export type Comparison = 'eq' | 'ne' | 'lt' | 'le' | 'gt' | 'ge';
export type Logical = 'and' | 'or' | 'xor';
export const MATH_FUNCTIONS = [
  ...['sqrt', 'exp', 'expm1', 'log', 'log2', 'log10', 'log1p', 'sin', 'cos', 'tan'],
  ...['sinh', 'cosh', 'tanh', 'arcsin', 'arccos', 'arctan', 'arcsinh', 'arccosh', 'arctanh'],
] as const;

export type MathFunction = (typeof MATH_FUNCTIONS)[number];

export function unsupported(fn: string, ...operands: readonly Expr[]): DTypeError {
  return new DTypeError(
    `${fn} is not defined for ${operands.map(({ type }) => type.name).join(' and ')}`,
  );
}

/** Booleans count as 0 and 1 beside numbers. */
export function numericType(operands: readonly Expr[]): DType {
  return commonTypeOf(
    operands.map((expr) => (expr.type.kind === 'bool' ? cast(expr, INT32) : expr)),
  );
}

export function isNull(expr: Expr): boolean {
  return expr.op === 'literal' && expr.value === null;
}

/** Decimals and objects are floats wherever they have no arithmetic of their own. */
export function asNumbers(expr: Expr): Expr {
  return expr.type.kind === 'decimal' || expr.type.kind === 'object' ? cast(expr, FLOAT64) : expr;
}

function textArithmetic(fn: Arithmetic, a: Expr, b: Expr): Expr {
  const [text, other] = a.type.kind === 'str' ? [a, b] : [b, a];
  if (fn === 'add' && (other.type.kind === 'str' || isNull(other)))
    return call('addText', STR, [cast(a, STR), cast(b, STR)]);
  if (fn === 'mul' && isInteger(other.type))
    return call('multiplyText', STR, [text, cast(other, INT64)]);
  throw unsupported(fn, a, b);
}

export function arithmetic(fn: Arithmetic, left: Expr, right: Expr): Expr {
  const kinds = [left.type.kind, right.type.kind];
  if (kinds.includes('category')) throw unsupported(fn, left, right);
  if (kinds.includes('object'))
    return offsetArithmetic(fn, left, right) ?? objectArithmetic(fn, left, right);
  if (kinds.includes('period')) return periodArithmetic(fn, left, right);
  if (kinds.includes('str')) return textArithmetic(fn, left, right);
  if (isTemporal(left.type) || isTemporal(right.type)) return timeArithmetic(fn, left, right);
  const [a, b] = [left, right].map(asNumbers);
  const common = numericType([a, b]);
  // No integer is a quotient by zero.
  const byZero = (fn === 'floordiv' || fn === 'mod') && b.op === 'literal' && b.value === 0;
  const type = fn === 'div' || byZero ? fractionType(common) : arithmeticType(common);
  const [x, y] = [cast(a, type), cast(b, type)];
  return fn === 'pow' ? power(x, y) : call(fn, type, [x, y]);
}

/** `1 ** x` and `x ** 0` are 1 even where `x` is missing. */
function power(base: Expr, exponent: Expr): Expr {
  const result = call('pow', base.type, [base, exponent]);
  const isOther = (expr: Expr, value: number): boolean =>
    expr.op === 'literal' && expr.value !== null && Number(expr.value) !== value;
  if (isOther(base, 1) || isOther(exponent, 0)) return result;
  const one = literal(1, base.type);
  const isOne = logical('or', compare('eq', base, one), compare('eq', exponent, literal(0)));
  return ifElse(isOne, one, result);
}

/** False where either operand is missing, and for `ne` true. Unrelated types are never equal. */
export function compare(fn: Comparison, a: Expr, b: Expr): Expr {
  if (fn === 'ne') return not(compare('eq', a, b));
  const [x, y] = comparableOperands(fn, a, b);
  if (fn === 'gt' || fn === 'ge') return call(fn === 'gt' ? 'lt' : 'le', BOOL, [y, x]);
  return call(fn, BOOL, [x, y]);
}

/** Three-valued on booleans, and bitwise on integers. Objects count as booleans. */
export function logical(fn: Logical, left: Expr, right: Expr): Expr {
  const [a, b] = [left, right].map((it) => (it.type.kind === 'object' ? cast(it, BOOL) : it));
  const flags = [a, b].filter(({ type }) => type.kind === 'bool').length;
  const mixed = flags === 1 && (isInteger(a.type) || isInteger(b.type));
  const common = mixed ? numericType([a, b]) : commonTypeOf([a, b]);
  if (common.kind !== 'bool' && !isInteger(common)) throw unsupported(fn, a, b);
  const type = common.kind === 'bool' ? BOOL : arithmeticType(common);
  return cast(call(fn, type, [cast(a, type), cast(b, type)]), mixed ? BOOL : common);
}

export function not(expr: Expr): Expr {
  if (expr.type.kind === 'bool' || expr.type.kind === 'object')
    return call('not', BOOL, [cast(expr, BOOL)]);
  if (!isInteger(expr.type)) throw unsupported('not', expr);
  const { kind, bits } = expr.type;
  return logical('xor', expr, literal(kind === 'int' ? -1 : 2n ** BigInt(bits) - 1n));
}

export function negate(expr: Expr): Expr {
  if (expr.type.kind === 'str') throw unsupported('neg', expr);
  if (expr.type.kind === 'bool') return not(expr);
  return arithmetic('mul', expr.type.kind === 'uint' ? cast(expr, INT64) : expr, literal(-1));
}

export function math(fn: MathFunction, cells: Expr): Expr {
  const expr = asNumbers(cells);
  if (!isNumeric(expr.type)) throw unsupported(fn, expr);
  const type = fractionType(expr.type);
  return call(fn, type, [cast(expr, type)]);
}

/** The angle of the point (x, y). */
export function arctan2(y: Expr, x: Expr): Expr {
  const sides = [y, x].map(asNumbers);
  if (!sides.every(({ type }) => isNumeric(type))) throw unsupported('arctan2', y, x);
  return call(
    'arctan2',
    FLOAT64,
    sides.map((side) => cast(side, FLOAT64)),
  );
}

export function isna(expr: Expr): Expr {
  return call('isna', BOOL, [expr]);
}

export function notna(expr: Expr): Expr {
  return not(isna(expr));
}

/** `yes` where `condition` is true, and `no` where it is false or missing, in their common type. */
export function ifElse(condition: Expr, yes: Expr, no: Expr): Expr {
  const choices = unify([yes, no]);
  return call('ifElse', choices[0].type, [condition, ...choices]);
}

/** `expr`, or where it is missing `fallback`, in their common type. */
export function coalesce(expr: Expr, fallback: Expr): Expr {
  const choices = unify([expr, fallback]);
  return call('coalesce', choices[0].type, choices);
}

/** Whether all of some conditions hold. There is at least one. */
export function allOf(conditions: readonly Expr[]): Expr {
  return conditions.reduce((a, b) => logical('and', a, b));
}
