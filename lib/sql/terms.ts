// Expressions whose names have been resolved. They have no types yet, and no rows.
import type { DType } from '../types/dtype.js';
import type { Query } from './queries.js';
import type { Place } from './syntax/place.js';

/** What a term may have anywhere within it. */
export const HAS = {
  aggregate: 1,
  window: 2,
  subquery: 4,
  /** A subquery that reads columns from outside itself. */
  correlation: 8,
  /** Something that some cells make an error, so that it must not meet rows that were ruled out. */
  risk: 16,
  /** Arithmetic, which is such a risk for integers. Only CASE promises to keep rows from it. */
  overflow: 32,
} as const;

export interface Ordering {
  readonly term: Term;
  readonly descending: boolean;
  readonly missingFirst: boolean;
}

export interface WindowSpec {
  readonly partition: readonly Term[];
  readonly order: readonly Ordering[];
  /** Each end is in rows from the current one, and may be infinite; or is its first or last peer. */
  readonly frame: readonly [number | 'peer', number | 'peer'];
}

/** Where a type is not one of ours: a date is a time at midnight. */
export type Target = DType | 'date';

export type Form =
  /** Known by its identity. Each mention of a table has columns of its own. */
  | { readonly kind: 'column'; readonly name: string }
  /** `exact` marks a number in the text, which is a decimal until it meets a column. */
  | {
      readonly kind: 'constant';
      readonly value: unknown;
      type?: DType;
      exact?: boolean;
      date?: boolean;
    }
  | { readonly kind: 'call'; readonly fn: string }
  | { readonly kind: 'cast'; readonly to: Target }
  /** With `filtered`, the last of `args` is the condition. With `over`, it is a window function. */
  | {
      readonly kind: 'aggregate';
      readonly fn: string;
      readonly distinct: boolean;
      readonly filtered: boolean;
      readonly over?: WindowSpec;
    }
  /** `test` is `'scalar'`, `'exists'`, or the comparison of `args` that holds for any of its rows. */
  | { readonly kind: 'subquery'; readonly test: string; readonly query: Query };

export type Term<Kind extends Form['kind'] = Form['kind']> = Form & {
  readonly kind: Kind;
  readonly args: readonly Term[];
  readonly at: Place;
  /** All that it reads, also from within subqueries. */
  readonly columns: ReadonlySet<Column>;
  /** Bits of `HAS`. */
  readonly has: number;
  readonly depth: number;
};

export type Column = Term<'column'>;

const NO_COLUMNS: ReadonlySet<Column> = new Set();

export function union(sets: readonly ReadonlySet<Column>[]): ReadonlySet<Column> {
  const some = [...new Set(sets)].filter(({ size }) => size > 0);
  return some.length > 1 ? new Set(some.flatMap((set) => [...set])) : (some[0] ?? NO_COLUMNS);
}

export function columnsIn(terms: readonly Term[]): ReadonlySet<Column> {
  return union(terms.map(({ columns }) => columns));
}

/** A term's arguments, and what its window is made from. */
export function operandsOf(form: Form, args: readonly Term[]): readonly Term[] {
  if (form.kind !== 'aggregate' || !form.over) return args;
  return [...args, ...form.over.partition, ...form.over.order.map(({ term }) => term)];
}

function traitsOf(form: Form): number {
  if (form.kind === 'aggregate') return form.over ? HAS.window : HAS.aggregate;
  if (form.kind === 'subquery') {
    const risk = form.test === 'scalar' ? HAS.risk : 0;
    return HAS.subquery | risk | (form.query.outer.size > 0 ? HAS.correlation : 0);
  }
  if (form.kind !== 'call') return form.kind === 'cast' ? HAS.risk : 0;
  return form.fn === 'strptime' ? HAS.risk : /^[-+*]$/.test(form.fn) ? HAS.overflow : 0;
}

export function newTerm<F extends Form>(
  form: F,
  args: readonly Term[],
  at: Place,
): Term<F['kind']> {
  const operands = operandsOf(form, args);
  const own = columnsIn(operands);
  const columns = form.kind === 'subquery' ? union([own, form.query.outer]) : own;
  const has = operands.reduce((bits, term) => bits | term.has, traitsOf(form));
  const depth = 1 + operands.reduce((most, term) => Math.max(most, term.depth), 0);
  return { ...form, args, at, columns, has, depth } as unknown as Term<F['kind']>;
}

export function newColumn(name: string, at: Place): Column {
  const columns = new Set<Column>();
  const column: Column = { kind: 'column', name, args: [], at, columns, has: 0, depth: 1 };
  columns.add(column);
  return column;
}

export function newCall(fn: string, args: readonly Term[], at = args[0].at): Term {
  return newTerm({ kind: 'call', fn }, args, at);
}

/** Whether it can be computed on any row that has its columns, sooner than was written. */
export function isMovable({ has }: Term): boolean {
  return (has & ~HAS.overflow) === 0;
}

export function isCall(term: Term, fn: string): boolean {
  return term.kind === 'call' && term.fn === fn;
}

/** The operands of nested ANDs, or of nested ORs. */
export function flattened(fn: 'and' | 'or', term: Term): Term[] {
  return isCall(term, fn) ? term.args.flatMap((arg) => flattened(fn, arg)) : [term];
}

/** One or more terms, joined by AND or by OR. */
export function connected(fn: 'and' | 'or', terms: readonly Term[]): Term {
  return terms.length === 1 ? terms[0] : newCall(fn, terms);
}

/** The same term on other columns. It has no subquery and no window. */
export function substituted(term: Term, replacements: Map<Term, Term>): Term {
  if (term.columns.size > 0 && !replacements.has(term) && term.kind !== 'column') {
    const args = term.args.map((arg) => substituted(arg, replacements));
    replacements.set(term, newTerm(term, args, term.at));
  }
  return replacements.get(term) ?? term;
}
