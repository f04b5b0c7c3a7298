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
import {
  type Edge,
  type PeriodUnit,
  type Span,
  spansIn,
} from '../values/frequencies/period-unit.js';
import { formatSteps } from '../values/time-format.js';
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
import { type Arithmetic, compare, ifElse, isNull, isna, unsupported } from './functions.js';
import {
  anchorDays,
  anchorsUpTo,
  binNumber,
  minus,
  modulo,
  plus,
  ticksPerDay,
  times,
} from './offsets.js';
import { call, literal, retype } from './primitives.js';
import { refuseWhere } from './refuse.js';
import { formattedTimes } from './text.js';
import { clockField, onTheClock } from './time-fields.js';
import { wallClock } from './zones.js';

function periodTypeOf({ type }: Expr): PeriodType {
  if (type.kind === 'period') return type;
  throw new DTypeError(`expected periods, found ${type.name}. Use toPeriod first.`);
}

/** The period that each time is in, on its zone's clocks. */
export function periodsAt(cells: Expr, own: DatetimeType, unit: PeriodUnit): Expr {
  const { ruler } = unit;
  const clock = wallClock(cells, own);
  if (typeof ruler !== 'bigint') {
    const perDay = ticksPerDay(own.unit);
    const lastEnded = anchorsUpTo(ruler.ends, clock, perDay, perDay);
    return retype(plus(lastEnded, ruler.zero + 1), period(unit));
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

/** A field of times or periods, as int32. Quarters have those of their fiscal year. */
export function yearPart(cells: Expr, part: 'year' | 'quarter'): Expr {
  const isFiscal = cells.type.kind === 'period' && cells.type.unit.span === 'Q';
  if (!isFiscal) return clockField(onTheClock(cells), part);
  const [years, quarters] = [binNumber(cells, 4n), modulo(retype(cells), 4)];
  return cast(part === 'year' ? plus(years, 1970) : plus(quarters, 1), INT32);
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
  const tag = ifElse(isna(periods), literal(''), literal(String.fromCharCode(TAG.reference)));
  return call('addText', OBJECT, [tag, time]);
}

/** `strftime` of the periods' marks, where `%q` is the quarter and `%F` the fiscal year. */
export function formattedPeriods(periods: Expr, format: string): Expr {
  const marks = marksOf(periods);
  const written = (part: string): Expr =>
    formattedTimes(marks, marks.type as DatetimeType, formatSteps(part, 'write'));
  const number = (part: 'year' | 'quarter'): Expr =>
    call('printNumber', STR, [yearPart(periods, part)]);
  const pieces = format.match(/%[qF]|(?:[^%]|%[^qF]|%$)+/g) ?? [''];
  return pieces
    .map((piece) =>
      piece === '%q' ? number('quarter') : piece === '%F' ? number('year') : written(piece),
    )
    .reduce((a, b) => call('addText', STR, [a, b]));
}

const FORMATS: Partial<Record<Span, string>> = {
  Y: '%Y',
  Q: '%FQ%q',
  M: '%Y-%m',
  h: '%Y-%m-%d %H:%M',
  min: '%Y-%m-%d %H:%M',
};

/** `TimeDetail` in native/text/print_time.h. */
const DETAILS = ['D', 's', 'ms', 'us', 'ns'];

/** As `Period.toString` writes them. */
export function printedPeriods(periods: Expr, { unit: { span } }: PeriodType): Expr {
  if (FORMATS[span]) return formattedPeriods(periods, FORMATS[span]);
  const starts = edgesOf(periods, 'start');
  const detail = literal(Math.max(DETAILS.indexOf(span), 0), INT32);
  const perSecond = ticksPerSecond((starts.type as DatetimeType).unit);
  const text = call('printTime', STR, [starts, detail], { perSecond });
  return span === 'W' ? call('addText', STR, [text, formattedPeriods(periods, '/%Y-%m-%d')]) : text;
}
