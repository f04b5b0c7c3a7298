import { inspect } from 'node:util';
import { DTypeError, OverflowError, ValueError } from '../errors.js';
import { type ClockChoices, changesIn } from './clock-choices.js';
import { ClockTime, midnightOf, ORDINAL_OF_1970 } from './clock-time.js';
import { addComparisons, type Comparisons } from './comparisons.js';
import { quote, refuseOtherOptions } from './describe.js';
import { DAY, fractionText, scaled } from './duration-text.js';
import type { Frequency } from './frequencies/frequency-text.js';
import { BaseOffset } from './frequencies/offset.js';
import { strftime } from './strftime.js';
import { PART_NAMES, type TimeParts, wallOfParts } from './time-parts.js';
import {
  floorDivide,
  NANOSECONDS,
  type Rounding,
  roundTo,
  type TimeUnit,
  unitHolding,
} from './time-unit.js';
import { durationOf, roundingStep, Timedelta, truncatedTo } from './timedelta.js';
import {
  placeArguments,
  type TimestampLike,
  type TimestampOptions,
} from './timestamp-arguments.js';
import { isMissing, isPlainObject } from './value.js';
import { type ClockChanges, instantAt, offsetAt, offsetText, zoneNamed } from './zone.js';
import { abbreviationAt } from './zone-names.js';

/** Only `'NaT'` can make a time missing. */
type Settled<Choices extends ClockChoices> = 'NaT' extends Choices[keyof Choices]
  ? Timestamp | null
  : Timestamp;

type Replacement = TimeParts & { tzinfo?: string | null; fold?: 0 | 1 };

const CLOCK_WIDTHS = {
  auto: 0,
  hours: 2,
  minutes: 5,
  seconds: 8,
  milliseconds: 12,
  microseconds: 15,
  nanoseconds: 18,
};

interface IsoOptions {
  /** What is between the date and the clock. By default `'T'`. */
  sep?: string;
  timespec?: keyof typeof CLOCK_WIDTHS;
}

/**
 * A `Date` that keeps its zone and its nanoseconds. One with no zone is held as UTC, so the
 * machine's zone never matters.
 * @example new sb.Timestamp('2024-3-1 9:30', { tz: 'Europe/Paris' }).toISOString() // '2024-03-01T08:30:00.000Z'
 * @example String(new sb.Timestamp({ year: 2024, month: 3, day: 1, hour: 9 })) // '2024-03-01 09:00:00'
 */
export class Timestamp extends ClockTime {
  readonly tz: string | null;
  /** Nanoseconds since the epoch. */
  readonly value: bigint;
  #wall: bigint | undefined;

  constructor(value: TimestampLike, options?: TimestampOptions);
  constructor(parts: TimeParts & Pick<TimestampOptions, 'tz'>);
  constructor(year: number, month: number, day: number, ...clock: number[]);
  constructor(...args: unknown[]) {
    const [nanoseconds, tz] = placeArguments(args);
    super(Number(floorDivide(nanoseconds, NANOSECONDS.ms)));
    if (Number.isNaN(this.getTime()))
      throw new OverflowError(`${nanoseconds} ns from 1970 is out of the range of a Date`);
    this.value = nanoseconds;
    this.tz = tz;
  }

  /** The earliest time that nanoseconds hold, in 1677. */
  static get min(): Timestamp {
    return new Timestamp(1n - 2n ** 63n);
  }

  /** The latest time that nanoseconds hold, in 2262. */
  static get max(): Timestamp {
    return new Timestamp(2n ** 63n - 1n);
  }

  /**
   * The present. With no zone, as the clocks of UTC show it.
   * @example sb.Timestamp.now('Asia/Tokyo').tz // 'Asia/Tokyo'
   */
  static now(tz?: string | null | Pick<TimestampOptions, 'tz'>): Timestamp {
    return new Timestamp(new Date(), isPlainObject(tz) ? tz : { tz: tz as string });
  }

