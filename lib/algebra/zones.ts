// Between instants and what a zone's clocks show.
import { BOOL, type DatetimeType, datetime, INT32, STR } from '../types/dtype.js';
import { NANOSECONDS, ticksPerSecond } from '../values/time-unit.js';
import { type ClockChanges, transitionsOf } from '../values/zone.js';
import { abbreviationAt } from '../values/zone-names.js';
import type { Expr } from './expr.js';
import { call, fromValues, gather, literal, retype } from './primitives.js';

const YEAR_2100 = Date.UTC(2100, 0, 2) / 1000;

function zoneParams({ unit, tz }: DatetimeType) {
  return { ...transitionsOf(tz ?? 'UTC'), perSecond: ticksPerSecond(unit) };
}

function showsTicks({ tz }: DatetimeType): boolean {
  return tz === null || tz === 'UTC';
}

/** The offset from UTC, in seconds, that `type`'s zone has at each of some ticks. */
export function offsetsAt(ticks: Expr, type: DatetimeType): Expr {
  return call('zoneOffset', INT32, [ticks], zoneParams(type));
}

/** What the zone's clocks are called at each of some ticks, such as `CEST`. */
export function abbreviationsAt(ticks: Expr, type: DatetimeType): Expr {
  const params = zoneParams(type);
  const { changes, offsets } = params;
  // A season is named as at its end, for `Intl` has few names from before 1970.
  const names = offsets.map((offset, k) =>
    abbreviationAt(type.tz ?? 'UTC', (changes[k] ?? YEAR_2100) - 1, offset),
  );
  const seasons = call('zoneOffset', INT32, [ticks], {
    ...params,
    offsets: offsets.map((_, k) => k),
  });
  return gather(fromValues(names, STR), seasons);
}

/** Times of `type` as its zone's clocks show them, with no zone. */
export function wallClock(times: Expr, type: DatetimeType): Expr {
  const naive = datetime(type.unit);
  return showsTicks(type)
    ? retype(times, naive)
    : call('wallClock', naive, [times], zoneParams(type));
}

/**
 * Times with no zone, in `type`'s unit, as the instants at which its zone's clocks show them.
 * `ambiguous` may be a column of booleans.
 */
export function localized(
  wall: Expr,
  type: DatetimeType,
  { ambiguous = 'raise', nonexistent = 'raise' }: ClockChanges<boolean | Expr> = {},
): Expr {
  if (showsTicks(type)) return retype(wall, type);
  const earlier = typeof ambiguous === 'object' ? ambiguous : literal(ambiguous === true, BOOL);
  const shift = typeof nonexistent === 'bigint' ? nonexistent / NANOSECONDS[type.unit] : 0;
  return call('localize', type, [wall, earlier, literal(shift)], {
    ...zoneParams(type),
    zone: type.tz,
    ambiguous: typeof ambiguous === 'string' ? ambiguous : 'choose',
    nonexistent: typeof nonexistent === 'string' ? nonexistent : 'shift',
  });
}
