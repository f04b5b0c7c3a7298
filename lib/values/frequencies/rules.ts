// What each kind of offset does, given its options.

import { ValueError } from '../../errors.js';
import { quote } from '../describe.js';
import { DAY, lengthOfUnit, scaled } from '../duration-text.js';
import { PART_RANGES } from '../time-parts.js';
import { Timestamp } from '../timestamp.js';
import { type Calendar, EVERY_DAY, everyWeekOn, WEEKDAYS, weekdayOf } from './anchors.js';
import { dayOf, type Rule, wallOf } from './offset.js';
import type { Field } from './relative.js';

export const DAY_NAMES = ['MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT', 'SUN'];
export const MONTH_NAMES = 'JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC'.split(' ');

type Kwds = Rule['kwds'];

function within(name: string, value: unknown, least: number, most: number): number {
  if (Number.isInteger(value) && (value as number) >= least && (value as number) <= most)
    return value as number;
  throw new ValueError(
    `expected ${name} to be an integer from ${least} to ${most}, found ${quote(value)}`,
  );
}

export function anchored(code: string, calendar: Calendar, kwds: Kwds = {}, count = 1): Rule {
  return { code, kwds, step: { kind: 'anchored', calendar, count } };
}

export function fixed(code: string): Rule {
  return { code, kwds: {}, step: { kind: 'fixed', nanoseconds: lengthOfUnit(code) } };
}

export function weekly({ weekday }: { weekday?: number | null }): Rule {
  if (weekday === undefined || weekday === null) return anchored('W', EVERY_DAY, {}, 7);
  const name = DAY_NAMES[within('weekday', weekday, 0, 6)];
  return anchored(`W-${name}`, everyWeekOn(weekday), { weekday });
}

/** The first open day of every so many months, or for a code that ends in `E` the last. */
export function monthly(code: string, open = code[0] === 'B' ? WEEKDAYS : EVERY_DAY): Calendar {
  const backward = code.endsWith('E');
  return { ...open, months: { every: 1, phase: 0, days: [backward ? 31 : 1], backward } };
}

export function everyMonths(code: string, every: number, option: string, month: unknown): Rule {
  const phase = within(option, month, 1, 12) - 1;
  const { months, ...open } = monthly(code) as Required<Calendar>;
  const calendar = { ...open, months: { ...months, every, phase } };
  return anchored(`${code}-${MONTH_NAMES[phase]}`, calendar, { [option]: month });
}

export function semiMonthly(code: 'SMS' | 'SME', { dayOfMonth = 15 }): Rule {
  const backward = code === 'SME';
  const day = within('dayOfMonth', dayOfMonth, backward ? 1 : 2, 27);
  const months = { every: 1, phase: 0, days: backward ? [day, 31] : [1, day], backward };
  return anchored(`${code}-${day}`, { ...EVERY_DAY, months }, { dayOfMonth });
}

export function weekOfMonth({ week = 0, weekday = 0 }): Rule {
  const months = {
    every: 1,
    phase: 0,
    days: [1 + 7 * within('week', week, 0, 3)],
    backward: false,
  };
  const code = `WOM-${week + 1}${DAY_NAMES[within('weekday', weekday, 0, 6)]}`;
  return anchored(code, { ...everyWeekOn(weekday), months }, { week, weekday });
}

export function lastWeekOfMonth({ weekday = 0 }): Rule {
  const code = `LWOM-${DAY_NAMES[within('weekday', weekday, 0, 6)]}`;
  return anchored(code, monthly('E', everyWeekOn(weekday)), { weekday });
}

/** The first Sunday after a full moon that is on or after 21 March. */
export function easter(): Rule {
  const months = { every: 12, phase: 2, days: [22], backward: false, paschal: true };
  return anchored('Easter', { ...everyWeekOn(6), months });
}

export interface BusinessDays {
  /** Such as `'Sun Mon Tue Wed Thu'`, or from Monday on `'1111001'`. */
  weekmask?: string;
  holidays?: Iterable<Date | string>;
}

