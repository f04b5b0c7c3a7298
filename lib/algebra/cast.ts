import { DTypeError } from '../errors.js';
import {
  type CategoryType,
  type DType,
  isInteger,
  isNumeric,
  isTemporal,
  OBJECT,
  sameType,
  type TemporalType,
  valueType,
} from '../types/dtype.js';
import { holds } from '../types/infer.js';
import { commonType } from '../types/promote.js';
import { parseDuration } from '../values/duration-text.js';
import { Period } from '../values/frequencies/period.js';
import { parseTime } from '../values/time-text.js';
import { NANOSECONDS, type TimeUnit } from '../values/time-unit.js';
import { Timedelta } from '../values/timedelta.js';
import { Timestamp } from '../values/timestamp.js';
import { fromDecimal, toDecimal } from './decimals.js';
import { type Expr, newKeyTable, rowsOf } from './expr.js';
import { isNull } from './functions.js';
import { box, unbox } from './objects.js';
import { call, gather, literal, match, over, retype } from './primitives.js';
import { refuseLost } from './refuse.js';

/** A categorical column as its categories' values; any other as it is. */
export function decategorize(expr: Expr): Expr {
  return expr.type.kind === 'category' ? gather(expr.type.categories.values, retype(expr)) : expr;
}

/** Ticks of one unit as those of a type. A coarser unit rounds down. */
function inUnitOf(ticks: Expr, unit: TimeUnit, type: TemporalType): Expr {
  const [from, to] = [NANOSECONDS[unit], NANOSECONDS[type.unit]];
  if (from === to) return retype(ticks, type);
  if (from < to) return call('floordiv', type, [ticks, literal(to / from)]);
  return call('refine', type, [ticks], { times: Number(from / to), name: type.name });
}

/** Converts cells to another type. A value that has no category becomes missing. */
export function cast(expr: Expr, type: DType): Expr {
  if (sameType(expr.type, type)) return expr;
  if (expr.op === 'literal' && holds(type, expr.value)) return literal(expr.value, type);
  if (expr.op === 'fill') return over(rowsOf(expr), cast(expr.args[0], type), expr.width);
  if (type.kind === 'category') {
    const { values } = type.categories;
    if (expr.type.kind === 'category') {
      if (expr.type.categories === type.categories) return retype(expr, type);
      return gather(cast(expr.type.categories.values, type), retype(expr));
    }
    const [cells, categories] = unify([expr, values]);
    return retype(match(newKeyTable(rowsOf(values), [categories]), [cells]), type);
  }
  if (expr.type.kind === 'category') return cast(decategorize(expr), type);
  if (isNumeric(expr.type) && isNumeric(type))
    return call('cast', type, [expr], { type: type.storage });
  if (type.kind === 'decimal') return toDecimal(expr, type);
  if (expr.type.kind === 'decimal') return fromDecimal(expr, expr.type.scale, type);
  if (type.kind === 'object') return box(expr);
  if (expr.type.kind === 'object') return refuseLost(expr, unbox(expr, type));
  if (isTemporal(type) && expr.type.kind === type.kind) return inUnitOf(expr, expr.type.unit, type);
  throw new DTypeError(`cannot convert ${expr.type.name} to ${type.name}`);
}

/** The type that holds all of `exprs`. A literal widens it only if it must. */
export function commonTypeOf(exprs: readonly Expr[]): DType {
  if (exprs.every(({ op, type }) => op !== 'literal' && type === exprs[0].type))
    return exprs[0].type;
  const columns = exprs.filter((expr) => expr.op !== 'literal').map((expr) => expr.type);
  const literals = exprs.filter((expr): expr is Expr<'literal'> => expr.op === 'literal');
  const first = literals.find(({ value }) => value !== null) ?? literals[0];
  let type = columns.length > 0 ? columns.reduce(commonType) : first.type;
  for (const { value, type: own } of literals) {
    // A whole number is a float only if it was made one, and then it stays one.
    if (own.kind === 'float' && value !== null && isInteger(type)) type = commonType(type, own);
    else if (!holds(type, value))
      type = holds(valueType(type), value) ? valueType(type) : commonType(type, own);
  }
  return type;
}

/** The same for keys and labels, which must stay apart: only `object` holds both int64 and uint64. */
export function keyTypeOf(exprs: readonly Expr[]): DType {
  const common = commonTypeOf(exprs);
  return common.kind === 'float' && !exprs.some(({ type }) => valueType(type).kind === 'float')
    ? OBJECT
    : common;
}

/** A constant as one of a categorical's categories. It is an error if it is none of them. */
export function toCategory(constant: Expr, type: CategoryType): Expr {
  const value = suited(constant, valueType(type));
  const message = '{} is not one of the categories. Add it with cat.addCategories first.';
  return refuseLost(value, cast(value, type), {
    message,
    culprit: isTemporal(value.type) ? cast(value, OBJECT) : value,
    dtype: true,
  });
}

/** Constant text as the time or duration that it spells, where it meets cells of such a type. */
export function suited(expr: Expr, type: DType): Expr {
  if (expr.op !== 'literal' || typeof expr.value !== 'string') return expr;
  const text = expr.value;
  if (type.kind === 'period' && parseTime(text))
    return literal(new Period(text, { freq: type.unit.offset }));
  if (!isTemporal(type)) return expr;
  if (type.kind === 'timedelta')
    return parseDuration(text) === undefined ? expr : literal(new Timedelta(text));
  return parseTime(text) ? literal(new Timestamp(text, { tz: type.tz })) : expr;
}

/**
 * The same expressions, cast to their common type. Constants that go among the cells of one
 * categorical must be its categories.
 */
export function unify(exprs: readonly Expr[]): Expr[] {
  const columns = exprs.filter((expr) => expr.op !== 'literal');
  const own = commonTypeOf(columns.length > 0 ? columns : exprs);
  if (own.kind === 'category') {
    return exprs.map((expr) =>
      expr.type.kind === 'category' || isNull(expr) ? cast(expr, own) : toCategory(expr, own),
    );
  }
  const operands = exprs.map((expr) => suited(expr, own));
  const type = commonTypeOf(operands);
  return operands.map((expr) => cast(expr, type));
}
