// Rows, and the terms that are known over them.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, NO_LABELS } from '../../algebra/frame.js';
import { filter } from '../../algebra/operators/filter.js';
import { carry, gather } from '../../algebra/primitives.js';
import type { Rows } from '../../algebra/rows.js';
import type { Term } from '../terms.js';

/** Estimates, which only ever choose between plans. */
export interface Sized {
  readonly size: number;
  /** The size that it would have with no filters. */
  readonly whole: number;
}

export interface Relation extends Sized {
  readonly rows: Rows;
  readonly cells: ReadonlyMap<Term, Expr>;
  /** In a correlated subquery, the row of the `Domain` that each row answers for. */
  readonly tag?: Expr;
}

/**
 * The distinct values of the outer columns that a subquery reads. The subquery runs once, for all of
 * them: each of its rows has a tag, which is one more key to every grouping, window and join in it.
 */
export type Domain = Relation;

/** What a query gives. */
export interface Result extends Omit<Relation, 'cells'> {
  column(place: number): Expr;
  /** Roughly how many values a column could have, before any filter. */
  variety(place: number): number;
}

/** The operators take frames. Here their columns are moved apart from them. */
export function frameOver(rows: Rows): Frame {
  return { rows, columns: [], labels: NO_LABELS, index: [], indexNames: [] };
}

function moved(relation: Relation, rows: Rows, move: (expr: Expr) => Expr): Relation {
  const results = new Map<Expr, Expr>();
  const once = (expr: Expr): Expr => {
    if (!results.has(expr)) results.set(expr, move(expr));
    return results.get(expr) as Expr;
  };
  const cells = new Map(Array.from(relation.cells, ([term, expr]) => [term, once(expr)]));
  return { ...relation, rows, cells, tag: relation.tag && once(relation.tag) };
}

export function carried(relation: Relation, rows: Rows): Relation {
  return rows === relation.rows ? relation : moved(relation, rows, (expr) => carry(rows, expr));
}

export function gathered(relation: Relation, positions: Expr): Relation {
  return moved(relation, positions.rows as Rows, (expr) => gather(expr, positions));
}

/** @param share Of the rows, that are expected to pass. */
export function filtered(relation: Relation, predicate: Expr, share = 1): Relation {
  const { rows } = filter(frameOver(relation.rows), predicate);
  return { ...carried(relation, rows), size: relation.size * share };
}

export function withCells(relation: Relation, more: Iterable<readonly [Term, Expr]>): Relation {
  return { ...relation, cells: new Map([...relation.cells, ...more]) };
}

/** With a tag, and the outer columns that it stands for. */
export function tagged(relation: Relation, domain: Domain, tag: Expr): Relation {
  return { ...withCells(relation, gathered(domain, tag).cells), tag };
}

/** The tag as a list of keys, which is empty outside a correlated subquery. */
export function tagsOf({ tag }: Pick<Relation, 'tag'>): Expr[] {
  return tag ? [tag] : [];
}
