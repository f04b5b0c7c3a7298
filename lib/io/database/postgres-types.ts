// The PostgreSQL type that each dtype is written as, and what a column of each type can hold.
import { fractionText } from '../../values/duration-text.js';
import { NANOSECONDS } from '../../values/time-unit.js';
import type { Contents, Slot } from './database.js';

/** By the name of a dtype, or else its kind. */
const TYPES: Readonly<Record<string, string>> = {
  bool: 'boolean',
  int8: 'smallint',
  uint8: 'smallint',
  int16: 'smallint',
  uint16: 'integer',
  int32: 'integer',
  uint32: 'bigint',
  int64: 'bigint',
  uint64: 'numeric(20, 0)',
  float32: 'real',
  float64: 'double precision',
  str: 'text',
  timedelta: 'interval',
  bytes: 'bytea',
  json: 'jsonb',
};

export function typeFor(contents: Contents): string {
  if (contents.kind === 'decimal') return `numeric(${contents.precision}, ${contents.scale})`;
  if (contents.kind === 'datetime') return contents.tz === null ? 'timestamp' : 'timestamptz';
  return TYPES[contents.kind] ?? TYPES[Object(contents).name];
}

/** What the modifier of a `numeric` says, if it has one whose scale is not negative. */
export function digitsOf(modifier: number): { precision: number; scale: number } | undefined {
  const [precision, scale] = [(modifier - 4) >> 16, (modifier - 4) & 0x7ff];
  return modifier >= 4 && scale < 0x400 ? { precision, scale } : undefined;
}

/** @param type As `pg_type` names it. */
export function slotOf(type: string, modifier: number): Slot {
  // With no precision, all of these bits are set.
  const decimals = Math.min(6, modifier & 0xffff);
  if (type === 'timestamp' || type === 'timestamptz') return { kind: 'instant', decimals };
  if (type === 'interval') return { kind: 'interval', decimals };
  if (type === 'date') return { kind: 'date' };
  if (type === 'bytea') return { kind: 'bytes' };
  if (type === 'json' || type === 'jsonb') return { kind: 'json' };
  if (type === 'numeric') return { kind: 'other', decimals: digitsOf(modifier)?.scale };
  return { kind: type.startsWith('_') ? 'array' : 'other' };
}

/** In hours, as a day of an interval is not always 24 of them. Every `IntervalStyle` reads it alike. */
export function intervalText(nanoseconds: bigint): string {
  const size = nanoseconds < 0n ? -nanoseconds : nanoseconds;
  const seconds = size / NANOSECONDS.s;
  const clock = `${seconds / 3600n}:${(seconds / 60n) % 60n}:${seconds % 60n}`;
  return `${nanoseconds < 0n ? '-' : ''}${clock}${fractionText(size % NANOSECONDS.s)}`;
}
