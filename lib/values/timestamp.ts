import { inspect } from 'node:util';
import { DTypeError, OverflowError, ValueError } from '../errors.js';
import { quote, refuseOtherOptions } from './describe.js';
import { DAY, fractionText, lengthOfUnit, scaled } from './duration-text.js';
import { BaseOffset } from './frequencies/offset.js';
import { parseTime, type Resolution } from './time-text.js';
import { floorDivide, NANOSECONDS } from './time-unit.js';
import { durationOf, Timedelta } from './timedelta.js';
import { isMissing } from './value.js';
import { fixedZone, instantAt, offsetAt, offsetText, zoneNamed } from './zone.js';

export type TimestampLike = string | Date | number | bigint;

export interface TimestampOptions {
  /** The zone. Text with no offset is on that zone's clocks. */
  tz?: string | null;
  /** What a number counts since 1970, in UTC. By default nanoseconds, as in pandas. */
  unit?: string;
}

const OPTIONS = ['tz', 'unit'];

type Placed = [nanoseconds: bigint, tz: string | null];

function onClocksOf(tz: string | null, wall: bigint, offset?: number): Placed {
  if (offset === undefined) return [tz === null ? wall : instantAt(tz, wall), tz];
  return [wall - BigInt(offset) * NANOSECONDS.s, tz ?? fixedZone(offset)];
}

