// Text as a label among times. '2024-03' stands for all of March.

import type { Expr } from '../algebra/expr.js';
import { arithmetic, compare, isna, logical } from '../algebra/functions.js';
import { literal, retype } from '../algebra/primitives.js';
import { wallClock } from '../algebra/zones.js';
import type { Task } from '../engine/task.js';
import { type DatetimeType, type DType, valueType } from '../types/dtype.js';
import { DAY, parseDuration } from '../values/duration-text.js';
import { Period } from '../values/frequencies/period.js';
import { ordinalAt, type PeriodUnit } from '../values/frequencies/period-unit.js';
import { type TimeSpan, timeSpanOf } from '../values/time-span.js';
import { parseTime, type Resolution } from '../values/time-text.js';
import { NANOSECONDS } from '../values/time-unit.js';
import { Timedelta } from '../values/timedelta.js';
import { isMissing } from '../values/value.js';
import { holdsEverywhere } from './conform.js';

/** The periods that always have the same length, in nanoseconds. */
const PERIODS: Partial<Record<Resolution, bigint>> = {
  day: DAY,
  hour: 3600n * NANOSECONDS.s,
  minute: 60n * NANOSECONDS.s,
  second: NANOSECONDS.s,
  ...NANOSECONDS,
};

/** The times, or the periods, that a date in text covers. */
export type LabelSpan = TimeSpan | { readonly first: Period; readonly next: Period };

function periodsOf(text: string, unit: PeriodUnit): LabelSpan | undefined {
  const written = parseTime(text);
  if (!written) return undefined;
  const first = new Period(text, { freq: unit.offset });
  const isOwn = written.resolution === 'quarter' && unit.span === 'Q';
  const last = isOwn ? first.value : ordinalAt(unit, written.next - 1n);
  return { first, next: Period.of(last + 1n, unit) };
}

/** What a label covers, if it is a date in text and the labels are times or periods. */
export function spanAmong(type: DType, label: unknown): LabelSpan | undefined {
  const own = valueType(type);
  if (own.kind === 'period' && typeof label === 'string') return periodsOf(label, own.unit);
  return own.kind === 'datetime' && typeof label === 'string'
    ? timeSpanOf(label, own.tz)
    : undefined;
}

/** Text among times or durations, as the one that it spells. Any other label, as it is. */
export function parsedLabel(type: DType, label: unknown): unknown {
  if (type.kind === 'period' && label instanceof Date && !isMissing(label))
    return new Period(label, { freq: type.unit.offset });
  if (typeof label !== 'string') return label;
  const duration = valueType(type).kind === 'timedelta' ? parseDuration(label) : undefined;
  return duration === undefined
    ? (spanAmong(type, label)?.first ?? label)
    : new Timedelta(duration);
}

/** The first label past all that some text covers. The duration `'1D'` covers the whole second day. */
export function labelPast(type: DType, label: unknown): unknown {
  const parsed = parsedLabel(type, label);
  if (typeof label !== 'string' || !(parsed instanceof Timedelta))
    return spanAmong(type, label)?.next;
  return parsed.add(new Timedelta(1, { unit: parsed.resolutionString }));
}

const exactness = new WeakMap<Expr, Map<Resolution, boolean>>();

/** Whether each label starts a period of so many ticks, on the clocks of its zone. */
function startsPeriod(level: Expr, type: DatetimeType, ticks: bigint): Expr {
  const wall = retype(wallClock(level, type));
  const past = arithmetic('mod', wall, literal(ticks));
  return logical('or', compare('eq', past, literal(0)), isna(level));
}

/** pandas' rule: a date is one label if it is written as finely as the labels go, else a range. */
export function* isRangeAmong(level: Expr, span: LabelSpan): Task<boolean> {
  if (!('resolution' in span)) return span.next.value - span.first.value > 1n;
  const period = PERIODS[span.resolution];
  if (level.type.kind !== 'datetime' || period === undefined) return period === undefined;
  const unit = NANOSECONDS[level.type.unit];
  if (period <= unit) return false;
  const exact = exactness.get(level) ?? new Map<Resolution, boolean>();
  exactness.set(level, exact);
  if (!exact.has(span.resolution)) {
    exact.set(
      span.resolution,
      yield* holdsEverywhere(startsPeriod(level, level.type, period / unit)),
    );
  }
  return !exact.get(span.resolution);
}

export function isWithin(level: Expr, { first, next }: LabelSpan): Expr {
  return logical('and', compare('ge', level, literal(first)), compare('lt', level, literal(next)));
}
