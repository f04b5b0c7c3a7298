// What `toDatetime` and `toTimedelta` do with each type of column.
import { cast, decategorize } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { indexFrame } from '../algebra/frame.js';
import { arithmetic, coalesce, ifElse, isna, logical, not, notna } from '../algebra/functions.js';
import { unbox } from '../algebra/objects.js';
import { filter } from '../algebra/operators/filter.js';
import { evidenceOf, inferTypes, type Reading } from '../algebra/operators/infer-types.js';
import { maskSlice } from '../algebra/operators/mask.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { literal, retype } from '../algebra/primitives.js';
import {
  parsedDurations,
  parsedTimes,
  printed,
  type TimeSyntax,
  writtenOffsets,
} from '../algebra/text.js';
import type { Task } from '../engine/task.js';
import { DTypeError, SunbearError, ValueError } from '../errors.js';
import { read } from '../planner/look.js';
import { datetime, FLOAT64, isNumber, STR, type TemporalType, timedelta } from '../types/dtype.js';
import { NUMBERS, SEEN } from '../types/evidence.js';
import { JULIAN_DAY_OF_1970 } from '../values/clock-time.js';
import { quote } from '../values/describe.js';
import { type DayOrder, formOf } from '../values/guess-format.js';
import { formatSteps, hasDirective } from '../values/time-format.js';
import { type TimeUnit, unitHolding } from '../values/time-unit.js';
import { Timedelta } from '../values/timedelta.js';
import { Timestamp } from '../values/timestamp.js';
import { fixedZone } from '../values/zone.js';
import { mapDistinct } from './astype.js';
import { isInList } from './membership.js';
import { durationsOf, wholeIfPossible } from './time-counts.js';
import { type Errors, toNumeric } from './to-numeric.js';

export interface TimeReading {
  readonly errors: Errors;
  /** What numbers count. By default, nanoseconds. */
  readonly unit?: string;
  /** What numbers count from. By default, 1970. */
  readonly origin?: Timestamp | 'julian';
  /** Whether times are converted to UTC, or taken to be in it. */
  readonly utc?: boolean;
  readonly dayfirst?: boolean;
  readonly yearfirst?: boolean;
  /** `'ISO8601'`, `'mixed'`, or one of `strptime`. */
  readonly format?: string;
  readonly exact?: boolean;
}

const COERCE = "Pass { errors: 'coerce' } to make such cells missing.";

function* seenIn(cells: Expr, reading: Reading, syntax?: TimeSyntax): Task<number> {
  const [[seen]] = yield* read(inferTypes([evidenceOf(cells, reading, syntax)]));
  return (seen as number | null) ?? 0;
}

function unitNeeded(seen: number): TimeUnit {
  return seen & SEEN.nanoseconds ? 'ns' : 'us';
}

/** One order of day and month for a whole column: the one that its dates prove, or else that asked for. */
function firstPart(seen: number, dayfirst: boolean | undefined): DayOrder | undefined {
  const [day, month] = [SEEN.dayFirst, SEEN.monthFirst].map((bit) => (seen & bit) !== 0);
  if (day !== month) return day ? 'day' : 'month';
  if (dayfirst !== undefined) return dayfirst ? 'day' : 'month';
  if (!day && !(seen & SEEN.eitherFirst)) return undefined;
  throw new ValueError(
    'toDatetime: cannot tell the days from the months. Pass { dayfirst: true } or false, or a format.',
  );
}

/** The one offset that all the times are written with. */
function* commonZone(text: Expr, seen: number, syntaxes: readonly TimeSyntax[]): Task<string> {
  const offsets = syntaxes.map((syntax) => writtenOffsets(text, syntax)).reduce(coalesce);
  const { aggregate } = reductionOf(rowsOf(text));
  const [[least], [most]] = yield* read([aggregate('min', [offsets]), aggregate('max', [offsets])]);
  if (least === most && !(seen & SEEN.naive)) return fixedZone((least as number | null) ?? 0);
  throw new ValueError(
    'toDatetime: the times have different offsets from UTC. Pass { utc: true }.',
  );
}

