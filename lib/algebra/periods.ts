// Columns of periods. lib/values/frequencies/period-unit.ts says what their ordinals count.

import { TAG } from '../columns/object-cells.js';
import { DTypeError } from '../errors.js';
import {
  type DatetimeType,
  datetime,
  INT32,
  INT64,
  isInteger,
  OBJECT,
  type PeriodType,
  period,
  STR,
  timedelta,
} from '../types/dtype.js';
import { tickOf } from '../values/frequencies/frequency-text.js';
import type { BaseOffset } from '../values/frequencies/offset.js';
import { timeUnitOf } from '../values/frequencies/period.js';
import { type Edge, type PeriodUnit, spansIn } from '../values/frequencies/period-unit.js';
import {
  finerUnit,
  NANOSECONDS,
  type TimeUnit,
  ticksPerSecond,
  unitHolding,
} from '../values/time-unit.js';
import { Timedelta } from '../values/timedelta.js';
import { cast } from './cast.js';
import type { Expr } from './expr.js';
import { type Arithmetic, compare, isNull, unsupported } from './functions.js';
import {
  anchorDays,
  anchorsFrom,
  binNumber,
  minus,
  modulo,
  plus,
  ticksPerDay,
  times,
} from './offsets.js';
import { call, fromValues, gather, literal, retype } from './primitives.js';
import { refuseWhere } from './refuse.js';
import { clockField, type TimeField } from './time-fields.js';
import { wallClock } from './zones.js';

export function periodTypeOf({ type }: Expr): PeriodType {
  if (type.kind === 'period') return type;
  throw new DTypeError(`expected periods, found ${type.name}. Use toPeriod first.`);
}

/** The period that each time is in, on its zone's clocks. */
export function periodsAt(cells: Expr, own: DatetimeType, unit: PeriodUnit): Expr {
  const { ruler } = unit;
  const clock = wallClock(cells, own);
  if (typeof ruler !== 'bigint') {
    const days = binNumber(clock, ticksPerDay(own.unit));
    return retype(plus(anchorsFrom(ruler.ends, days), ruler.zero), period(unit));
  }
  const fine = unitHolding([ruler], own.unit);
  return retype(binNumber(cast(clock, datetime(fine)), ruler / NANOSECONDS[fine]), period(unit));
}

/** In ticks, the start of the span that is `later` after each period's first. */
function spanStarts(periods: Expr, later: number, timeUnit: TimeUnit): Expr {
  const { ruler } = periodTypeOf(periods).unit;
  if (typeof ruler === 'bigint')
    return times(plus(retype(periods), later), ruler / NANOSECONDS[timeUnit]);
  const before = anchorDays(ruler.ends, plus(retype(periods), later - ruler.zero - 1));
  return times(plus(before, 1), ticksPerDay(timeUnit));
}

/** Each period's first instant, or its last. */
export function edgesOf(periods: Expr, edge: Edge, finest: TimeUnit = 'us'): Expr {
  const { unit } = periodTypeOf(periods);
  const timeUnit = finerUnit(timeUnitOf(unit), finest);
  const ticks =
    edge === 'start'
      ? spanStarts(periods, 0, timeUnit)
      : minus(spanStarts(periods, unit.offset.n, timeUnit), 1);
  return retype(ticks, datetime(timeUnit));
}

/** The times that the periods' fields are those of. See `markOf`. */
export function marksOf(periods: Expr): Expr {
  if (typeof periodTypeOf(periods).unit.ruler === 'bigint') return edgesOf(periods, 'start');
  return retype(minus(spanStarts(periods, 1, 's'), ticksPerDay('s')), datetime('s'));
}

/** The periods of another frequency that have these ones' starts, or their ends. */
export function periodsIn(periods: Expr, unit: PeriodUnit, edge: Edge): Expr {
  const edges = edgesOf(periods, edge, timeUnitOf(unit));
  return periodsAt(edges, edges.type as DatetimeType, unit);
}

