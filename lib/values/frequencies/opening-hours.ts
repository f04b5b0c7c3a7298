// Time that passes only while a business is open. lib/algebra/offsets.ts does the same for a column.
import { DAY } from '../duration-text.js';
import { floorDivide } from '../time-unit.js';
import { anchorDay, anchorUpTo, type Calendar } from './anchors.js';

/** Each day of a calendar is open from `opening`, for `length`. Both are in nanoseconds. */
export interface OpeningHours {
  readonly calendar: Calendar;
  readonly opening: bigint;
  readonly length: bigint;
}

/** The number of the last day to have opened by `wall`, and how long before that it did. */
function sinceOpening({ calendar, opening }: OpeningHours, wall: bigint): [bigint, bigint] {
  const number = anchorUpTo(calendar, Number(floorDivide(wall - opening, DAY)));
  return [BigInt(number), wall - opening - BigInt(anchorDay(calendar, number)) * DAY];
}

export function isOpen(hours: OpeningHours, wall: bigint): boolean {
  return sinceOpening(hours, wall)[1] <= hours.length;
}

/** @param backward Whether a result between two days is the closing of one, and not the next opening. */
export function openLater(
  hours: OpeningHours,
  wall: bigint,
  nanoseconds: bigint,
  backward = nanoseconds < 0n,
): bigint {
  const { calendar, opening, length } = hours;
  const [number, since] = sinceOpening(hours, wall);
  const closedFor = since > length ? since - length : 0n;
  const total = since - closedFor + nanoseconds;
  const days = floorDivide(total - BigInt(backward), length);
  return BigInt(anchorDay(calendar, Number(number + days))) * DAY + opening + total - days * length;
}
