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

export const Nano = tick('Nano', 'ns');
export const Micro = tick('Micro', 'us');
export const Milli = tick('Milli', 'ms');
export const Second = tick('Second', 's');
export const Minute = tick('Minute', 'min');
export const Hour = tick('Hour', 'h');
/** To the same time on the clock, however long the day is. */
export const Day = offsetClass('Day', () => rules.anchored('D', EVERY_DAY));
/** Monday to Friday. */
export const BusinessDay = offsetClass('BusinessDay', () => rules.anchored('B', WEEKDAYS));
/** The days in `weekmask` that are not `holidays`. */
export const CustomBusinessDay = custom('CustomBusinessDay', 'C');
/** Seven days; or to the next `weekday`, where Monday is 0. */
export const Week = offsetClass('Week', rules.weekly, ['weekday']);
/** A `weekday` in one `week` of each month. Both count from 0. */
export const WeekOfMonth = offsetClass('WeekOfMonth', rules.weekOfMonth, ['week', 'weekday']);
export const LastWeekOfMonth = offsetClass('LastWeekOfMonth', rules.lastWeekOfMonth, ['weekday']);
/** The 1st and `dayOfMonth`, by default the 15th. */
export const SemiMonthBegin = semiMonth('SemiMonthBegin', 'SMS');
/** `dayOfMonth`, by default the 15th, and the last. */
export const SemiMonthEnd = semiMonth('SemiMonthEnd', 'SME');
export const MonthBegin = month('MonthBegin', 'MS');
export const MonthEnd = month('MonthEnd', 'ME');
export const BusinessMonthBegin = month('BusinessMonthBegin', 'BMS');
export const BusinessMonthEnd = month('BusinessMonthEnd', 'BME');
export const CustomBusinessMonthBegin = custom('CustomBusinessMonthBegin', 'CBMS');
export const CustomBusinessMonthEnd = custom('CustomBusinessMonthEnd', 'CBME');
/** As in pandas, `startingMonth` is March by default. The frequency `'QS'` starts in January. */
export const QuarterBegin = season('QuarterBegin', 'QS', 3, 3);
export const QuarterEnd = season('QuarterEnd', 'QE', 3, 3);
export const BQuarterBegin = season('BusinessQuarterBegin', 'BQS', 3, 3);
export const BQuarterEnd = season('BusinessQuarterEnd', 'BQE', 3, 3);
export const HalfYearBegin = season('HalfYearBegin', 'HYS', 6, 1);
export const HalfYearEnd = season('HalfYearEnd', 'HYE', 6, 6);
export const BHalfYearBegin = season('BusinessHalfYearBegin', 'BHYS', 6, 1);
export const BHalfYearEnd = season('BusinessHalfYearEnd', 'BHYE', 6, 6);
export const YearBegin = year('YearBegin', 'YS', 1);
export const YearEnd = year('YearEnd', 'YE', 12);
export const BYearBegin = year('BYearBegin', 'BYS', 1);
export const BYearEnd = year('BYearEnd', 'BYE', 12);

export {
  BusinessDay as BDay,
  BusinessMonthBegin as BMonthBegin,
  BusinessMonthEnd as BMonthEnd,
  CustomBusinessDay as CDay,
  CustomBusinessMonthBegin as CBMonthBegin,
  CustomBusinessMonthEnd as CBMonthEnd,
};
