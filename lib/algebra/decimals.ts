// Decimals convert through text, which loses no digit; but arithmetic has a quicker way to floats.
import {
  type DecimalType,
  type DType,
  decimal,
  FLOAT64,
  INT64,
  isInteger,
  isNumeric,
  MOST_DIGITS,
  STR,
} from '../types/dtype.js';
import { decimalOf, digitCount } from '../values/decimal.js';
import { cast } from './cast.js';
import type { Expr } from './expr.js';
import { unsupported } from './functions.js';
import { call, literal } from './primitives.js';
import { refuseLost } from './refuse.js';
import { parsedNumbers } from './text.js';

/** Text, numbers or other decimals as decimals, rounded half away from zero. */
export function toDecimal(expr: Expr, type: DecimalType): Expr {
  const { kind } = expr.type;
  if (kind !== 'str' && kind !== 'decimal' && !isNumeric(expr.type))
    throw unsupported(`conversion to ${type.name}`, expr);
  const text = isNumeric(expr.type)
    ? call('printNumber', STR, [kind === 'bool' ? cast(expr, INT64) : expr])
    : cast(expr, STR);
  const { precision, scale } = type;
  return refuseLost(text, call('parseDecimal', type, [text], { precision, scale }));
}

/** Decimals of some scale as text, numbers or objects. An integer loses the fraction. */
export function fromDecimal(expr: Expr, scale: number, type: DType): Expr {
  if (type.name === 'float64') return call('decimalAsFloat', FLOAT64, [expr], { scale });
  const text = call('printDecimal', STR, [expr], { scale, whole: isInteger(type) });
  if (!isNumeric(type)) return cast(text, type);
  return refuseLost(text, parsedNumbers(text, type));
}

/** A constant number or text, as an exact decimal that can be compared with those of `type`. */
export function decimalLiteral(value: unknown, type: DecimalType): Expr | undefined {
  const exact = decimalOf(value);
  if (!exact) return undefined;
  const scale = Math.max(exact.scale, type.scale);
  const fits =
    digitCount(exact.digits) - exact.scale + scale <= MOST_DIGITS && scale <= MOST_DIGITS;
  if (!fits) return literal(Number(value), FLOAT64);
  const held =
    scale === type.scale && digitCount(exact.digits) - exact.scale <= type.precision - scale;
  return literal(value, held ? type : decimal(MOST_DIGITS, scale));
}
