import type { Timestamp } from '../../values/timestamp.js';
import type { Query } from '../queries.js';
import { MOST_PARTS } from '../syntax/limits.js';
import type { Place } from '../syntax/place.js';
import type { Statement } from '../syntax/statement.js';
import { type Column, type Form, newTerm, type Term } from '../terms.js';
import { folded } from './constants.js';

/** What the whole of one statement shares while its names are resolved. */
export class Context {
  readonly statement: Statement;
  readonly parameters: readonly unknown[];
  readonly now: Timestamp;
  /** The columns that anything reads. */
  readonly used = new Set<Column>();
  /** How often each query is mentioned. Only a CTE or a table can be more than once. */
  readonly mentions = new Map<Query, number>();
  /** The highest `$n` so far. */
  parametersRead = 0;
  readonly #terms = new Map<string, Term>();
  readonly #ids = new Map<object, number>();
  #parts = 0;

  constructor(statement: Statement, parameters: readonly unknown[], now: Timestamp) {
    this.statement = statement;
    this.parameters = parameters;
    this.now = now;
  }

  countPart(at: Place): void {
    if (++this.#parts > MOST_PARTS)
      throw at.error(`a query may have at most ${MOST_PARTS} tables and SELECTs`);
  }

  /** Terms that say the same are one object: that is how GROUP BY knows its keys in the SELECT list. */
  term(form: Form, args: readonly Term[], at: Place): Term {
    const constant = at.blame(() => folded(form, args));
    if (constant) return this.term(constant, [], at);
    const key = JSON.stringify([form, args], (_, value) => this.#identify(value));
    if (!this.#terms.has(key)) this.#terms.set(key, newTerm(form, args, at));
    return this.#terms.get(key) as Term;
  }

  call(fn: string, args: readonly Term[], at: Place): Term {
    return this.term({ kind: 'call', fn }, args, at);
  }

  constant(value: unknown, at: Place): Term {
    return this.term({ kind: 'constant', value }, [], at);
  }

  /** Terms and queries go by their identity, and constants by their class and their text. */
  #identify(value: unknown): unknown {
    if (typeof value === 'bigint' || typeof value === 'number') return `${value}`;
    if (typeof value === 'string') return `'${value}`;
    if (typeof value !== 'object' || value === null) return value;
    if ('at' in value && !Array.isArray(value)) {
      if (!this.#ids.has(value)) this.#ids.set(value, this.#ids.size);
      return this.#ids.get(value);
    }
    const { value: held } = value as { value?: unknown };
    if (typeof held !== 'object' || held === null) return value;
    return { ...value, value: [held.constructor.name, String(held)] };
  }
}
