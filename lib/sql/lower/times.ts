// The functions of times. With a zone, fields are those of its clocks.
import { cast } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { arithmetic } from '../../algebra/functions.js';
import { withOffset } from '../../algebra/offsets.js';
import { edgesOf, periodsAt } from '../../algebra/periods.js';
import { literal, retype } from '../../algebra/primitives.js';
import { formattedTimes, parsedTimes } from '../../algebra/text.js';
import {
  clockField,
  datetimeTypeOf,
  onTheClock,
  type TimeField,
  temporalTypeOf,
} from '../../algebra/time-fields.js';
import { localized } from '../../algebra/zones.js';
import { ValueError } from '../../errors.js';
import { datetime, INT64 } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { Period } from '../../values/frequencies/period.js';
import { formatSteps } from '../../values/time-format.js';
import { ticksPerSecond } from '../../values/time-unit.js';
import { Timedelta } from '../../values/timedelta.js';
import { abs, sign } from '../../verbs/maths.js';
import type { Span } from '../interval.js';
import { asText, asTime, constantText, type Definition, defined, related } from './operands.js';

const field = (name: TimeField) => (times: Expr) => clockField(onTheClock(asTime(times)), name);

function epoch(cells: Expr): Expr {
  const times = cells.type.kind === 'timedelta' ? cells : asTime(cells);
  return arithmetic('div', retype(times), literal(ticksPerSecond(temporalTypeOf(times).unit)));
}

/** A field that durations have too: how many `seconds` they hold, short of the next larger unit. */
const fieldOrCount = (name: TimeField, seconds: number, most?: number) => (cells: Expr) => {
  if (cells.type.kind !== 'timedelta') return field(name)(cells);
  const ticks = retype(cells);
  const whole = arithmetic(
    'floordiv',
    abs(ticks),
    literal(seconds * ticksPerSecond(cells.type.unit)),
  );
  const count = most ? arithmetic('mod', whole, literal(most)) : whole;
  return arithmetic('mul', count, sign(ticks));
};

const FIELDS: Readonly<Record<string, (times: Expr) => Expr>> = {
  year: field('year'),
  quarter: field('quarter'),
  month: field('month'),
  week: field('isoWeek'),
  day: fieldOrCount('day', 86_400),
  hour: fieldOrCount('hour', 3600, 24),
  minute: fieldOrCount('minute', 60, 60),
  second: fieldOrCount('second', 1, 60),
  dow: (times) => arithmetic('mod', field('isoDay')(times), literal(7)),
  isodow: field('isoDay'),
  doy: field('dayOfYear'),
  isoyear: field('isoYear'),
  epoch,
};

/** The frequency of the periods that each unit cuts time into. */
const UNITS = {
  year: 'Y',
  quarter: 'Q',
  month: 'M',
  week: 'W',
  day: 'D',
  hour: 'h',
  minute: 'min',
  second: 's',
};

const isOfClock = (freq: string): boolean => freq !== freq.toUpperCase();

function named<T>(table: Readonly<Record<string, T>>, name: Expr): T {
  const given = constantText(name, 'the part of a time');
  const word = given.toLowerCase().replace(/s$/, '');
  if (Object.hasOwn(table, word)) return table[word];
  throw new ValueError(`expected one of ${Object.keys(table).join(', ')}, found ${quote(given)}`);
}

function periodsOf(freq: string, cells: Expr): Expr {
  const wall = onTheClock(asTime(cells));
  return periodsAt(wall, datetimeTypeOf(wall), new Period('2000-01-01', { freq }).unit);
}

function truncated(unit: Expr, cells: Expr): Expr {
  const [freq, times] = [named(UNITS, unit), asTime(cells)];
  const type = datetimeTypeOf(times);
  const start = cast(edgesOf(periodsOf(freq, times), 'start'), datetime(type.unit));
  // An hour that the clocks show twice has two starts.
  if (type.tz !== null && isOfClock(freq))
    return arithmetic('sub', times, arithmetic('sub', onTheClock(times), start));
  return localized(start, type, { ambiguous: true, nonexistent: 'shift_forward' });
}

/** How many starts of the unit come after the first time, up to the second. */
function difference(unit: Expr, from: Expr, to: Expr): Expr {
  const freq = named(UNITS, unit);
  const ends = related([from, to]).map(asTime);
  const { tz } = datetimeTypeOf(ends.find(({ rows }) => rows) ?? ends[0]);
  const [a, b] = ends.map((end) => retype(end, datetime(datetimeTypeOf(end).unit, tz)));
  // A change of the clocks adds no hour, and takes none away.
  const counted = (times: Expr): Expr =>
    tz !== null && isOfClock(freq)
      ? retype(truncated(unit, times), datetime(datetimeTypeOf(times).unit))
      : times;
  const [first, last] = [a, b].map((times) => retype(periodsOf(freq, counted(times)), INT64));
  return arithmetic('sub', last, first);
}

export const daysBetween = (from: Expr, to: Expr): Expr => difference(literal('day'), from, to);

function strftime(cells: Expr, format: Expr): Expr {
  const times = asTime(cells);
  return formattedTimes(
    times,
    datetimeTypeOf(times),
    formatSteps(constantText(format, 'the format'), 'write'),
  );
}

function strptime(text: Expr, pattern: Expr): Expr {
  const written = constantText(pattern, 'the format');
  const syntax = {
    format: formatSteps(written, 'read'),
    exact: true,
    refusal: `a time in the format ${quote(written)}`,
  };
  return parsedTimes(asText(text), datetime('us'), syntax);
}

/** Times, later by a constant interval. */
export function movedBy(cells: Expr, span: Span): Expr {
  if (cells.type.kind === 'timedelta') return arithmetic('add', cells, literal(span.duration()));
  const times = asTime(cells);
  return span
    .steps(datetimeTypeOf(times).tz !== null)
    .reduce(
      (moved, step) =>
        step instanceof Timedelta
          ? arithmetic('add', moved, literal(step))
          : withOffset(moved, step),
      times,
    );
}

const part = defined((name, times) => named(FIELDS, name)(times));

export const TIME_FUNCTIONS: Readonly<Record<string, Definition>> = {
  ...Object.fromEntries(
    [...Object.keys(UNITS), 'epoch'].map((name) => [name, defined(FIELDS[name])]),
  ),
  dayofweek: defined(FIELDS.dow),
  dayofyear: defined(FIELDS.doy),
  extract: part,
  date_part: part,
  date_trunc: defined(truncated),
  date_diff: defined(difference),
  strftime: defined(strftime),
  strptime: defined(strptime),
};
