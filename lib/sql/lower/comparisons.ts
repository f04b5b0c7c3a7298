// Three-valued logic, as two questions. A filter asks only one, and so is the plan that methods make.
import type { Expr } from '../../algebra/expr.js';
import {
  allOf,
  type Comparison,
  compare,
  ifElse,
  isNull,
  isna,
  logical,
  not,
} from '../../algebra/functions.js';
import { literal } from '../../algebra/primitives.js';
import { isInList } from '../../verbs/membership.js';
import { presenceOf } from './missing.js';
import { related, sortable } from './operands.js';

/** Where a condition is true, and where it is false. A missing cell in either means "not here". */
export interface Truth {
  readonly yes: Expr;
  readonly no: Expr;
}

export const COMPARISONS: Readonly<Record<string, { fn: Comparison; opposite: string }>> = {
  '=': { fn: 'eq', opposite: '<>' },
  '<>': { fn: 'ne', opposite: '=' },
  '<': { fn: 'lt', opposite: '>=' },
  '<=': { fn: 'le', opposite: '>' },
  '>': { fn: 'gt', opposite: '<=' },
  '>=': { fn: 'ge', opposite: '<' },
};

export const anyOf = (conditions: readonly Expr[]): Expr =>
  conditions.reduce((a, b) => logical('or', a, b));

export const truthOf = (flags: Expr): Truth => ({ yes: flags, no: not(flags) });

export const negated = ({ yes, no }: Truth): Truth => ({ yes: no, no: yes });

export function flagsOf({ yes, no }: Truth): Expr {
  if (no.op === 'call' && no.fn === 'not' && no.args[0] === yes) return yes;
  return ifElse(yes, literal(true), ifElse(no, literal(false), literal(null)));
}

export function conjunction(parts: readonly Truth[]): Truth {
  return { yes: allOf(parts.map(({ yes }) => yes)), no: anyOf(parts.map(({ no }) => no)) };
}

export const disjunction = (parts: readonly Truth[]): Truth =>
  negated(conjunction(parts.map(negated)));

export function compared(symbol: string, left: Expr, right: Expr): Truth {
  const { fn, opposite } = COMPARISONS[symbol];
  if (fn === 'ne') return negated(compared(opposite, left, right));
  if (isNull(left) || isNull(right)) return { yes: literal(false), no: literal(false) };
  const sides = [left, right].map(sortable);
  const isEnum = fn !== 'eq' && sides.some(({ type }) => type.kind === 'category');
  const [a, b] = isEnum ? sides : related(sides);
  const yes = compare(fn, a, b);
  return { yes, no: allOf([not(yes), ...presenceOf([a, b])]) };
}

/** IS NOT DISTINCT FROM. */
export function isSame(a: Expr, b: Expr): Expr {
  return logical('or', compared('=', a, b).yes, logical('and', isna(a), isna(b)));
}

/** IN. A list of constants is looked up. */
export function among(subject: Expr, choices: readonly Expr[]): Truth {
  const constants = choices.filter(({ op }) => op === 'literal');
  if (constants.length < 2) return disjunction(choices.map((it) => compared('=', subject, it)));
  const [cells, ...listed] = related([subject, ...constants]);
  const values = listed
    .map((it) => (it.op === 'literal' ? it.value : undefined))
    .map((value) =>
      cells.type.name === 'float32' && typeof value === 'number' ? Math.fround(value) : value,
    );
  const yes = isInList(
    cells,
    values.filter((value) => value !== null && value !== undefined),
  );
  const no = values.includes(null) ? literal(false) : allOf([not(yes), ...presenceOf([cells])]);
  const others = [...choices, ...listed].filter(({ op }) => op !== 'literal');
  return disjunction([{ yes, no }, ...others.map((it) => compared('=', subject, it))]);
}
