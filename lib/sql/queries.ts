// Queries whose names have been resolved.
import type { Frame } from '../algebra/frame.js';
import type { Place } from './syntax/place.js';
import { type Column, columnsIn, type Ordering, type Term, union } from './terms.js';

interface Result {
  readonly names: readonly string[];
  /** What it reads of the queries around it. If anything, it is correlated. */
  readonly outer: ReadonlySet<Column>;
  readonly at: Place;
}

/** A user's frame. `names` are those of its named index levels, and then of its columns. */
export interface Table extends Result {
  readonly kind: 'table';
  readonly frame: Frame;
}

export interface Values extends Result {
  readonly kind: 'values';
  readonly rows: readonly (readonly Term<'constant'>[])[];
}

export interface Select extends Result {
  readonly kind: 'select';
  readonly from: Product;
  readonly grouping?: {
    readonly keys: readonly Term[];
    readonly aggregates: readonly Term<'aggregate'>[];
    readonly having: readonly Term[];
  };
  readonly outputs: readonly Term[];
  /** For DISTINCT ON, the terms whose first row is kept. */
  readonly distinct: boolean | readonly Term[];
  readonly order: readonly Ordering[];
  readonly offset: number;
  readonly limit: number | null;
}

export interface SetOperation extends Result {
  readonly kind: 'union' | 'intersect' | 'except';
  readonly all: boolean;
  /** Only a union may have more than two. */
  readonly sides: readonly Query[];
}

export type Query = Table | Values | Select | SetOperation;

/** A query in a FROM clause, and the columns by which its results are known there. */
export interface Mention {
  readonly kind: 'mention';
  readonly query: Query;
  readonly columns: readonly Column[];
}

/** A right join is a left join, turned round. */
export interface OuterJoin {
  readonly kind: 'left' | 'full';
  readonly sides: readonly [Product, Product];
  readonly on: readonly Term[];
}

export type Source = Mention | OuterJoin;

/** Commas, inner joins and WHERE are all one thing: the combinations of rows that pass some conditions. */
export interface Product {
  readonly sources: readonly Source[];
  readonly conditions: readonly Term[];
}

function mentionsIn(sources: readonly Source[]): Mention[] {
  return sources.flatMap((source) =>
    source.kind === 'mention' ? source : mentionsIn(source.sides.flatMap((side) => side.sources)),
  );
}

export function columnsOf(sources: readonly Source[]): Set<Column> {
  return new Set(mentionsIn(sources).flatMap(({ columns }) => columns));
}

function readBy({ sources, conditions }: Product): ReadonlySet<Column> {
  const reads = sources.flatMap((source) =>
    source.kind === 'mention'
      ? source.query.outer
      : [columnsIn(source.on), ...source.sides.map(readBy)],
  );
  return union([columnsIn(conditions), ...reads]);
}

/** The columns that a product, and some terms over it, read from outside it. */
export function outerColumns(product: Product, terms: readonly Term[] = []): Set<Column> {
  const own = columnsOf(product.sources);
  return new Set([...readBy(product), ...columnsIn(terms)].filter((column) => !own.has(column)));
}
