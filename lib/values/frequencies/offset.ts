// What all offsets have in common: moving one time. lib/algebra/offsets.ts moves a column.
import { inspect } from 'node:util';
import { DTypeError, ValueError } from '../../errors.js';
import { quote } from '../describe.js';
import { DAY } from '../duration-text.js';
import { floorDivide, NANOSECONDS } from '../time-unit.js';
import { Timedelta } from '../timedelta.js';
import { Timestamp } from '../timestamp.js';
import { offsetAt } from '../zone.js';
import { anchorDay, anchorFrom, anchorUpTo, type Calendar, EVERY_DAY } from './anchors.js';
import { isOpen, type OpeningHours, openLater } from './opening-hours.js';
import { movedBy, type Relative, timesRelative } from './relative.js';

/** How far an offset goes. */
export type Step =
  /** So much elapsed time. */
  | { readonly kind: 'fixed'; readonly nanoseconds: bigint }
  /** So many of a calendar's anchors, to the same time on the clock. */
  | { readonly kind: 'anchored'; readonly calendar: Calendar; readonly count: number }
  /** So much of the time that a business is open. */
  | ({ readonly kind: 'hours'; readonly nanoseconds: bigint } & OpeningHours)
  | ({ readonly kind: 'relative' } & Relative);

/** What an offset is, for an `n` of 1. */
export interface Rule {
  /** Its name as a frequency, such as `QE-DEC`. */
  readonly code: string;
  readonly step: Step;
  /** The options that it was made with. */
  readonly kwds: Readonly<Record<string, unknown>>;
}

export interface OffsetOptions {
  /** How many times over. By default 1. */
  n?: number;
  /** Whether results are moved to midnight. */
  normalize?: boolean;
}

function scaledStep(step: Step, n: number): Step {
  if (step.kind === 'fixed' || step.kind === 'hours')
    return { ...step, nanoseconds: step.nanoseconds * BigInt(n) };
  if (step.kind === 'anchored') return { ...step, count: step.count * n };
  return { ...step, ...timesRelative(step, n) };
}

/** What the clocks of a time's zone show, in nanoseconds since 1970. */
export function wallOf(time: Timestamp): bigint {
  return time.tzLocalize(null).value;
}

export function dayOf(wall: bigint): number {
  return Number(floorDivide(wall, DAY));
}

/** Where the clocks change, `wall` is read as they ran before. */
function onClocks(wall: bigint, tz: string | null): Timestamp {
  if (tz === null) return new Timestamp(wall);
  const [before, after] = [-DAY, DAY].map((away) => offsetAt(tz, wall + away));
  const instant = (offset: number): bigint => wall - BigInt(offset) * NANOSECONDS.s;
  const offset = [before, after].find((it) => offsetAt(tz, instant(it)) === it) ?? before;
  return new Timestamp(instant(offset), { tz });
}

function aTime(value: unknown): Timestamp {
  if (value instanceof Date || typeof value === 'string') return new Timestamp(value);
  throw new DTypeError(`expected a time, found ${quote(value)}`);
}

function checkedCount(n: unknown): number {
  if (Number.isSafeInteger(n)) return (n as number) + 0;
  throw new ValueError(`expected an offset's n to be an integer, found ${quote(n)}`);
}

/**
 * A step through the calendar. Add one to a time or to a column of times, or give it as a `freq`.
 * @example String(new sb.Timestamp('2024-02-10').add(new sb.offsets.MonthEnd())) // '2024-02-29 00:00:00'
 */
export class BaseOffset {
  readonly n: number;
  readonly normalize: boolean;
  /** @internal */
  readonly rule: Rule;

  /** @internal */
  constructor(rule: Rule, { n = 1, normalize = false }: OffsetOptions) {
    if (typeof normalize !== 'boolean')
      throw new ValueError(`expected normalize to be true or false, found ${quote(normalize)}`);
    if (normalize && rule.step.kind === 'fixed')
      throw new ValueError(`an offset of a fixed length, such as '${rule.code}', cannot normalize`);
    [this.n, this.normalize, this.rule] = [checkedCount(n), normalize, rule];
    Object.assign(this, rule.kwds);
  }

  /** @internal */
  get step(): Step {
    return scaledStep(this.rule.step, this.n);
  }

  /**
   * Nanoseconds, if it always has the same length where the clocks do not change.
   * @internal
   */
  get length(): bigint | undefined {
    const { step } = this;
    if (step.kind === 'fixed') return step.nanoseconds;
    const byDays = step.kind === 'anchored' && step.calendar === EVERY_DAY;
    return byDays ? BigInt(step.count) * DAY : undefined;
  }

  /** @example new sb.offsets.QuarterEnd(2).name // 'QE-MAR' */
  get name(): string {
    return this.rule.code;
  }

  /** The same as `name`. */
  get ruleCode(): string {
    return this.rule.code;
  }

