// Evenly spaced times and durations.

import type { Expr } from '../algebra/expr.js';
import { arithmetic } from '../algebra/functions.js';
import { literal, retype, rowNumbers } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import { localized } from '../algebra/zones.js';
import { ValueError } from '../errors.js';
import { datetime, timedelta } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { parseDuration } from '../values/duration-text.js';
import { floorDivide, NANOSECONDS, type TimeUnit, unitHolding } from '../values/time-unit.js';
import { Timedelta } from '../values/timedelta.js';
import type { Timestamp } from '../values/timestamp.js';
import { checkSize } from './room.js';

export type Inclusive = 'both' | 'neither' | 'left' | 'right';

/** Three of `start`, `end`, `periods` and `freq`; or two of the first three, a day apart. */
export interface Spacing<T> {
  readonly start?: T;
  readonly end?: T;
  readonly periods?: number;
  readonly freq?: unknown;
  readonly inclusive: Inclusive;
  readonly unit?: TimeUnit;
}

const FIXED = /^-?(?:(?:\d+(?:\.\d+)?)?(?:D|h|min|ms|us|ns|s))+$/;

function stepOf(freq: unknown): bigint {
  const spelt = typeof freq === 'string' && FIXED.test(freq);
  const step = spelt
    ? parseDuration(freq.replace(/^-?(?=[a-z])/i, '$&1'))
    : freq instanceof Timedelta && freq.value;
  if (step) return step;
  throw new ValueError(
    `expected freq to be a fixed length other than 0, such as 'D', '6h' or '15min', found ${quote(freq)}. Calendar frequencies such as 'W', 'ME' and 'B' are not supported.`,
  );
}

/** In nanoseconds: `count` points from `first` on, of which each `steps` cover `span`. */
interface Points {
  readonly first: bigint;
  readonly span: bigint;
  readonly steps: number;
  readonly count: number;
}

function pointsOf({ start, end, periods, freq }: Spacing<bigint>): Points {
  if (start !== undefined && end !== undefined && periods !== undefined && freq === undefined) {
    return { first: start, span: end - start, steps: Math.max(periods - 1, 1), count: periods };
  }
  if ([start, end, periods].filter((given) => given !== undefined).length !== 2) {
    throw new ValueError(
      'expected exactly three of start, end, periods and freq, which is a day by default',
    );
  }
  const span = stepOf(freq ?? 'D');
  const [from, to] = [start ?? 0n, end ?? 0n];
  const count =
    periods ?? Number(span > 0n ? floorDivide(to - from, span) : floorDivide(from - to, -span)) + 1;
  return {
    first: start ?? to - BigInt(count - 1) * span,
    span,
    steps: 1,
    count: Math.max(count, 0),
  };
}

function ticksOf(spacing: Spacing<bigint>): [Expr, TimeUnit] {
  const { first, span, steps, count } = pointsOf(spacing);
  checkSize(count, { width: 1, cellBytes: 8 }, 'Ask for a longer freq, or fewer periods.');
  const { start, end, inclusive } = spacing;
  const needed = unitHolding([first, span], spacing.unit ?? 'us');
  if (spacing.unit && needed !== spacing.unit)
    throw new ValueError(`the range needs the unit ${quote(needed)}`);
  const endsThere = end !== undefined && first + (span * BigInt(count - 1)) / BigInt(steps) === end;
  const skipFirst = Number(first === start && (inclusive === 'right' || inclusive === 'neither'));
  const skipLast = Number(endsThere && (inclusive === 'left' || inclusive === 'neither'));
  const numbers = rowNumbers(tableRows(Math.max(count - skipFirst - skipLast, 0)), skipFirst);

  const times = (factor: bigint): Expr => arithmetic('mul', numbers, literal(factor));
  const ticks = span / NANOSECONDS[needed];
  const even = arithmetic(
    'add',
    times(ticks / BigInt(steps)),
    literal(first / NANOSECONDS[needed]),
  );
  const rest = ticks % BigInt(steps);
  return [
    rest === 0n
      ? even
      : arithmetic('add', even, arithmetic('floordiv', times(rest), literal(steps))),
    needed,
  ];
}

/** The ends are in the zone `tz`. Days are those of its calendar, however long they are. */
export function dateRange(spacing: Spacing<Timestamp>, tz: string | null): Expr {
  const { start, end, periods, freq } = spacing;
  const byDays =
    freq === undefined
      ? !(start && end && periods !== undefined)
      : typeof freq === 'string' && /^-?\d*D$/.test(freq);
  const [from, to] = [start, end].map((time) => (byDays ? time?.tzLocalize(null) : time)?.value);
  const [ticks, unit] = ticksOf({ ...spacing, start: from, end: to });
  return byDays
    ? localized(retype(ticks, datetime(unit)), datetime(unit, tz))
    : retype(ticks, datetime(unit, tz));
}

export function timedeltaRange(spacing: Spacing<Timedelta>): Expr {
  const [ticks, unit] = ticksOf({
    ...spacing,
    start: spacing.start?.value,
    end: spacing.end?.value,
  });
  return retype(ticks, timedelta(unit));
}
