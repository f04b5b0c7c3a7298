// Time zones, from `Intl`. The machine's own zone is never consulted.
import { ValueError } from '../errors.js';
import { quote } from './describe.js';
import { floorDivide, NANOSECONDS } from './time-unit.js';

/** Seconds east of UTC, at some milliseconds since the epoch. */
type Rule = (milliseconds: number) => number;

const OFFSET = /^(?:UTC|GMT)?([+-])([01]\d|2[0-3]):?([0-5]\d)(?::([0-5]\d))?$/;
const DAY = 86_400;
const rules = new Map<string, Rule>([['UTC', () => 0]]);

function offsetIn(text: string): number | undefined {
  const [, sign, hours, minutes, seconds = '0'] = OFFSET.exec(text) ?? [];
  if (!sign) return undefined;
  return Number(`${sign}1`) * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds)) + 0;
}

/** The calendar repeats after 400 years, and so does any rule for the future. */
const CYCLE_MS = 146_097 * DAY * 1000;

/** A time with the same offset, among those that a `Date` holds. */
function withinReach(milliseconds: number): number {
  if (milliseconds > 2 * CYCLE_MS) return CYCLE_MS + (milliseconds % CYCLE_MS);
  return Math.max(milliseconds, -CYCLE_MS);
}

function newRule(zone: string): Rule {
  const fixed = offsetIn(zone);
  if (fixed !== undefined) return () => fixed;
  const format = new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' });
  return (milliseconds) =>
    offsetIn(format.format(withinReach(milliseconds)).replace(/.* /, '')) ?? 0;
}

function ruleOf(zone: string): Rule {
  if (!rules.has(zone)) rules.set(zone, newRule(zone));
  return rules.get(zone) as Rule;
}

/** `+01:00`, with seconds only where they matter. */
export function offsetText(offset: number): string {
  const clock = new Date(1000 * Math.abs(offset)).toISOString().slice(11, offset % 60 ? 19 : 16);
  return (offset < 0 ? '-' : '+') + clock;
}

/** The name of the zone that is always `offset` seconds east of UTC. */
export function fixedZone(offset: number): string {
  return offset === 0 ? 'UTC' : `UTC${offsetText(offset)}`;
}

/** A zone's name as types and timestamps hold it. */
export function zoneNamed(name: unknown): string {
  if (typeof name === 'string') {
    const offset = name.toUpperCase() === 'UTC' ? 0 : offsetIn(name);
    try {
      if (offset === undefined) ruleOf(name);
      return offset === undefined ? name : fixedZone(offset);
    } catch {
      // Intl's RangeError says less than the error below.
    }
  }
  throw new ValueError(
    `expected a time zone such as 'UTC', 'Europe/Paris' or '+01:00', found ${quote(name)}`,
  );
}

/** Seconds east of UTC, at an instant in nanoseconds. */
export function offsetAt(zone: string, instant: bigint): number {
  return ruleOf(zone)(Number(floorDivide(instant, NANOSECONDS.ms)));
}

/** What becomes of the times that a change of the clocks repeats or skips. By default, an error. */
export interface ClockChanges<Ambiguous = boolean> {
  /** `true` is the earlier of the two instants, which is in summer time. */
  readonly ambiguous?: 'raise' | 'NaT' | Ambiguous;
  /** Nanoseconds move the time on the clock. */
  readonly nonexistent?: 'raise' | 'NaT' | 'shift_forward' | 'shift_backward' | bigint;
}

/** The first second after `from`, and up to `to`, whose offset is another. There is one. */
function changeBetween(rule: Rule, from: number, to: number): number {
  const offset = rule(1000 * from);
  let [before, after] = [from, to];
  while (after - before > 1) {
    const middle = Math.floor((before + after) / 2);
    if (rule(1000 * middle) === offset) before = middle;
    else after = middle;
  }
  return after;
}

/**
 * The instant at which a zone's clocks show `wall`. Both are in nanoseconds.
 * @param tick How far before a change of the clocks `'shift_backward'` stops.
 */
export function instantAt(zone: string, wall: bigint): bigint;
export function instantAt(
  zone: string,
  wall: bigint,
  changes: ClockChanges,
  tick?: bigint,
): bigint | null;
export function instantAt(
  zone: string,
  wall: bigint,
  { ambiguous = 'raise', nonexistent = 'raise' }: ClockChanges = {},
  tick = NANOSECONDS.us,
): bigint | null {
  const rule = ruleOf(zone);
  const shown = Number(floorDivide(wall, NANOSECONDS.s));
  const offsets = [...new Set([rule(1000 * (shown - DAY)), rule(1000 * (shown + DAY))])].filter(
    (offset) => rule(1000 * (shown - offset)) === offset,
  );
  const instants = offsets.map((offset) => wall - BigInt(offset) * NANOSECONDS.s);
  if (instants.length === 1) return instants[0];
  const remedy = instants.length === 0 ? nonexistent : ambiguous;
  if (remedy === 'NaT') return null;
  if (typeof remedy === 'boolean') return instants[remedy ? 0 : 1];
  if (typeof remedy === 'bigint') return instantAt(zone, wall + remedy, { ambiguous: true });
  if (remedy !== 'raise') {
    const change = BigInt(changeBetween(rule, shown - DAY, shown + DAY)) * NANOSECONDS.s;
    return remedy === 'shift_forward' ? change : change - tick;
  }
  const time = new Date(1000 * shown).toISOString().slice(0, -5).replace('T', ' ');
  const [problem, option] =
    instants.length === 0 ? ['does not exist', 'nonexistent'] : ['happens twice', 'ambiguous'];
  throw new ValueError(
    `${time} ${problem} in ${zone}, where the clocks change. The option ${option} of tzLocalize says what to make of it.`,
  );
}

/** A zone's history, for the kernels. `offsets[k]` holds until `changes[k]`; all are in seconds. */
export interface Transitions {
  readonly changes: readonly number[];
  readonly offsets: readonly number[];
  /** From this year on, the clocks change as in the last year with the same calendar. */
  readonly endYear: number;
}

const FIRST_YEAR = 1840;
const END_YEAR = 2100;
const WEEK = 7 * DAY;
const histories = new Map<string, Transitions>();

/** `Intl` only answers for an instant, so this asks week by week and bisects where it changes. */
function findTransitions(zone: string): Transitions {
  const rule = ruleOf(zone);
  const [start, end] = [FIRST_YEAR, END_YEAR].map((year) => Date.UTC(year) / 1000);
  const changes: number[] = [];
  const offsets = [rule(1000 * start)];
  for (let at = zone === 'UTC' || OFFSET.test(zone) ? end : start; at < end; ) {
    if (rule(1000 * (at + WEEK)) === offsets[changes.length]) at += WEEK;
    else {
      at = changeBetween(rule, at, at + WEEK);
      changes.push(at);
      offsets.push(rule(1000 * at));
    }
  }
  return { changes, offsets, endYear: END_YEAR };
}

export function transitionsOf(zone: string): Transitions {
  if (!histories.has(zone)) histories.set(zone, findTransitions(zone));
  return histories.get(zone) as Transitions;
}