  /** @example new sb.offsets.Minute(15).freqstr // '15min' */
  get freqstr(): string {
    if (this.rule.step.kind === 'relative') return String(this);
    return this.n === 1 ? this.name : `${this.n}${this.name}`;
  }

  /** @example new sb.offsets.Week({ weekday: 0 }).kwds // { weekday: 0 } */
  get kwds(): Record<string, unknown> {
    return { ...this.rule.kwds };
  }

  /** @example new sb.offsets.Second(2).nanos // 2000000000 */
  get nanos(): number {
    if (this.length !== undefined) return Number(this.length);
    throw new ValueError(`${this} has no fixed length`);
  }

  /** @internal */
  withCount(n: number): this {
    return Object.assign(Object.create(Object.getPrototypeOf(this)), this, { n: checkedCount(n) });
  }

  /** @example new sb.offsets.Day(2).mul(3).n // 6 */
  mul(factor: number): this {
    return this.withCount(this.n * checkedCount(factor));
  }

  /** The same as `mul`. */
  rmul(factor: number): this {
    return this.mul(factor);
  }

  /** @example new sb.offsets.Day(2).neg().n // -2 */
  neg(): this {
    return this.mul(-1);
  }

  /** @example String(new sb.offsets.BDay().add(new sb.Timestamp('2024-03-01'))) // '2024-03-04 00:00:00' */
  add(time: Date): Timestamp {
    const [from, { step }] = [aTime(time), this];
    const elapses = step.kind === 'fixed' || (step.kind === 'relative' && step.elapses);
    if (elapses && !this.normalize) return from.add(new Timedelta(step.nanoseconds));
    let wall = wallOf(elapses ? from.add(new Timedelta(step.nanoseconds)) : from);
    if (step.kind === 'anchored') {
      const { calendar, count } = step;
      const own = (count > 0 ? anchorUpTo : anchorFrom)(calendar, dayOf(wall));
      wall += BigInt(anchorDay(calendar, own + count) - dayOf(wall)) * DAY;
    } else if (step.kind === 'hours') wall = openLater(step, wall, step.nanoseconds);
    else if (!elapses) wall = movedBy(wall, step);
    if (this.normalize) wall = BigInt(dayOf(wall)) * DAY;
    return this.name === 'D' ? new Timestamp(wall).tzLocalize(from.tz) : onClocks(wall, from.tz);
  }

  /** @example new sb.offsets.MonthEnd().isOnOffset('2024-02-29') // true */
  isOnOffset(time: Date | string): boolean {
    const [wall, { step }] = [wallOf(aTime(time)), this.rule];
    const day = dayOf(wall);
    if (this.normalize && wall !== BigInt(day) * DAY) return false;
    if (step.kind !== 'anchored') return step.kind !== 'hours' || isOpen(step, wall);
    return anchorDay(step.calendar, anchorUpTo(step.calendar, day)) === day;
  }

  /**
   * The time itself if it is on the offset, and otherwise the next that is.
   * @example String(new sb.offsets.BDay().rollforward('2024-03-02')) // '2024-03-04 00:00:00'
   */
  rollforward(time: Date | string): Timestamp {
    const steps = Number(this.step.kind !== 'hours');
    return this.isOnOffset(time) ? aTime(time) : this.withCount(steps).add(aTime(time));
  }

  /** @example String(new sb.offsets.BDay().rollback('2024-03-02')) // '2024-03-01 00:00:00' */
  rollback(time: Date | string): Timestamp {
    const from = this.normalize ? aTime(time).normalize() : aTime(time);
    if (this.isOnOffset(from)) return from;
    const { step } = this;
    if (step.kind !== 'hours') return this.withCount(-1).add(from);
    return onClocks(openLater(step, wallOf(from), 0n, true), from.tz);
  }

  /**
   * Whether `other` is the same offset, or this one's frequency string.
   * @example new sb.offsets.Hour().eq(new sb.offsets.Minute(60)) // true
   */
  eq(other: unknown): boolean {
    if (typeof other === 'string') return other === this.freqstr;
    if (!(other instanceof BaseOffset) || other.normalize !== this.normalize) return false;
    if (this.step.kind === 'fixed')
      return other.step.kind === 'fixed' && other.length === this.length;
    return String(this) === String(other);
  }

  /** The opposite of `eq`. */
  ne(other: unknown): boolean {
    return !this.eq(other);
  }

  /** As pandas prints it. */
  toString(): string {
    const kind = this.constructor.name;
    const options = Object.entries(this.rule.kwds).map(([name, value]) => `${name}=${value}`);
    const title = this.n === 1 ? kind : `${this.n} * ${kind}${this.n === -1 ? '' : 's'}`;
    return `<${title}${options.length > 0 ? `: ${options.join(', ')}` : ''}>`;
  }

  /** The text that stands for it in JSON. */
  toJSON(): string {
    return this.freqstr;
  }

  [inspect.custom](): string {
    return this.toString();
  }
}
