// The instant and the zone that the arguments of `new Timestamp` stand for.
import { ValueError } from '../errors.js';
import { quote, refuseOtherOptions } from './describe.js';
import { lengthOfUnit, scaled } from './duration-text.js';
import { PART_NAMES, type TimeParts, wallOfParts } from './time-parts.js';
import { parseTime } from './time-text.js';
import { NANOSECONDS } from './time-unit.js';
import { nanosecondsOf, Timestamp } from './timestamp.js';
import { isPlainObject } from './value.js';
import { fixedZone, instantAt, zoneNamed } from './zone.js';

export type TimestampLike = string | Date | number | bigint;

export interface TimestampOptions {
  /** The zone. Text with no offset is on that zone's clocks. */
  tz?: string | null;
  /** What a number counts since 1970, in UTC. By default nanoseconds, as in pandas. */
  unit?: string;
}

const OPTIONS = ['tz', 'unit'];

type Placed = [nanoseconds: bigint, tz: string | null];

export function onClocksOf(tz: string | null, wall: bigint, offset?: number): Placed {
  if (offset === undefined) return [tz === null ? wall : instantAt(tz, wall), tz];
  return [wall - BigInt(offset) * NANOSECONDS.s, tz ?? fixedZone(offset)];
}

function place(value: unknown, { tz: zone = null, unit }: TimestampOptions): Placed {
  const tz = zone === null ? null : zoneNamed(zone);
  if (typeof value === 'bigint' && unit === undefined) return [value, tz];
  if (typeof value === 'number' || typeof value === 'bigint')
    return [scaled(value, lengthOfUnit(unit ?? 'ns')), tz];
  if (unit !== undefined)
    throw new ValueError(`Timestamp: a unit needs a number, found ${quote(value)}`);
  if (value instanceof Timestamp) {
    return value.tz === null ? onClocksOf(tz, value.value) : [value.value, tz ?? value.tz];
  }
  if (value instanceof Date && !Number.isNaN(value.getTime())) return [nanosecondsOf(value), tz];
  const written = typeof value === 'string' ? parseTime(value) : undefined;
  if (written) return onClocksOf(tz, written.wall, written.offset);
  throw new ValueError(`expected a time such as '2024-03-01 09:30', found ${quote(value)}`);
}

function placeParts({ tz = null, ...parts }: TimeParts & TimestampOptions): Placed {
  refuseOtherOptions('Timestamp', parts, [...PART_NAMES, 'tz']);
  return onClocksOf(tz === null ? null : zoneNamed(tz), wallOfParts(parts));
}

export function placeArguments(args: readonly unknown[]): Placed {
  const [value, options = {}] = args as [unknown, object | undefined];
  if (typeof options === 'number') {
    const named = args.map((it, k) => (isPlainObject(it) ? it : { [PART_NAMES[k]]: it }));
    return placeParts(Object.assign({}, ...named));
  }
  refuseOtherOptions('Timestamp', options, OPTIONS);
  return isPlainObject(value) ? placeParts({ ...value, ...options }) : place(value, options);
}
