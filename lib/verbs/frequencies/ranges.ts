// Evenly spaced times, durations and periods.
import type { Expr } from '../../algebra/expr.js';
import { arithmetic } from '../../algebra/functions.js';
import { anchorDays, plus, ticksPerDay, times } from '../../algebra/offsets.js';
import { fromValues, gather, literal, retype, rowNumbers } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import { localized } from '../../algebra/zones.js';
import { MemoryError, OverflowError, ValueError } from '../../errors.js';
import { datetime, INT64, period, timedelta } from '../../types/dtype.js';
import { holds } from '../../types/infer.js';
import { quote } from '../../values/describe.js';
import { DAY } from '../../values/duration-text.js';
import {
  anchorDay,
  anchorFrom,
  anchorUpTo,
  type Calendar,
} from '../../values/frequencies/anchors.js';
import { type BaseOffset, dayOf, type Step } from '../../values/frequencies/offset.js';
import { isOpen, openLater } from '../../values/frequencies/opening-hours.js';
import type { PeriodUnit } from '../../values/frequencies/period-unit.js';
import { movedBy, timesRelative } from '../../values/frequencies/relative.js';
import { floorDivide, NANOSECONDS, type TimeUnit, unitHolding } from '../../values/time-unit.js';
import type { ClockChanges } from '../../values/zone.js';
import { checkSize } from '../room.js';
import { withFrequency } from './regularity.js';

export type Inclusive = 'both' | 'neither' | 'left' | 'right';

/** Three of `start`, `end`, `periods` and `freq`. The ends are in nanoseconds. */
export interface Spacing {
  readonly start?: bigint;
  readonly end?: bigint;
  readonly periods?: number;
  readonly freq?: BaseOffset;
  readonly inclusive?: Inclusive;
  readonly unit?: TimeUnit;
}

interface Points {
  readonly count: number;
  /** In nanoseconds. */
  at(position: number): bigint;
  /** Nanoseconds that the unit must hold. */
  readonly grain: readonly bigint[];
  ticks(positions: Expr, unit: TimeUnit): Expr;
}

/** Of the integers `step` apart that a spacing asks for, the first and how many there are. */
function progression({ start, end = 0n, periods }: Spacing, step: bigint): [bigint, number] {
  if (step === 0n) throw new ValueError('expected a frequency other than 0');
  const [span, stride] = step > 0n ? [end - (start ?? 0n), step] : [(start ?? 0n) - end, -step];
  const count = periods ?? Math.max(Number(floorDivide(span, stride)) + 1, 0);
  checkSize(count, { width: 1, cellBytes: 8 }, 'Ask for a longer freq, or fewer periods.');
  return [start ?? end - BigInt(count - 1) * step, count];
}

/** Each `steps` points cover `span`. */
function evenPoints(first: bigint, count: number, span: bigint, steps = 1n): Points {
  return {
    count,
    at: (position) => first + (span * BigInt(position)) / steps,
    grain: [first, span],
    ticks(positions, unit) {
      const ticks = span / NANOSECONDS[unit];
      const even = plus(times(positions, ticks / steps), first / NANOSECONDS[unit]);
      if (ticks % steps === 0n) return even;
      return plus(even, arithmetic('floordiv', times(positions, ticks % steps), literal(steps)));
    },
  };
}

/** All are at the time of day of `start`, or else of `end`. */
function anchoredPoints(
  spacing: Spacing,
  calendar: Calendar,
  step: number,
  normalize: boolean,
): Points {
  const { start, end, periods } = spacing;
  const lead = (start ?? end) as bigint;
  const clock = normalize ? 0n : lead - BigInt(dayOf(lead)) * DAY;
  const inward = (wall: bigint | undefined, upwards: boolean): bigint | undefined => {
    if (wall === undefined) return undefined;
    const day = upwards ? -dayOf(clock - wall) : dayOf(wall - clock);
    return BigInt((upwards ? anchorFrom : anchorUpTo)(calendar, day));
  };
  const ends = { start: inward(start, step > 0), end: inward(end, step < 0), periods };
  const [first, count] = progression(ends, BigInt(step));
  return {
    count,
    at: (position) => BigInt(anchorDay(calendar, Number(first) + step * position)) * DAY + clock,
    grain: [clock],
    ticks(positions, unit) {
      const days = anchorDays(calendar, plus(times(positions, step), first));
      return plus(times(days, ticksPerDay(unit)), clock / NANOSECONDS[unit]);
    },
  };
}

const MOST_RELATIVE = 200_000;

/** Each follows from the one before: a month after 31 January is in February, and stays that early. */
function successivePoints(
  { start, end, periods = Infinity }: Spacing,
  move: (wall: bigint, steps: number) => bigint,
): Points {
  const walls: bigint[] = [];
  let wall = start ?? move(end as bigint, 1 - periods);
  const sign = move(wall, 1) < wall ? -1n : 1n;
  while (
    end === undefined || start === undefined ? walls.length < periods : sign * wall <= sign * end
  ) {
    if (walls.push(wall) > MOST_RELATIVE) {
      throw new MemoryError(
        `a range by business hours, or by a DateOffset of months or fields, has at most ${MOST_RELATIVE} times. Use a frequency such as 'MS'.`,
      );
    }
    const next = move(wall, 1);
    if (sign * next <= sign * wall)
      throw new ValueError('expected a frequency that moves each time on');
    wall = next;
  }
  return {
    count: walls.length,
    at: (position) => walls[position],
    grain: walls,
    ticks: (positions, unit) =>
      gather(
        fromValues(
          walls.map((it) => it / NANOSECONDS[unit]),
          INT64,
        ),
        positions,
      ),
  };
}