function syntaxOf({ format, exact, yearfirst }: TimeReading): TimeSyntax {
  if (format === 'ISO8601') return { iso: true };
  if (format === undefined || format === 'mixed') return yearfirst ? { first: 'year' } : {};
  return { format: formatSteps(format, 'read'), exact };
}

const FEW = 64;
const BLANKS = ['', 'NaT', 'nat', 'NAT', 'NaN', 'nan', 'NAN'];

/** The first cell that is not blank. It is nearly always among the first few, which are quick to read. */
function* firstWritten(text: Expr): Task<unknown> {
  const all = indexFrame([text], [null]);
  const [few] = yield* read(maskSlice(all, 0, FEW).index);
  const early = few.find((it) => it !== null && !BLANKS.includes(it as string));
  if (early !== undefined || few.length < FEW) return early;
  const written = filter(all, logical('and', notna(text), not(isInList(text, BLANKS))));
  return (yield* read(maskSlice(written, 0, 1).index))[0][0];
}

/** The format of the first cell, if it shows one. */
function* guessedFormat(text: Expr, { dayfirst }: TimeReading): Task<string | undefined> {
  const example = yield* firstWritten(text);
  const form = typeof example === 'string' ? formOf(example) : undefined;
  if (!form || form.orders.length < 2) return form?.format(form.orders[0]);
  if (dayfirst !== undefined) return form.format(dayfirst ? 'day' : 'month');
  return form.format(firstPart(yield* seenIn(text, 'time', {}), undefined));
}

function* timesInText(text: Expr, reading: TimeReading): Task<Expr> {
  const { errors, utc, dayfirst } = reading;
  const guessed = reading.format === undefined ? yield* guessedFormat(text, reading) : undefined;
  const format = guessed ?? reading.format;
  const syntax: TimeSyntax = guessed
    ? { format: formatSteps(guessed, 'read'), exact: true, iso: guessed.startsWith('%Y') }
    : syntaxOf(reading);
  // A format with no fraction and no zone settles the type, with no look at the cells.
  const settled = syntax.format && !hasDirective(syntax.format, 'fzZ');
  const seen = settled ? SEEN.naive : yield* seenIn(text, 'time', syntax);
  const mixed = format === 'mixed';
  const first = syntax.first ?? (mixed ? (dayfirst ? 'day' : 'month') : firstPart(seen, dayfirst));
  const syntaxes = [{ ...syntax, first }, ...(mixed ? [{}] : [])];
  const tz = utc ? 'UTC' : seen & SEEN.zoned ? yield* commonZone(text, seen, syntaxes) : null;

  const wanted = format && !mixed ? `in the format ${quote(format)}` : "such as '2024-03-01 09:30'";
  const range = seen & SEEN.nanoseconds ? ', from 1678 to 2261 as nanoseconds need' : '';
  const several = guessed ? " It is the first cell's: for several, pass { format: 'mixed' }." : '';
  const refusal = errors === 'raise' ? `a time ${wanted}${range}.${several} ${COERCE}` : undefined;
  const type = datetime(unitNeeded(seen));
  const times = parsedTimes(text, type, { ...syntaxes[0], refusal: mixed ? undefined : refusal });
  // Among mixed forms, a date that does not exist in the preferred order is read in the other.
  const others = (): Expr =>
    parsedTimes(ifElse(isna(times), text, literal(null)), type, { refusal });
  return retype(mixed ? coalesce(times, others()) : times, datetime(type.unit, tz));
}

/**
 * Text as times on the clocks of `tz`: missing unless its year comes first. Undefined if some has an
 * offset and there is no zone.
 */
export function* isoTimes(text: Expr, tz: string | null): Task<Expr | undefined> {
  const syntax = { iso: true };
  const seen = yield* seenIn(text, 'time', syntax);
  if (tz === null && seen & SEEN.zoned) return undefined;
  return parsedTimes(text, datetime(unitNeeded(seen), tz), syntax);
}

