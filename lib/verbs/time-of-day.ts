// Times of day, and choosing rows by those of their labels.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { arithmetic, compare, logical } from '../algebra/functions.js';
import { filter } from '../algebra/operators/filter.js';
import { literal, retype } from '../algebra/primitives.js';
import { datetimeTypeOf } from '../algebra/time-fields.js';
import { wallClock } from '../algebra/zones.js';
import { DTypeError, ValueError } from '../errors.js';
import { timedelta } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { DAY } from '../values/duration-text.js';
import { NANOSECONDS } from '../values/time-unit.js';

export type Inclusive = 'both' | 'neither' | 'left' | 'right';

const TIME_OF_DAY = /^(\d\d?)(?::?([0-5]\d)(?::?([0-5]\d)(?:\.(\d{1,9}))?)?)? ?([ap]m)?$/i;

/** Nanoseconds since midnight, from text such as '09:30' or '9:30pm'. */
export function timeOfDay(text: unknown): bigint {
  const [, hours, minutes = 0, seconds = 0, fraction = '', half] =
    TIME_OF_DAY.exec(typeof text === 'string' ? text : '') ?? [];
  if (!(Number(hours) <= (half ? 12 : 23))) {
    throw new ValueError(`expected a time of day such as '09:30', found ${quote(text)}`);
  }
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hours);
  const whole = (hour * 60 + Number(minutes)) * 60 + Number(seconds);
  return BigInt(whole) * NANOSECONDS.s + BigInt(fraction.padEnd(9, '0'));
}

/** What the clocks show, as durations. On a day when they change, that is not the time since midnight. */
export function clockTimes(times: Expr): Expr {
  const type = datetimeTypeOf(times);
  const perDay = literal(DAY / NANOSECONDS[type.unit]);
  return retype(arithmetic('mod', retype(wallClock(times, type)), perDay), timedelta(type.unit));
}

/** The rows from one time of day to another; across midnight, if `start` is the later. */
export function betweenTime(frame: Frame, start: bigint, end: bigint, inclusive: Inclusive): Frame {
  const [level, ...others] = frame.index;
  const { type } = level;
  if (type.kind !== 'datetime' || others.length > 0) {
    throw new DTypeError('expected labels that are times. Use setIndex, or toDatetime, first');
  }
  const time = arithmetic('mul', retype(clockTimes(level)), literal(NANOSECONDS[type.unit]));
  const isClosed = (side: Inclusive): boolean => inclusive === side || inclusive === 'both';
  const started = compare(isClosed('left') ? 'ge' : 'gt', time, literal(start));
  const unfinished = compare(isClosed('right') ? 'le' : 'lt', time, literal(end));
  return filter(frame, logical(start <= end ? 'and' : 'or', started, unfinished));
}
