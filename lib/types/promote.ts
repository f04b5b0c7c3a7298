import type { Storage } from '../engine/stage.js';
import { finerUnit } from '../values/time-unit.js';
import {
  type DecimalType,
  type DType,
  datetime,
  decimal,
  FLOAT32,
  FLOAT64,
  INT64,
  isInteger,
  isNumber,
  MOST_DIGITS,
  type NumberType,
  OBJECT,
  PLAIN,
  sameType,
  timedelta,
  UINT64,
  valueType,
} from './dtype.js';

function commonNumber(a: NumberType, b: NumberType): DType {
  if (a.kind === b.kind) return a.bits >= b.bits ? a : b;
  if (a.kind === 'float' || b.kind === 'float') {
    const [float, integer] = a.kind === 'float' ? [a, b] : [b, a];
    return float.bits === 32 && integer.bits <= 16 ? FLOAT32 : FLOAT64;
  }
  const [signed, unsigned] = a.kind === 'int' ? [a, b] : [b, a];
  if (unsigned.bits === 64) return FLOAT64;
  return PLAIN[`int${Math.max(signed.bits, 2 * unsigned.bits)}` as Storage];
}

function commonDecimal(a: DecimalType, b: DType): DType {
  if (b.kind === 'float') return FLOAT64;
  if (isInteger(b)) return decimal(MOST_DIGITS, a.scale);
  if (b.kind !== 'decimal') return OBJECT;
  const scale = Math.max(a.scale, b.scale);
  const whole = Math.max(a.precision - a.scale, b.precision - b.scale);
  return decimal(Math.min(whole + scale, MOST_DIGITS), scale);
}

/** The type that holds the cells of both: NumPy's for numbers, and `object` if there is no other. */
export function commonType(left: DType, right: DType): DType {
  if (sameType(left, right)) return left;
  const [a, b] = [valueType(left), valueType(right)];
  if (sameType(a, b)) return a;
  if (isNumber(a) && isNumber(b)) return commonNumber(a, b);
  if (a.kind === 'decimal') return commonDecimal(a, b);
  if (b.kind === 'decimal') return commonDecimal(b, a);
  if (a.kind === 'timedelta' && b.kind === 'timedelta') return timedelta(finerUnit(a.unit, b.unit));
  if (a.kind === 'datetime' && b.kind === 'datetime' && (a.tz === null) === (b.tz === null)) {
    return datetime(finerUnit(a.unit, b.unit), a.tz === b.tz ? a.tz : 'UTC');
  }
  return OBJECT;
}

/** The type in which arithmetic on a numeric type is done. Narrow integers widen, so none wraps. */
export function arithmeticType(type: DType): DType {
  if (type.kind === 'float') return type;
  return isInteger(type) && type.name === 'uint64' ? UINT64 : INT64;
}

/** The 64-bit type through which a numeric one is parsed or unboxed. */
export function widestLike(type: DType): DType {
  return type.kind === 'int' ? INT64 : type.kind === 'uint' ? UINT64 : FLOAT64;
}

/** The type of a fraction computed from a numeric type. */
export function fractionType(type: DType): DType {
  return type.name === 'float32' ? FLOAT32 : FLOAT64;
}
