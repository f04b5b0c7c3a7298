import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { DAY, parseDuration } from '../values/duration-text.js';
import type { BaseOffset } from '../values/frequencies/offset.js';
import { DateOffset } from '../values/frequencies/offsets.js';
import { Timedelta } from '../values/timedelta.js';

const CALENDAR_PART = /([+-]?\d+) *(year|quarter|month|mon|week|day)s?\b/g;

/** Months and days in each unit. */
const UNITS: Readonly<Record<string, readonly [number, number]>> = {
  year: [12, 0],
  quarter: [3, 0],
  month: [1, 0],
  mon: [1, 0],
  week: [0, 7],
  day: [0, 1],
};

/** A constant INTERVAL. Months and days are the calendar's, and so have no fixed length. */
export class Span {
  readonly months: number;
  readonly days: number;
  readonly nanoseconds: bigint;

  constructor(months: number, days: number, nanoseconds: bigint) {
    this.months = months;
    this.days = days;
    this.nanoseconds = nanoseconds;
  }

  /** From text such as `1 year 2 months`, `90 minutes` or `3 days 04:00:00`. */
  static parse(text: string): Span {
    let [months, days] = [0, 0];
    const take = (part: string, count: string, unit: string, at: number): string => {
      if (text[at - 1] === '.') return part;
      months += Number(count) * UNITS[unit][0];
      days += Number(count) * UNITS[unit][1];
      return '';
    };
    const rest = text.slice(0, 200).toLowerCase().replace(CALENDAR_PART, take).trim();
    const nanoseconds = rest === '' ? 0n : parseDuration(rest);
    const isValid = /[a-z:]/i.test(rest || text) && text.length <= 200;
    if (nanoseconds !== undefined && isValid && Number.isSafeInteger(months + days))
      return new Span(months, days, nanoseconds);
    throw new ValueError(`expected an interval such as '3 days', found ${quote(text)}`);
  }

  times(count: number): Span {
    return new Span(this.months * count, this.days * count, this.nanoseconds * BigInt(count));
  }

  /** What moves a time by it. Without a zone, every day is as long. */
  steps(zoned: boolean): (BaseOffset | Timedelta)[] {
    const { months, days, nanoseconds } = this;
    if (!zoned && months === 0) return [this.duration()];
    const calendar = months !== 0 || days !== 0 ? [new DateOffset({ months, days })] : [];
    return [...calendar, new Timedelta(nanoseconds)];
  }

  duration(): Timedelta {
    if (this.months === 0) return new Timedelta(BigInt(this.days) * DAY + this.nanoseconds);
    throw new ValueError(
      'an interval of months or years has no fixed length: it can only be added to a time, or subtracted from one',
    );
  }

  toString(): string {
    return `${this.months} months ${this.days} days ${this.nanoseconds} ns`;
  }
}
