// pandas' `filters`: lists of conditions that must all hold, of which lists one must.
import type { Expr } from '../../algebra/expr.js';
import { allOf, type Comparison, compare, logical, not, notna } from '../../algebra/functions.js';
import { literal } from '../../algebra/primitives.js';
import { isInList } from '../../verbs/membership.js';

const comparing = (fn: Comparison) => (cells: Expr, value: unknown) =>
  compare(fn, cells, literal(value));

export const TEST_NAMES = ['=', '==', '!=', '<', '<=', '>', '>=', 'in', 'not in'] as const;

type Test = (typeof TEST_NAMES)[number];

const TESTS = {
  '=': comparing('eq'),
  '==': comparing('eq'),
  '!=': (cells, value) => allOf([notna(cells), comparing('ne')(cells, value)]),
  '<': comparing('lt'),
  '<=': comparing('le'),
  '>': comparing('gt'),
  '>=': comparing('ge'),
  in: (cells, values) => isInList(cells, [...(values as Iterable<unknown>)]),
  'not in': (cells, values) => not(isInList(cells, [...(values as Iterable<unknown>)])),
} satisfies Record<Test, (cells: Expr, value: unknown) => Expr>;

export type Filter = readonly [column: string, test: Test, value: unknown];

/** No list is empty. */
export function predicateOf(
  filters: readonly (readonly Filter[])[],
  column: (name: string) => Expr,
): Expr {
  return filters
    .map((all) => allOf(all.map(([name, test, value]) => TESTS[test](column(name), value))))
    .reduce((a, b) => logical('or', a, b));
}
