// No dtype is a date: its cells are times at midnight. So what is a date is known from the terms.
import type { Query } from '../queries.js';
import type { Term } from '../terms.js';

/** The functions that give one of their arguments, as it is. */
const CHOICES = ['coalesce', 'ifnull', 'greatest', 'least'];
/** The same, of their first argument. */
const PICKS = 'nullif min max any_value lag lead first_value last_value nth_value'.split(' ');

/** NULL, or text in quotes: it takes the type of what is beside it. */
const isUntyped = (term: Term): boolean =>
  term.kind === 'constant' && !term.type && (term.value === null || typeof term.value === 'string');

/** The terms that a term's value is chosen from. */
function originsOf(term: Term<'call' | 'aggregate'>): readonly Term[] {
  const { fn, args } = term;
  if (fn === 'case') return args.filter((_, k) => k % 2 === 1 || k === args.length - 1);
  if (CHOICES.includes(fn)) return args;
  if (fn === 'lag' || fn === 'lead') return args.filter((_, k) => k !== 1);
  return PICKS.includes(fn) ? args.slice(0, 1) : [];
}

export class Dates {
  /** Columns and sums are noted as they are lowered, for they depend on types. */
  readonly #known = new Map<Term, boolean>();

  note(term: Term, isDate: boolean): void {
    this.#known.set(term, isDate);
  }

  /** Whether terms that have been lowered are dates, when they are put together. */
  are(terms: readonly Term[]): boolean {
    const typed = terms.filter((term) => !isUntyped(term));
    return typed.length > 0 && typed.every((term) => this.#is(term));
  }

  areGivenBy(query: Query, place: number): boolean {
    const termsOf = (part: Query): readonly (Term | undefined)[] => {
      if (part.kind === 'table') return [undefined];
      if (part.kind === 'select') return [part.outputs[place]];
      return part.kind === 'values'
        ? part.rows.map((row) => row[place])
        : part.sides.flatMap(termsOf);
    };
    const terms = termsOf(query);
    return terms.every((term) => term !== undefined) && this.are(terms);
  }

  #is(term: Term): boolean {
    if (!this.#known.has(term)) this.note(term, this.#judge(term));
    return this.#known.get(term) as boolean;
  }

  #judge(term: Term): boolean {
    switch (term.kind) {
      case 'constant':
        return term.date === true;
      case 'cast':
        return term.to === 'date';
      case 'subquery':
        return term.test === 'scalar' && this.areGivenBy(term.query, 0);
      case 'column':
        return false;
      default:
        return this.are(originsOf(term));
    }
  }
}
