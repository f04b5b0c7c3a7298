import type { Context } from '../bind/context.js';
import type { Query } from '../queries.js';
import { MOST_PARTS } from '../syntax/limits.js';
import type { Term } from '../terms.js';
import { Dates } from './dates.js';
import type { Result } from './relation.js';

/** What the whole of one statement shares while it is turned into operators. */
export class Planning {
  readonly context: Context;
  /** A query that is mentioned more than once has one result. */
  readonly shared = new Map<Query, Result>();
  /** For columns: see `Result.variety`. */
  readonly varieties = new Map<Term, number>();
  readonly dates = new Dates();
  #planned = 0;

  constructor(context: Context) {
    this.context = context;
  }

  /** A correlated CTE is planned for each mention, which could multiply without end. */
  count({ at }: Query): void {
    if (++this.#planned > 4 * MOST_PARTS)
      throw at.error(`a query may have at most ${MOST_PARTS} tables and SELECTs`);
  }

  varietyOf({ columns }: Term): number {
    return [...columns].reduce((product, it) => product * (this.varieties.get(it) ?? Infinity), 1);
  }
}
