// The fields of times: numbers, flags and names.
import type { Expr } from '../../algebra/expr.js';
import { allOf, compare } from '../../algebra/functions.js';
import { fromValues, gather, literal } from '../../algebra/primitives.js';
import { clockField, onTheClock, type TimeField } from '../../algebra/time-fields.js';
import { STR } from '../../types/dtype.js';
import { dayNames, monthNames } from '../../values/calendar-names.js';
import type { DataFrame } from '../dataframe.js';
import { aString, orAbsent, parseOptions, withFirst } from '../options.js';
import { mapTimes, mixinTimes, tabulateTimes, testTimes } from './accessor.js';

/** A language tag such as `'fr'` or `'de_DE'`. By default English, whatever the machine's is. */
type Locale = string | { locale?: string | null };

declare module './accessor.js' {
  interface TimeMembers<Of extends Holder> {
    /** @example sb.toDatetime(['2024-03-01']).year.toArray() // [2024] */
    readonly year: Column<Of, number>;
    /** From 1 to 4. */
    readonly quarter: Column<Of, number>;
    /** From 1. */
    readonly month: Column<Of, number>;
    /** The day of the month, from 1. */
    readonly day: Column<Of, number>;
    /** From 0 to 23, on the zone's clocks. */
    readonly hour: Column<Of, number>;
    /** From 0 to 59. */
    readonly minute: Column<Of, number>;
    /** From 0 to 59. */
    readonly second: Column<Of, number>;
    /** Up to 999,999. */
    readonly microsecond: Column<Of, number>;
    /** Up to 999. */
    readonly nanosecond: Column<Of, number>;
    /** Monday is 0. */
    readonly dayOfWeek: Column<Of, number>;
    /** The same as `dayOfWeek`. */
    readonly dayofweek: Column<Of, number>;
    /** The same as `dayOfWeek`. */
    readonly weekday: Column<Of, number>;
    /** From 1. */
    readonly dayOfYear: Column<Of, number>;
    /** The same as `dayOfYear`. */
    readonly dayofyear: Column<Of, number>;
    /** From 28 to 31. */
    readonly daysInMonth: Column<Of, number>;
    /** The same as `daysInMonth`. */
    readonly daysinmonth: Column<Of, number>;
    /** The ISO week, from 1. */
    readonly week: Column<Of, number>;
    /** The same as `week`. */
    readonly weekofyear: Column<Of, number>;
    /** Whether it is the first day of a month. Like all these flags, false for a missing time. */
    readonly isMonthStart: Flags<Of>;
    /** Whether it is the last day of a month. */
    readonly isMonthEnd: Flags<Of>;
    /** Whether it is the first day of January, April, July or October. */
    readonly isQuarterStart: Flags<Of>;
    /** Whether it is the last day of March, June, September or December. */
    readonly isQuarterEnd: Flags<Of>;
    /** Whether it is 1 January. */
    readonly isYearStart: Flags<Of>;
    /** Whether it is 31 December. */
    readonly isYearEnd: Flags<Of>;
    /** Whether its year has 366 days. */
    readonly isLeapYear: Flags<Of>;
    /**
     * The name of the day of the week.
     * @example sb.toDatetime(['2024-03-01']).dayName().toArray() // ['Friday']
     */
    dayName(locale?: Locale): Column<Of, string>;
    /**
     * The name of the month.
     * @example sb.toDatetime(['2024-03-01']).monthName('fr').toArray() // ['Mars']
     */
    monthName(locale?: Locale): Column<Of, string>;
    /**
     * The year, week and day of ISO 8601, where Monday is 1.
     * @example sb.toDatetime(['2021-01-03']).isocalendar().toArray() // [[2020, 53, 7]]
     */
    isocalendar(): DataFrame<{ year: number; week: number; day: number }>;
  }
}

const NUMBERS: Readonly<Record<string, TimeField>> = {
  year: 'year',
  month: 'month',
  day: 'day',
  hour: 'hour',
  minute: 'minute',
  second: 'second',
  microsecond: 'microsecond',
  nanosecond: 'nanosecond',
  dayOfWeek: 'dayOfWeek',
  dayofweek: 'dayOfWeek',
  weekday: 'dayOfWeek',
  dayOfYear: 'dayOfYear',
  dayofyear: 'dayOfYear',
  daysInMonth: 'daysInMonth',
  daysinmonth: 'daysInMonth',
  week: 'isoWeek',
  weekofyear: 'isoWeek',
};

/** Each flag is true where all its fields are equal to a number, or to another field. */
const FLAGS: Readonly<Record<string, Partial<Record<TimeField, number | TimeField>>>> = {
  isMonthStart: { day: 1 },
  isMonthEnd: { day: 'daysInMonth' },
  isQuarterStart: { day: 1, monthOfQuarter: 1 },
  isQuarterEnd: { day: 'daysInMonth', monthOfQuarter: 3 },
  isYearStart: { dayOfYear: 1 },
  isYearEnd: { dayOfYear: 'daysInYear' },
  isLeapYear: { daysInYear: 366 },
};

for (const [name, field] of Object.entries(NUMBERS)) {
  mixinTimes({
    get [name]() {
      return mapTimes(this, (times) => clockField(onTheClock(times), field));
    },
  });
}

for (const [name, equalities] of Object.entries(FLAGS)) {
  const holds = (wall: Expr): Expr =>
    allOf(
      Object.entries(equalities).map(([field, other]) => {
        const expected = typeof other === 'number' ? literal(other) : clockField(wall, other);
        return compare('eq', clockField(wall, field as TimeField), expected);
      }),
    );
  mixinTimes({
    get [name]() {
      return testTimes(this, (times) => holds(onTheClock(times)));
    },
  });
}

function localeIn(method: string, given: unknown): string | undefined {
  return parseOptions(method, withFirst('locale', given), { locale: orAbsent(aString()) }).locale;
}

function named(times: Expr, field: TimeField, names: readonly (string | null)[]): Expr {
  return gather(fromValues(names, STR), clockField(onTheClock(times), field));
}

mixinTimes({
  dayName(locale?: unknown) {
    const names = dayNames(localeIn('dayName', locale));
    return mapTimes(this, (times) => named(times, 'dayOfWeek', names));
  },

  monthName(locale?: unknown) {
    const names = [null, ...monthNames(localeIn('monthName', locale))];
    return mapTimes(this, (times) => named(times, 'month', names));
  },

  isocalendar(options?: unknown) {
    parseOptions('isocalendar', options, {});
    return tabulateTimes(this, (times) => {
      const wall = onTheClock(times);
      const field = (name: TimeField): Expr => clockField(wall, name);
      return { year: field('isoYear'), week: field('isoWeek'), day: field('isoDay') };
    });
  },
});
