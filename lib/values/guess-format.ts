// The format that the first cell of a column shows. As in pandas, the other cells are held to it.
import { parseTime } from './time-text.js';

export type DayOrder = 'day' | 'month';

/** How a time is written, but for the order of `03/04/2024`. */
export interface Form {
  /** The orders of day and month that the example can be read in, if it has to be told. */
  readonly orders: readonly DayOrder[];
  format(order?: DayOrder): string;
}

const CLOCK = /(?<=\d)(,? |T)\d\d?:\d\d(:\d\d(\.\d+)?)?(?:( ?)(Z|[+-]\d\d:?\d\d))?$/;
const DAY_AND_MONTH = /^(\d\d?)([-/.])(\d\d?)\2\d{4}$/;

/** Each pattern, with its format as a replacement. */
const DATES: readonly (readonly [RegExp, string])[] = [
  [/^\d{4}([-/.])\d\d?\1\d\d?$/, '%Y$1%m$1%d'],
  [/^\d{8}$/, '%Y%m%d'],
  [/^\d{4}-\d\d$/, '%Y-%m'],
  [/^\d{4}$/, '%Y'],
  [/^[a-z]{3,} \d\d?(,?) \d{4}$/i, '%b %d$1 %Y'],
  [/^\d\d?([- ])[a-z]{3,}\1\d{4}$/i, '%d$1%b$1%Y'],
];

function clockFormat([, lead, seconds, fraction, gap, offset]: RegExpExecArray): string {
  return `${lead}%H:%M${seconds ? ':%S' : ''}${fraction ? '.%f' : ''}${offset ? `${gap}%z` : ''}`;
}

/** Undefined for text that is no time, or is not written in one of the plain ways. */
export function formOf(example: string): Form | undefined {
  if (!parseTime(example)) return undefined;
  const time = CLOCK.exec(example);
  const [date, clock] = time ? [example.slice(0, time.index), clockFormat(time)] : [example, ''];
  const [, a, mark, b] = DAY_AND_MONTH.exec(date) ?? [];
  if (mark) {
    return {
      orders: Number(a) > 12 ? ['day'] : Number(b) > 12 ? ['month'] : ['day', 'month'],
      format: (order) =>
        (order === 'day' ? ['%d', '%m', '%Y'] : ['%m', '%d', '%Y']).join(mark) + clock,
    };
  }
  const known = DATES.find(([pattern]) => pattern.test(date));
  const format = known && date.replace(...known) + clock;
  return format ? { orders: [], format: () => format } : undefined;
}
