// The bins of a resample, by pandas' rules. A bin has a number, which is arithmetic on a time.
import { cast } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import {
  anchorDays,
  anchorsFrom,
  anchorsUpTo,
  binNumber,
  minus,
  modulo,
  plus,
  ticksPerDay,
  times,
} from '../../algebra/offsets.js';
import { periodsIn } from '../../algebra/periods.js';
import { literal, retype } from '../../algebra/primitives.js';
import { inUnit } from '../../algebra/time-arithmetic.js';
import { localized, wallClock } from '../../algebra/zones.js';
import { DTypeError, ValueError } from '../../errors.js';
import {
  type DatetimeType,
  datetime,
  INT64,
  period,
  type TemporalType,
} from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { DAY } from '../../values/duration-text.js';
import { type Calendar, EVERY_DAY } from '../../values/frequencies/anchors.js';
import { offsetOf } from '../../values/frequencies/frequency-text.js';
import type { BaseOffset } from '../../values/frequencies/offset.js';
import { type Edge, periodUnit } from '../../values/frequencies/period-unit.js';
import { NANOSECONDS, unitHolding } from '../../values/time-unit.js';
import type { Timedelta } from '../../values/timedelta.js';
import { suitsZone, Timestamp } from '../../values/timestamp.js';
import { withFrequency } from './regularity.js';

export const ORIGINS = ['start_day', 'start', 'epoch', 'end', 'end_day'] as const;

export type Side = 'left' | 'right';

export interface Binning {
  readonly freq: unknown;
  readonly closed?: Side;
  readonly label?: Side;
  readonly origin?: (typeof ORIGINS)[number] | Date;
  readonly offset?: Timedelta;
  /** Which end of a period stands for it. */
  readonly convention?: Edge;
}

/** The earliest and the latest of the times to bin. */
export interface Extent {
  readonly first: Expr;
  readonly last: Expr;
}

/** Bins, given their `phase`: an int64 that says where their edges fall. */
export interface Ruler {
  /** A constant, or how it follows from the data. With a constant, the extent is never read. */
  readonly phase: Expr | ((extent: Extent) => Expr);
  numberOf(cells: Expr, phase: Expr): Expr;
  /** The first bin and the last, where those are not just the ones that the extent is in. */
  ends?(extent: Extent, phase: Expr): [Expr, Expr];
  edge(numbers: Expr, side: Side, phase: Expr): Expr;
  readonly closed: Side;
  readonly label: Side;
}

const NO_PHASE = (): Expr => literal(0, INT64);

/** A day whose midnight the clocks skip starts when they resume. */
function midnights(days: Expr, type: DatetimeType): Expr {
  const wall = retype(times(days, ticksPerDay(type.unit)), datetime(type.unit));
  return localized(wall, type, { ambiguous: true, nonexistent: 'shift_forward' });
}

/** @param late 1 takes midnight itself to be in the day before. */
function daysOf(cells: Expr, type: DatetimeType, late = 0): Expr {
  const earlier = retype(minus(retype(cells), late), type);
  return binNumber(wallClock(earlier, type), ticksPerDay(type.unit));
}

function countsFromEnd({ origin }: Binning): boolean {
  return origin === 'end' || origin === 'end_day';
}

function originOf(origin: Binning['origin'], type: TemporalType, length: bigint): Ruler['phase'] {
  if (origin === 'start' || (type.kind === 'timedelta' && !origin)) return ({ first }) => first;
  if (origin === 'end') return ({ last }) => last;
  if (type.kind === 'timedelta') throw new ValueError(`durations have no origin ${quote(origin)}`);
  if (origin === 'end_day') return ({ last }) => midnights(plus(daysOf(last, type, 1), 1), type);
  if (origin instanceof Date && !suitsZone(origin, type.tz))
    throw new ValueError(`expected origin to have ${type.tz ? 'a' : 'no'} zone, like the times`);
  if (origin instanceof Date) return literal(origin, type);
  const sameEachDay = DAY % length === 0n && (type.tz === null || type.tz === 'UTC');
  if (origin === 'epoch' || sameEachDay)
    return literal(new Timestamp('1970', { tz: type.tz }), type);
  return ({ first }) => midnights(daysOf(first, type), type);
}

