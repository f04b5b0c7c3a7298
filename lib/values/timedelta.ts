import { inspect } from 'node:util';
import { DTypeError, ValueError } from '../errors.js';
import { quote, refuseOtherOptions } from './describe.js';
import {
  DAY,
  fractionText,
  lengthOfUnit,
  parseDuration,
  parseFixedFrequency,
  scaled,
} from './duration-text.js';
import { floorDivide, NANOSECONDS } from './time-unit.js';
import { isPlainObject } from './value.js';

type Unit = 'weeks' | 'days' | 'hours' | 'minutes' | `${'' | 'milli' | 'micro' | 'nano'}seconds`;

export type TimedeltaLike =
  Timedelta | string | number | bigint | { readonly [U in Unit]?: number };

function nanosecondsIn(value: unknown, unit: string | undefined): bigint {
  if (typeof value === 'number' || typeof value === 'bigint')
    return scaled(value, lengthOfUnit(unit ?? 'ns'));
  if (unit !== undefined)
    throw new ValueError(`Timedelta: a unit needs a number, found ${quote(value)}`);
  if (value instanceof Timedelta) return value.value;
  if (isPlainObject(value)) {
    return Object.entries(value).reduce(
      (sum, [name, count]) => sum + nanosecondsIn(count, name),
      0n,
    );
  }
  const parsed = typeof value === 'string' ? parseDuration(value) : undefined;
  if (parsed !== undefined) return parsed;
  throw new ValueError(
    `expected a duration such as '1h' or '2 days 03:00:00', found ${quote(value)}`,
  );
}

/** The nanoseconds of an operand that must be a duration. */
export function durationOf(other: unknown): bigint {
  if (other instanceof Timedelta) return other.value;
  throw new DTypeError(`expected a Timedelta, found ${quote(other)}`);
}

/** The nanoseconds of a frequency that times are rounded to. */
export function roundingStep(freq: unknown): bigint {
  const step =
    typeof freq === 'string' ? parseFixedFrequency(freq) : freq instanceof Timedelta && freq.value;
  if (step && step > 0n) return step;
  throw new ValueError(
    `expected freq to be a fixed length above 0, such as 'D', 'h' or '15min', found ${quote(freq)}`,
  );
}

/**
 * A duration.
 * @example new sb.Timedelta('1h30min').totalSeconds() // 5400
 */
export class Timedelta {
  /** Nanoseconds. */
  readonly value: bigint;

  /** From text, from parts such as `{ days: 1 }`, or from a number of `unit`s: by default, nanoseconds. */
  constructor(value: TimedeltaLike, options?: { unit?: string }) {
    if (options) refuseOtherOptions('Timedelta', options, ['unit']);
    this.value =
      typeof value === 'bigint' && !options ? value : nanosecondsIn(value, options?.unit);
  }

  /** Whole days, rounded down; the other parts are never negative. */
  get days(): number {
    return Number(floorDivide(this.value, DAY));
  }

  get seconds(): number {
    return Number(this.#withinDay / NANOSECONDS.s);
  }

  get microseconds(): number {
    return Number((this.#withinDay % NANOSECONDS.s) / NANOSECONDS.us);
  }

  get nanoseconds(): number {
    return Number(this.#withinDay % NANOSECONDS.us);
  }

  get #withinDay(): bigint {
    return this.value - floorDivide(this.value, DAY) * DAY;
  }

  totalSeconds(): number {
    return Number(this.value) / 1e9;
  }

  add(other: Timedelta): Timedelta {
    return new Timedelta(this.value + durationOf(other));
  }

  sub(other: Timedelta): Timedelta {
    return new Timedelta(this.value - durationOf(other));
  }

  mul(factor: number): Timedelta {
    return new Timedelta(scaled(factor, this.value));
  }

  div(divisor: number): Timedelta;
  div(divisor: Timedelta): number;
  div(divisor: number | Timedelta): Timedelta | number {
    if (divisor instanceof Timedelta) return Number(this.value) / Number(divisor.value);
    if (typeof divisor !== 'number')
      throw new DTypeError(`expected a number or a Timedelta, found ${quote(divisor)}`);
    if (Number.isInteger(divisor) && divisor !== 0)
      return new Timedelta(this.value / BigInt(divisor));
    return new Timedelta(Number(this.value) / divisor);
  }

  neg(): Timedelta {
    return new Timedelta(-this.value);
  }

  abs(): Timedelta {
    return this.value < 0n ? this.neg() : this;
  }

  eq(other: unknown): boolean {
    return other instanceof Timedelta && this.value === other.value;
  }

  ne(other: unknown): boolean {
    return !this.eq(other);
  }

  lt(other: Timedelta): boolean {
    return this.value < durationOf(other);
  }

  le(other: Timedelta): boolean {
    return this.value <= durationOf(other);
  }

  gt(other: Timedelta): boolean {
    return !this.le(other);
  }

  ge(other: Timedelta): boolean {
    return !this.lt(other);
  }

  /** Milliseconds, as for a `Date`, so that `<` and `-` work. */
  valueOf(): number {
    return Number(this.value) / 1e6;
  }

  /** As pandas writes it: `1 days 02:03:04`. */
  toString(): string {
    const clock = new Date(1000 * this.seconds).toISOString().slice(11, 19);
    const fraction = fractionText(this.#withinDay % NANOSECONDS.s);
    return `${this.days} days ${this.value < 0n ? '+' : ''}${clock}${fraction}`;
  }

  toJSON(): string {
    return this.toString();
  }

  [inspect.custom](): string {
    return `Timedelta('${this.toString()}')`;
  }
}

export type Components = Record<Exclude<Unit, 'weeks'>, number>;
