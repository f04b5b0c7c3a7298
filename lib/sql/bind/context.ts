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
    const key = this.#keyOf([form, args]);
    if (!this.#terms.has(key)) this.#terms.set(key, newTerm(form, args, at));
    return this.#terms.get(key) as Term;
  }

  call(fn: string, args: readonly Term[], at: Place): Term {
    return this.term({ kind: 'call', fn }, args, at);
  }

  constant(value: unknown, at: Place): Term {
    return this.term({ kind: 'constant', value }, [], at);
  }

  /** Terms, queries and lists of values go by their identity; other values by their class and text. */
  #keyOf(part: unknown, isValue = false): string {
    if (typeof part === 'string') return JSON.stringify(part);
    if (typeof part !== 'object' || part === null) return String(part);
    if (Array.isArray(part) ? isValue : 'at' in part) {
      if (!this.#ids.has(part)) this.#ids.set(part, this.#ids.size);
      return `#${this.#ids.get(part)}`;
    }
    if (isValue) return `${part.constructor.name}(${part})`;
    const fields = Object.entries(part).map(
      ([name, it]) => `${name}:${this.#keyOf(it, name === 'value')}`,
    );
    return `{${fields}}`;
  }
}
