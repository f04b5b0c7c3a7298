// Functions of each cell, with their typing rules. Operands are over the same rows, or constants.
import { DTypeError } from '../errors.js';
import {
  BOOL,
  type DType,
  INT32,
  INT64,
  isInteger,
  isNumeric,
  OBJECT,
  sameType,
} from '../types/dtype.js';
import { arithmeticType, fractionType } from '../types/promote.js';
import { cast, commonTypeOf, decategorize, unify } from './cast.js';
import type { Expr } from './expr.js';
import { isComplete } from './in-memory.js';
import { call, literal, over } from './primitives.js';

export type Arithmetic = 'add' | 'sub' | 'mul' | 'div' | 'floordiv' | 'mod' | 'pow';
export type Comparison = 'eq' | 'ne' | 'lt' | 'le' | 'gt' | 'ge';
export type Logical = 'and' | 'or' | 'xor';
export type MathFunction =
  'sqrt' | 'exp' | 'log' | 'log2' | 'log10' | 'log1p' | 'sin' | 'cos' | 'tan';

export function unsupported(fn: string, ...operands: readonly Expr[]): DTypeError {
  return new DTypeError(
    `${fn} is not defined for ${operands.map(({ type }) => type.name).join(' and ')}`,
  );
}

/** Booleans count as 0 and 1 beside numbers. */
function numericType(operands: readonly Expr[]): DType {
  return commonTypeOf(
    operands.map((expr) => (expr.type.kind === 'bool' ? cast(expr, INT32) : expr)),
  );
}

function isNull(expr: Expr): boolean {
  return expr.op === 'literal' && expr.value === null;
}

export function arithmetic(fn: Arithmetic, a: Expr, b: Expr): Expr {
  if (!isNumeric(a.type) || !isNumeric(b.type)) throw unsupported(fn, a, b);
  const common = numericType([a, b]);
  const type = fn === 'div' ? fractionType(common) : arithmeticType(common);
  return call(fn, type, [cast(a, type), cast(b, type)]);
}

/** The type in which two operands are compared. */
function comparisonType(fn: Comparison, a: Expr, b: Expr): DType {
  const type = isNumeric(a.type) && isNumeric(b.type) ? numericType([a, b]) : commonTypeOf([a, b]);
  if (type.kind === 'bool') return INT32;
  if (isInteger(type) && type.bits < 64) return type.name === 'uint32' ? INT64 : INT32;
  if (fn === 'eq' || fn === 'ne' || isNull(a) || isNull(b)) return type;
  const unrelated = type === OBJECT && a.type !== OBJECT && b.type !== OBJECT;
  if (unrelated || (type.kind === 'category' && !type.ordered)) throw unsupported(fn, a, b);
  return type;
}

/** False where either operand is missing, and for `ne` true. Unrelated types are never equal. */
export function compare(fn: Comparison, a: Expr, b: Expr): Expr {
  if (fn === 'ne') return not(compare('eq', a, b));
  if (!sameType(a.type, b.type) && [a, b].some(({ type }) => type.kind === 'category')) {
    return compare(fn, decategorize(a), decategorize(b));
  }
  const type = comparisonType(fn, a, b);
  const operands = [cast(a, type), cast(b, type)];
  if (fn === 'gt' || fn === 'ge') return call(fn === 'gt' ? 'lt' : 'le', BOOL, operands.reverse());
  return call(fn, BOOL, operands);
}

/** Three-valued on booleans, and bitwise on integers. */
export function logical(fn: Logical, a: Expr, b: Expr): Expr {
  const common = commonTypeOf([a, b]);
  if (common.kind !== 'bool' && !isInteger(common)) throw unsupported(fn, a, b);
  const type = common.kind === 'bool' ? BOOL : arithmeticType(common);
  return cast(call(fn, type, [cast(a, type), cast(b, type)]), common);
}

export function not(expr: Expr): Expr {
  if (expr.type.kind === 'bool') return call('not', BOOL, [expr]);
  if (!isInteger(expr.type)) throw unsupported('not', expr);
  const { kind, bits } = expr.type;
  return logical('xor', expr, literal(kind === 'int' ? -1 : 2n ** BigInt(bits) - 1n));
}

export function negate(expr: Expr): Expr {
  return expr.type.kind === 'bool' ? not(expr) : arithmetic('mul', expr, literal(-1));
}

export function math(fn: MathFunction, expr: Expr): Expr {
  if (!isNumeric(expr.type)) throw unsupported(fn, expr);
  const type = fractionType(expr.type);
  return call(fn, type, [cast(expr, type)]);
}

export function isna(expr: Expr): Expr {
  if (expr.rows && isComplete(expr)) return over(expr.rows, literal(false), expr.width);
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
