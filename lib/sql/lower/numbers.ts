// Arithmetic, and the functions of numbers.
import { cast, decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import {
  type Arithmetic,
  arctan2,
  arithmetic,
  compare,
  ifElse,
  isNull,
  isna,
  logical,
  type MathFunction,
  math,
  negate,
} from '../../algebra/functions.js';
import { float, literal } from '../../algebra/primitives.js';
import { decimal, FLOAT64, INT64, isInteger, isTemporal, MOST_DIGITS } from '../../types/dtype.js';
import { DAY } from '../../values/duration-text.js';
import { Timedelta } from '../../values/timedelta.js';
import { abs, sign, toWhole } from '../../verbs/maths.js';
import {
  asFloat,
  asNumber,
  constantInteger,
  type Definition,
  defined,
  nullIf,
  related,
} from './operands.js';

export const isNegative = (x: Expr): Expr => compare('lt', x, literal(0));

/** An integer that is added to a time is a number of days. */
function inTime(fn: Arithmetic, operands: readonly Expr[]): Expr {
  const counts =
    (fn === 'add' || fn === 'sub') && operands.some(({ type }) => type.kind === 'datetime');
  const areTimes = operands.every(({ type }) => type.kind === 'datetime' || type.kind === 'str');
  const [a, b] = (areTimes ? related(operands) : operands).map((it) =>
    counts && isInteger(it.type) ? arithmetic('mul', literal(new Timedelta(DAY)), it) : it,
  );
  return arithmetic(fn, a, b);
}

function operator(fn: Arithmetic): (a: Expr, b: Expr) => Expr {
  return (left, right) => {
    const operands = [left, right].map(decategorize);
    if (operands.some(({ type }) => isTemporal(type))) return inTime(fn, operands);
    const [a, b] = operands.map(fn === 'div' ? asFloat : asNumber);
    return arithmetic(fn, a, b);
  };
}

/** The remainder has the sign of the dividend, where Python's has that of the divisor. */
function remainder(left: Expr, right: Expr): Expr {
  const [a, b] = [left, right].map(asNumber);
  if (isNull(a) || isNull(b)) return literal(null);
  const size = arithmetic('mod', abs(a), abs(b));
  return ifElse(isNegative(a), negate(size), size);
}

function power(left: Expr, right: Expr): Expr {
  const [a, b] = [left, right].map(asFloat);
  return nullIf(logical('or', isna(a), isna(b)), arithmetic('pow', a, b));
}

/** Cut off after `digits` decimals or, with `half`, rounded there. A tie goes away from zero. */
function atDigit(x: Expr, digits: number, half: boolean): Expr {
  if (isInteger(x.type) && digits >= 0) return x;
  const size = abs(x);
  let rounded: Expr;
  if (isInteger(x.type)) {
    if (digits < -18) return arithmetic('mul', x, literal(0));
    const unit = 10n ** BigInt(-digits);
    const raised = arithmetic('add', size, literal(half ? unit / 2n : 0));
    rounded = arithmetic('sub', raised, arithmetic('mod', raised, literal(unit)));
  } else {
    const unit = float(10 ** Math.min(Math.abs(digits), 308));
    const [there, back] = digits < 0 ? (['div', 'mul'] as const) : (['mul', 'div'] as const);
    const scaled = arithmetic(there, cast(size, FLOAT64), unit);
    const down = toWhole('floor', scaled);
    const up = compare('ge', arithmetic('sub', scaled, down), float(0.5));
    const whole = half ? arithmetic('add', down, cast(up, FLOAT64)) : down;
    // From 2^52 on, a float has no fraction to lose.
    rounded = ifElse(compare('lt', scaled, float(2 ** 52)), arithmetic(back, whole, unit), size);
  }
  return ifElse(isNegative(x), arithmetic('sub', literal(0), rounded), rounded);
}

/** The same for a decimal, whose digits decide: as floats, 1.005 and 0.29 are a little less. */
function decimalAtDigit(x: Expr, digits: number, half: boolean): Expr {
  const rounded = cast(x, decimal(MOST_DIGITS, digits));
  const nearest = asFloat(rounded);
  if (half) return nearest;
  const wentOut = ifElse(isNegative(x), compare('lt', rounded, x), compare('gt', rounded, x));
  const back = arithmetic('sub', nearest, arithmetic('mul', sign(nearest), float(10 ** -digits)));
  return ifElse(wentOut, atDigit(back, digits, true), nearest);
}

const rounding = (half: boolean): Definition =>
  defined(
    (x, count = literal(0)) => {
      const digits = constantInteger(count, 'the number of digits');
      if (x.type.kind !== 'decimal' || digits < 0) return atDigit(asNumber(x), digits, half);
      return digits < x.type.scale ? decimalAtDigit(x, digits, half) : asFloat(x);
    },
    1,
    2,
  );

const ofFloat = (fn: MathFunction): Definition => defined((x) => math(fn, asFloat(x)));
const scaledBy = (factor: number): Definition =>
  defined((x) => arithmetic('mul', asFloat(x), float(factor)));
const ceiling = defined((x) => toWhole('ceil', asNumber(x)));
const ln = (x: Expr): Expr => math('log', asFloat(x));
const signed = (x: Expr): Expr => (x.type.kind === 'timedelta' ? x : asNumber(x));

export const NUMBER_OPERATORS = {
  '+': operator('add'),
  '-': operator('sub'),
  '*': operator('mul'),
  '/': operator('div'),
  '%': remainder,
  '^': power,
  negative: (x: Expr) => negate(signed(x)),
};

export const NUMBER_FUNCTIONS: Readonly<Record<string, Definition>> = {
  abs: defined((x) => abs(signed(x))),
  sign: defined((x) => cast(sign(asNumber(x)), INT64)),
  floor: defined((x) => toWhole('floor', asNumber(x))),
  ceil: ceiling,
  ceiling,
  round: rounding(true),
  trunc: rounding(false),
  mod: defined(remainder),
  pow: defined(power),
  power: defined(power),
  sqrt: ofFloat('sqrt'),
  exp: ofFloat('exp'),
  ln: ofFloat('log'),
  log: defined((a, b) => (b ? arithmetic('div', ln(b), ln(a)) : math('log10', asFloat(a))), 1),
  log2: ofFloat('log2'),
  log10: ofFloat('log10'),
  sin: ofFloat('sin'),
  cos: ofFloat('cos'),
  tan: ofFloat('tan'),
  asin: ofFloat('arcsin'),
  acos: ofFloat('arccos'),
  atan: ofFloat('arctan'),
  atan2: defined((y, x) => arctan2(asFloat(y), asFloat(x))),
  degrees: scaledBy(180 / Math.PI),
  radians: scaledBy(Math.PI / 180),
  pi: defined(() => float(Math.PI)),
};
