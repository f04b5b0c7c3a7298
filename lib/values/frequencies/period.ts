import { inspect } from 'node:util';
import { DTypeError, ValueError } from '../../errors.js';
import { addComparisons, type Comparisons } from '../comparisons.js';
import { quote, refuseOtherOptions } from '../describe.js';
import { parseTime, type Resolution } from '../time-text.js';
import { NANOSECONDS, type TimeUnit } from '../time-unit.js';
import type { Timedelta } from '../timedelta.js';
import { Timestamp } from '../timestamp.js';
import { fromBigInt, isPlainObject } from '../value.js';
import { type Frequency, offsetOf } from './frequency-text.js';
import { type BaseOffset, wallOf } from './offset.js';
import {
  edgeNamed,
  markOf,
  ordinalAt,
  type PeriodUnit,
  periodUnit,
  type Span,
  spansIn,
  startOf,
} from './period-unit.js';

export type PeriodLike = Period | string | number | Date;

export interface PeriodFields {
  freq?: Frequency;
  ordinal?: number | bigint;
  year?: number;
  quarter?: number;
  month?: number;
  day?: number;
  hour?: number;
  minute?: number;
  second?: number;
}

const FIELDS = ['freq', 'ordinal', 'year', 'quarter', 'month', 'day', 'hour', 'minute', 'second'];

const SPAN_WRITTEN: Record<Resolution, Span> = {
  ...{ year: 'Y', quarter: 'Q', month: 'M', day: 'D', hour: 'h', minute: 'min', second: 's' },
  ...{ ms: 'ms', us: 'us', ns: 'ns' },
} as const;

/** How much of `2024-03-01 09:30:00.000000000` names a period. */
const SHOWN = { M: 7, D: 10, h: 16, min: 16, s: 19, ms: 23, us: 26, ns: 29 };

type Placed = [ordinal: bigint, unit: PeriodUnit];

function fromText(text: string, freq: unknown): Placed {
  const [, weekEnd] = /^\d{4}-\d\d-\d\d\/(\d{4}-\d\d-\d\d)$/.exec(text) ?? [];
  const written = parseTime(weekEnd ?? text);
  if (!written)
    throw new ValueError(`expected a period such as '2024-03' or '2024Q1', found ${quote(text)}`);
  const weekday = new Date(Number(written.wall / NANOSECONDS.ms)).toUTCString().slice(0, 3);
  const unit = periodUnit(freq ?? (weekEnd ? `W-${weekday}` : SPAN_WRITTEN[written.resolution]));
  // The quarter that is written is one of the fiscal year.
  const fiscal = written.resolution === 'quarter' && unit.span === 'Q';
  return [ordinalAt(fiscal ? periodUnit('Q') : unit, written.wall), unit];
}

function fromFields(fields: PeriodFields): Placed {
  refuseOtherOptions('Period', fields, FIELDS);
  const { freq, ordinal, year, quarter, month = 1, day = 1 } = fields;
  const { hour = 0, minute = 0, second = 0 } = fields;
  const unit = periodUnit(freq ?? (quarter === undefined ? undefined : 'Q'));
  if (typeof ordinal === 'bigint' || Number.isSafeInteger(ordinal))
    return [BigInt(ordinal as number), unit];
  const digits = String(year).padStart(4, '0');
  const clock = [hour, minute, second].map((part) => String(part).padStart(2, '0')).join(':');
  return fromText(
    quarter ? `${digits}Q${quarter}` : `${digits}-${month}-${day} ${clock}`,
    unit.offset,
  );
}

function place(value: unknown, freq: unknown): Placed {
  if (isPlainObject(value)) return fromFields({ freq, ...value } as PeriodFields);
  if (typeof value === 'string' || typeof value === 'number') return fromText(String(value), freq);
  if (value instanceof Period) {
    const { value: ordinal, unit } = freq === undefined ? value : value.asfreq(freq as Frequency);
    return [ordinal, unit];
  }
  if (!(value instanceof Date))
    throw new ValueError(`expected a period such as '2024-03' or '2024Q1', found ${quote(value)}`);
  const unit = periodUnit(freq);
  return [ordinalAt(unit, wallOf(new Timestamp(value))), unit];
}

/** The unit of the times that periods start and end at. */
export function timeUnitOf({ span }: PeriodUnit): TimeUnit {
  return span === 'ns' ? 'ns' : 'us';
}

const TIME_FIELDS = [
  ...['year', 'month', 'day', 'hour', 'minute', 'second'],
  ...['dayOfWeek', 'dayofweek', 'weekday', 'dayOfYear', 'dayofyear'],
  ...['daysInMonth', 'daysinmonth', 'week', 'weekofyear'],
] as const;

/** Those of the period's start; or if it has several days, of its last. */
type TimeFields = Pick<Timestamp, (typeof TIME_FIELDS)[number]>;

export interface Period extends TimeFields {
  /** Whether the year has 366 days. */
  readonly isLeapYear: boolean;
}

