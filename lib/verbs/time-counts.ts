// Times and durations from numbers: counts of a unit, or the parts of a date.
import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { allOf, arithmetic, compare, ifElse, isna, logical, notna } from '../algebra/functions.js';
import { call, literal, retype } from '../algebra/primitives.js';
import { refuseWhere } from '../algebra/refuse.js';
import { singleColumns } from '../algebra/runs.js';
import { printed } from '../algebra/text.js';
import { clockField } from '../algebra/time-fields.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { datetime, FLOAT64, INT64, isInteger, timedelta } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { lengthOfUnit } from '../values/duration-text.js';
import { NANOSECONDS, unitHolding } from '../values/time-unit.js';
import { holdsEverywhere } from './conform.js';
import { abs } from './maths.js';
import { type Errors, toNumeric } from './to-numeric.js';

/** Floats as integers, if all are whole and not huge; or else as they are. */
export function* wholeIfPossible(numbers: Expr): Task<Expr> {
  if (isInteger(numbers.type)) return numbers;
  const floats = cast(numbers, FLOAT64);
  const isWhole = compare('eq', call('floor', FLOAT64, [floats]), floats);
  const fits = compare('lt', abs(floats), literal(2 ** 63));
  const all = yield* holdsEverywhere(logical('or', isna(floats), allOf([isWhole, fits])));
  return all ? cast(floats, INT64) : floats;
}

/** Counts of `unit`. Whole ones keep the coarsest unit that is exact; fractions are rounded to the nanosecond. */
export function* durationsOf(counts: Expr, unit: string, errors: Errors): Task<Expr> {
  const length = lengthOfUnit(unit);
  const given = yield* wholeIfPossible(counts);
  const whole = isInteger(given.type);
  const own = whole ? unitHolding([length], 's') : 'ns';
  const ticks = length / NANOSECONDS[own];
  if (ticks === 1n && given.type === INT64) return retype(given, timedelta(own));
  const most = (2n ** 63n - 1n) / ticks - BigInt(!whole);
  const beyond = logical(
    'or',
    compare('gt', given, literal(most)),
    compare('lt', given, literal(-most)),
  );
  const numbers = ifElse(beyond, literal(null), given);
  const inTicks = (count: Expr): Expr => arithmetic('mul', cast(count, INT64), literal(ticks));
  const withFraction = (): Expr => {
    const below = call('floor', FLOAT64, [numbers]);
    const rest = arithmetic('mul', arithmetic('sub', numbers, below), literal(ticks));
    return arithmetic('add', inTicks(below), cast(arithmetic('add', rest, literal(0.5)), INT64));
  };
  const result = retype(whole ? inTicks(numbers) : withFraction(), timedelta(own));
  if (errors === 'coerce') return result;
  return refuseWhere(beyond, result, {
    message: `{} in the unit '${unit}' is out of range. Check the unit, or pass { errors: 'coerce' }.`,
    culprit: given,
  });
}

const DATE_PARTS = ['year', 'month', 'day'];
const CLOCK_PARTS: Readonly<Record<string, string>> = {
  hour: 'h',
  minute: 'm',
  second: 's',
  millisecond: 'ms',
  microsecond: 'us',
  nanosecond: 'ns',
};

function partNamed(label: unknown): string {
  const name = String(label).toLowerCase();
  const found = [...DATE_PARTS, ...Object.keys(CLOCK_PARTS)].find((part) =>
    [part, `${part}s`, CLOCK_PARTS[part]].includes(name),
  );
  if (found) return found;
  throw new ValueError(
    `toDatetime: expected columns such as year, month, day and hour, found ${quote(label)}`,
  );
}

/** Missing where a calendar has no such date. */
export function midnights(parts: readonly Expr[]): Expr {
  const of = (fn: 'add' | 'sub' | 'mul' | 'floordiv' | 'mod', a: Expr, b: Expr | number): Expr =>
    arithmetic(fn, a, typeof b === 'number' ? literal(b) : b);
  const [year, month, day] = [9999, 12, 31].map((most, k) => {
    const inRange = allOf([
      compare('ge', parts[k], literal(1)),
      compare('le', parts[k], literal(most)),
    ]);
    return cast(ifElse(inRange, parts[k], literal(null)), INT64);
  });
  // Years start in March here, so that a leap day comes last.
  const fromMarch = of('mod', of('add', month, 9), 12);
  const years = of('sub', year, of('floordiv', fromMarch, 10));
  const leapDays = of(
    'add',
    of('sub', of('floordiv', years, 4), of('floordiv', years, 100)),
    of('floordiv', years, 400),
  );
  const ofYear = of('add', of('floordiv', of('add', of('mul', fromMarch, 153), 2), 5), day);
  const days = of('sub', of('add', of('add', of('mul', years, 365), leapDays), ofYear), 719_469);
  const times = retype(of('mul', days, 86_400e6), datetime('us'));
  return ifElse(compare('eq', clockField(times, 'day'), parts[2]), times, literal(null));
}

/** A time for each row of a frame whose columns are `year`, `month`, `day`, and perhaps `hour` and so on. */
export function* assembled(frame: Frame, errors: Errors): Task<Expr> {
  const parts = new Map<string, Expr>();
  const columns = singleColumns(frame.columns);
  for (const [k, label] of frame.labels.values.entries()) {
    const part = partNamed(label);
    if (parts.has(part)) throw new ValueError(`toDatetime: two columns give the ${part}`);
    parts.set(part, yield* toNumeric(columns[k], errors));
  }
  const date = DATE_PARTS.map((part) => {
    const column = parts.get(part);
    if (column) return column;
    throw new ValueError(
      `toDatetime: expected the columns year, month and day, but ${part} is missing`,
    );
  });
  let times = midnights(date);
  if (errors === 'raise') {
    const unreal = allOf([isna(times), ...date.map(notna)]);
    const spelt = date.map((part) => printed(ifElse(unreal, part, literal(null))));
    times = refuseWhere(unreal, times, {
      message: "there is no date {}. Pass { errors: 'coerce' } to make such rows missing.",
      culprit: spelt.reduce((a, b) => arithmetic('add', arithmetic('add', a, literal('-')), b)),
    });
  }
  for (const [part, counts] of parts) {
    if (part in CLOCK_PARTS)
      times = arithmetic('add', times, yield* durationsOf(counts, CLOCK_PARTS[part], errors));
  }
  return times;
}
