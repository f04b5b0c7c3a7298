// One time, from the numbers on a calendar and a clock.
import { ValueError } from '../errors.js';
import { midnightOf } from './clock-time.js';
import { quote } from './describe.js';
import { NANOSECONDS } from './time-unit.js';

/** The range of each part, largest first. */
export const PART_RANGES = {
  year: [1, 9999],
  month: [1, 12],
  day: [1, 31],
  hour: [0, 23],
  minute: [0, 59],
  second: [0, 59],
  microsecond: [0, 999_999],
  nanosecond: [0, 999],
} as const;

export type TimeParts = { readonly [Name in keyof typeof PART_RANGES]?: number };

export const PART_NAMES = Object.keys(PART_RANGES) as (keyof TimeParts)[];

/** Nanoseconds since 1970. The date's three parts are required, and the others are 0 by default. */
export function wallOfParts(parts: TimeParts): bigint {
  const [year, month, day, hour, minute, second, microsecond, nanosecond] = PART_NAMES.map(
    (name) => {
      const [least, most] = PART_RANGES[name];
      const value = parts[name] ?? 0;
      if (Number.isInteger(value) && value >= least && value <= most) return value;
      throw new ValueError(
        `expected ${name} to be an integer from ${least} to ${most}, found ${quote(parts[name])}`,
      );
    },
  );
  const midnight = midnightOf(year, month, day);
  if (new Date(midnight).getUTCDate() !== day)
    throw new ValueError(`month ${month} of ${year} has no day ${day}`);
  const seconds = midnight / 1000 + 3600 * hour + 60 * minute + second;
  return BigInt(seconds) * NANOSECONDS.s + BigInt(1000 * microsecond + nanosecond);
}