  /**
   * From seconds since 1970 in UTC.
   * @example String(sb.Timestamp.fromtimestamp(90)) // '1970-01-01 00:01:30'
   */
  static fromtimestamp(seconds: number, options?: Pick<TimestampOptions, 'tz'>): Timestamp {
    return new Timestamp(roundTo(scaled(seconds, NANOSECONDS.s), 'round', NANOSECONDS.us), options);
  }

  /**
   * Midnight of a day, where 1 January of year 1 is 1.
   * @example String(sb.Timestamp.fromordinal(738946)) // '2024-03-01 00:00:00'
   */
  static fromordinal(ordinal: number, options?: Pick<TimestampOptions, 'tz'>): Timestamp {
    return new Timestamp(new Timestamp(scaled(ordinal - ORDINAL_OF_1970, DAY)), options);
  }

  /**
   * Midnight of a day of ISO 8601's calendar.
   * @example String(sb.Timestamp.fromisocalendar(2020, 53, 7)) // '2021-01-03 00:00:00'
   */
  static fromisocalendar(year: number, week: number, day: number): Timestamp {
    const fourth = new Timestamp(new Date(midnightOf(year, 1, 4)));
    const time = Timestamp.fromordinal(
      fourth.toordinal() - fourth.isoweekday() + 7 * (week - 1) + day,
    );
    if (String(time.isocalendar()) === String([year, week, day])) return time;
    throw new ValueError(`the ISO year ${year} has no day ${day} of week ${week}`);
  }

  protected get wall(): bigint {
    this.#wall ??=
      this.value + BigInt(this.tz === null ? 0 : offsetAt(this.tz, this.value)) * NANOSECONDS.s;
    return this.#wall;
  }

