// SQL's types. Unlike the methods, it never falls back on `object`: unrelated types are an error.
import { cast, commonTypeOf, decategorize, keyTypeOf, suited } from '../../algebra/cast.js';
import { convert } from '../../algebra/convert.js';
import type { Expr } from '../../algebra/expr.js';
import { asNumbers, compare, ifElse, isNull, isna, not } from '../../algebra/functions.js';
import { literal, retype } from '../../algebra/primitives.js';
import { localized } from '../../algebra/zones.js';
import { DTypeError, ParserError } from '../../errors.js';
import {
  BOOL,
  type DatetimeType,
  type DType,
  datetime,
  FLOAT64,
  INT32,
  INT64,
  isInteger,
  isNumber,
  isQuantity,
  STR,
  sameType,
} from '../../types/dtype.js';
import { decimalOf } from '../../values/decimal.js';
import { quote } from '../../values/describe.js';
import { Timestamp } from '../../values/timestamp.js';
import { numberIn } from '../bind/constants.js';

/** A function of cells, as a table of them holds it. */
export interface Definition<Apply = (...args: Expr[]) => Expr> {
  readonly arity: readonly [least: number, most: number];
  readonly apply: Apply;
}

/** By default it takes as many arguments as `apply` names. */
export function defined(
  apply: Definition['apply'],
  least = apply.length,
  most = Math.max(least, apply.length),
): Definition {
  return { arity: [least, most], apply };
}

function operand(
  noun: string,
  type: DType,
  accepts: (type: DType) => boolean,
): (cells: Expr) => Expr {
  return (cells) => {
    const expr = suited(decategorize(cells), type);
    if (accepts(expr.type)) return expr;
    if (isNull(expr)) return literal(null, type);
    if (expr.type.kind === 'object') return cast(expr, type);
    throw new DTypeError(`expected ${noun}, found ${expr.type.name}. Use CAST.`);
  };
}

export const asText = operand('text', STR, ({ kind }) => kind === 'str');
export const asTime = operand('a time', datetime('us'), ({ kind }) => kind === 'datetime');
export const asInteger = operand('an integer', INT64, isInteger);
const asQuantity = operand('a number', FLOAT64, (type) => isQuantity(type) && type !== BOOL);
const asBoolean = operand('a condition', BOOL, ({ kind }) => kind === 'bool');

export const asNumber = (cells: Expr): Expr => asNumbers(asQuantity(cells));
export const asFloat = (cells: Expr): Expr => cast(asQuantity(cells), FLOAT64);

/** A number is true unless it is 0. */
export function asFlag(cells: Expr): Expr {
  if (!isNumber(cells.type) || isNull(cells)) return asBoolean(cells);
  return nullIf(isna(cells), not(compare('eq', cells, literal(0))));
}

export function nullIf(condition: Expr, cells: Expr): Expr {
  return ifElse(condition, literal(null), cells);
}

/** The cells where a condition holds, and NULL elsewhere. */
export function onlyIf(condition: Expr, cells: Expr): Expr {
  return ifElse(condition, cells, literal(null));
}

function constant<T>(check: (cells: Expr) => Expr, read: (value: unknown) => T) {
  return (expr: Expr, what: string): T => {
    const checked = check(expr);
    if (checked.op === 'literal' && checked.value !== null) return read(checked.value);
    throw new ParserError(`${what} must be a constant that is not NULL`);
  };
}

export const constantText = constant(asText, String);
export const constantInteger = constant(asInteger, Number);
export const constantNumber = constant(asFloat, Number);

/** A time that is the same for all rows, in the zone of other cells. Those with none are taken as UTC. */
function inZone(time: Expr, { unit, tz: own }: DatetimeType, tz: string | null): Expr {
  if (time.op === 'literal' && time.value instanceof Timestamp)
    return literal(own === null ? time.value.tzLocalize(tz) : time.value.tzConvert(tz));
  if (own === null) return localized(time, datetime(unit, tz));
  return tz !== null || own === 'UTC' ? retype(time, datetime(unit, tz)) : time;
}

/** A constant as it reads beside cells of `type`. Text is parsed, and a time takes their zone. */
function readBeside(expr: Expr, type: DType): Expr {
  if (type.kind === 'datetime' && expr.type.kind === 'datetime' && !expr.rows)
    return type.tz === expr.type.tz ? expr : inZone(expr, expr.type, type.tz);
  if (expr.op !== 'literal') return expr;
  const { value } = expr;
  if (typeof value !== 'string' || type.kind === 'str' || type.kind === 'object') return expr;
  if (isNumber(type) && decimalOf(value)) {
    const number = numberIn(value);
    return literal(number.value, number.type);
  }
  if (type.kind === 'decimal') return convert(expr, type);
  const read = suited(expr, type);
  if (read === expr) throw new DTypeError(`cannot read ${quote(value)} as ${type.name}`);
  return read;
}

/** Operands that can be compared or mixed, each still of its own type. */
export function related(operands: readonly Expr[]): Expr[] {
  const plain = operands.map(decategorize);
  const typed = plain.filter((expr) => !isNull(expr));
  const model =
    typed.find(({ rows }) => rows) ??
    typed.find(({ op }) => op !== 'literal') ??
    typed.find(({ type }) => type.kind !== 'str') ??
    typed[0];
  if (!model) return plain;
  const counts = typed.some(({ type }) => isQuantity(type) && type !== BOOL);
  const exprs = plain
    .map((expr) => readBeside(expr, model.type))
    .map((expr) => (counts && expr.type === BOOL ? cast(expr, INT32) : expr));
  if (commonTypeOf(exprs).kind !== 'object' || exprs.some(({ type }) => type.kind === 'object'))
    return exprs;
  const names = new Set(exprs.filter((expr) => !isNull(expr)).map(({ type }) => type.name));
  const isSpan = counts && typed.some(({ type }) => type.kind === 'timedelta');
  const advice = isSpan
    ? "Use interval '3 days', or count days with a::date - b::date."
    : 'Use CAST.';
  throw new DTypeError(`cannot mix ${[...names].join(' and ')}. ${advice}`);
}

/** Operands in their common type. */
export function alike(operands: readonly Expr[]): readonly Expr[] {
  if (operands.every(({ type }) => sameType(type, operands[0].type))) return operands;
  const exprs = related(operands);
  const type = keyTypeOf(exprs);
  return exprs.map((expr) => cast(expr, type));
}

/** Cells that sort as SQL's values do. An ordered categorical is an ENUM, and keeps its own order. */
export function sortable(cells: Expr): Expr {
  return cells.type.kind === 'category' && cells.type.ordered ? cells : decategorize(cells);
}
