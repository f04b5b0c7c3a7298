// Times and durations: from text and from numbers.
import { cast, decategorize } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { allOf, arithmetic, isna, not, notna } from '../algebra/functions.js';
import { evidenceOf, inferTypes, shows } from '../algebra/operators/infer-types.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { literal, retype } from '../algebra/primitives.js';
import { refuseWhere } from '../algebra/refuse.js';
import { parsedTimes, writtenOffsets } from '../algebra/text.js';
import type { Task } from '../engine/task.js';
import { DTypeError, SunbearError, ValueError } from '../errors.js';
import { read } from '../planner/look.js';
import {
  type DType,
  datetime,
  FLOAT64,
  INT64,
  isInteger,
  isNumber,
  type TemporalType,
  timedelta,
} from '../types/dtype.js';
import { SEEN } from '../types/evidence.js';
import { lengthOfUnit } from '../values/duration-text.js';
import { NANOSECONDS, type TimeUnit, unitHolding } from '../values/time-unit.js';
import { Timedelta } from '../values/timedelta.js';
import { Timestamp } from '../values/timestamp.js';
import { fixedZone } from '../values/zone.js';
import { mapDistinct } from './astype.js';
import type { Errors } from './to-numeric.js';

export interface TimeReading {
  readonly errors: Errors;
  /** What numbers count. By default, nanoseconds. */
  readonly unit?: string;
  /** Whether times are converted to UTC, or taken to be in it. */
  readonly utc?: boolean;
  readonly dayfirst?: boolean;
  readonly format?: 'ISO8601';
}

/** Integers keep the coarsest unit that is exact. Floats are rounded to the nanosecond. */
function counted(numbers: Expr, unit: string, typeIn: (unit: TimeUnit) => DType): Expr {
  const length = lengthOfUnit(unit);
  if (isInteger(numbers.type)) {
    const own = unitHolding([length], 's');
    return retype(
      arithmetic('mul', cast(numbers, INT64), literal(length / NANOSECONDS[own])),
      typeIn(own),
    );
  }
  const floats = cast(numbers, FLOAT64);
  const whole = arithmetic('floordiv', floats, literal(1));
  const rest = arithmetic('mul', arithmetic('sub', floats, whole), literal(length));
  const rounded = cast(arithmetic('add', rest, literal(0.5)), INT64);
  return retype(
    arithmetic('add', arithmetic('mul', cast(whole, INT64), literal(length)), rounded),
    typeIn('ns'),
  );
}

/** One order of day and month for a whole column: the one that its dates prove, or else that asked for. */
function dayOrder(seen: number, dayfirst: boolean | undefined): boolean | undefined {
  const [day, month] = [SEEN.dayFirst, SEEN.monthFirst].map((bit) => (seen & bit) !== 0);
  if (day !== month) return day;
  if (dayfirst !== undefined || !(day || seen & SEEN.eitherFirst)) return dayfirst;
  throw new ValueError(
    'toDatetime: cannot tell the days from the months. Pass { dayfirst: true } or false.',
  );
}

function* timesInText(text: Expr, { errors, utc, dayfirst, format }: TimeReading): Task<Expr> {
  const evidence = evidenceOf(text, 'time');
  const [[seen]] = (yield* read(inferTypes([evidence]))) as number[][];
  if (format && seen & (SEEN.dayFirst | SEEN.monthFirst | SEEN.eitherFirst)) {
    throw new ValueError(
      'toDatetime: some dates do not start with the year, as ISO 8601 asks. Leave out format.',
    );
  }
  let tz = utc ? 'UTC' : null;
  if (!utc && seen & SEEN.zoned) {
    const offsets = writtenOffsets(text);
    const { aggregate } = reductionOf(rowsOf(text));
    const [[least], [most]] = yield* read([
      aggregate('min', [offsets]),
      aggregate('max', [offsets]),
    ]);
    if (least !== most || seen & SEEN.naive) {
      throw new ValueError(
        'toDatetime: the times have different offsets from UTC. Pass { utc: true }.',
      );
    }
    tz = fixedZone(least as number);
  }
  const unit = seen & SEEN.nanoseconds ? 'ns' : 'us';
  const times = retype(
    parsedTimes(text, datetime(unit), dayOrder(seen, dayfirst)),
    datetime(unit, tz),
  );
  if (errors === 'coerce' || seen === SEEN.naive) return times;
  return refuseWhere(allOf([isna(times), notna(text), not(shows(evidence, SEEN.blank))]), times, {
    message:
      "cannot read {} as a time such as '2024-03-01 09:30'. Pass { errors: 'coerce' } to make such cells missing.",
    culprit: text,
  });
}

/** Each distinct value through a constructor. The result is of `fallback`'s kind. */
function* constructed(
  column: Expr,
  errors: Errors,
  make: (value: never) => unknown,
  fallback: TemporalType,
): Task<Expr> {
  const result = yield* mapDistinct(column, (value) => {
    try {
      return value === '' || value === 'NaT' ? null : make(value as never);
    } catch (error) {
      if (errors === 'coerce' && error instanceof SunbearError) return null;
      throw error;
    }
  });
  if (result.type.kind === fallback.kind) return result;
  const [[count]] = yield* read([reductionOf(rowsOf(result)).aggregate('count', [result])]);
  if (count === 0) return cast(result, fallback);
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
  const tz = reading.utc ? 'UTC' : null;
  if (type.kind === 'datetime') return tz ? retype(column, datetime(type.unit, tz)) : column;
  if (isNumber(type)) return counted(column, reading.unit ?? 'ns', (unit) => datetime(unit, tz));
  if (type.kind === 'str' && reading.unit === undefined) return yield* timesInText(column, reading);
  if (type.kind !== 'object')
    throw new DTypeError(`cannot read ${type.name} as times${reading.unit ? ' with a unit' : ''}`);
  const make = (value: string) => new Timestamp(value, { tz, unit: unitFor(value, reading.unit) });
  return yield* constructed(column, reading.errors, make, datetime('us', tz));
}

export function* toTimedelta(cells: Expr, { errors, unit }: TimeReading): Task<Expr> {
  const column = decategorize(cells);
  const { type } = column;
  if (type.kind === 'timedelta') return column;
  if (isNumber(type)) return counted(column, unit ?? 'ns', timedelta);
  if (type.kind !== 'object' && (type.kind !== 'str' || unit !== undefined)) {
    throw new DTypeError(`cannot read ${type.name} as durations${unit ? ' with a unit' : ''}`);
  }
  const make = (value: string) => new Timedelta(value, { unit: unitFor(value, unit) });
  return yield* constructed(column, errors, make, timedelta('us'));
}
