// How a workbook spells places, times and text.
import { DAY_MS, NANOSECONDS } from '../../values/time-unit.js';
import { Timedelta } from '../../values/timedelta.js';
import { Timestamp } from '../../values/timestamp.js';

export const [MOST_ROWS, MOST_COLUMNS] = [2 ** 20, 2 ** 14];

const isBelow = (value: unknown, most: number): boolean =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) < most;

/** Both count from 0. */
export function isInSheet(row: unknown, column: unknown): boolean {
  return isBelow(row, MOST_ROWS) && isBelow(column, MOST_COLUMNS);
}

/** The column of `C` or `C7`, from 0. */
export function columnOf(reference: string): number {
  let column = 0;
  for (let i = 0; i < reference.length && reference.charCodeAt(i) >= 65; i++)
    column = 26 * column + (reference.charCodeAt(i) & 31);
  return column - 1;
}

export function columnLetters(column: number): string {
  const before = column < 26 ? '' : columnLetters(Math.floor(column / 26) - 1);
  return before + String.fromCharCode(65 + (column % 26));
}

/** A time is a number of days. These are that number for 1970, in each of the two calendars. */
export const EPOCHS = { 1900: 25_569, 1904: 24_107 } as const;

/** Excel counts a 29 February 1900, so days up to it are one out. */
export const FALSE_LEAP_DAY = 60;

/** 1 January 10000 in the 1900 calendar. */
const END_OF_DAYS = 2_958_466;

/** What a format makes of a number. */
export type Meaning = 'number' | 'time' | 'duration';

export function meaningOfCode(code: string): Meaning {
  const [first] = code
    .slice(0, 255)
    .replace(/"[^"]*"|[\\_*].|\[(?!(?:h+|m+|s+)\])[^\]]*\]/gi, '')
    .split(';');
  if (/\[[hms]+\]/i.test(first)) return 'duration';
  return /[dmyhs]/i.test(first) ? 'time' : 'number';
}

/** The formats that have a number and no code. Those from 27 to 36, and from 50, are East Asian dates. */
export function meaningOfBuiltIn(id: number): Meaning {
  if (id === 46) return 'duration';
  const within = (first: number, last: number): boolean => id >= first && id <= last;
  return within(14, 22) || within(27, 36) || within(45, 47) || within(50, 58) ? 'time' : 'number';
}

/** To the millisecond, which is all that a count of days holds. A number that is no date stays one. */
export function timeOf(days: number, meaning: Meaning, epoch: number): unknown {
  if (meaning === 'number' || !(Math.abs(days) < END_OF_DAYS)) return days;
  const ms = Math.round(days * DAY_MS);
  if (meaning === 'duration') return new Timedelta(BigInt(ms) * NANOSECONDS.ms);
  if (ms >= 0 && ms < DAY_MS) return new Date(ms).toISOString().slice(11, ms % 1000 ? 23 : 19);
  const isEarly = epoch === EPOCHS[1900] && days > 0 && days < FALSE_LEAP_DAY;
  return new Timestamp(BigInt(ms + (Number(isEarly) - epoch) * DAY_MS) * NANOSECONDS.ms);
}

/** Characters that XML cannot hold are written `_x001B_`. */
export function unescaped(text: string): string {
  if (!text.includes('_x')) return text;
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(Number(`0x${code}`)));
}

const UNFIT = /[&<>"\r]|[^\t\n -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|_(?=x[\dA-Fa-f]{4})/gu;

export function escaped(text: string): string {
  return text.replace(UNFIT, (unfit) => {
    const code = unfit.charCodeAt(0);
    if ('&<>"\r'.includes(unfit)) return `&#${code};`;
    return `_x${code.toString(16).toUpperCase().padStart(4, '0')}_`;
  });
}
