// Arithmetic and ordering on `object` cells. Each pair is taken by its own kinds, as in Python.
import { FLOAT64, INT64, OBJECT, STR } from '../types/dtype.js';
import { NUMBERS, SEEN } from '../types/evidence.js';
import { cast } from './cast.js';
import type { Expr } from './expr.js';
import {
  type Arithmetic,
  allOf,
  arithmetic,
  coalesce,
  compare,
  ifElse,
  isna,
  logical,
  not,
  notna,
} from './functions.js';
import { box, unbox } from './objects.js';
import { evidenceOf, shows } from './operators/infer-types.js';
import { call, literal } from './primitives.js';
import { refuseWhere } from './refuse.js';

/** The cells as each type that has arithmetic: missing where they are of another kind. */
function views(operand: Expr): Record<'cells' | 'integer' | 'float' | 'text', Expr> {
  const cells = cast(operand, OBJECT);
  const exact = shows(evidenceOf(cells, 'object'), SEEN.boolean | SEEN.natural | SEEN.negative);
  const integer = ifElse(exact, unbox(cells, INT64), literal(null));
  return { cells, integer, float: unbox(cells, FLOAT64), text: unbox(cells, STR) };
}

export function objectArithmetic(fn: Arithmetic, left: Expr, right: Expr): Expr {
  const [a, b] = [left, right].map(views);
  const whole =
    fn === 'pow'
      ? ifElse(compare('lt', b.integer, literal(0)), literal(null), b.integer)
      : b.integer;
  const pairs = [
    [a.integer, whole],
    [a.float, b.float],
  ];
  if (fn === 'add') pairs.push([a.text, b.text]);
  if (fn === 'mul') pairs.push([a.text, b.integer], [a.integer, b.text]);
  const result = pairs.map(([x, y]) => box(arithmetic(fn, x, y))).reduce((x, y) => coalesce(x, y));
  const unmatched = pairs.map(([x, y]) => logical('or', isna(x), isna(y)));
  return refuseWhere(allOf([notna(a.cells), notna(b.cells), ...unmatched]), result, {
    message: `${fn} is not defined for the object cell {} and its operand. Convert the column with astype or inferObjects.`,
    culprit: ifElse(isna(a.float), a.cells, b.cells),
    dtype: true,
  });
}

/** Cells whose bytes are equal, and in order, as their values are: `true` is 1, and zones are alike. */
export function comparableObjects(operand: Expr): Expr {
  return call('comparable', OBJECT, [cast(operand, OBJECT)]);
}

const FAMILIES = [NUMBERS, SEEN.text, SEEN.naive, SEEN.zoned, SEEN.duration];

/** `a`, unless one of its comparable cells is of a kind that has no order with that of `b`. */
export function refuseUnordered(a: Expr, b: Expr): Expr {
  const [x, y] = [a, b].map((cells) => evidenceOf(cells, 'object'));
  const apart = FAMILIES.map((bits) => not(logical('and', shows(x, bits), shows(y, bits))));
  return refuseWhere(allOf([notna(a), notna(b), ...apart]), a, {
    message: 'cannot order the object cell {} and a value of another kind',
    culprit: a.rows ? a : b,
    dtype: true,
  });
}
