// The arithmetic of `DateOffset`: some fields of a time are replaced, and others are added to.
import { DAY } from '../duration-text.js';
import { floorDivide, NANOSECONDS } from '../time-unit.js';
import { anchorDay, anchorFrom, dateOf, dayIn, everyWeekOn } from './anchors.js';

/** For each field of the clock, what it counts and what the field above it counts. */
const CLOCK_FIELDS = {
  hour: [3600n * NANOSECONDS.s, DAY],
  minute: [60n * NANOSECONDS.s, 3600n * NANOSECONDS.s],
  second: [NANOSECONDS.s, 60n * NANOSECONDS.s],
  microsecond: [NANOSECONDS.us, NANOSECONDS.s],
  nanosecond: [1n, NANOSECONDS.us],
} as const;

export type Field = 'year' | 'month' | 'day' | 'weekday' | keyof typeof CLOCK_FIELDS;

export interface Relative {
  /** Replaced first; but `weekday` comes last, and moves on to the next such day. */
  readonly fields: { readonly [F in Field]?: number };
  readonly months: number;
  readonly nanoseconds: bigint;
  /** Whether it has only hours and less, which for one time are elapsed and not on the clock. */
  readonly elapses: boolean;
}

export function timesRelative(step: Relative, n: number): Relative {
  return { ...step, months: step.months * n, nanoseconds: step.nanoseconds * BigInt(n) };
}

/** The fields of the clock that are replaced: each one's value, its unit, and the unit above. */
export function clockChanges({ fields }: Relative): [bigint, bigint, bigint][] {
  return Object.entries(CLOCK_FIELDS).flatMap(([name, [unit, above]]) => {
    const value = fields[name as Field];
    return value === undefined ? [] : [[BigInt(value), unit, above] as [bigint, bigint, bigint]];
  });
}

export function movedBy(wall: bigint, step: Relative): bigint {
  const { year, month, day, weekday } = step.fields;
  const days = floorDivide(wall, DAY);
  let clock = wall - days * DAY;
  for (const [value, unit, above] of clockChanges(step))
    clock += (value - (clock % above) / unit) * unit;

  const date = dateOf(Number(days));
  const years = Math.floor(date.months / 12);
  const months =
    12 * (year === undefined ? years : year - 1970) +
    (month ? month - 1 : date.months - 12 * years);
  const moved =
    BigInt(dayIn(months + step.months, day ?? date.day)) * DAY + clock + step.nanoseconds;
  if (weekday === undefined) return moved;
  const [calendar, reached] = [everyWeekOn(weekday), Number(floorDivide(moved, DAY))];
  return moved + BigInt(anchorDay(calendar, anchorFrom(calendar, reached)) - reached) * DAY;
}
