// Periods from columns of years, quarters, months and so on.
import { cast } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { allOf, compare, isna, not } from '../../algebra/functions.js';
import { minus, plus, times } from '../../algebra/offsets.js';
import { periodsAt } from '../../algebra/periods.js';
import { call, literal, retype } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import type { Task } from '../../engine/task.js';
import { datetime, FLOAT64, INT64, period } from '../../types/dtype.js';
import { type PeriodUnit, periodUnit } from '../../values/frequencies/period-unit.js';
import { midnights } from '../time-counts.js';
import { toNumeric } from '../to-numeric.js';

/** Each field's least value, which is its default, and its greatest. */
const RANGES = {
  year: [1, 9999],
  quarter: [1, 4],
  month: [1, 12],
  day: [1, 31],
  hour: [0, 23],
  minute: [0, 59],
  second: [0, 59],
} as const;

type Field = keyof typeof RANGES;

export type FieldColumns = Partial<Readonly<Record<Field, Expr>>>;

function* checked(fields: FieldColumns, name: Field): Task<Expr> {
  const [least, most] = RANGES[name];
  const given = fields[name];
  if (!given) return literal(least, INT64);
  const numbers = yield* toNumeric(given, 'raise');
  const floats = cast(numbers, FLOAT64);
  const isSound = allOf([
    compare('ge', floats, literal(least)),
    compare('le', floats, literal(most)),
    compare('eq', floats, call('floor', FLOAT64, [floats])),
  ]);
  const expected = `fromFields: expected ${name}s from ${least} to ${most}`;
  const present = refuseWhere(isna(numbers), numbers, {
    message: `${expected}, found a missing value`,
    culprit: numbers,
  });
  const refusal = { message: `${expected}, found {}`, culprit: numbers };
  return cast(refuseWhere(not(isSound), present, refusal), INT64);
}

/** As `new Period(fields)` does for one. A quarter is one of the fiscal year, and leaves out the rest. */
export function* periodsOfFields(fields: FieldColumns, unit: PeriodUnit): Task<Expr> {
  const type = datetime('us');
  const year = yield* checked(fields, 'year');
  if (fields.quarter) {
    const month = minus(times(yield* checked(fields, 'quarter'), 3), 2);
    const starts = midnights([year, month, literal(1)]);
    const counted = periodsAt(starts, type, unit.span === 'Q' ? periodUnit('Q') : unit);
    return retype(counted, period(unit));
  }
  const day = yield* checked(fields, 'day');
  const dates = midnights([year, yield* checked(fields, 'month'), day]);
  const real = refuseWhere(isna(dates), dates, {
    message: 'fromFields: expected a day that its month has, found {}',
    culprit: day,
  });
  let seconds = literal(0, INT64);
  for (const name of ['hour', 'minute', 'second'] as const)
    seconds = plus(times(seconds, 60), yield* checked(fields, name));
  return periodsAt(retype(plus(retype(real), times(seconds, 1e6)), type), type, unit);
}
