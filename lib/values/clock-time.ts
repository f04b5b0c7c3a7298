import { dayNames, monthNames } from './calendar-names.js';
import { DAY } from './duration-text.js';
import { DAY_MS, floorDivide, NANOSECONDS } from './time-unit.js';

/** Days from 1 January of year 1 to 1970, counting both. */
export const ORDINAL_OF_1970 = 719_163;

/** Noon on 1 January 4713 BC is day 0. */
export const JULIAN_DAY_OF_1970 = 2_440_587.5;

/** `Date.UTC`, for which the years 0 to 99 would be those from 1900. `month` is from 1. */
export function midnightOf(year: number, month: number, day: number): number {
  return new Date(0).setUTCFullYear(year, month - 1, day);
}

function dayOfYearOf(clock: Date): number {
  return 1 + Math.floor((clock.getTime() - midnightOf(clock.getUTCFullYear(), 1, 1)) / DAY_MS);
}

/** Without its static members, for Timestamp has a `now` of its own. */
const Instant: new (milliseconds: number) => Date = Date;

/** The half of a Timestamp that a calendar and a clock show. */
export abstract class ClockTime extends Instant {
  /** What the zone's clocks show, in nanoseconds since 1970. */
  protected abstract get wall(): bigint;

  get #clock(): Date {
    return new Date(Number(floorDivide(this.wall, NANOSECONDS.ms)));
  }

  get #withinSecond(): number {
    const { wall } = this;
    return Number(wall - floorDivide(wall, NANOSECONDS.s) * NANOSECONDS.s);
  }

  /** The year. */
  get year(): number {
    return this.#clock.getUTCFullYear();
  }

  /** From 1 to 4. */
  get quarter(): number {
    return Math.ceil(this.month / 3);
  }

  /** From 1. */
  get month(): number {
    return this.#clock.getUTCMonth() + 1;
  }

  /** The day of the month, from 1. */
  get day(): number {
    return this.#clock.getUTCDate();
  }

  /** The hour, from 0 to 23. */
  get hour(): number {
    return this.#clock.getUTCHours();
  }

  /** The minute of the hour. */
  get minute(): number {
    return this.#clock.getUTCMinutes();
  }

  /** The second of the minute. */
  get second(): number {
    return this.#clock.getUTCSeconds();
  }

  /** Up to 999,999. */
  get microsecond(): number {
    return Math.floor(this.#withinSecond / 1000);
  }

  /** Up to 999. */
  get nanosecond(): number {
    return this.#withinSecond % 1000;
  }

  /** Monday is 0. */
  get dayOfWeek(): number {
    return (this.#clock.getUTCDay() + 6) % 7;
  }

  /** The same as `dayOfWeek`. */
  get dayofweek(): number {
    return this.dayOfWeek;
  }

  /** From 1. */
  get dayOfYear(): number {
    return dayOfYearOf(this.#clock);
  }

  /** The same as `dayOfYear`. */
  get dayofyear(): number {
    return this.dayOfYear;
  }

  /** How many days the month has. */
  get daysInMonth(): number {
    return new Date(midnightOf(this.year, this.month + 1, 0)).getUTCDate();
  }

  /** The same as `daysInMonth`. */
  get daysinmonth(): number {
    return this.daysInMonth;
  }

  /** The ISO week, from 1. */
  get week(): number {
    return this.isocalendar()[1];
  }

  /** The same as `week`. */
  get weekofyear(): number {
    return this.week;
  }

  /** Whether it is on the first day of a month. */
  get isMonthStart(): boolean {
    return this.day === 1;
  }

  /** Whether it is on the last day of a month. */
  get isMonthEnd(): boolean {
    return this.day === this.daysInMonth;
  }

  /** Whether it is on the first day of a quarter. */
  get isQuarterStart(): boolean {
    return this.isMonthStart && this.month % 3 === 1;
  }

  /** Whether it is on the last day of a quarter. */
  get isQuarterEnd(): boolean {
    return this.isMonthEnd && this.month % 3 === 0;
  }

  /** Whether it is on the first day of a year. */
  get isYearStart(): boolean {
    return this.isMonthStart && this.month === 1;
  }

  /** Whether it is on the last day of a year. */
  get isYearEnd(): boolean {
    return this.isMonthEnd && this.month === 12;
  }

  /** Whether the year has 366 days. */
  get isLeapYear(): boolean {
    return new Date(midnightOf(this.year, 2, 29)).getUTCDate() === 29;
  }

  /**
   * The day of the week, where Monday is 0.
   * @example new sb.Timestamp('2024-03-01').weekday() // 4
   */
  weekday(): number {
    return this.dayOfWeek;
  }

  /**
   * The day of the week, where Monday is 1.
   * @example new sb.Timestamp('2024-03-01').isoweekday() // 5
   */
  isoweekday(): number {
    return this.dayOfWeek + 1;
  }

  /**
   * The year, week and day of ISO 8601.
   * @example new sb.Timestamp('2021-01-03').isocalendar() // [2020, 53, 7]
   */
  isocalendar(): [year: number, week: number, day: number] {
    const thursday = new Date(this.#clock.getTime() + (3 - this.dayOfWeek) * DAY_MS);
    return [thursday.getUTCFullYear(), Math.ceil(dayOfYearOf(thursday) / 7), this.isoweekday()];
  }

  /**
   * The name of the day of the week; by default, in English.
   * @example new sb.Timestamp('2024-03-01').dayName() // 'Friday'
   */
  dayName(locale?: string): string {
    return dayNames(locale)[this.dayOfWeek];
  }

  /**
   * The name of the month; by default, in English.
   * @example new sb.Timestamp('2024-03-01').monthName('de') // 'März'
   */
  monthName(locale?: string): string {
    return monthNames(locale)[this.month - 1];
  }

  /**
   * The number of its day, where 1 January of year 1 is 1.
   * @example new sb.Timestamp('2024-03-01').toordinal() // 738946
   */
  toordinal(): number {
    return Number(floorDivide(this.wall, DAY)) + ORDINAL_OF_1970;
  }

  /**
   * The Julian day of the time on the clock.
   * @example new sb.Timestamp('2000-01-01 12:00').toJulianDate() // 2451545
   */
  toJulianDate(): number {
    return Number(this.wall) / Number(DAY) + JULIAN_DAY_OF_1970;
  }
}
