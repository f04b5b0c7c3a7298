// Giving times a zone, changing it, and what must go through the wall clock and back.
import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import { allOf, arithmetic, coalesce, compare, ifElse, not, notna } from '../algebra/functions.js';
import { accumulated, DOWN, filled, shifted } from '../algebra/operators/window.js';
import { literal, retype } from '../algebra/primitives.js';
import { refuseWhere } from '../algebra/refuse.js';
import { printed } from '../algebra/text.js';
import { inUnit } from '../algebra/time-arithmetic.js';
import { datetimeTypeOf, onTheClock, roundedTo, temporalTypeOf } from '../algebra/time-fields.js';
import { localized } from '../algebra/zones.js';
import { DTypeError } from '../errors.js';
import { BOOL, type DatetimeType, datetime } from '../types/dtype.js';
import { DAY } from '../values/duration-text.js';
import type { Rounding, TimeUnit } from '../values/time-unit.js';
import type { ClockChanges } from '../values/zone.js';
import { withFrequency } from './frequencies/regularity.js';

export type ColumnClockChanges = ClockChanges<boolean | Expr | 'infer'>;

/** In each stretch of times that happen twice, those before the clock goes back are the earlier. */
function inferredEarlier(wall: Expr, type: DatetimeType): Expr {
  const [first, second] = [true, false].map((ambiguous) =>
    localized(wall, type, { ambiguous, nonexistent: 'NaT' }),
  );
  const twice = compare('lt', first, second);
  const twiceAt = (periods: number): Expr =>
    coalesce(shifted(twice, periods, DOWN), literal(false));
  const goesBack = allOf([twice, twiceAt(1), compare('le', wall, shifted(wall, 1, DOWN))]);
  const total = accumulated('sum', goesBack, DOWN);
  const before = coalesce(filled(ifElse(twice, literal(null), total), {}, DOWN), literal(0));
  const returns = arithmetic('sub', total, before);
  const unclear = allOf([twice, not(twiceAt(-1)), compare('ne', returns, literal(1))]);
  return refuseWhere(unclear, compare('eq', returns, literal(0)), {
    message: `cannot infer the offset of {} in ${type.tz}: the times around it do not go back exactly once`,
    culprit: printed(ifElse(unclear, wall, literal(null))),
  });
}

function inZone(
  wall: Expr,
  type: DatetimeType,
  { ambiguous, nonexistent }: ColumnClockChanges,
): Expr {
  if (ambiguous === 'infer')
    return localized(wall, type, { ambiguous: inferredEarlier(wall, type), nonexistent });
  const flags = typeof ambiguous === 'object' ? cast(ambiguous, BOOL) : ambiguous;
  return localized(wall, type, { ambiguous: flags, nonexistent });
}

/** The same times on the clock, in a zone; or with `null`, in none. */
export function tzLocalize(times: Expr, tz: string | null, changes: ColumnClockChanges = {}): Expr {
  const type = datetimeTypeOf(times);
  if (tz === null) return onTheClock(times);
  if (type.tz !== null) throw new DTypeError(`the times are in ${type.tz} already. Use tzConvert.`);
  return inZone(times, datetime(type.unit, tz), changes);
}

/** The same instants, in another zone; or with `null`, in UTC with no zone. */
export function tzConvert(times: Expr, tz: string | null): Expr {
  const type = datetimeTypeOf(times);
  if (type.tz === null)
    throw new DTypeError('the times have no zone to convert from. Use tzLocalize.');
  const converted = retype(times, datetime(type.unit, tz));
  return type.madeWith ? withFrequency(converted, type.madeWith) : converted;
}

/** Durations, or times on their zone's clocks, as multiples of `step` nanoseconds. */
export function roundTimes(
  cells: Expr,
  rounding: Rounding,
  step: bigint,
  changes: ColumnClockChanges,
): Expr {
  const type = temporalTypeOf(cells);
  if (type.kind === 'timedelta') return roundedTo(cells, rounding, step);
  return inZone(roundedTo(onTheClock(cells), rounding, step), type, changes);
}

/** The first instant of each time's day, which is not midnight where the clocks skip that. */
export function normalize(times: Expr): Expr {
  datetimeTypeOf(times);
  return roundTimes(times, 'floor', DAY, { ambiguous: true, nonexistent: 'shift_forward' });
}

/** A coarser unit rounds down, or without `roundOk` refuses to. */
export function asUnit(cells: Expr, unit: TimeUnit, roundOk: boolean): Expr {
  const result = cast(cells, inUnit(temporalTypeOf(cells), unit));
  if (roundOk) return result;
  const inexact = allOf([notna(cells), compare('ne', cells, result)]);
  return refuseWhere(inexact, result, {
    message: `the unit '${unit}' cannot hold {} exactly`,
    culprit: printed(ifElse(inexact, cells, literal(null))),
  });
}
