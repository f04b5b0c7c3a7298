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
  type TimedeltaType,
} from '../types/dtype.js';
import { widestLike } from '../types/promote.js';
import { type FormatStep, hasDirective } from '../values/time-format.js';
import { ticksPerSecond } from '../values/time-unit.js';
import { cast, decategorize } from './cast.js';
import type { Expr } from './expr.js';
import { compare, ifElse, isna, notna } from './functions.js';
import { reductionOf } from './operators/reduce.js';
import { printedPeriods } from './periods.js';
import { call, gather, literal, over, retype } from './primitives.js';
import { abbreviationsAt, localized, offsetsAt, wallClock } from './zones.js';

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

/** How text is read as times: `TimeReader` in native/kernels/functions/time_text.cc. */
export type TimeSyntax = {
  readonly format?: readonly FormatStep[];
  /** Whether the format must take up all of a cell. */
  readonly exact?: boolean;
  /** Only dates that start with the year. With a format, a promise that it is in ISO 8601's order. */
  readonly iso?: boolean;
  /** What comes first in `01/02/03`. With none, a date that could be two is not read. */
  readonly first?: 'day' | 'month' | 'year';
  /** Makes a cell that is neither read nor blank an error: `cannot read 'x' as ${refusal}`. */
  readonly refusal?: string;
};

/** The offset from UTC, in seconds, of each time that is written with one. */
export function writtenOffsets(text: Expr, syntax: TimeSyntax = {}): Expr {
  return call('parseOffset', INT32, [text], syntax);
}

/**
 * Missing where the text is not a time. One with no offset is on the clocks of `type`'s zone; one
 * with an offset is taken in UTC if `type` has no zone.
 */
export function parsedTimes(text: Expr, type: DatetimeType, syntax: TimeSyntax = {}): Expr {
  const ticks = call('parseTime', datetime(type.unit), [text], {
    ...syntax,
    perSecond: ticksPerSecond(type.unit),
  });
  if (type.tz === null || type.tz === 'UTC') return retype(ticks, type);
  const offsets = writtenOffsets(text, syntax);
  const local = localized(ifElse(isna(offsets), ticks, literal(null)), type);
  return ifElse(notna(offsets), retype(ticks, type), local);
}

/** Missing where the text is not a duration, unless there is a `refusal`: see `TimeSyntax`. */
export function parsedDurations(text: Expr, type: TimedeltaType, refusal?: string): Expr {
  return call('parseDuration', type, [text], { refusal, perSecond: ticksPerSecond(type.unit) });
}

/** Times of `type`, as its zone's clocks show them, in a format of `strftime`. */
export function formattedTimes(
  times: Expr,
  type: DatetimeType,
  format: readonly FormatStep[],
): Expr {
  const zoned = type.tz !== null && hasDirective(format, 'zZs');
  const names = zoned && hasDirective(format, 'Z') ? abbreviationsAt(times, type) : literal('');
  const args = [wallClock(times, type), ...(zoned ? [offsetsAt(times, type), names] : [])];
  return call('formatTime', STR, args, { format, perSecond: ticksPerSecond(type.unit) });
}