/** An end at which steps cannot land gives way to the time a step before it. */
function businessPoints(spacing: Spacing, step: Step & { kind: 'hours' }): Points {
  const move = (wall: bigint, steps: number): bigint =>
    openLater(step, wall, BigInt(steps) * step.nanoseconds);
  const landing = (wall: bigint): bigint => openLater(step, wall, 0n, step.nanoseconds < 0n);
  const { start, end = 0n } = spacing;
  const ends =
    start === undefined
      ? { end: landing(end) === end ? end : move(end, -1) }
      : { start: isOpen(step, start) ? start : landing(start) };
  return successivePoints({ ...spacing, ...ends }, (wall, steps) =>
    steps ? move(wall, steps) : wall,
  );
}

function pointsOf(spacing: Spacing): Points {
  const { start, end, periods, freq } = spacing;
  if ([start, end, periods, freq].filter((given) => given !== undefined).length !== 3)
    throw new ValueError('expected exactly three of start, end, periods and freq');
  if (!freq) {
    const [first, count] = progression(spacing, 1n);
    return evenPoints(first, count, (end as bigint) - first, BigInt(Math.max(count - 1, 1)));
  }
  const { step } = freq;
  if (step.kind === 'anchored')
    return anchoredPoints(spacing, step.calendar, step.count, freq.normalize);
  if (step.kind === 'relative' && (step.months !== 0 || Object.keys(step.fields).length > 0))
    return successivePoints(spacing, (wall, steps) => movedBy(wall, timesRelative(step, steps)));
  if (step.kind === 'hours') return businessPoints(spacing, step);
  return evenPoints(...progression(spacing, step.nanoseconds), step.nanoseconds);
}

/** The times that a `Date` can hold are this many nanoseconds either side of 1970. */
const FURTHEST = 100_000_000n * DAY;

function ticksOf(spacing: Spacing): [Expr, TimeUnit] {
  const { count, at, grain, ticks } = pointsOf(spacing);
  const { start, end, inclusive = 'both' } = spacing;
  const unit = unitHolding(grain, spacing.unit ?? 'us');
  if (spacing.unit && unit !== spacing.unit)
    throw new ValueError(`the range needs the unit ${quote(unit)}`);
  const [first, last] = count > 0 ? [at(0), at(count - 1)] : [];
  for (const it of [first ?? 0n, last ?? 0n]) {
    if (it < -FURTHEST || it > FURTHEST || !holds(INT64, it / NANOSECONDS[unit]))
      throw new OverflowError(`the range goes beyond what the unit ${quote(unit)} holds`);
  }
  const excludes = (side: Inclusive): boolean =>
    inclusive === 'neither' || (start !== end && inclusive !== 'both' && inclusive !== side);
  const skipFirst = Number(first === start && excludes('left'));
  const skipLast = Number(last === end && excludes('right'));
  const rows = tableRows(Math.max(count - skipFirst - skipLast, 0));
  return [ticks(rowNumbers(rows, skipFirst), unit), unit];
}

function madeWith(cells: Expr, freq: BaseOffset | undefined): Expr {
  return freq ? withFrequency(cells, freq) : cells;
}

/** Only a fixed length is elapsed time. Days and more are on the clocks of the zone. */
export function isOnClocks(freq: BaseOffset | undefined): boolean {
  return freq !== undefined && freq.step.kind !== 'fixed';
}

/** With `isOnClocks`, the ends are what the clocks of `tz` show; otherwise they are instants. */
export function dateRange(spacing: Spacing, tz: string | null, changes?: ClockChanges): Expr {
  const [ticks, unit] = ticksOf(spacing);
  const cells = isOnClocks(spacing.freq)
    ? localized(retype(ticks, datetime(unit)), datetime(unit, tz), changes)
    : retype(ticks, datetime(unit, tz));
  return madeWith(cells, spacing.freq);
}

export function timedeltaRange(spacing: Spacing): Expr {
  const { freq } = spacing;
  if (freq && freq.length === undefined)
    throw new ValueError(`expected a fixed length, such as 'D' or '6h', found ${freq}`);
  const [ticks, unit] = ticksOf(spacing);
  return madeWith(retype(ticks, timedelta(unit)), freq);
}

/** The ends are ordinals. */
export function periodRange({ start, end, periods }: Spacing, unit: PeriodUnit): Expr {
  if ([start, end, periods].filter((given) => given !== undefined).length !== 2)
    throw new ValueError('expected exactly two of start, end and periods');
  const [first, count] = progression({ start, end, periods }, BigInt(unit.offset.n));
  return retype(plus(times(rowNumbers(tableRows(count)), unit.offset.n), first), period(unit));
}
