// Cumulative distribution functions, as expressions of each cell.
import type { Expr } from '../algebra/expr.js';
import { arithmetic, compare, ifElse, math, negate } from '../algebra/functions.js';
import { call, float } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import { FLOAT64 } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { abs } from '../verbs/maths.js';

const over = (x: Expr, divisor: number): Expr => arithmetic('div', x, float(divisor));
const decay = (x: Expr): Expr => math('exp', negate(x));
const complement = (x: Expr): Expr => arithmetic('sub', float(1), x);
const positive = (x: Expr): Expr => ifElse(compare('gt', x, float(0)), x, float(0));
const norm = (z: Expr): Expr => over(call('erfc', FLOAT64, [over(z, -Math.SQRT2)]), 2);

/** Each takes a standardized cell, and then its shape parameters. */
const DISTRIBUTIONS = {
  norm,
  uniform: (z) => ifElse(compare('lt', z, float(1)), positive(z), float(1)),
  expon: (z) => complement(decay(positive(z))),
  logistic: (z) => arithmetic('div', float(1), arithmetic('add', float(1), decay(z))),
  laplace(z) {
    const tail = over(decay(abs(z)), 2);
    return ifElse(compare('gt', z, float(0)), complement(tail), tail);
  },
  lognorm: (z, s) => norm(over(math('log', positive(z)), s)),
  weibull_min: (z, c) => complement(decay(arithmetic('pow', positive(z), float(c)))),
} satisfies Record<string, (z: Expr, shape: number) => Expr>;

/** As `scipy.stats` names it. */
export type Distribution = keyof typeof DISTRIBUTIONS;

export const DISTRIBUTION_NAMES = Object.keys(DISTRIBUTIONS) as Distribution[];

/** @param args Any shape, then perhaps a location, then perhaps a scale. */
export function cdfOf(name: Distribution, args: readonly number[]): (x: Expr) => Expr {
  const shapes = DISTRIBUTIONS[name].length - 1;
  const [shape, loc = 0, scale = 1, ...extra] = shapes > 0 ? args : [1, ...args];
  if (!(shape > 0 && scale > 0) || extra.length > 0) {
    const expected = `[${shapes > 0 ? 'shape > 0, ' : ''}loc, scale > 0]`;
    throw new ValueError(
      `kstest: expected args of ${name} to be ${expected}, found ${quote(args)}`,
    );
  }
  return (x) => DISTRIBUTIONS[name](over(arithmetic('sub', x, float(loc)), scale), shape);
}
