// Constants, and what is worked out from them before there are rows. That keeps `0.06 + 0.01` exact,
// and lets a file's statistics answer a comparison with `date '1994-01-01' + interval '1' year`.
import { ValueError } from '../../errors.js';
import { decimal, FLOAT64, INT64, isInteger, MOST_DIGITS } from '../../types/dtype.js';
import { holds } from '../../types/infer.js';
import { type Decimal, decimalOf, decimalText, digitCount } from '../../values/decimal.js';
import { quote } from '../../values/describe.js';
import { parseTime } from '../../values/time-text.js';
import { Timestamp } from '../../values/timestamp.js';
import { fromBigInt } from '../../values/value.js';
import { Span } from '../interval.js';
import type { Form, Target, Term } from '../terms.js';

type Constant = Form & { kind: 'constant' };

const constant = (value: unknown): Constant => ({ kind: 'constant', value });

export const dateOf = (time: Timestamp): Constant => ({ ...constant(time.date()), date: true });

/** A number as it is written. One with more digits than a float keeps is a decimal. */
export function numberIn(written: string): Constant {
  const text = written.replaceAll('_', '');
  if (/^-?(?:\d+|0[xob]\w+)$/i.test(text)) {
    const whole = text.startsWith('-') ? -BigInt(text.slice(1)) : BigInt(text);
    if (BigInt.asUintN(64, whole) === whole || holds(INT64, whole))
      return { ...constant(fromBigInt(whole)), exact: true };
  }
  const exact = /e/i.test(text) ? undefined : decimalOf(text);
  if (!exact || Math.max(digitCount(exact.digits), exact.scale) > MOST_DIGITS)
    return { ...constant(Number(text)), type: FLOAT64 };
  return decimalOf(Number(text))?.digits === exact.digits
    ? { ...constant(Number(text)), type: FLOAT64, exact: true }
    : { ...constant(text), type: decimal(MOST_DIGITS, exact.scale), exact: true };
}

/** It is no integer, even if it is whole. */
const fractionOf = (number: Decimal): Constant =>
  numberIn(decimalText(number) + (number.scale === 0 ? '.' : ''));

function exactly(fn: string, a: Decimal, b: Decimal): Decimal {
  if (fn === '*') return { digits: a.digits * b.digits, scale: a.scale + b.scale };
  const scale = Math.max(a.scale, b.scale);
  const [x, y] = [a, b].map((it) => it.digits * 10n ** BigInt(scale - it.scale));
  return { digits: fn === '+' ? x + y : x - y, scale };
}

function arithmetic(fn: string, a: Constant, b: Constant): Constant | undefined {
  const [x, y] = [a.value, b.value];
  if (a.exact && b.exact && (a.type || b.type))
    return fractionOf(exactly(fn, decimalOf(x) as Decimal, decimalOf(y) as Decimal));
  if (fn === '*') {
    const [span, count] = x instanceof Span ? [x, y] : [y, x];
    const scales = span instanceof Span && Number.isSafeInteger(count);
    return scales ? constant(span.times(count as number)) : undefined;
  }
  if (!(x instanceof Timestamp && y instanceof Span)) return undefined;
  const steps = y.times(fn === '+' ? 1 : -1).steps(x.tz !== null);
  return constant(steps.reduce((time: Timestamp, step) => time.add(step), x));
}

/** ROUND or TRUNC of a fraction in the text, by its digits. */
function shortened(
  half: boolean,
  { value, exact, type }: Constant,
  count: unknown,
): Constant | undefined {
  if (!exact || !type || !Number.isInteger(count) || (count as number) < 0) return undefined;
  const { digits, scale } = decimalOf(value) as Decimal;
  const unit = 10n ** BigInt(Math.max(0, scale - (count as number)));
  const nudge = half ? (digits < 0n ? -unit : unit) / 2n : 0n;
  return fractionOf({ digits: ((digits + nudge) / unit) * unit, scale });
}

function fromText(text: string, to: Target): Constant | undefined {
  if (to !== 'date' && to.kind === 'timedelta') return constant(Span.parse(text));
  if (to !== 'date' && to.kind !== 'datetime') return undefined;
  if (!parseTime(text))
    throw new ValueError(`expected a time such as '2024-03-01 09:30', found ${quote(text)}`);
  const time = new Timestamp(text);
  if (to === 'date') return dateOf(time);
  if (time.tz !== null) return constant(time.tzConvert(to.tz));
  return constant(to.tz === null ? time : time.tzLocalize(to.tz));
}

/** A number in the text is a decimal, whose ties go away from zero. */
function fromNumber({ value }: Constant, to: Target): Constant | undefined {
  if (to === 'date' || !isInteger(to) || typeof value !== 'number') return undefined;
  const whole = Math.sign(value) * Math.round(Math.abs(value)) + 0;
  return holds(to, whole) ? { ...constant(whole), type: to } : undefined;
}

/** The constant that a term comes to, if it is one of those that are worked out here. */
export function folded(form: Form, args: readonly Term[]): Constant | undefined {
  if (!args.every((arg): arg is Term<'constant'> => arg.kind === 'constant')) return undefined;
  const [a, b] = args;
  if (form.kind === 'cast' && a.exact) return fromNumber(a, form.to);
  if (form.kind === 'cast')
    return typeof a.value === 'string' && !a.type ? fromText(a.value, form.to) : undefined;
  if (form.kind !== 'call') return undefined;
  if (form.fn === 'round' || form.fn === 'trunc')
    return shortened(form.fn === 'round', a, b ? b.value : 0);
  if (form.fn === 'negative') return arithmetic('*', a, numberIn('-1'));
  return ['+', '-', '*'].includes(form.fn) ? arithmetic(form.fn, a, b) : undefined;
}
