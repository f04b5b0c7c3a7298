// Between instants and what a zone's clocks show.
import { type DatetimeType, datetime, INT32, INT64 } from '../types/dtype.js';
import { ticksPerSecond } from '../values/time-unit.js';
import { transitionsOf } from '../values/zone.js';
import { cast } from './cast.js';
import type { Expr } from './expr.js';
import { arithmetic, compare, ifElse, logical, not, notna } from './functions.js';
import { call, literal, retype } from './primitives.js';
import { refuseWhere } from './refuse.js';
import { printed } from './text.js';

/** The offset from UTC, in seconds, that `type`'s zone has at each of some ticks. */
export function offsetsAt(ticks: Expr, { unit, tz }: DatetimeType): Expr {
  const table = transitionsOf(tz ?? 'UTC');
  return call('zoneOffset', INT32, [ticks], { ...table, perSecond: ticksPerSecond(unit) });
}

function moved(ticks: Expr, fn: 'add' | 'sub', seconds: Expr, { unit }: DatetimeType): Expr {
  const distance = arithmetic('mul', cast(seconds, INT64), literal(ticksPerSecond(unit)));
  return arithmetic(fn, retype(ticks), distance);
}

/** Times of a type with a zone, as its clocks show them. */
export function wallClock(times: Expr, type: DatetimeType): Expr {
  return retype(moved(times, 'add', offsetsAt(times, type), type), datetime(type.unit));
}

/** Times with no zone, in `type`'s unit, as the instants at which its zone's clocks show them. */
export function localized(wall: Expr, type: DatetimeType): Expr {
  if (type.tz === null || type.tz === 'UTC') return retype(wall, type);
  // The clocks change at most once in two days, so one of these offsets is the right one.
  const [before, after] = [-86_400, 86_400].map((day) => {
    const offset = offsetsAt(moved(wall, 'add', literal(day), type), type);
    const instant = moved(wall, 'sub', offset, type);
    return { instant, holds: compare('eq', offsetsAt(instant, type), offset) };
  });
  const changing = logical('and', notna(wall), compare('ne', before.instant, after.instant));
  const unclear = logical('and', changing, not(logical('xor', before.holds, after.holds)));
  return refuseWhere(unclear, retype(ifElse(before.holds, before.instant, after.instant), type), {
    message: `{} does not exist or happens twice in ${type.tz}, where the clocks change`,
    culprit: printed(ifElse(unclear, wall, literal(null))),
  });
}
