// Where an axis is marked, when that is not left to Vega, which knows only UTC and the machine's zone.
import { instantAt, offsetAt } from '../values/zone.js';
import type { Extent } from './measure.js';

export interface Ticks {
  readonly values: readonly number[];
  /** A list is a label of several lines. */
  readonly labels: readonly (string | readonly string[])[];
}

const [SECOND, MINUTE, HOUR, DAY] = [1e3, 6e4, 3.6e6, 8.64e7];
const MONTH = 30.4375 * DAY;
const YEAR = 12 * MONTH;

const multiples = (unit: number, counts: number[]): number[] => counts.map((it) => it * unit);
const rounds = (powers: number[]): number[] =>
  powers.flatMap((it) => multiples(10 ** it, [1, 2, 5]));

const WITHIN_A_DAY = [
  ...rounds([0, 1, 2]),
  ...[SECOND, MINUTE].flatMap((unit) => multiples(unit, [1, 2, 5, 10, 15, 30])),
  ...multiples(HOUR, [1, 2, 3, 6, 12]),
];
const TIME_STEPS = [
  ...rounds([-3, -2, -1]),
  ...WITHIN_A_DAY,
  ...multiples(DAY, [1, 2, 4, 7, 14]),
  ...multiples(MONTH, [1, 2, 3, 6]),
  ...multiples(YEAR, rounds([0, 1, 2, 3, 4, 5])),
];
const DURATION_STEPS = [
  ...rounds([-6, -5, -4, -3, -2, -1]),
  ...WITHIN_A_DAY,
  ...multiples(DAY, rounds(Array.from({ length: 16 }, (_, power) => power))),
];

function stepFor(steps: readonly number[], least: number): number {
  return steps.find((step) => step >= least) ?? least;
}

/** The least of 1, 2 or 5 times a power of ten that is not below `least`. */
export function roundStep(least: number): number {
  const power = Math.floor(Math.log10(least));
  return stepFor(rounds([power, power + 1]), least);
}

/** The multiples of `step` from one place to another. */
export function everyStep([low, high]: Extent, step: number): number[] {
  const first = Math.ceil(low / step);
  const length = Math.max(Math.floor(high / step) - first + 1, 0);
  return Array.from({ length }, (_, i) => (first + i) * step + 0);
}

/** Round times on a clock, each as if it were in UTC. */
function roundTimes([low, high]: Extent, step: number): number[] {
  if (step < MONTH) return everyStep([low, high], step);
  const monthOf = (time: number): number =>
    12 * new Date(time).getUTCFullYear() + new Date(time).getUTCMonth();
  return everyStep([monthOf(low), monthOf(high)], Math.round(step / MONTH)).map((month) =>
    new Date(0).setUTCFullYear(0, month),
  );
}

/** `HH:MM`, with the seconds and their decimals where ticks `step` apart need them. */
function clockText(time: number, step: number): string {
  const decimals = Math.max(Math.ceil(-Math.log10(step / SECOND) - 1e-9), 0);
  const ofDay = Number(((time - Math.floor(time / DAY) * DAY) / SECOND).toFixed(decimals));
  const whole = new Date(Math.floor(ofDay) * SECOND)
    .toISOString()
    .slice(11, step < MINUTE ? 19 : 16);
  return whole + (ofDay % 1).toFixed(decimals).slice(1);
}

/** What changes from tick to tick, and what is written below it only when it changes. */
function partsOf(wall: number, step: number): [string, string] {
  const [, day, month, year] = new Date(wall).toUTCString().split(' ');
  if (step >= YEAR) return [year, ''];
  if (step >= DAY) return [step >= MONTH ? month : `${month} ${Number(day)}`, year];
  return [clockText(wall, step), `${month} ${Number(day)}, ${year}`];
}

const nanoseconds = (time: number): bigint => BigInt(Math.floor(time)) * 1_000_000n;

export function isMidnight(time: number, zone: string): boolean {
  return Number.isInteger(time) && (time + SECOND * offsetAt(zone, nanoseconds(time))) % DAY === 0;
}

/** None where the clocks skip a time, and two where they repeat it. */
function instantsAt(zone: string, wall: number): number[] {
  const whole = nanoseconds(wall);
  const instants = [true, false].map((ambiguous) =>
    instantAt(zone, whole, { ambiguous, nonexistent: 'NaT' }),
  );
  return [...new Set(instants)].flatMap((it) =>
    it === null ? [] : wall + Number(it - whole) / 1e6,
  );
}

/** At most about `count` instants that are round on the clocks of `zone`, and no finer than `finest`. */
export function timeTicks([low, high]: Extent, count: number, zone: string, finest: number): Ticks {
  const step = stepFor(TIME_STEPS, Math.max((high - low) / count, finest));
  const offsets = [low, high].map((time) => SECOND * offsetAt(zone, nanoseconds(time)));
  // Each end's offset is tried by itself, as a short axis may have a change of the clocks on it.
  const walls = new Set(offsets.flatMap((it) => roundTimes([low + it, high + it], step)));
  const ticks = [...walls]
    .flatMap((wall) => instantsAt(zone, wall).map((at) => ({ at, parts: partsOf(wall, step) })))
    .filter(({ at }) => at >= low && at <= high)
    .sort((a, b) => a.at - b.at);
  return {
    values: ticks.map(({ at }) => at),
    labels: ticks.map(({ parts }, i) =>
      parts[1] === '' || parts[1] === ticks[i - 1]?.parts[1] ? parts[0] : parts,
    ),
  };
}

const SHORT_UNITS = [
  ['s', SECOND],
  ['ms', 1],
  ['µs', 1e-3],
  ['ns', 1e-6],
] as const;

export function durationTicks([low, high]: Extent, count: number): Ticks {
  const step = stepFor(DURATION_STEPS, (high - low) / count);
  const longest = Math.max(-low, high);
  const textOf = (length: number): string => {
    if (longest < 2 * MINUTE) {
      const [name, unit] = SHORT_UNITS.find(([, it]) => it <= longest) ?? SHORT_UNITS[3];
      return `${Number((length / unit).toPrecision(12))} ${name}`;
    }
    const days = `${Math.floor(length / DAY)} d`;
    if (step >= DAY) return days;
    return `${length >= DAY ? `${days} ` : ''}${clockText(length, Math.min(step, SECOND))}`;
  };
  const values = everyStep([low, high], step);
  return { values, labels: values.map((it) => (it < 0 ? '−' : '') + textOf(Math.abs(it))) };
}

/** The least distance between the ticks of periods, by their span. */
export const PERIOD_STEPS: Readonly<Record<string, number>> = {
  Y: YEAR,
  Q: 3 * MONTH,
  M: MONTH,
  W: DAY,
  D: DAY,
};
