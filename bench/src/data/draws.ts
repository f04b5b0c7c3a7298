import type { DataSet } from './data-set.js';

export const SHARED_PREFIX = 'warehouse/europe-west/customers/accounts/active/';

/**
 * Writes DuckDB expressions for random cells of row `i`. Each is a hash of the row number, so the
 * files do not depend on the thread count. The last four methods are all that the sets differ in.
 */
export class Draws {
  readonly #friendly: boolean;
  #stream: number;

  constructor(set: DataSet['name'], seed: number) {
    this.#friendly = set === 'friendly';
    this.#stream = seed * 1000;
  }

  /** 53 random bits. */
  bits(): string {
    this.#stream++;
    return `(hash(i + ${this.#stream} * 4294967296) >> 11)::BIGINT`;
  }

  /** From 0 to `n` - 1. */
  integer(n: number): string {
    return `(${this.bits()} % ${n})`;
  }

  /** Strictly between 0 and 1. */
  unit(): string {
    return `((${this.bits()} + 0.5::DOUBLE) / ${2 ** 53})`;
  }

  /** From 0 to 100, with six decimals. */
  amount(): string {
    return `round(100 * ${this.unit()}, 6)`;
  }

  pick(choices: readonly (string | number)[], position = this.integer(choices.length)): string {
    const literals = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : choice));
    return `[${literals}][1 + ${position}]`;
  }

  /** Which of `n` keys a row has: uniform, or by Zipf's law with key 0 the commonest. */
  rank(n: number): string {
    return this.#friendly ? this.integer(n) : `(floor(pow(${n + 1}, ${this.unit()}))::BIGINT - 1)`;
  }

  /** As it is, or scattered over 63 bits. */
  integerKey(id: string): string {
    return this.#friendly ? id : `(hash((${id})::BIGINT) >> 1)::BIGINT`;
  }

  /** As it is, or behind a long prefix. */
  textKey(text: string): string {
    return this.#friendly ? text : `('${SHARED_PREFIX}' || ${text})`;
  }

  /** As it is, or missing in 3% of rows. Cells that share a `percentile` go missing together. */
  patchy(cell: string, percentile = this.integer(100)): string {
    return this.#friendly ? cell : `CASE WHEN ${percentile} >= 3 THEN ${cell} END`;
  }
}