  get #offset(): number {
    return Number((this.wall - this.value) / NANOSECONDS.s);
  }

  /** The unit of a column that is made of it: `'ns'` if it needs that, and else `'us'`. */
  get unit(): TimeUnit {
    return unitHolding([this.value], 'us');
  }

  /** 1 for the second of two instants at which the clocks show one time, and else 0. */
  get fold(): number {
    return Number(this.#showing(this.wall, { ambiguous: true }).value !== this.value);
  }

  /**
   * Seconds since 1970 in UTC, to the microsecond.
   * @example new sb.Timestamp('1970-01-01 00:01:30.5').timestamp() // 90.5
   */
  timestamp(): number {
    return Number(roundTo(this.value, 'round', NANOSECONDS.us) / NANOSECONDS.us) / 1e6;
  }

  /**
   * How far its clocks are ahead of UTC; `null` if it has no zone.
   * @example String(new sb.Timestamp('2024-07-01', { tz: 'Europe/Paris' }).utcoffset()) // '0 days 02:00:00'
   */
  utcoffset(): Timedelta | null {
    return this.tz === null ? null : new Timedelta(this.wall - this.value);
  }

  /**
   * What its clocks are called; `null` if it has no zone.
   * @example new sb.Timestamp('2024-07-01', { tz: 'Europe/Paris' }).tzname() // 'CEST'
   */
  tzname(): string | null {
    return this.tz && abbreviationAt(this.tz, this.getTime() / 1000, this.#offset);
  }

  /** The time at which a zone's clocks show `wall`. It is null only if `changes` asks for that. */
  #showing(wall: bigint, changes: ClockChanges, tz = this.tz): Timestamp {
    const instant = tz === null ? wall : instantAt(tz, wall, changes, NANOSECONDS[this.unit]);
    return (instant === null ? null : new Timestamp(instant, { tz })) as Timestamp;
  }

  /**
   * The same time on the clock, in a zone; or with `null`, in none.
   * @example String(new sb.Timestamp('2024-10-27 02:30').tzLocalize('Europe/Paris', { ambiguous: false })) // '2024-10-27 02:30:00+01:00'
   */
  tzLocalize<Choices extends ClockChoices = Record<never, never>>(
    tz: string | null,
    options?: Choices,
  ): Settled<Choices> {
    if (tz !== null && this.tz !== null)
      throw new DTypeError(`${this} has a zone already. Use tzConvert.`);
    return this.#showing(
      this.wall,
      changesIn('tzLocalize', options),
      tz === null ? tz : zoneNamed(tz),
    );
  }

  /**
   * The same instant, in another zone; or with `null`, in UTC with no zone.
   * @example new sb.Timestamp('2024-07-01T12:00Z').tzConvert('Asia/Tokyo').hour // 21
   */
  tzConvert(tz: string | null): Timestamp {
    if (this.tz === null)
      throw new DTypeError(`${this} has no zone to convert from. Use tzLocalize.`);
    return new Timestamp(this.value, { tz: tz === null ? tz : zoneNamed(tz) });
  }

  /**
   * The start of its day, in the same zone.
   * @example String(new sb.Timestamp('2024-03-01 09:30').normalize()) // '2024-03-01 00:00:00'
   */
  normalize(): Timestamp {
    return this.floor('D', { ambiguous: true, nonexistent: 'shift_forward' });
  }

  /**
   * The date on its zone's calendar, as a midnight with no zone.
   * @example String(new sb.Timestamp('2024-03-01 00:30', { tz: 'Asia/Tokyo' }).date()) // '2024-03-01 00:00:00'
   */
  date(): Timestamp {
    return new Timestamp(roundTo(this.wall, 'floor', DAY));
  }

  /**
   * What its zone's clocks show, as a duration. `date()` plus this is the time with no zone.
   * @example String(new sb.Timestamp('2024-03-31 09:30', { tz: 'Europe/Paris' }).time()) // '0 days 09:30:00'
   */
  time(): Timedelta {
    return new Timedelta(this.wall - this.date().value);
  }

  #rounded(rounding: Rounding, freq: unknown, options?: ClockChoices): Timestamp {
    return this.#showing(
      roundTo(this.wall, rounding, roundingStep(freq)),
      changesIn(rounding, options),
    );
  }

  /**
   * Down to a multiple of a fixed length, on its zone's clocks.
   * @example new sb.Timestamp('2024-03-01 09:40').floor('15min').minute // 30
   */
  floor<Choices extends ClockChoices = Record<never, never>>(
    freq: Frequency,
    options?: Choices,
  ): Settled<Choices> {
    return this.#rounded('floor', freq, options);
  }

  /**
   * Up to a multiple of a fixed length, on its zone's clocks.
   * @example new sb.Timestamp('2024-03-01 09:40').ceil('h').hour // 10
   */
  ceil<Choices extends ClockChoices = Record<never, never>>(
    freq: Frequency,
    options?: Choices,
  ): Settled<Choices> {
    return this.#rounded('ceil', freq, options);
  }

  /**
   * To the nearest multiple of a fixed length, on its zone's clocks. Halves go to the even one.
   * @example new sb.Timestamp('2024-03-01 09:30').round('h').hour // 10
   */
  round<Choices extends ClockChoices = Record<never, never>>(
    freq: Frequency,
    options?: Choices,
  ): Settled<Choices> {
    return this.#rounded('round', freq, options);
  }

  /**
   * Rounded down to what a unit can hold. Without `roundOk`, it must be that already.
   * @example new sb.Timestamp('2024-03-01 09:30:00.123456').asUnit('ms').microsecond // 123000
   */
  asUnit(unit: TimeUnit, options?: { roundOk?: boolean }): Timestamp {
    return new Timestamp(truncatedTo(unit, this, options), { tz: this.tz });
  }

  /**
   * With some parts changed. `fold` picks between two instants at which the clocks show the result.
   * @example String(new sb.Timestamp('2024-03-31 09:30').replace({ day: 1, minute: 0 })) // '2024-03-01 09:00:00'
   */
  replace(changes: Replacement): Timestamp;
  replace(skipped: null, changes: Replacement): Timestamp;
  replace(first: Replacement | null, second: Replacement = {}): Timestamp {
    const changes = first ?? second;
    refuseOtherOptions('replace', changes, [...PART_NAMES, 'tzinfo', 'fold']);
    const { tzinfo = this.tz, fold = this.fold } = changes;
    const wall = wallOfParts(
      Object.fromEntries(PART_NAMES.map((name) => [name, changes[name] ?? this[name]])),
    );
    return this.#showing(wall, { ambiguous: !fold }, tzinfo === null ? null : zoneNamed(tzinfo));
  }

  /**
   * Later by a duration or an offset.
   * @example new sb.Timestamp('2024-03-01').add(new sb.Timedelta('36h')).day // 2
   */
  add(duration: Timedelta | BaseOffset): Timestamp {
    if (duration instanceof BaseOffset) return duration.add(this);
    return new Timestamp(this.value + durationOf(duration), { tz: this.tz });
  }

  /**
   * Earlier by a duration or an offset; or the duration since another time.
   * @example new sb.Timestamp('2024-03-01').sub(new sb.Timestamp('2024-02-01')).days // 29
   */
  sub(duration: Timedelta | BaseOffset): Timestamp;
  sub(earlier: Date): Timedelta;
  sub(other: Timedelta | BaseOffset | Date): Timestamp | Timedelta {
    if (other instanceof BaseOffset) return other.neg().add(this);
    if (other instanceof Date) return new Timedelta(since(this, other));
    return new Timestamp(this.value - durationOf(other), { tz: this.tz });
  }

  /**
   * In ISO 8601, with every digit unless `timespec` names the last.
   * @example new sb.Timestamp('2024-03-01 09:30', { tz: 'Europe/Paris' }).isoformat() // '2024-03-01T09:30:00+01:00'
   */
  isoformat(sep?: string | IsoOptions, options?: IsoOptions): string {
    const given = typeof sep === 'string' ? { ...options, sep } : (sep ?? options ?? {});
    refuseOtherOptions('isoformat', given, ['sep', 'timespec']);
    const { timespec = 'auto' } = given;
    if (!Object.hasOwn(CLOCK_WIDTHS, timespec))
      throw new ValueError(
        `isoformat: expected timespec to be one of ${quote(Object.keys(CLOCK_WIDTHS))}, found ${quote(timespec)}`,
      );
    const seconds = floorDivide(this.wall, NANOSECONDS.s);
    const [date, whole] = new Date(1000 * Number(seconds)).toISOString().slice(0, -5).split('T');
    const fraction = fractionText(this.wall - seconds * NANOSECONDS.s);
    const width = CLOCK_WIDTHS[timespec];
    const clock = width
      ? (whole + (fraction || '.')).padEnd(width, '0').slice(0, width)
      : whole + fraction;
    const offset = this.tz === null ? '' : offsetText(this.#offset);
    return date + (given.sep ?? 'T') + clock + offset;
  }

  /**
   * As text, on its zone's clocks and in English.
   * @example new sb.Timestamp('2024-03-01').strftime('%d/%m/%Y') // '01/03/2024'
   */
  strftime(format: string): string {
    return strftime(this, format);
  }

  /** As pandas writes it: `2024-03-01 09:30:00+01:00`. */
  override toString(): string {
    return this.isoformat(' ');
  }

  [inspect.custom](): string {
    return `Timestamp('${this}'${this.tz === null ? '' : `, { tz: '${this.tz}' }`})`;
  }
}

function isLike({ tz }: Timestamp, other: unknown): other is Date {
  return other instanceof Date && !isMissing(other) && suitsZone(other, tz);
}

function since(own: Timestamp, other: unknown): bigint {
  if (isLike(own, other)) return own.value - nanosecondsOf(other);
  const kind = own.tz === null ? 'no' : 'a';
  throw new DTypeError(`expected a time with ${kind} zone, like ${own}, found ${quote(other)}`);
}

declare module './timestamp.js' {
  interface Timestamp extends Comparisons<Date> {}
}

addComparisons(Timestamp, isLike, since);

export function nanosecondsOf(date: Date): bigint {
  return date instanceof Timestamp ? date.value : BigInt(date.getTime()) * NANOSECONDS.ms;
}

/** Times with a zone and times without do not mix. A plain `Date` is an instant, and suits both. */
export function suitsZone(date: Date, tz: string | null): boolean {
  return !(date instanceof Timestamp) || (date.tz === null) === (tz === null);
}
