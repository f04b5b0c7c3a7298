// Time zones, from `Intl`. The machine's own zone is never consulted.
import { ValueError } from '../errors.js';
import { quote } from './describe.js';
import { floorDivide, NANOSECONDS } from './time-unit.js';

/** Seconds east of UTC, at some milliseconds since the epoch. */
type Rule = (milliseconds: number) => number;

const OFFSET = /^(?:UTC|GMT)?([+-])(\d\d):?(\d\d)(?::(\d\d))?$/;
const DAY = 86_400_000;
const rules = new Map<string, Rule>([['UTC', () => 0]]);

function offsetIn(text: string): number | undefined {
  const [, sign, hours, minutes, seconds = '0'] = OFFSET.exec(text) ?? [];
  if (!sign) return undefined;
  return Number(`${sign}1`) * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds)) + 0;
}

function newRule(zone: string): Rule {
  const fixed = offsetIn(zone);
  if (fixed !== undefined) return () => fixed;
  const format = new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' });
  return (milliseconds) => offsetIn(format.format(milliseconds).replace(/.* /, '')) ?? 0;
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

/** The instant at which a zone's clocks show `wall`. Both are in nanoseconds. */
export function instantAt(zone: string, wall: bigint): bigint {
  const rule = ruleOf(zone);
  const shown = Number(floorDivide(wall, NANOSECONDS.ms));
  const offsets = [...new Set([rule(shown - DAY), rule(shown + DAY)])].filter(
    (offset) => rule(shown - 1000 * offset) === offset,
  );
  if (offsets.length === 1) return wall - BigInt(offsets[0]) * NANOSECONDS.s;
  const time = new Date(shown).toISOString().slice(0, -5).replace('T', ' ');
  const problem = offsets.length === 0 ? 'does not exist' : 'happens twice';
  throw new ValueError(`${time} ${problem} in ${zone}, where the clocks change. Give its offset.`);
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
const WEEK = 7 * 86_400;
const histories = new Map<string, Transitions>();

/** `Intl` only answers for an instant, so this asks week by week and bisects where it changes. */
function findTransitions(zone: string): Transitions {
  const rule = ruleOf(zone);
  const [start, end] = [FIRST_YEAR, END_YEAR].map((year) => Date.UTC(year) / 1000);
  const changes: number[] = [];
  const offsets = [rule(1000 * start)];
  const holdsAt = (seconds: number): boolean => rule(1000 * seconds) === offsets[changes.length];
  for (let at = zone === 'UTC' || OFFSET.test(zone) ? end : start; at < end; ) {
    let next = at + WEEK;
    if (!holdsAt(next)) {
      while (next - at > 1) {
        const middle = Math.floor((at + next) / 2);
        if (holdsAt(middle)) at = middle;
        else next = middle;
      }
      changes.push(next);
      offsets.push(rule(1000 * next));
    }
    at = next;
  }
  return { changes, offsets, endYear: END_YEAR };
}

export function transitionsOf(zone: string): Transitions {
  if (!histories.has(zone)) histories.set(zone, findTransitions(zone));
  return histories.get(zone) as Transitions;
}