/**
 * A span of time: a year, a quarter, a month, a week, a day, an hour or less.
 * @example String(new sb.Period('2024-03').add(10)) // '2025-01'
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the fields are defined below
export class Period {
  /** @internal */
  readonly value: bigint;
  /** @internal */
  readonly unit: PeriodUnit;

  /** From text, whose last part is the frequency by default; from a time; or from fields. */
  constructor(value: PeriodLike | PeriodFields, options?: { freq?: Frequency | null }) {
    if (options) refuseOtherOptions('Period', options, ['freq']);
    [this.value, this.unit] = place(value, options?.freq ?? undefined);
  }

  /** @internal */
  static of(value: bigint, unit: PeriodUnit): Period {
    return Object.assign(Object.create(Period.prototype), { value, unit });
  }

  /** @example new sb.Period('1971-01').ordinal // 12 */
  get ordinal(): number | bigint {
    return fromBigInt(this.value);
  }

  /** Its length, as an offset. */
  get freq(): BaseOffset {
    return this.unit.offset;
  }

  /** @example new sb.Period('2024Q1').freqstr // 'Q-DEC' */
  get freqstr(): string {
    return this.unit.name;
  }

  /** @example new sb.Period('2024-04-01', { freq: 'Q-MAR' }).quarter // 1 */
  get quarter(): number {
    return this.unit.span === 'Q' ? (Number(this.value) & 3) + 1 : Math.ceil(this.month / 3);
  }

  /** @example new sb.Period('2024-04-01', { freq: 'Q-MAR' }).qyear // 2025 */
  get qyear(): number {
    return this.unit.span === 'Q' ? 1970 + (Number(this.value) >> 2) : this.year;
  }

  /** @example String(new sb.Period('2024Q2').startTime) // '2024-04-01 00:00:00' */
  get startTime(): Timestamp {
    return new Timestamp(startOf(this.unit, this.value));
  }

  /** @example String(new sb.Period('2024-02').endTime) // '2024-02-29 23:59:59.999999' */
  get endTime(): Timestamp {
    return new Timestamp(this.add(1).startTime.value - NANOSECONDS[timeUnitOf(this.unit)]);
  }

  /**
   * The period of another frequency that has this one's end, or its start.
   * @example String(new sb.Period('2024').asfreq('M')) // '2024-12'
   */
  asfreq(freq: Frequency, options: { how?: string } = {}): Period {
    refuseOtherOptions('asfreq', options, ['how']);
    const atEnd = edgeNamed(options.how ?? 'end') === 'end';
    const wall = atEnd ? this.add(1).startTime.value - 1n : this.startTime.value;
    const unit = periodUnit(freq);
    return Period.of(ordinalAt(unit, wall), unit);
  }

  /** @example String(new sb.Period('2024-03').toTimestamp()) // '2024-03-01 00:00:00' */
  toTimestamp(
    first?: Frequency | { freq?: Frequency; how?: string },
    more?: { how?: string },
  ): Timestamp {
    const options = (isPlainObject(first) ? first : { ...more, freq: first }) as {
      freq?: Frequency;
      how?: string;
    };
    refuseOtherOptions('toTimestamp', options, ['freq', 'how']);
    if (edgeNamed(options.how ?? 'start') === 'end') return this.endTime;
    if (!options.freq) return this.startTime;
    const { unit, value } = this.asfreq(options.freq, { how: 'start' });
    return new Timestamp(markOf(unit, value));
  }

  /** So many periods later; or later by an offset or a duration that is whole periods. */
  add(other: number | BaseOffset | Timedelta): Period {
    const { unit } = this;
    if (typeof other !== 'object' && !Number.isSafeInteger(other))
      throw new DTypeError(`expected an integer, an offset or a duration, found ${quote(other)}`);
    const spans =
      typeof other === 'number' ? BigInt(other * unit.offset.n) : spansIn(unit, offsetOf(other));
    return Period.of(this.value + spans, unit);
  }

  sub(other: number | BaseOffset | Timedelta): Period;
  /** @example new sb.Period('2024-03').sub(new sb.Period('2023-12')).n // 3 */
  sub(earlier: Period): BaseOffset;
  sub(other: number | BaseOffset | Timedelta | Period): Period | BaseOffset {
    if (other instanceof Period) return this.freq.withCount(Number(since(this, other)));
    return Period.of(2n * this.value - this.add(other).value, this.unit);
  }

  /** As pandas writes it: `2024`, `2024Q1`, `2024-03`, `2024-03-04/2024-03-10`. */
  toString(): string {
    const { unit, value } = this;
    if (unit.span === 'Y') return String(1970n + value).padStart(4, '0');
    if (unit.span === 'Q') return `${this.qyear}Q${this.quarter}`;
    const written = (wall: bigint, length: number): string => {
      const [clock, fraction = ''] = String(new Timestamp(wall)).split('.');
      return `${clock}.${fraction.padEnd(9, '0')}`.slice(0, length + clock.length - SHOWN.s);
    };
    if (unit.span !== 'W') return written(startOf(unit, value), SHOWN[unit.span]);
    return [startOf, markOf].map((edge) => written(edge(unit, value), SHOWN.D)).join('/');
  }

  /** The text that stands for it in JSON. */
  toJSON(): string {
    return this.toString();
  }

  [inspect.custom](): string {
    return `Period('${this}', { freq: '${this.freqstr}' })`;
  }
}

function since(period: Period, other: unknown): bigint {
  if (other instanceof Period && other.freqstr === period.freqstr)
    return period.value - other.value;
  throw new DTypeError(`expected a period of ${quote(period.freqstr)}, found ${quote(other)}`);
}

for (const name of [...TIME_FIELDS, 'isLeapYear'] as const) {
  Object.defineProperty(Period.prototype, name, {
    get(this: Period) {
      const mark = new Timestamp(markOf(this.unit, this.value));
      return name === 'weekday' ? mark.dayofweek : mark[name];
    },
  });
}

declare module './period.js' {
  interface Period extends Comparisons<Period> {}
}

addComparisons(
  Period,
  (own, other) => other instanceof Period && other.freqstr === own.freqstr,
  since,
);
