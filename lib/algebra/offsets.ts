// Offsets and calendars, on columns. Ticks and days are int64.

import { DTypeError, OverflowError } from '../errors.js';
import { type DatetimeType, datetime, INT64, type TemporalType } from '../types/dtype.js';
import { holds } from '../types/infer.js';
import { DAY } from '../values/duration-text.js';
import { type Calendar, EVERY_DAY, everyWeekOn } from '../values/frequencies/anchors.js';
import { BaseOffset, type Step } from '../values/frequencies/offset.js';
import { clockChanges, type Relative } from '../values/frequencies/relative.js';
import { NANOSECONDS, type TimeUnit, unitHolding } from '../values/time-unit.js';
import { Timedelta } from '../values/timedelta.js';
import { cast } from './cast.js';
import type { Expr } from './expr.js';
import { type Arithmetic, arithmetic, compare, ifElse, unsupported } from './functions.js';
import { valuesOf } from './in-memory.js';
import { periodsMoved } from './periods.js';
import { call, literal, retype } from './primitives.js';
import { localized, wallClock } from './zones.js';

export type Whole = Expr | number | bigint;

function exprOf(whole: Whole): Expr {
  if (typeof whole === 'object') return whole;
  if (holds(INT64, whole)) return literal(whole, INT64);
  throw new OverflowError('a frequency or an offset is too long for the unit of the times');
}

function wholeArithmetic(fn: Arithmetic, neutral: number): (a: Whole, b: Whole) => Expr {
  return (a, b) =>
    typeof b !== 'object' && Number(b) === neutral
      ? exprOf(a)
      : arithmetic(fn, exprOf(a), exprOf(b));
}

export const plus = wholeArithmetic('add', 0);
export const minus = wholeArithmetic('sub', 0);
export const times = wholeArithmetic('mul', 1);
export const modulo = wholeArithmetic('mod', NaN);

/** `(ticks - phase) // width`, where `phase` is from 0 to `width`. It is quick on sorted ticks. */
export function binNumber(ticks: Expr, width: bigint, phase: Whole = 0): Expr {
  if (width === 1n) return minus(retype(ticks), phase);
  return call('binNumber', INT64, [ticks, exprOf(phase), exprOf(width)]);
}

export function ticksPerDay(unit: TimeUnit): bigint {
  return DAY / NANOSECONDS[unit];
}

/**
 * These number a calendar's anchors as lib/values/frequencies/anchors.ts does.
 * @param perDay By default the ticks are days.
 * @param late How many ticks after its midnight a day is taken to start.
 */
export function anchorsUpTo(calendar: Calendar, ticks: Expr, perDay = 1n, late = 0n): Expr {
  if (calendar === EVERY_DAY) return binNumber(ticks, perDay, late);
  const day = { perDay: Number(perDay), late: Number(late) };
  return call('anchorNumber', INT64, [ticks], { ...calendar, ...day });
}

export function anchorsFrom(calendar: Calendar, ticks: Expr, perDay = 1n): Expr {
  return plus(anchorsUpTo(calendar, ticks, perDay, perDay), 1);
}

export function anchorDays(calendar: Calendar, numbers: Expr): Expr {
  return calendar === EVERY_DAY ? numbers : call('anchorDay', INT64, [numbers], { ...calendar });
}

/** Ticks on other days, at the same time of day. */
function onDays(ticks: Expr, unit: TimeUnit, move: (days: Expr) => Expr): Expr {
  const days = binNumber(ticks, ticksPerDay(unit));
  return plus(ticks, times(minus(move(days), days), ticksPerDay(unit)));
}

function movedBy(wall: Expr, unit: TimeUnit, step: Relative): Expr {
  const { year, month, day, weekday } = step.fields;
  const date = { year, month, day, months: step.months || undefined };
  let ticks = wall;
  if (Object.values(date).some((part) => part !== undefined))
    ticks = onDays(ticks, unit, (days) =>
      call('shiftMonths', INT64, [days], { ...date, months: step.months }),
    );
  for (const change of clockChanges(step)) {
    const [own, above] = change.slice(1).map((length) => length / NANOSECONDS[unit]);
    if (above <= 1n) continue;
    const old = minus(modulo(ticks, above), modulo(ticks, own || 1n));
    ticks = plus(minus(ticks, old), (change[0] * change[1]) / NANOSECONDS[unit]);
  }
  ticks = plus(ticks, step.nanoseconds / NANOSECONDS[unit]);
  if (weekday === undefined) return ticks;
  const calendar = everyWeekOn(weekday);
  return onDays(ticks, unit, (days) => anchorDays(calendar, anchorsFrom(calendar, days)));
}

