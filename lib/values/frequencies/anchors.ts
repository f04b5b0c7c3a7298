// The days that a frequency picks out, numbered in order. Days count from 1970-01-01. For columns,
// native/kernels/functions/frequencies.cc does the same.

import { OverflowError } from '../../errors.js';
import { DAY_MS } from '../time-unit.js';

/** Every open day; or with `months`, the open days nearest to some days of some months. */
export interface Calendar {
  /** A bit for each day of the week that is open, from Monday on. */
  readonly weekmask: number;
  /** Days of that mask that are not, in order. */
  readonly holidays: readonly number[];
  readonly months?: {
    /** Every so many months from the month `phase`, where 0 is January 1970. */
    readonly every: number;
    readonly phase: number;
    /** In order. 31 is the last of any month. */
    readonly days: readonly number[];
    /** Whether a day that is not open gives way to an earlier one, and not a later. */
    readonly backward: boolean;
    /** Whether each day is put off by as many as Easter's full moon is after 21 March. */
    readonly paschal?: boolean;
  };
}

/** Its anchors' numbers are the days themselves. */
export const EVERY_DAY: Calendar = { weekmask: 0b1111111, holidays: [] };
export const WEEKDAYS: Calendar = { weekmask: 0b0011111, holidays: [] };

/** Monday is 0. */
export function everyWeekOn(weekday: number): Calendar {
  return { weekmask: 1 << weekday, holidays: [] };
}

function modulo(value: number, divisor: number): number {
  return value - divisor * Math.floor(value / divisor);
}

export function weekdayOf(day: number): number {
  return modulo(day + 3, 7);
}

/** A day's month, counted from January 1970, and its day of that month. */
export function dateOf(day: number): { months: number; day: number } {
  const date = new Date(day * DAY_MS);
  return {
    months: 12 * (date.getUTCFullYear() - 1970) + date.getUTCMonth(),
    day: date.getUTCDate(),
  };
}

/** A day of a month since 1970; its last, if it has too few. */
export function dayIn(months: number, day: number): number {
  const result = Math.min(Date.UTC(1970, months, day), Date.UTC(1970, months + 1, 0));
  if (Number.isNaN(result)) throw new OverflowError('a date is out of range');
  return result / DAY_MS;
}

function weekdaysIn({ weekmask }: Calendar): number[] {
  return [0, 1, 2, 3, 4, 5, 6].filter((weekday) => weekmask & (1 << weekday));
}

function weeklyNumber(calendar: Calendar, day: number): number {
  const weekdays = weekdaysIn(calendar);
  const rank = weekdays.findLastIndex((weekday) => weekday <= weekdayOf(day));
  return Math.floor((day + 3) / 7) * weekdays.length + rank;
}

function openNumber(calendar: Calendar, day: number): number {
  return weeklyNumber(calendar, day) - calendar.holidays.filter((it) => it <= day).length;
}

function openDay(calendar: Calendar, number: number): number {
  const passed = calendar.holidays.filter((day, i) => weeklyNumber(calendar, day) - i <= number);
  const [weekly, weekdays] = [number + passed.length, weekdaysIn(calendar)];
  return 7 * Math.floor(weekly / weekdays.length) + weekdays[modulo(weekly, weekdays.length)] - 3;
}

/** Days from 21 March to the full moon that Easter follows, in the Gregorian tables. */
function paschalMoon(year: number): number {
  const [golden, century] = [modulo(year, 19), Math.floor(year / 100)];
  const drift = century - Math.floor(century / 4) - Math.floor((8 * century + 13) / 25);
  const days = modulo(19 * golden + 15 + drift, 30);
  return days - Number(days === 29 || (days === 28 && golden > 10));
}

export function anchorDay(calendar: Calendar, number: number): number {
  if (calendar === EVERY_DAY) return number;
  if (!calendar.months) return openDay(calendar, number);
  const { every, phase, days, backward, paschal } = calendar.months;
  const cycle = Math.floor(number / days.length);
  const month = cycle * every + phase;
  const delay = paschal ? paschalMoon(1970 + Math.floor(month / 12)) : 0;
  const day = dayIn(month, days[modulo(number, days.length)]) + delay;
  return openDay(
    calendar,
    backward ? openNumber(calendar, day) : openNumber(calendar, day - 1) + 1,
  );
}

/** The number of the last anchor that is not after `day`. */
export function anchorUpTo(calendar: Calendar, day: number): number {
  if (calendar === EVERY_DAY) return day;
  if (!calendar.months) return openNumber(calendar, day);
  const { every, phase, days } = calendar.months;
  let number = (Math.floor((dateOf(day).months - phase) / every) + 1) * days.length - 1;
  while (anchorDay(calendar, number) > day) number--;
  return number;
}

/** The number of the first anchor that is not before `day`. */
export function anchorFrom(calendar: Calendar, day: number): number {
  return anchorUpTo(calendar, day - 1) + 1;
}
