// Finds what the filters of one stage ask of its scan. Only rows that pass them all reach the sink,
// and such a stage keeps none of the scan's columns, so the scan may leave out any row that fails.
import { type Condition, type Field, fieldBehind, type Key, keyOf } from '../algebra/conditions.js';
import type { Expr } from '../algebra/expr.js';
import { isInMemory, valuesOf } from '../algebra/in-memory.js';
import { ticksOf } from '../columns/encode.js';
import { type DType, isInteger, isNumeric, isTemporal } from '../types/dtype.js';
import { NANOSECONDS } from '../values/time-unit.js';
import type { Fusion } from './fusion.js';

/** The most terms of a predicate that are looked at, and the longest list of values. */
const MOST_TERMS = 1000;
const MOST_VALUES = 10_000;

/** Whether a conversion keeps each value, but for integers beyond 2^53 that become floats. */
function widens(from: DType, to: DType): boolean {
  if (from.kind === 'bool' || to.name === 'float64') return isNumeric(from);
  if (!isInteger(from) || !isInteger(to)) return false;
  return to.bits > from.bits && (to.kind === 'int' || from.kind === 'uint');
}

function uncarried(expr: Expr): Expr {
  let inner = expr;
  while (inner.op === 'carry' && (inner.rows?.op === 'filter' || inner.rows?.op === 'join'))
    [inner] = inner.from;
  return inner;
}

/** An expression that has the same values, and is one step nearer to the scan. */
function beneath(expr: Expr): Expr | undefined {
  const [arg] = expr.args;
  if (expr.op === 'call') {
    const exact = expr.fn === 'refine' || (expr.fn === 'cast' && widens(arg.type, expr.type));
    return exact ? arg : undefined;
  }
  if (expr.op !== 'gather' || arg.op !== 'retype') return undefined;
  const { type } = arg.args[0];
  const decodes = type.kind === 'category' && type.categories.values === expr.from[0];
  return decodes ? fieldBehind(uncarried(arg.args[0])) : undefined;
}

function fieldIn(expr: Expr): Field | undefined {
  let inner: Expr | undefined = uncarried(expr);
  while (inner && inner.op !== 'field') {
    inner = beneath(inner);
    inner &&= uncarried(inner);
  }
  return inner?.rows?.op === 'scan' ? inner : undefined;
}

/** The key of a value of `type`, as the kernels will see it beside `field`. */
function keyBeside(field: Field, value: unknown, type: DType): Key | undefined {
  if (isTemporal(type)) return ticksOf(value, NANOSECONDS[type.unit]) * NANOSECONDS[type.unit];
  if (type.kind !== 'float') return keyOf(value, field.type);
  const number = type.bits === 32 ? Math.fround(Number(value)) : Number(value);
  return field.type.kind === 'float' || Math.abs(number) < 2 ** 53 ? number : undefined;
}

/** The value of a constant, if that takes no query and it is not missing. */
function constantIn(expr: Expr): unknown {
  if (expr.op === 'literal') return expr.value ?? undefined;
  const [cells] = expr.from;
  const isLone = expr.op === 'gather' && expr.args[0].op === 'literal' && cells.rows?.length === 1;
  return isLone && isInMemory(cells) ? (valuesOf(cells)[0] ?? undefined) : undefined;
}

function compared(fn: 'eq' | 'ne' | 'lt' | 'le', [a, b]: readonly Expr[]): Condition | undefined {
  const [cells, constant] = b.rows === null ? [a, b] : [b, a];
  const field = fieldIn(cells);
  const value = constant.rows === null ? constantIn(constant) : undefined;
  const key = field && value !== undefined ? keyBeside(field, value, constant.type) : undefined;
  if (!field || key === undefined) return undefined;
  if (fn === 'eq') return { op: 'isin', field, keys: [key] };
  return { op: cells === a ? fn : ({ ne: 'ne', lt: 'gt', le: 'ge' } as const)[fn], field, key };
}

/** That a cell is found among values in memory, as `isin` and an inner join ask. */
function found({ args: [cells], table: { from } }: Expr<'match'>): Condition | undefined {
  const [list] = from;
  const field = fieldIn(cells);
  if (!field || !isInMemory(list) || (list.rows?.length as number) > MOST_VALUES) return undefined;
  const values = valuesOf(list);
  const keys = values.filter((it) => it !== null).map((it) => keyBeside(field, it, list.type));
  if (!keys.every((key) => key !== undefined)) return undefined;
  const among = { op: 'isin', field, keys } as const;
  return keys.length === values.length ? among : { op: 'or', of: [among, { op: 'isna', field }] };
}

/** What follows from a predicate's being true. */
function conditionOf(predicate: Expr): Condition | undefined {
  let terms = 0;
  const visit = (carried: Expr, negated: boolean): Condition | undefined => {
    const expr = uncarried(carried);
    if (++terms > MOST_TERMS) return undefined;
    if (expr.op === 'field') {
      const field = fieldIn(expr);
      return field && { op: 'isin', field, keys: [Number(!negated)] };
    }
    if (expr.op !== 'call') return undefined;
    const { fn, args } = expr;
    if (fn === 'not') return visit(args[0], !negated);
    if (fn === 'and' || fn === 'or') {
      const of = args.map((arg) => visit(arg, negated)).filter((it) => it !== undefined);
      if ((fn === 'and') !== negated) return { op: 'and', of };
      return of.length === args.length ? { op: 'or', of } : undefined;
    }
    if (fn === 'isna') {
      if (args[0].op === 'match') return negated ? found(args[0]) : undefined;
      const field = fieldIn(args[0]);
      return field && { op: negated ? 'notna' : 'isna', field };
    }
    if (fn === 'eq') return compared(negated ? 'ne' : 'eq', args);
    return (fn === 'lt' || fn === 'le') && !negated ? compared(fn, args) : undefined;
  };
  return visit(predicate, false);
}

/** What holds for every row of a stage's scan that reaches its sink. */
export function conditionsOf({ steps }: Fusion): Condition[] {
  return [...steps.values()].flatMap(({ keep }) => (keep && conditionOf(keep)) ?? []);
}
