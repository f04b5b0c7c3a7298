// Summer time. `Intl` gives only a zone's whole offset and its name, so the rest is inferred.
import { NANOSECONDS } from './time-unit.js';
import { offsetAt } from './zone.js';

const HOUR = 3600;
const FOUR_WEEKS = 28n * 86_400n * NANOSECONDS.s;

const formats = new Map<string, Intl.DateTimeFormat>();

function isNamedForSummer(timeZone: string, instant: bigint): boolean {
  const format =
    formats.get(timeZone) ?? new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'long' });
  formats.set(timeZone, format);
  return /Daylight|Summer/.test(format.format(Number(instant / NANOSECONDS.ms)));
}

/**
 * Seconds that a zone's clocks are ahead of its standard time: by how much they are behind both in
 * the year before and in the year after. A summer that lasted longer is known by its name alone.
 */
export function summerTimeAt(zone: string, instant: bigint): number {
  if (zone.startsWith('UTC')) return 0;
  const lowest = (step: bigint): number =>
    Math.min(...Array.from({ length: 14 }, (_, k) => offsetAt(zone, instant + BigInt(k) * step)));
  const ahead = offsetAt(zone, instant) - Math.max(lowest(-FOUR_WEEKS), lowest(FOUR_WEEKS));
  return ahead || (isNamedForSummer(zone, instant) ? HOUR : 0);
}
