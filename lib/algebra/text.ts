// Typed cells as the text that pandas writes, and text as typed cells.

import {
  type DatetimeType,
  type DType,
  datetime,
  INT32,
  isNumeric,
  isTemporal,
  STR,
  type TemporalType,
} from '../types/dtype.js';
import { widestLike } from '../types/promote.js';
import { ticksPerSecond } from '../values/time-unit.js';
import { cast, decategorize } from './cast.js';
import type { Expr } from './expr.js';
import { compare, ifElse, isna, notna } from './functions.js';
import { reductionOf } from './operators/reduce.js';
import { printedPeriods } from './periods.js';
import { call, gather, literal, over, retype } from './primitives.js';
import { localized, offsetsAt, wallClock } from './zones.js';

/** `TimeDetail` in native/text/print_time.h. */
const DETAIL = { seconds: 1, microseconds: 3 };

function printedTimes(times: Expr, type: TemporalType): Expr {
  const params = { perSecond: ticksPerSecond(type.unit) };
  const own = call('timeDetail', INT32, [times], params);
  if (type.kind === 'datetime' && type.tz !== null) {
    const whole = compare('le', own, literal(DETAIL.seconds));
    const least = ifElse(
      whole,
      literal(DETAIL.seconds, INT32),
      literal(DETAIL.microseconds, INT32),
    );
    const detail = ifElse(compare('lt', own, least), least, own);
    const clock = call('printTime', STR, [wallClock(times, type), detail], params);
    return call('addText', STR, [clock, call('printOffset', STR, [offsetsAt(times, type)])]);
  }
  // Without a zone, every cell is shown in as much detail as any needs.
  const { rows } = times;
  const detail = rows
    ? gather(reductionOf(rows).aggregate('max', [own]), over(rows, literal(0)))
    : own;
  return call(
    type.kind === 'datetime' ? 'printTime' : 'printDuration',
    STR,
    [times, detail],
    params,
  );
}

/** What `astype('str')` writes. Of `object` cells, it takes only text. */
export function printed(cells: Expr): Expr {
  const expr = decategorize(cells);
  if (isNumeric(expr.type)) return call('printNumber', STR, [expr]);
  if (expr.type.kind === 'period') return printedPeriods(expr, expr.type);
  return isTemporal(expr.type) ? printedTimes(expr, expr.type) : cast(expr, STR);
}

/** Missing where the text is not a number of that kind. */
export function parsedNumbers(text: Expr, type: DType): Expr {
  const wide = widestLike(type);
  return cast(call('parseNumber', wide, [text], { type: wide.storage }), type);
}

/** The offset from UTC, in seconds, of each time that is written with one. */
export function writtenOffsets(text: Expr): Expr {
  return call('parseOffset', INT32, [text]);
}

/**
 * Missing where the text is not a date, or could be two and `dayfirst` does not say. A time with no offset is on the clocks
 * of `type`'s zone; one with an offset is taken in UTC if `type` has no zone.
 */
export function parsedTimes(text: Expr, type: DatetimeType, dayfirst?: boolean): Expr {
  const ticks = call('parseTime', datetime(type.unit), [text], {
    dayfirst,
    perSecond: ticksPerSecond(type.unit),
  });
  if (type.tz === null || type.tz === 'UTC') return retype(ticks, type);
  const offsets = writtenOffsets(text);
  const local = localized(ifElse(isna(offsets), ticks, literal(null)), type);
  return ifElse(notna(offsets), retype(ticks, type), local);
}
