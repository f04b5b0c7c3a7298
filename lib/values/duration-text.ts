// Lengths of time, as people write them.
import { ValueError } from '../errors.js';
import { quote } from './describe.js';
import { NANOSECONDS } from './time-unit.js';

export const DAY = 86_400n * NANOSECONDS.s;

const UNITS = new Map(
  (
    [
      [7n * DAY, 'W w week weeks'],
      [DAY, 'D d day days'],
      [3600n * NANOSECONDS.s, 'h hr hour hours'],
      [60n * NANOSECONDS.s, 'm min minute minutes'],
      [NANOSECONDS.s, 's sec second seconds'],
      [NANOSECONDS.ms, 'ms milli millis millisecond milliseconds'],
      [NANOSECONDS.us, 'us µs micro micros microsecond microseconds'],
      [NANOSECONDS.ns, 'ns nano nanos nanosecond nanoseconds'],
    ] as const
  ).flatMap(([length, names]) => names.split(' ').map((name) => [name, length] as const)),
);

/** Nanoseconds in a unit of fixed length, such as `'D'`, `'h'`, `'min'` or `'seconds'`. */
export function lengthOfUnit(unit: unknown): bigint {
  const length = UNITS.get(unit as string);
  if (length !== undefined) return length;
  throw new ValueError(
    `expected a unit of time: 'W', 'D', 'h', 'min', 's', 'ms', 'us' or 'ns', found ${quote(unit)}`,
  );
}

/** `count` units in nanoseconds, rounded, with the whole units exact. */
export function scaled(count: number | bigint, unit: bigint): bigint {
  if (typeof count === 'bigint') return count * unit;
  if (!Number.isFinite(count))
    throw new ValueError(`expected a finite number, found ${quote(count)}`);
  const whole = Math.trunc(count);
  return BigInt(whole) * unit + BigInt(Math.round((count - whole) * Number(unit)));
}

function decimalOf(digits: string, unit: bigint): bigint {
  const [whole, fraction = ''] = digits.split('.');
  return (BigInt(whole + fraction) * unit) / 10n ** BigInt(fraction.length);
}

/** `P1DT2H` as `1D2h`. */
function fromIso(text: string): string {
  const [, sign, days = '', clock = ''] = /^(-?)P([\d.WD]+)?(?:T([\d.HMS]+))?$/.exec(text) ?? [];
  return sign === undefined ? text : sign + days + clock.toLowerCase();
}

/** Nanoseconds in `1h`, `1.5 hours`, `1h30min`, `-1 days +23:00:00`, `00:01:30.5` or `P1DT2H`. */
export function parseDuration(text: string): bigint | undefined {
  if (/^[+-]?\d+$/.test(text)) return BigInt(text);
  // In `P-1DT23H`, as pandas writes it, only the days go back.
  const [, daysBack, forward] = /^P-(\d+)D(T.+)?$/.exec(text) ?? [];
  if (daysBack) {
    const clock = parseDuration(`P0D${forward ?? ''}`);
    return clock === undefined ? undefined : clock - BigInt(daysBack) * DAY;
  }
  const form =
    /^([+-]?) *((?:(?:\d+(?:\.\d*)?|\.\d+) *[a-z\u00b5]+[ ,]*)*)(?:\+?(\d+):(\d\d):(\d\d(?:\.\d*)?))?$/i;
  const [, sign, terms, hours, minutes, seconds] = form.exec(fromIso(text.trim())) ?? [];
  if (!terms && !hours) return undefined;
  let total = 0n;
  for (const [, count, unit] of terms.matchAll(/([\d.]+) *([a-z\u00b5]+)/gi)) {
    const length = UNITS.get(unit === 'M' ? unit : unit.toLowerCase());
    if (length === undefined) return undefined;
    total += decimalOf(count, length);
  }
  const clock = hours
    ? (3600n * BigInt(hours) + 60n * BigInt(minutes)) * NANOSECONDS.s +
      decimalOf(seconds, NANOSECONDS.s)
    : 0n;
  // pandas prints a negative duration as whole days back and then a clock forward, and reads it so.
  return sign === '-' ? (terms ? clock : -clock) - total : total + clock;
}

const FIXED_FREQUENCY = /^(?:(?:\d+(?:\.\d+)?)?(?:D|h|min|ms|us|ns|s))+$/;

/** Nanoseconds in a frequency of fixed length, such as `h` or `15min`. */
export function parseFixedFrequency(text: string): bigint | undefined {
  return FIXED_FREQUENCY.test(text) ? parseDuration(text.replace(/^(?=\D)/, '1')) : undefined;
}

/** The decimals after the seconds: none, six or nine. */
export function fractionText(nanoseconds: bigint): string {
  if (nanoseconds === 0n) return '';
  return `.${String(nanoseconds).padStart(9, '0').replace(/000$/, '')}`;
}