function maskOf(weekmask: unknown): number {
  const text = typeof weekmask === 'string' ? weekmask.toUpperCase() : '';
  const weekdays = /^[01]{7}$/.test(text)
    ? [...DAY_NAMES.keys()].filter((weekday) => text[weekday] === '1')
    : (text.match(/\S{1,3}/g) ?? []).map((name) => DAY_NAMES.indexOf(name));
  if (weekdays.length > 0 && !weekdays.includes(-1))
    return weekdays.reduce((mask, weekday) => mask | (1 << weekday), 0);
  throw new ValueError(
    `expected weekmask to be days such as 'Mon Tue Wed' or '1110000', found ${quote(weekmask)}`,
  );
}

export function custom(code: 'C' | 'CBMS' | 'CBME', options: BusinessDays): Rule {
  const { weekmask: days = 'Mon Tue Wed Thu Fri', holidays: listed = [] } = options;
  if (typeof listed !== 'object' || !listed?.[Symbol.iterator])
    throw new ValueError(`expected holidays to be a list of dates, found ${quote(listed)}`);
  const [weekmask, dates] = [maskOf(days), Array.from(listed, (date) => new Timestamp(date))];
  const holidays = [...new Set(dates.map((date) => dayOf(wallOf(date))))]
    .filter((day) => weekmask & (1 << weekdayOf(day)))
    .sort((a, b) => a - b);
  const open = { weekmask, holidays };
  const kwds = { weekmask: days, ...(dates.length > 0 && { holidays: dates }) };
  return anchored(code, code === 'C' ? open : monthly(code, open), kwds);
}

function minuteOfDay(name: string, text: unknown): bigint {
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(String(text)) ?? [];
  if (hours) return BigInt(60 * Number(hours) + Number(minutes)) * lengthOfUnit('min');
  throw new ValueError(
    `expected ${name} to be one time of day such as '09:30', found ${quote(text)}`,
  );
}

export interface BusinessHours {
  /** By default `'09:00'`. */
  start?: string;
  /** By default `'17:00'`. One before `start` is on the next day. */
  end?: string;
}

export function businessHours(code: 'bh' | 'cbh', options: BusinessHours & BusinessDays): Rule {
  const { start = '09:00', end = '17:00', ...days } = options;
  const opening = minuteOfDay('start', start);
  const length = (minuteOfDay('end', end) - opening + DAY) % DAY;
  if (length === 0n) throw new ValueError(`expected start and end to differ, found ${quote(end)}`);
  const { step, kwds } = custom('C', days);
  const { calendar } = step as { calendar: Calendar };
  return {
    code,
    kwds: { start, end, ...(code === 'cbh' && kwds) },
    step: { kind: 'hours', calendar, opening, length, nanoseconds: lengthOfUnit('h') },
  };
}

const DATE_PARTS = ['years', 'months', 'weeks', 'days'] as const;
const CLOCK_PARTS = [
  ...['hours', 'minutes', 'seconds', 'milliseconds', 'microseconds', 'nanoseconds'],
] as const;

const FIELD_RANGES: Record<Field, readonly [number, number]> = { ...PART_RANGES, weekday: [0, 6] };

export const RELATIVE_OPTIONS = [...DATE_PARTS, ...CLOCK_PARTS, ...Object.keys(FIELD_RANGES)];

/** Plural names are added, and singular ones replace. */
export type RelativeOptions = {
  [Name in (typeof DATE_PARTS | typeof CLOCK_PARTS)[number] | Field]?: number;
};

/** With nothing to go by, it is a day. */
export function relative(kwds: RelativeOptions): Rule {
  const fields: Partial<Record<string, number>> = {};
  let [months, nanoseconds] = [0, 0n];
  const parts = Object.entries(kwds);
  for (const [name, value] of parts.length > 0 ? parts : [['days', 1] as const]) {
    if (name in FIELD_RANGES) fields[name] = within(name, value, ...FIELD_RANGES[name as Field]);
    else if (name === 'years' || name === 'months')
      months += (name === 'years' ? 12 : 1) * within(name, value, -1e9, 1e9);
    else if (Number.isFinite(value)) nanoseconds += scaled(value, lengthOfUnit(name));
    else throw new ValueError(`expected ${name} to be a number, found ${quote(value)}`);
  }
  const elapses = parts.every(([name]) => (CLOCK_PARTS as readonly string[]).includes(name));
  const step = { kind: 'relative', fields, months, nanoseconds, elapses } as const;
  return { code: 'DateOffset', kwds, step };
}