function place(value: unknown, { tz: zone = null, unit }: TimestampOptions): Placed {
  const tz = zone === null ? null : zoneNamed(zone);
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

/**
 * A `Date` that keeps its zone and its nanoseconds. One with no zone is held as UTC, so the
 * machine's zone never matters.
 * @example new sb.Timestamp('2024-3-1 9:30', { tz: 'Europe/Paris' }).toISOString() // '2024-03-01T08:30:00.000Z'
 */
export class Timestamp extends Date {
  readonly tz: string | null;
  /** Nanoseconds since the epoch. */
  readonly value: bigint;

  constructor(value: TimestampLike, options?: TimestampOptions) {
    if (options) refuseOtherOptions('Timestamp', options, OPTIONS);
    const plain = typeof value === 'bigint' && !options?.tz && !options?.unit;
    const [nanoseconds, tz] = plain ? [value, null] : place(value, options ?? {});
    super(Number(floorDivide(nanoseconds, NANOSECONDS.ms)));
    if (Number.isNaN(this.getTime()))
      throw new OverflowError(`${nanoseconds} ns from 1970 is out of the range of a Date`);
    this.value = nanoseconds;
    this.tz = tz;
  }

  /** What the zone's clocks show, in nanoseconds since 1970. */
  get #wall(): bigint {
    return (
      this.value + (this.tz === null ? 0n : BigInt(offsetAt(this.tz, this.value)) * NANOSECONDS.s)
    );
  }

  get #clock(): Date {
    return new Date(Number(floorDivide(this.#wall, NANOSECONDS.ms)));
  }

  get #withinSecond(): bigint {
    return this.value - floorDivide(this.value, NANOSECONDS.s) * NANOSECONDS.s;
  }

  get year(): number {
    return this.#clock.getUTCFullYear();
  }

  /** From 1. */
  get month(): number {
    return this.#clock.getUTCMonth() + 1;
  }

  get day(): number {
    return this.#clock.getUTCDate();
  }

  /** Monday is 0. */
  get dayofweek(): number {
    return (this.#clock.getUTCDay() + 6) % 7;
  }

  get hour(): number {
    return this.#clock.getUTCHours();
  }

  get minute(): number {
    return this.#clock.getUTCMinutes();
  }

  get second(): number {
    return this.#clock.getUTCSeconds();
  }

  /** Up to 999,999. */
  get microsecond(): number {
    return Number(this.#withinSecond / NANOSECONDS.us);
  }

  /** Up to 999. */
  get nanosecond(): number {
    return Number(this.#withinSecond % NANOSECONDS.us);
  }

  /** The same time on the clock, in a zone; or with `null`, in none. */
  tzLocalize(tz: string | null): Timestamp {
    if (tz !== null && this.tz !== null)
      throw new DTypeError(`${this} has a zone already. Use tzConvert.`);
    return new Timestamp(new Timestamp(this.#wall), { tz });
  }

  /** The same instant, in another zone. */
  tzConvert(tz: string | null): Timestamp {
    if (this.tz === null)
      throw new DTypeError(`${this} has no zone to convert from. Use tzLocalize.`);
    return new Timestamp(this.value, { tz });
  }

  /** Midnight of the same day. */
  normalize(): Timestamp {
    return new Timestamp(floorDivide(this.#wall, DAY) * DAY).tzLocalize(this.tz);
  }

  add(duration: Timedelta | BaseOffset): Timestamp {
    if (duration instanceof BaseOffset) return duration.add(this);
    return new Timestamp(this.value + durationOf(duration), { tz: this.tz });
  }

  sub(duration: Timedelta | BaseOffset): Timestamp;
  sub(earlier: Date): Timedelta;
  sub(other: Timedelta | BaseOffset | Date): Timestamp | Timedelta {
    if (other instanceof BaseOffset) return other.neg().add(this);
    if (other instanceof Date) return new Timedelta(this.#since(other));
    return new Timestamp(this.value - durationOf(other), { tz: this.tz });
  }

  #since(other: unknown): bigint {
    if (isMissing(other)) throw new DTypeError(`expected a time, found ${quote(other)}`);
    if (other instanceof Date && suitsZone(other, this.tz))
      return this.value - nanosecondsOf(other);
    const kind = this.tz === null ? 'no' : 'a';
    throw new DTypeError(`expected a time with ${kind} zone, like ${this}, found ${quote(other)}`);
  }

  eq(other: unknown): boolean {
    if (!(other instanceof Date) || isMissing(other)) return false;
    return suitsZone(other, this.tz) && this.#since(other) === 0n;
  }

  ne(other: unknown): boolean {
    return !this.eq(other);
  }

  lt(other: Date): boolean {
    return this.#since(other) < 0n;
  }

  le(other: Date): boolean {
    return this.#since(other) <= 0n;
  }

  gt(other: Date): boolean {
    return !this.le(other);
  }

  ge(other: Date): boolean {
    return !this.lt(other);
  }

  /** `2024-03-01T09:30:00+01:00`, with every digit. */
  isoformat(): string {
    const offset = this.tz === null ? '' : offsetText(offsetAt(this.tz, this.value));
    return this.#clock.toISOString().slice(0, -5) + fractionText(this.#withinSecond) + offset;
  }

  /** As pandas writes it: `2024-03-01 09:30:00+01:00`. */
  override toString(): string {
    return this.isoformat().replace('T', ' ');
  }

  [inspect.custom](): string {
    return `Timestamp('${this}'${this.tz === null ? '' : `, { tz: '${this.tz}' }`})`;
  }
}

export function nanosecondsOf(date: Date): bigint {
  return date instanceof Timestamp ? date.value : BigInt(date.getTime()) * NANOSECONDS.ms;
}

/** Times with a zone and times without do not mix. A plain `Date` is an instant, and suits both. */
export function suitsZone(date: Date, tz: string | null): boolean {
  return !(date instanceof Timestamp) || (date.tz === null) === (tz === null);
}

/** The times that a partial date covers: `'2024-03'` is all of March. */
export interface TimeSpan {
  readonly first: Timestamp;
  /** The first that is past it. */
  readonly next: Timestamp;
  readonly resolution: Resolution;
}

/** What `text` means among times of the zone `tz`. Undefined if it is not a date. */
export function timeSpanOf(text: string, tz: string | null): TimeSpan | undefined {
  const written = parseTime(text);
  if (!written) return undefined;
  const [first, next] = [written.wall, written.next].map((wall) => {
    const [nanoseconds, zone] = onClocksOf(tz, wall, written.offset);
    return new Timestamp(nanoseconds, { tz: zone });
  });
  return { first, next, resolution: written.resolution };
}
