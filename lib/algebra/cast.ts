import { DTypeError } from '../errors.js';
import {
  type DType,
  isNumeric,
  isTemporal,
  sameType,
  type TemporalType,
  valueType,
} from '../types/dtype.js';
import { holds } from '../types/infer.js';
import { commonType } from '../types/promote.js';
import { NANOSECONDS, type TimeUnit } from '../values/time-unit.js';
import { type Expr, newKeyTable, rowsOf } from './expr.js';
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
  if (type.kind === 'object') return box(expr);
  if (expr.type.kind === 'object') return refuseLost(expr, unbox(expr, type));
  if (isTemporal(type) && expr.type.kind === type.kind) return inUnitOf(expr, expr.type.unit, type);
  throw new DTypeError(`cannot convert ${expr.type.name} to ${type.name}`);
}

/** The type that holds all of `exprs`. A literal widens it only if it must. */
export function commonTypeOf(exprs: readonly Expr[]): DType {
  const columns = exprs.filter((expr) => expr.op !== 'literal').map((expr) => expr.type);
  const literals = exprs.filter((expr): expr is Expr<'literal'> => expr.op === 'literal');
  const first = literals.find(({ value }) => value !== null) ?? literals[0];
  let type = columns.length > 0 ? columns.reduce(commonType) : first.type;
  for (const { value, type: own } of literals) {
    if (!holds(type, value))
      type = holds(valueType(type), value) ? valueType(type) : commonType(type, own);
  }
  return type;
}

/** The same expressions, cast to their common type. */
export function unify(exprs: readonly Expr[]): Expr[] {
  const type = commonTypeOf(exprs);
  return exprs.map((expr) => cast(expr, type));
}
