import { inspect } from 'node:util';
import { DTypeError, ValueError } from '../errors.js';
import { addComparisons, type Comparisons } from './comparisons.js';
import { quote, refuseOtherOptions } from './describe.js';
import {
  DAY,
  fractionText,
  lengthOfUnit,
  parseDuration,
  parseFixedFrequency,
  scaled,
} from './duration-text.js';
import type { Frequency } from './frequencies/frequency-text.js';
import { BaseOffset } from './frequencies/offset.js';
import {
  floorDivide,
  NANOSECONDS,
  roundTo,
  TIME_UNITS,
  type TimeUnit,
  unitHolding,
} from './time-unit.js';
import type { Timestamp } from './timestamp.js';
import { isPlainObject } from './value.js';

type Unit = 'weeks' | 'days' | 'hours' | 'minutes' | `${'' | 'milli' | 'micro' | 'nano'}seconds`;

export type TimedeltaLike =
  Timedelta | BaseOffset | string | number | bigint | { readonly [U in Unit]?: number };

function nanosecondsIn(value: unknown, unit: string | undefined): bigint {
  if (typeof value === 'number' || typeof value === 'bigint')
    return scaled(value, lengthOfUnit(unit ?? 'ns'));
  if (unit !== undefined)
    throw new ValueError(`Timedelta: a unit needs a number, found ${quote(value)}`);
  if (value instanceof Timedelta || value instanceof BaseOffset) return durationOf(value);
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
  if (other instanceof BaseOffset && other.length !== undefined) return other.length;
  throw new DTypeError(`expected a Timedelta, found ${quote(other)}`);
}

/** The nanoseconds of a frequency that times are rounded to. */
export function roundingStep(freq: unknown): bigint {
  const text = (freq as Partial<BaseOffset> | null)?.freqstr ?? freq;
  const step =
    typeof text === 'string' ? parseFixedFrequency(text) : freq instanceof Timedelta && freq.value;
  if (step && step > 0n && step < 2n ** 63n) return step;
  throw new ValueError(
    `expected freq to be a fixed length from 1 ns to 292 years, such as 'D', 'h' or '15min', found ${quote(freq)}`,
  );
}

/** The nanoseconds of a time or a duration, rounded down to what a unit can hold. */
export function truncatedTo(
  unit: TimeUnit,
  own: { readonly value: bigint },
  options: { roundOk?: boolean } = {},
): bigint {
  refuseOtherOptions('asUnit', options, ['roundOk']);
  if (!TIME_UNITS.includes(unit))
    throw new ValueError(`asUnit: expected one of ${quote(TIME_UNITS)}, found ${quote(unit)}`);
  const value = roundTo(own.value, 'floor', NANOSECONDS[unit]);
  if (value === own.value || options.roundOk !== false) return value;
  throw new ValueError(`the unit '${unit}' cannot hold ${own} exactly`);
}

