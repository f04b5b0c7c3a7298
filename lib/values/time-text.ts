// One date or time, as people write it. Columns of text are parsed natively.
import { midnightOf } from './clock-time.js';
import { NANOSECONDS } from './time-unit.js';

/** The last part of a time that was written: `'2024-03'` is a month. */
export type Resolution =
  'year' | 'quarter' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'ms' | 'us' | 'ns';

export interface WrittenTime {
  /** On the wall clock, in nanoseconds since 1970. */
  readonly wall: bigint;
  /** Where the next period of that resolution starts, likewise. */
  readonly next: bigint;
  readonly resolution: Resolution;
  /** Seconds east of UTC, if it says. */
  readonly offset: number | undefined;
}

type Parts = Partial<Record<string, string>>;

const MONTH_NAMES =
  'january february march april may june july august september october november december'.split(
    ' ',
  );
const YEAR = String.raw`(?<year>\d{4})`;
const MONTH = String.raw`(?<month>\d\d?)`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const ANY_YEAR = String.raw`(?<year>\d{4}|\d\d)`;
const WEEKDAY = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?';
const NAME = String.raw`(?<name>[a-z]{3,9})\.?`;
const CLOCK = [
  String.raw`(?<hour>\d\d?)(?::?(?<minute>\d\d)(?::?(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?)?`,
  String.raw` ?(?<half>[ap]m)? ?(?<zone>z|utc|gmt|(?<east>[+-]\d\d):?(?<eastMinutes>\d\d)?)?`,
].join('');

const FORMS = [
  ...[
    `${YEAR}[-/.]${MONTH}[-/.]${DAY}`,
    String.raw`${YEAR}(?<month>\d\d)(?<day>\d\d)`,
    `(?<day>1[3-9]|[23]\\d)[-/.]${MONTH}[-/.]${ANY_YEAR}`,
    `${MONTH}[-/.]${DAY}[-/.]${ANY_YEAR}`,
    `${NAME}[- ]${DAY},?[- ]${ANY_YEAR}`,
    `${DAY}[- ]?${NAME},?[- ]?${ANY_YEAR}`,
    `${YEAR}[- ]${NAME}[- ]${DAY}`,
  ].map((date) => `${WEEKDAY}${date}(?:,?[t ] *${CLOCK})?`),
  `${YEAR}(?:[-/]${MONTH})?`,
  `${MONTH}[-/]${YEAR}`,
  String.raw`${YEAR}(?<month>\d\d)(?<day>\d\d)${CLOCK}`,
  `${WEEKDAY}${NAME} +${DAY} ${CLOCK} ${YEAR}`,
  `${YEAR}-?q(?<quarter>[1-4])`,
  `${NAME},?[- ]${YEAR}`,
].map((form) => new RegExp(`^${form}$`, 'i'));

/** The length of each resolution, in months and nanoseconds. */
const LENGTHS: Readonly<Record<Resolution, readonly [number, bigint]>> = {
  year: [12, 0n],
  quarter: [3, 0n],
  month: [1, 0n],
  day: [0, 86_400n * NANOSECONDS.s],
  hour: [0, 3600n * NANOSECONDS.s],
  minute: [0, 60n * NANOSECONDS.s],
  second: [0, NANOSECONDS.s],
  ms: [0, NANOSECONDS.ms],
  us: [0, NANOSECONDS.us],
  ns: [0, 1n],
};

function resolutionOf(parts: Parts): Resolution {
  if (parts.fraction)
    return parts.fraction.length <= 3 ? 'ms' : parts.fraction.length <= 6 ? 'us' : 'ns';
  const finest = (['second', 'minute', 'hour', 'day', 'month', 'quarter'] as const).find(
    (it) => parts[it],
  );
  return finest ?? (parts.name ? 'month' : 'year');
}

/** Two digits are a year from 1969 to 2068, as in POSIX. */
function yearOf({ year = '' }: Parts): number {
  return Number(year) + (year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900);
}

function monthOf({ name, quarter, month = '1' }: Parts): number {
  if (name) return 1 + MONTH_NAMES.findIndex((full) => full.startsWith(name.toLowerCase()));
  return quarter ? 3 * Number(quarter) - 2 : Number(month);
}

/** Nanoseconds since midnight. */
function clockOf({
  hour = '0',
  minute = '0',
  second = '0',
  fraction = '',
  half,
}: Parts): bigint | undefined {
  const [h, m, s] = [hour, minute, second].map(Number);
  if (h > (half ? 12 : 23) || m > 59 || s > 59) return undefined;
  const hours = half ? (h % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : h;
  return (
    BigInt(3600 * hours + 60 * m + s) * NANOSECONDS.s + BigInt(fraction.padEnd(9, '0').slice(0, 9))
  );
}

function offsetOf({ zone, east, eastMinutes = '0' }: Parts): number | undefined {
  if (!east) return zone ? 0 : undefined;
  return 3600 * Number(east) + 60 * Number(east[0] + eastMinutes) + 0;
}

/**
 * Reads `2020-4-15 9:30`, `2020-04`, `2020Q2`, `20200415`, `4/15/2020`, `Apr 15, 2020`, and ISO 8601
 * with an offset. Undefined if it is none of them, or does not exist.
 */
export function parseTime(text: string): WrittenTime | undefined {
  const trimmed = text.trim();
  const parts: Parts | undefined = FORMS.find((form) => form.test(trimmed))?.exec(trimmed)?.groups;
  if (!parts) return undefined;
  const [month, day, clock] = [monthOf(parts), Number(parts.day ?? 1), clockOf(parts)];
  const midnight = (months: number): number => midnightOf(yearOf(parts), month + months, day);
  if (clock === undefined || new Date(midnight(0)).getUTCMonth() !== month - 1) return undefined;
  const resolution = resolutionOf(parts);
  const [months, nanoseconds] = LENGTHS[resolution];
  return {
    wall: BigInt(midnight(0)) * NANOSECONDS.ms + clock,
    next: BigInt(midnight(months)) * NANOSECONDS.ms + clock + nanoseconds,
    resolution,
    offset: offsetOf(parts),
  };
}
