// The fields of times and durations, and rounding them. A time's are those of its zone's clocks.

import { DTypeError } from '../errors.js';
import {
  type DatetimeType,
  INT32,
  isTemporal,
  type TemporalType,
  type TimedeltaType,
} from '../types/dtype.js';
import type { Rounding } from '../values/time-unit.js';
import { NANOSECONDS, ticksPerSecond } from '../values/time-unit.js';
import type { Expr } from './expr.js';
import { marksOf } from './periods.js';
import { call, literal } from './primitives.js';
import { wallClock } from './zones.js';

/** `kFields` in native/kernels/functions/time_fields.cc. */
export type TimeField =
  | 'year'
  | 'quarter'
  | 'month'
  | 'day'
  | 'dayOfWeek'
  | 'dayOfYear'
  | 'daysInMonth'
  | 'daysInYear'
  | 'isoYear'
  | 'isoWeek'
  | 'isoDay'
  | 'monthOfQuarter'
  | 'secondOfDay'
  | 'hour'
  | 'minute'
  | 'second'
  | 'microsecond'
  | 'nanosecond';

export function datetimeTypeOf({ type }: Expr): DatetimeType {
  if (type.kind === 'datetime') return type;
  throw new DTypeError(`expected times, found ${type.name}. Use sb.toDatetime first.`);
}

export function timedeltaTypeOf({ type }: Expr): TimedeltaType {
  if (type.kind === 'timedelta') return type;
  throw new DTypeError(`expected durations, found ${type.name}. Use sb.toTimedelta first.`);
}

export function temporalTypeOf({ type }: Expr): TemporalType {
  if (isTemporal(type)) return type;
  throw new DTypeError(`expected times or durations, found ${type.name}. Use sb.toDatetime first.`);
}

/** Times as their zone's clocks show them. */
export function onTheClock(times: Expr): Expr {
  return times.type.kind === 'period' ? marksOf(times) : wallClock(times, datetimeTypeOf(times));
}

/** A field of times with no zone, or of durations as times since 1970, as int32. */
export function clockField(wall: Expr, field: TimeField): Expr {
  return call('timeField', INT32, [wall], {
    field,
    perSecond: ticksPerSecond(temporalTypeOf(wall).unit),
  });
}

/** Times with no zone, or durations, as multiples of some nanoseconds. Halves go to the even one. */
export function roundedTo(wall: Expr, rounding: Rounding, step: bigint): Expr {
  const ticks = step / NANOSECONDS[temporalTypeOf(wall).unit];
  return ticks <= 1n ? wall : call(`${rounding}Ticks`, wall.type, [wall, literal(ticks)]);
}
