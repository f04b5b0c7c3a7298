// The frequency of periods, and how they are numbered: as in pandas, from about 1970.
import { ValueError } from '../../errors.js';
import { quote } from '../describe.js';
import { DAY } from '../duration-text.js';
import { floorDivide } from '../time-unit.js';
import { anchorDay, anchorFrom, type Calendar } from './anchors.js';
import { offsetOf } from './frequency-text.js';
import { type BaseOffset, dayOf } from './offset.js';

export type Span = 'Y' | 'Q' | 'M' | 'W' | 'D' | 'h' | 'min' | 's' | 'ms' | 'us' | 'ns';

export interface PeriodUnit {
  /** Such as `M`, `2h` or `Q-DEC`. */
  readonly name: string;
  /** What an ordinal counts. A period is `offset.n` of these. */
  readonly span: Span;
  readonly offset: BaseOffset;
  /** The nanoseconds of a span; or the spans' last days, and the ordinal of anchor 0. */
  readonly ruler: bigint | { readonly ends: Calendar; readonly zero: number };
}

/** Which end of a period. */
export type Edge = 'start' | 'end';

export function edgeNamed(how: unknown): Edge {
  const [, start, end] = /^(?:(s|start|begin)|(e|end|finish))$/i.exec(String(how)) ?? [];
  if (start || end) return start ? 'start' : 'end';
  throw new ValueError(`expected how to be 'start' or 'end', found ${quote(how)}`);
}

function offsetName(written: string): string {
  if (/^[MQY]E$/.test(written))
    throw new ValueError(`for periods, write ${quote(written[0])} and not ${quote(written)}`);
  return /^[MQY]$/.test(written) ? `${written}E` : written;
}

function rulerOf(offset: BaseOffset, span: Span): PeriodUnit['ruler'] {
  const { step, length } = offset.withCount(1);
  if (step.kind !== 'anchored' || span === 'D') return length as bigint;
  const { calendar } = step;
  // Anchor 0 ends the fiscal year 1970, and so its fourth quarter.
  const zero = span === 'Q' ? 3 : Number(offset.name === 'W-SUN');
  return { ends: calendar, zero };
}

export function periodUnit(freq: unknown): PeriodUnit {
  const offset = offsetOf(freq, offsetName);
  const [, own, suffix = ''] =
    /^([YQM](?=E)|W(?=-)|D|h|min|[mun]?s)E?(-\w+)?$/.exec(offset.name) ?? [];
  if (!own || offset.n < 1) {
    throw new ValueError(
      `expected a frequency of periods such as 'Y', 'Q', 'M', 'W', 'D' or 'h', found ${quote(freq)}`,
    );
  }
  const span = own as Span;
  const name = `${offset.n === 1 ? '' : offset.n}${span}${suffix}`;
  return { name, span, offset, ruler: rulerOf(offset, span) };
}

/** The period that a time on the clock is in. */
export function ordinalAt({ ruler }: PeriodUnit, wall: bigint): bigint {
  if (typeof ruler === 'bigint') return floorDivide(wall, ruler);
  return BigInt(anchorFrom(ruler.ends, dayOf(wall)) + ruler.zero);
}

export function startOf({ ruler }: PeriodUnit, ordinal: bigint): bigint {
  if (typeof ruler === 'bigint') return ordinal * ruler;
  return BigInt(anchorDay(ruler.ends, Number(ordinal) - ruler.zero - 1) + 1) * DAY;
}

/** The time that a period's fields are those of: its start, or if it has several days its last. */
export function markOf(unit: PeriodUnit, ordinal: bigint): bigint {
  return typeof unit.ruler === 'bigint'
    ? startOf(unit, ordinal)
    : startOf(unit, ordinal + 1n) - DAY;
}

/** The spans in an offset or a duration that is added to periods. */
export function spansIn(unit: PeriodUnit, offset: BaseOffset): bigint {
  const [{ ruler }, { length }] = [unit, offset];
  if (offset.name === unit.offset.name) return BigInt(offset.n);
  if (typeof ruler === 'bigint' && length !== undefined && length % ruler === 0n)
    return length / ruler;
  throw new ValueError(`cannot add ${offset} to periods of ${quote(unit.name)}`);
}