function fixedRuler(own: TemporalType, freq: BaseOffset, binning: Binning): Ruler {
  const [length, shift] = [freq.length as bigint, binning.offset?.value ?? 0n];
  const instant = binning.origin instanceof Date ? new Timestamp(binning.origin).value : 0n;
  const type = inUnit(own, unitHolding([length, shift, instant], own.unit));
  const fromEnd = countsFromEnd(binning);
  const { closed = fromEnd ? 'right' : 'left' } = binning;
  // pandas labels durations by the edge that is closed.
  const { label = type.kind === 'timedelta' ? closed : fromEnd ? 'right' : 'left' } = binning;
  const width = length / NANOSECONDS[type.unit];
  const ticksOf = (cells: Expr): Expr => retype(cast(cells, type));
  const phaseAt = (cells: Expr): Expr =>
    modulo(plus(ticksOf(cells), shift / NANOSECONDS[type.unit]), width);
  const numberAt = (ticks: Expr, phase: Expr): Expr =>
    binNumber(ticks, width, plus(phase, Number(closed === 'right')));

  const origin = originOf(binning.origin, type, length);
  const inType = ({ first, last }: Extent): Extent => ({
    first: cast(first, type),
    last: cast(last, type),
  });
  return {
    closed,
    label,
    phase:
      typeof origin === 'function' ? (extent) => phaseAt(origin(inType(extent))) : phaseAt(origin),
    numberOf: (cells, phase) => numberAt(ticksOf(cells), phase),
    edge: (numbers, side, phase) =>
      withFrequency(
        retype(plus(times(plus(numbers, Number(side === 'right')), width), phase), type),
        freq,
      ),
    // Counting from an origin in the data, pandas adds a bin where the far end is on an open edge.
    ends(extent, phase) {
      let [first, last] = [extent.first, extent.last].map(ticksOf);
      if (type.kind === 'timedelta' && closed === 'right') last = plus(last, 1);
      if (fromEnd && closed === 'left' && typeof origin === 'function') {
        const end = ticksOf(origin(inType(extent)));
        first = minus(first, minus(width, modulo(minus(end, first), width)));
      }
      return [numberAt(first, phase), numberAt(last, phase)];
    },
  };
}

function calendarRuler(
  type: DatetimeType,
  freq: BaseOffset,
  calendar: Calendar,
  count: number,
  binning: Binning,
): Ruler {
  const namesEnd = /^(?:B?[MQY]E|W)(?:-|$)/.test(freq.name);
  const side = namesEnd || countsFromEnd(binning) ? 'right' : 'left';
  const { closed = side, label = side } = binning;
  const [width, isLeft] = [BigInt(count), closed === 'left'];
  // The last day of a month or a week belongs to it whole. Any other edge is a midnight.
  const perDay = ticksPerDay(type.unit);
  const isPlain = isLeft || namesEnd;
  const anchorBefore = (cells: Expr): Expr =>
    isPlain
      ? anchorsUpTo(calendar, wallClock(cells, type), perDay, isLeft ? 0n : perDay)
      : anchorsUpTo(calendar, daysOf(cells, type, 1));
  const firstEdge = (first: Expr): Expr =>
    isLeft ? anchorBefore(first) : minus(anchorsFrom(calendar, daysOf(first, type)), count);
  return {
    closed,
    label,
    phase: count === 1 && isPlain ? NO_PHASE() : ({ first }) => modulo(firstEdge(first), count),
    numberOf: (cells, phase) => binNumber(anchorBefore(cells), width, count === 1 ? 0 : phase),
    edge(numbers, side, phase) {
      const anchors = plus(times(plus(numbers, Number(side === 'right')), count), phase);
      return withFrequency(midnights(anchorDays(calendar, anchors), type), freq);
    },
    ends: isPlain
      ? undefined
      : ({ first, last }, phase) => [
          binNumber(firstEdge(first), width, phase),
          binNumber(anchorsUpTo(calendar, daysOf(last, type)), width, phase),
        ],
  };
}

