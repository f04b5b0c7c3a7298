// Arithmetic on times and durations: integer arithmetic on their ticks, in the finer unit.
import {
  datetime,
  FLOAT64,
  INT64,
  isInteger,
  isNumber,
  isTemporal,
  type TemporalType,
  timedelta,
} from '../types/dtype.js';
import { finerUnit, type TimeUnit } from '../values/time-unit.js';
import { suitsZone } from '../values/timestamp.js';
import { cast } from './cast.js';
import type { Expr } from './expr.js';
import {
  type Arithmetic,
  arithmetic,
  compare,
  ifElse,
  isNull,
  logical,
  negate,
  unsupported,
} from './functions.js';
import { literal, retype } from './primitives.js';

export function inUnit(type: TemporalType, unit: TimeUnit): TemporalType {
  return type.kind === 'datetime' ? datetime(unit, type.tz) : timedelta(unit);
}

function sameZoning(a: Expr, b: Expr): boolean {
  const [x, y] = [a, b].map(({ type }) => (type.kind === 'datetime' ? type.tz : null));
  const suits = (expr: Expr, tz: string | null): boolean =>
    expr.op === 'literal' && expr.value instanceof Date && suitsZone(expr.value, tz);
  return (x === null) === (y === null) || suits(a, y) || suits(b, x);
}

function betweenTimes(
  fn: Arithmetic,
  a: Expr,
  x: TemporalType,
  b: Expr,
  y: TemporalType,
): Expr | undefined {
  const unit = finerUnit(x.unit, y.unit);
  const ticks = (): Expr =>
    arithmetic(fn, retype(cast(a, inUnit(x, unit))), retype(cast(b, inUnit(y, unit))));
  switch (`${x.kind} ${fn} ${y.kind}`) {
    case 'datetime sub datetime':
      return sameZoning(a, b) ? retype(ticks(), timedelta(unit)) : undefined;
    case 'timedelta add datetime':
      return retype(ticks(), inUnit(y, unit));
    case 'datetime add timedelta':
    case 'datetime sub timedelta':
    case 'timedelta add timedelta':
    case 'timedelta sub timedelta':
    case 'timedelta mod timedelta':
      return retype(ticks(), inUnit(x, unit));
    case 'timedelta div timedelta':
    case 'timedelta floordiv timedelta':
      return ticks();
    default:
      return undefined;
  }
}

/** Rounds towards zero, as NumPy does. Dividing by zero gives a missing cell. */
function scaledTicks(fn: 'mul' | 'div', ticks: Expr, factor: Expr): Expr {
  const usable =
    fn === 'div' ? ifElse(compare('eq', factor, literal(0)), literal(null), factor) : factor;
  if (!isInteger(factor.type)) return cast(arithmetic(fn, cast(ticks, FLOAT64), usable), INT64);
  const whole = cast(usable, INT64);
  if (fn === 'mul') return arithmetic(fn, ticks, whole);
  const negative = logical(
    'xor',
    compare('lt', ticks, literal(0)),
    compare('lt', whole, literal(0)),
  );
  const mirrored = negate(arithmetic('floordiv', negate(ticks), whole));
  return ifElse(negative, mirrored, arithmetic('floordiv', ticks, whole));
}

function scaledDuration(fn: Arithmetic, duration: Expr, factor: Expr): Expr | undefined {
  const scales = fn === 'mul' || fn === 'div' || fn === 'floordiv';
  if (!scales || duration.type.kind !== 'timedelta' || !isNumber(factor.type)) return undefined;
  return retype(scaledTicks(fn === 'mul' ? fn : 'div', retype(duration), factor), duration.type);
}

/** One of the operands is a time or a duration. Added or subtracted, `null` is a duration. */
export function timeArithmetic(fn: Arithmetic, left: Expr, right: Expr): Expr {
  const additive = fn === 'add' || fn === 'sub';
  const [a, b] = [left, right].map((it) =>
    additive && isNull(it) && !isTemporal(it.type) ? literal(null, timedelta('s')) : it,
  );
  const result =
    isTemporal(a.type) && isTemporal(b.type)
      ? betweenTimes(fn, a, a.type, b, b.type)
      : (scaledDuration(fn, a, b) ?? (fn === 'mul' ? scaledDuration(fn, b, a) : undefined));
  if (!result) throw unsupported(fn, left, right);
  return result;
}