/** `openLater` of lib/values/frequencies/opening-hours.ts. */
function openLater(ticks: Expr, unit: TimeUnit, step: Step & { kind: 'hours' }): Expr {
  const [opening, length, by] = [step.opening, step.length, step.nanoseconds].map(
    (it) => it / NANOSECONDS[unit],
  );
  const openingOf = (numbers: Expr): Expr =>
    plus(times(anchorDays(step.calendar, numbers), ticksPerDay(unit)), opening);
  const number = anchorsUpTo(step.calendar, minus(ticks, opening), ticksPerDay(unit));
  const since = minus(ticks, openingOf(number));
  const total = plus(ifElse(compare('gt', since, exprOf(length)), exprOf(length), since), by);
  const days = binNumber(total, length, Number(by < 0n));
  return plus(openingOf(plus(number, days)), minus(total, times(days, length)));
}

function wallsMoved(ticks: Expr, unit: TimeUnit, step: Exclude<Step, { kind: 'fixed' }>): Expr {
  if (step.kind === 'relative') return movedBy(ticks, unit, step);
  if (step.kind === 'hours') return openLater(ticks, unit, step);
  return onDays(ticks, unit, (days) => {
    const number = (step.count > 0 ? anchorsUpTo : anchorsFrom)(step.calendar, days);
    return anchorDays(step.calendar, plus(number, step.count));
  });
}

/** The coarsest unit, from a type's own on, in which a step is whole. */
export function unitFor(step: Step, { unit }: TemporalType): TimeUnit {
  if (step.kind === 'anchored') return unit;
  const changes = step.kind === 'relative' ? clockChanges(step) : [];
  return unitHolding([step.nanoseconds, ...changes.map(([value, own]) => value * own)], unit);
}

function timesMoved(cells: Expr, own: DatetimeType, { step, normalize }: BaseOffset): Expr {
  if (step.kind === 'fixed')
    return arithmetic('add', cells, literal(new Timedelta(step.nanoseconds)));
  const type = datetime(unitFor(step, own), own.tz);
  const wall = retype(wallClock(cast(cells, type), type));
  const moved = wallsMoved(wall, type.unit, step);
  const perDay = ticksPerDay(type.unit);
  const ticks = normalize ? times(binNumber(moved, perDay), perDay) : moved;
  return localized(retype(ticks, datetime(type.unit)), type);
}

/** Times, durations or periods, later by an offset. */
export function withOffset(cells: Expr, offset: BaseOffset): Expr {
  const { type } = cells;
  if (type.kind === 'datetime') return timesMoved(cells, type, offset);
  if (type.kind === 'period') return periodsMoved(cells, type, offset);
  if (type.kind === 'timedelta' && offset.length !== undefined)
    return arithmetic('add', cells, literal(new Timedelta(offset.length)));
  throw new DTypeError(`cannot add ${offset} to ${type.name}`);
}

/** The offset that a constant is, if it is one. Like any object, it is held in a column of one cell. */
function offsetIn(operand: Expr): BaseOffset | undefined {
  const constant = operand.op === 'fill' ? operand.args[0] : operand;
  const isObject = constant.op === 'gather' && !constant.rows && constant.type.kind === 'object';
  const value = isObject && constant.from[0].op === 'stored' && valuesOf(constant.from[0], 0, 1)[0];
  return value instanceof BaseOffset ? value : undefined;
}

/** Undefined unless an operand is an offset. */
export function offsetArithmetic(fn: Arithmetic, left: Expr, right: Expr): Expr | undefined {
  const [before, after] = [offsetIn(left), offsetIn(right)];
  if (after && (fn === 'add' || fn === 'sub'))
    return withOffset(left, fn === 'add' ? after : after.neg());
  if (before && fn === 'add') return withOffset(right, before);
  if (before || after) throw unsupported(fn, left, right);
  return undefined;
}