function periodRuler({ freq, convention = 'start' }: Binning): Ruler {
  const unit = periodUnit(freq);
  const width = BigInt(unit.offset.n);
  const ordinals = (cells: Expr, edge = convention): Expr => retype(periodsIn(cells, unit, edge));
  const origin = (first: Expr): Expr =>
    unit.offset.step.kind === 'fixed'
      ? retype(periodsIn(periodsIn(first, periodUnit('D'), convention), unit, 'start'))
      : ordinals(first);
  return {
    closed: 'left',
    label: 'left',
    phase: ({ first }) => modulo(origin(first), width),
    numberOf: (cells, phase) => binNumber(ordinals(cells), width, phase),
    edge: (numbers, _, phase) => retype(plus(times(numbers, width), phase), period(unit)),
    ends: ({ first, last }, phase) => [
      binNumber(ordinals(first), width, phase),
      binNumber(ordinals(last, 'end'), width, phase),
    ],
  };
}

/** The calendar whose anchors an offset counts. `DateOffset({ days })` counts days. */
function anchorsOf(freq: BaseOffset): [Calendar, number] {
  const { step } = freq;
  if (step.kind === 'anchored') return [step.calendar, step.count];
  const plain = step.kind === 'relative' && !step.months && Object.keys(step.fields).length === 0;
  if (plain && step.nanoseconds % DAY === 0n) return [EVERY_DAY, Number(step.nanoseconds / DAY)];
  throw new ValueError(`cannot make bins of ${freq}. Use a frequency such as '6h', 'MS' or 'YE'.`);
}

function refuseOptions(binning: Binning, names: readonly (keyof Binning)[], reason: string): void {
  const given = names.find((name) => binning[name] !== undefined);
  if (given) throw new ValueError(`${given} does not apply to ${reason}`);
}

export function rulerFor({ type }: Expr, binning: Binning): Ruler {
  if (type.kind === 'period') {
    refuseOptions(
      binning,
      ['origin', 'offset', 'closed', 'label'],
      'periods. Use toTimestamp first.',
    );
    return periodRuler(binning);
  }
  if (type.kind !== 'datetime' && type.kind !== 'timedelta') {
    throw new DTypeError(
      `expected times, durations or periods to make bins of, found ${type.name}. Name a column of them, or use sb.toDatetime.`,
    );
  }
  refuseOptions(binning, ['convention'], 'times or durations');
  const freq = offsetOf(binning.freq);
  if (freq.n < 1) throw new ValueError(`expected a frequency that goes forwards, found ${freq}`);
  if (type.kind === 'timedelta' && freq.length === undefined)
    throw new ValueError(
      `expected a fixed length for bins of durations, such as '6h', found ${freq}`,
    );
  if (type.kind === 'timedelta' || freq.step.kind === 'fixed')
    return fixedRuler(type, freq, binning);
  return calendarRuler(type, freq, ...anchorsOf(freq), binning);
}

/** Refuses what does not suit the cells and, as pandas does, warns of an `origin` or an `offset` that cannot move the bins. */
export function checkBinning(cells: Expr, binning: Binning): void {
  rulerFor(cells, binning);
  const { freq, origin = 'start_day', offset } = binning;
  if (cells.type.kind !== 'datetime' || (origin === 'start_day' && !offset)) return;
  const { step, freqstr } = offsetOf(freq);
  if (step.kind === 'fixed') return;
  process.emitWarning(
    `${offset ? 'offset' : 'origin'} does not move bins of ${quote(freqstr)}, which follow the calendar. Use a fixed length such as '24h'.`,
    'RuntimeWarning',
  );
}
