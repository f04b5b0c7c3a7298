// `sb.offsets`.
import { EVERY_DAY, WEEKDAYS } from './anchors.js';
import { type OffsetClass, offsetClass } from './offset-class.js';
import * as rules from './rules.js';

export { BaseOffset } from './offset.js';

function tick(name: string, code: string): OffsetClass {
  return offsetClass(name, () => rules.fixed(code));
}

function month(name: string, code: string): OffsetClass {
  return offsetClass(name, () => rules.anchored(code, rules.monthly(code)));
}

function season(name: string, code: string, every: number, usual: number) {
  const define = ({ startingMonth = usual }) =>
    rules.everyMonths(code, every, 'startingMonth', startingMonth);
  return offsetClass(name, define, ['startingMonth']);
}

function year(name: string, code: string, usual: number) {
  const define = ({ month = usual }) => rules.everyMonths(code, 12, 'month', month);
  return offsetClass(name, define, ['month']);
}

function semiMonth(name: string, code: 'SMS' | 'SME') {
  const define = (options: { dayOfMonth?: number }) => rules.semiMonthly(code, options);
  return offsetClass(name, define, ['dayOfMonth']);
}

function custom(name: string, code: 'C' | 'CBMS' | 'CBME') {
  const define = (options: rules.BusinessDays) => rules.custom(code, options);
  return offsetClass(name, define, ['weekmask', 'holidays']);
}

/**
 * Adds `years`, `months`, `weeks`, `days`, `hours` and so on; and replaces `year`, `month`, `day`,
 * `weekday`, `hour` and so on. A day that a month lacks becomes its last.
 * @example String(new sb.Timestamp('2024-01-31').add(new sb.DateOffset({ months: 1 }))) // '2024-02-29 00:00:00'
 */
export const DateOffset = offsetClass('DateOffset', rules.relative, rules.RELATIVE_OPTIONS);

/** A fixed number of nanoseconds. */
export const Nano = tick('Nano', 'ns');
/** A fixed number of microseconds. */
export const Micro = tick('Micro', 'us');
/** A fixed number of milliseconds. */
export const Milli = tick('Milli', 'ms');
/** A fixed number of seconds. */
export const Second = tick('Second', 's');
/** A fixed number of minutes. */
export const Minute = tick('Minute', 'min');
/** A fixed number of hours. */
export const Hour = tick('Hour', 'h');
/** To the same time on the clock, however long the day is. */
export const Day = offsetClass('Day', () => rules.anchored('D', EVERY_DAY));
/** Monday to Friday. */
export const BusinessDay = offsetClass('BusinessDay', () => rules.anchored('B', WEEKDAYS));
/** The days in `weekmask` that are not `holidays`. */
export const CustomBusinessDay = custom('CustomBusinessDay', 'C');
/** Hours from `start` to `end`, Monday to Friday. */
export const BusinessHour = offsetClass(
  'BusinessHour',
  (options: rules.BusinessHours) => rules.businessHours('bh', options),
  ['start', 'end'],
);
/** Hours from `start` to `end`, on the days in `weekmask` that are not `holidays`. */
export const CustomBusinessHour = offsetClass(
  'CustomBusinessHour',
  (options: rules.BusinessHours & rules.BusinessDays) => rules.businessHours('cbh', options),
  ['start', 'end', 'weekmask', 'holidays'],
);
/** Seven days; or to the next `weekday`, where Monday is 0. */
export const Week = offsetClass('Week', rules.weekly, ['weekday']);
/** A `weekday` in one `week` of each month. Both count from 0. */
export const WeekOfMonth = offsetClass('WeekOfMonth', rules.weekOfMonth, ['week', 'weekday']);
/** The last `weekday` of each month. */
export const LastWeekOfMonth = offsetClass('LastWeekOfMonth', rules.lastWeekOfMonth, ['weekday']);
/** The 1st and `dayOfMonth`, by default the 15th. */
export const SemiMonthBegin = semiMonth('SemiMonthBegin', 'SMS');
/** `dayOfMonth`, by default the 15th, and the last. */
export const SemiMonthEnd = semiMonth('SemiMonthEnd', 'SME');
/** The first day of each month. */
export const MonthBegin = month('MonthBegin', 'MS');
/** The last day of each month. */
export const MonthEnd = month('MonthEnd', 'ME');
/** The first weekday of each month. */
export const BusinessMonthBegin = month('BusinessMonthBegin', 'BMS');
/** The last weekday of each month. */
export const BusinessMonthEnd = month('BusinessMonthEnd', 'BME');
/** The first day of each month that is in `weekmask` and not in `holidays`. */
export const CustomBusinessMonthBegin = custom('CustomBusinessMonthBegin', 'CBMS');
/** The last day of each month that is in `weekmask` and not in `holidays`. */
export const CustomBusinessMonthEnd = custom('CustomBusinessMonthEnd', 'CBME');
/** As in pandas, `startingMonth` is March by default. The frequency `'QS'` starts in January. */
export const QuarterBegin = season('QuarterBegin', 'QS', 3, 3);
/** The last day of every third month, of which `startingMonth` is one. */
export const QuarterEnd = season('QuarterEnd', 'QE', 3, 3);
/** The first weekday of every third month, of which `startingMonth` is one. */
export const BQuarterBegin = season('BusinessQuarterBegin', 'BQS', 3, 3);
/** The last weekday of every third month, of which `startingMonth` is one. */
export const BQuarterEnd = season('BusinessQuarterEnd', 'BQE', 3, 3);
/** The first day of every sixth month, of which `startingMonth` is one. */
export const HalfYearBegin = season('HalfYearBegin', 'HYS', 6, 1);
/** The last day of every sixth month, of which `startingMonth` is one. */
export const HalfYearEnd = season('HalfYearEnd', 'HYE', 6, 6);
/** The first weekday of every sixth month, of which `startingMonth` is one. */
export const BHalfYearBegin = season('BusinessHalfYearBegin', 'BHYS', 6, 1);
/** The last weekday of every sixth month, of which `startingMonth` is one. */
export const BHalfYearEnd = season('BusinessHalfYearEnd', 'BHYE', 6, 6);
/** The first day of `month`, by default January. */
export const YearBegin = year('YearBegin', 'YS', 1);
/** The last day of `month`, by default December. */
export const YearEnd = year('YearEnd', 'YE', 12);
/** The first weekday of `month`, by default January. */
export const BYearBegin = year('BYearBegin', 'BYS', 1);
/** The last weekday of `month`, by default December. */
export const BYearEnd = year('BYearEnd', 'BYE', 12);
/** Easter Sunday, as the Western churches reckon it. */
export const Easter = offsetClass('Easter', rules.easter);

export {
  BusinessDay as BDay,
  BusinessMonthBegin as BMonthBegin,
  BusinessMonthEnd as BMonthEnd,
  CustomBusinessDay as CDay,
  CustomBusinessMonthBegin as CBMonthBegin,
  CustomBusinessMonthEnd as CBMonthEnd,
};