/** Of quarters, the fiscal year and the quarter within it. */
export function fiscalParts(quarters: Expr): { year: Expr; quarter: Expr } {
  return {
    year: plus(binNumber(quarters, 4n), 1970),
    quarter: plus(modulo(retype(quarters), 4), 1),
  };
}

export function periodsMoved(periods: Expr, type: PeriodType, offset: BaseOffset): Expr {
  return retype(plus(retype(periods), spansIn(type.unit, offset)), type);
}

/** The spans in an operand that is added to periods: a count of periods, or a duration. */
function spansOf(operand: Expr, { unit, name }: PeriodType): Expr | undefined {
  const { type } = operand;
  if (isInteger(type) || isNull(operand)) return times(cast(operand, INT64), unit.offset.n);
  if (operand.op === 'literal' && operand.value instanceof Timedelta)
    return literal(spansIn(unit, tickOf(operand.value.value)), INT64);
  if (type.kind !== 'timedelta' || typeof unit.ruler !== 'bigint') return undefined;
  const fine = unitHolding([unit.ruler], type.unit);
  const [ticks, width] = [retype(cast(operand, timedelta(fine))), unit.ruler / NANOSECONDS[fine]];
  return refuseWhere(compare('gt', modulo(ticks, width), literal(0)), binNumber(ticks, width), {
    message: `cannot add a duration that is not whole periods to ${name}`,
    culprit: ticks,
  });
}

/** One of the operands is of periods. The difference of two is a count of spans. */
export function periodArithmetic(fn: Arithmetic, left: Expr, right: Expr): Expr {
  if (fn === 'sub' && left.type.name === right.type.name) return minus(retype(left), retype(right));
  const [periods, other] = left.type.kind === 'period' ? [left, right] : [right, left];
  const moves = fn === 'add' || (fn === 'sub' && periods === left);
  const spans = moves ? spansOf(other, periodTypeOf(periods)) : undefined;
  if (!spans) throw unsupported(fn, left, right);
  return retype((fn === 'add' ? plus : minus)(retype(periods), spans), periods.type);
}

/** See `encodeCell`. */
export function boxedPeriods(periods: Expr, { unit }: PeriodType): Expr {
  const time = call('boxTimestamp', OBJECT, [periods], { perSecond: 1, zone: unit.name });
  return call('addText', OBJECT, [literal(String.fromCharCode(TAG.reference)), time]);
}

/** `TimeDetail` in native/text/print_time.h. */
const DETAILS = ['D', 's', 'ms', 'us', 'ns'];

/** As `Period.toString` writes them. */
export function printedPeriods(periods: Expr, { unit: { span } }: PeriodType): Expr {
  const joined = (...parts: Expr[]): Expr => parts.reduce((a, b) => call('addText', STR, [a, b]));
  const number = (cells: Expr): Expr => call('printNumber', STR, [cells]);
  const written = (wall: Expr, detail: string): Expr =>
    call('printTime', STR, [wall, literal(DETAILS.indexOf(detail), INT32)], {
      perSecond: ticksPerSecond((wall.type as DatetimeType).unit),
    });
  if (span === 'Y') return number(plus(retype(periods), 1970));
  if (span === 'Q') {
    const { year, quarter } = fiscalParts(periods);
    return joined(number(year), literal('Q'), number(quarter));
  }
  const starts = edgesOf(periods, 'start');
  const padded = (field: TimeField): Expr =>
    gather(
      fromValues(Array.from({ length: 60 }, (_, n) => String(n).padStart(2, '0'))),
      clockField(starts, field),
    );
  if (span === 'M')
    return joined(number(clockField(starts, 'year')), literal('-'), padded('month'));
  if (span === 'h' || span === 'min')
    return joined(
      written(starts, 'D'),
      literal(' '),
      padded('hour'),
      literal(':'),
      padded('minute'),
    );
  if (span === 'W')
    return joined(written(starts, 'D'), literal('/'), written(marksOf(periods), 'D'));
  return written(starts, span);
}