/** The coarsest of `'D'`, `'h'`, `'min'` and the units of which some nanoseconds are a whole number. */
function grainOf(value: bigint): string {
  return ['D', 'h', 'min', ...TIME_UNITS].find((unit) => value % lengthOfUnit(unit) === 0n) ?? 'ns';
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

  /** The whole seconds past `days`. */
  get seconds(): number {
    return Number(this.#withinDay / NANOSECONDS.s);
  }

  /** The microseconds past `seconds`. */
  get microseconds(): number {
    return Number((this.#withinDay % NANOSECONDS.s) / NANOSECONDS.us);
  }

  /** The nanoseconds past `microseconds`. */
  get nanoseconds(): number {
    return Number(this.#withinDay % NANOSECONDS.us);
  }

  get #withinDay(): bigint {
    return this.value - floorDivide(this.value, DAY) * DAY;
  }

  /** Each part, from days to nanoseconds. */
  get components(): Components {
    const { days, seconds, microseconds, nanoseconds } = this;
    return {
      days,
      hours: Math.floor(seconds / 3600),
      minutes: Math.floor(seconds / 60) % 60,
      seconds: seconds % 60,
      milliseconds: Math.floor(microseconds / 1000),
      microseconds: microseconds % 1000,
      nanoseconds,
    };
  }

  /** The unit of a column that is made of it: `'ns'` if it needs that, and else `'us'`. */
  get unit(): TimeUnit {
    return unitHolding([this.value], 'us');
  }

  /** The finest part that is not 0: `'D'`, `'h'`, `'min'`, `'s'`, `'ms'`, `'us'` or `'ns'`. */
  get resolutionString(): string {
    return grainOf(this.value);
  }

  /**
   * The whole of it, in seconds.
   * @example new sb.Timedelta('1500ms').totalSeconds() // 1.5
   */
  totalSeconds(): number {
    return Number(this.value) / 1e9;
  }

  /**
   * Down to a multiple of a fixed length.
   * @example String(new sb.Timedelta('100min').floor('h')) // '0 days 01:00:00'
   */
  floor(freq: Frequency): Timedelta {
    return new Timedelta(roundTo(this.value, 'floor', roundingStep(freq)));
  }

  /**
   * Up to a multiple of a fixed length.
   * @example String(new sb.Timedelta('61min').ceil('h')) // '0 days 02:00:00'
   */
  ceil(freq: Frequency): Timedelta {
    return new Timedelta(roundTo(this.value, 'ceil', roundingStep(freq)));
  }

  /**
   * To the nearest multiple of a fixed length. Halves go to the even one.
   * @example String(new sb.Timedelta('150min').round('h')) // '0 days 02:00:00'
   */
  round(freq: Frequency): Timedelta {
    return new Timedelta(roundTo(this.value, 'round', roundingStep(freq)));
  }

  /**
   * Rounded down to what a unit can hold. Without `roundOk`, it must be that already.
   * @example new sb.Timedelta('1500ms').asUnit('s').totalSeconds() // 1
   */
  asUnit(unit: TimeUnit, options?: { roundOk?: boolean }): Timedelta {
    return new Timedelta(truncatedTo(unit, this, options));
  }

  /**
   * The sum with another; or a time, later by it.
   * @example new sb.Timedelta('1h').add(new sb.Timedelta('1s')).seconds // 3601
   */
  add(other: Timedelta): Timedelta;
  add(other: Timestamp): Timestamp;
  add(other: Timedelta | Timestamp): Timedelta | Timestamp {
    if (other instanceof Date && 'tz' in other) return other.add(this);
    return new Timedelta(this.value + durationOf(other));
  }

  /**
   * The difference from another.
   * @example new sb.Timedelta('1h').sub(new sb.Timedelta('1s')).seconds // 3599
   */
  sub(other: Timedelta): Timedelta {
    return new Timedelta(this.value - durationOf(other));
  }

  /**
   * Times a number.
   * @example new sb.Timedelta('1h').mul(0.5).seconds // 1800
   */
  mul(factor: number): Timedelta {
    return new Timedelta(scaled(factor, this.value));
  }

  /** The same as `mul`. */
  rmul(factor: number): Timedelta {
    return this.mul(factor);
  }

  /**
   * Divided by a number, or by another duration.
   * @example new sb.Timedelta('1h').div(new sb.Timedelta('40min')) // 1.5
   */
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

  /**
   * Divides, and rounds down.
   * @example new sb.Timedelta('100min').floordiv(new sb.Timedelta('1h')) // 1
   */
  floordiv(divisor: number): Timedelta;
  floordiv(divisor: Timedelta): number;
  floordiv(divisor: number | Timedelta): Timedelta | number {
    if (typeof divisor !== 'number')
      return Number((this.value - this.mod(divisor).value) / divisor.value);
    if (!Number.isInteger(divisor) || divisor === 0) return this.div(divisor);
    const signed = divisor < 0 ? -this.value : this.value;
    return new Timedelta(floorDivide(signed, BigInt(Math.abs(divisor))));
  }

  /**
   * What `floordiv` leaves. It has the divisor's sign.
   * @example String(new sb.Timedelta('100min').mod(new sb.Timedelta('1h'))) // '0 days 00:40:00'
   */
  mod(divisor: Timedelta): Timedelta {
    const step = durationOf(divisor);
    if (step === 0n) throw new ValueError(`cannot divide ${this} by a duration of 0`);
    return new Timedelta(((this.value % step) + step) % step);
  }

  /**
   * With the other sign.
   * @example new sb.Timedelta('1s').neg().totalSeconds() // -1
   */
  neg(): Timedelta {
    return new Timedelta(-this.value);
  }

  /**
   * Without its sign.
   * @example new sb.Timedelta('-1s').abs().totalSeconds() // 1
   */
  abs(): Timedelta {
    return this.value < 0n ? this.neg() : this;
  }

  /** Milliseconds, as for a `Date`, so that `<` and `-` work. */
  valueOf(): number {
    return Number(this.value) / 1e6;
  }

  /**
   * In ISO 8601.
   * @example new sb.Timedelta('26h1.5s').isoformat() // 'P1DT2H0M1.5S'
   */
  isoformat(): string {
    const { days, hours, minutes, seconds } = this.components;
    const fraction = fractionText(this.#withinDay % NANOSECONDS.s).replace(/0+$/, '');
    return `P${days}DT${hours}H${minutes}M${seconds}${fraction}S`;
  }

  /** As pandas writes it: `1 days 02:03:04`. */
  toString(): string {
    const clock = new Date(1000 * this.seconds).toISOString().slice(11, 19);
    const fraction = fractionText(this.#withinDay % NANOSECONDS.s);
    return `${this.days} days ${this.value < 0n ? '+' : ''}${clock}${fraction}`;
  }

  /** The text that stands for it in JSON. */
  toJSON(): string {
    return this.toString();
  }

  [inspect.custom](): string {
    return `Timedelta('${this.toString()}')`;
  }
}

export type Components = Record<Exclude<Unit, 'weeks'>, number>;

declare module './timedelta.js' {
  interface Timedelta extends Comparisons<Timedelta> {}
}

addComparisons(
  Timedelta,
  (_, other) => other instanceof Timedelta,
  (own, other) => own.value - durationOf(other),
);