function* timesInNumbers(numbers: Expr, reading: TimeReading): Task<Expr> {
  const { errors, unit = 'ns', origin, format, utc } = reading;
  if (format !== undefined && format !== 'mixed')
    return yield* timesInText(printed(yield* wholeIfPossible(numbers)), reading);
  const counts =
    origin === 'julian'
      ? arithmetic('sub', cast(numbers, FLOAT64), literal(JULIAN_DAY_OF_1970))
      : numbers;
  const start = origin instanceof Timestamp ? origin.value : 0n;
  const since = yield* durationsOf(counts, unit, errors);
  const offset = literal(new Timedelta(start), timedelta(unitHolding([start], 's')));
  const total = start === 0n ? since : arithmetic('add', since, offset);
  return retype(total, datetime((total.type as TemporalType).unit, utc ? 'UTC' : null));
}

/** `object` cells: text as `convert` reads it, and each other distinct value through a constructor. */
function* fromObjects(
  cells: Expr,
  errors: Errors,
  convert: (column: Expr) => Task<Expr>,
  make: (value: never) => Timestamp | Timedelta,
): Task<Expr> {
  const seen = yield* seenIn(cells, 'object');
  if (seen & NUMBERS && !(seen & ~NUMBERS)) return yield* convert(yield* toNumeric(cells, errors));
  const text = unbox(cells, STR);
  if (!(seen & ~SEEN.text)) return yield* convert(text);
  const others = yield* mapDistinct(
    ifElse(isna(text), cells, literal(null, cells.type)),
    (value) => {
      try {
        return make(value as never);
      } catch (error) {
        if (errors === 'coerce' && error instanceof SunbearError) return null;
        throw error;
      }
    },
  );
  const [[count]] = yield* read([reductionOf(rowsOf(cells)).aggregate('count', [others])]);
  if (count === 0) return yield* convert(text);
  const result = seen & SEEN.text ? coalesce(others, yield* convert(text)) : others;
  if (result.type.kind !== 'object') return result;
  throw new ValueError(
    'toDatetime: some times have a zone and some have none. Pass { utc: true }.',
  );
}

function unitFor(value: unknown, unit: string | undefined): string | undefined {
  return typeof value === 'number' || typeof value === 'bigint' ? unit : undefined;
}

export function* toDatetime(cells: Expr, reading: TimeReading): Task<Expr> {
  const column = decategorize(cells);
  const { type } = column;
  const { errors, unit, origin } = reading;
  const tz = reading.utc ? 'UTC' : null;
  if (isNumber(type)) return yield* timesInNumbers(column, reading);
  if (origin !== undefined && type.kind === 'datetime')
    throw new ValueError('toDatetime: an origin is for numbers, but these are times already');
  if (origin !== undefined || (unit !== undefined && type.kind === 'str'))
    return yield* timesInNumbers(yield* toNumeric(column, errors), reading);
  if (type.kind === 'datetime') return tz ? retype(column, datetime(type.unit, tz)) : column;
  if (type.kind === 'str') return yield* timesInText(column, reading);
  if (type.kind !== 'object') throw new DTypeError(`cannot read ${type.name} as times`);
  const make = (value: Date) => new Timestamp(value, { tz, unit: unitFor(value, unit) });
  return yield* fromObjects(column, errors, (plain) => toDatetime(plain, reading), make);
}

export function* toTimedelta(cells: Expr, reading: TimeReading): Task<Expr> {
  const column = decategorize(cells);
  const { type } = column;
  const { errors, unit } = reading;
  if (type.kind === 'timedelta') return column;
  if (isNumber(type)) return yield* durationsOf(column, unit ?? 'ns', errors);
  if (type.kind === 'str' && unit !== undefined)
    return yield* durationsOf(yield* toNumeric(column, errors), unit, errors);
  if (type.kind === 'str') {
    const refusal =
      errors === 'raise'
        ? `a duration such as '1h30min' or '2 days 03:00:00'. ${COERCE}`
        : undefined;
    return parsedDurations(
      column,
      timedelta(unitNeeded(yield* seenIn(column, 'duration'))),
      refusal,
    );
  }
  if (type.kind !== 'object') throw new DTypeError(`cannot read ${type.name} as durations`);
  const make = (value: Timedelta) => new Timedelta(value, { unit: unitFor(value, unit) });
  return yield* fromObjects(column, errors, (plain) => toTimedelta(plain, reading), make);
}
