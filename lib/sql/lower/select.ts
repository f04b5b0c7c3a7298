// The clauses of a SELECT, in the order in which they apply.
import type { Expr } from '../../algebra/expr.js';
import { allOf, coalesce, compare } from '../../algebra/functions.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { lookup } from '../../algebra/operators/join.js';
import { maskSlice } from '../../algebra/operators/mask.js';
import { sortOrder } from '../../algebra/operators/sort-by.js';
import { positionIn, within } from '../../algebra/operators/window.js';
import { gather, literal, rowNumbers } from '../../algebra/primitives.js';
import type { Select } from '../queries.js';
import type { Term } from '../terms.js';
import { aggregated, type Groups, groupsBy } from './aggregates.js';
import { restricted } from './conditions.js';
import { Evaluator } from './evaluator.js';
import { sortable } from './operands.js';
import type { Planning } from './planning.js';
import { lowerProduct } from './product.js';
import {
  carried,
  type Domain,
  filtered,
  frameOver,
  gathered,
  type Relation,
  type Result,
  tagged,
  tagsOf,
  withCells,
} from './relation.js';

/** One row for each combination of some terms, which are all that is known of it, with `aggregates`. */
function grouped(
  input: Relation,
  terms: readonly Term[],
  aggregates: readonly Term<'aggregate'>[],
  planning: Planning,
  domain?: Domain,
): Relation {
  const on = new Evaluator(input, planning);
  const keys = [...terms.map((term) => on.column(term)), ...tagsOf(input)];
  const found = groupsBy(input.rows, keys);
  let groups: Groups = found;
  const variety = terms.reduce(
    (product, term) => product * planning.varietyOf(term),
    domain?.whole ?? 1,
  );
  let relation: Relation = {
    rows: found.rows,
    cells: new Map(terms.map((term, k) => [term, found.keys[k]])),
    size: Math.min(input.size, variety),
    whole: Math.min(input.whole, variety),
  };
  if (domain && terms.length > 0) relation = tagged(relation, domain, found.keys[terms.length]);
  if (domain && terms.length === 0) {
    // With no keys there is an answer for every tag, even one that no row has.
    relation = { ...domain, tag: rowNumbers(domain.rows) };
    const { positions } = lookup(tagsOf(relation), found.keys);
    const aggregate: Groups['aggregate'] = (fn, ...rest) => {
      const result = gather(found.aggregate(fn, ...rest), positions);
      return fn === 'count' || fn === 'nunique' ? coalesce(result, literal(0)) : result;
    };
    groups = { aggregate, inhabited: true };
  }
  return withCells(
    relation,
    aggregates.map((term) => [term, aggregated(term, on, keys, groups)]),
  );
}

/** Of each run of rows with the same keys, those from `start` up to `stop`. */
function slicedWithin(
  relation: Relation,
  keys: readonly Expr[],
  start: number,
  stop: number | null,
): Relation {
  const place = positionIn(relation, within(keys));
  const tests = [
    compare('ge', place, literal(start)),
    ...(stop === null ? [] : [compare('lt', place, literal(stop))]),
  ];
  return filtered(relation, allOf(tests));
}

function limited(relation: Relation, { offset, limit }: Select): Relation {
  if (offset === 0 && limit === null) return relation;
  const stop = limit === null ? null : offset + limit;
  if (relation.tag) return slicedWithin(relation, [relation.tag], offset, stop);
  const { rows } = maskSlice(frameOver(relation.rows), offset, stop);
  return { ...carried(relation, rows), size: Math.min(relation.size, limit ?? Infinity) };
}

export function lowerSelect(select: Select, planning: Planning, domain?: Domain): Result {
  const { grouping, outputs, distinct, order } = select;
  let relation = lowerProduct(select.from, planning, domain);
  if (grouping) {
    const groups = grouped(relation, grouping.keys, grouping.aggregates, planning, domain);
    relation = restricted(groups, grouping.having, planning);
  }
  if (distinct === true) relation = grouped(relation, [...new Set(outputs)], [], planning, domain);

  const on = new Evaluator(relation, planning);
  const firsts = typeof distinct === 'boolean' ? [] : distinct;
  relation = {
    ...relation,
    cells: new Map([...outputs, ...firsts].map((term) => [term, on.column(term)])),
  };
  const cell = (term: Term): Expr => relation.cells.get(term) as Expr;
  if (order.length > 0) {
    const keys = order.map(({ term, ...way }) => ({ ...way, key: sortable(on.column(term)) }));
    relation = gathered(relation, sortOrder(relation.rows, keys));
  }
  if (firsts.length > 0) {
    const { aggregate } = groupby([...firsts.map(cell), ...tagsOf(relation)]);
    relation = gathered(relation, aggregate('first', [rowNumbers(relation.rows)]));
  }
  relation = limited(relation, select);
  const { rows, size, whole, tag } = relation;
  const variety = (k: number): number =>
    Math.min(planning.varietyOf(outputs[k]), outputs[k].kind === 'column' ? Infinity : whole);
  return { rows, size, whole, tag, column: (k) => cell(outputs[k]), variety };
}
