import { COMMENT_WORDS } from './vocabulary.js';

const POOL_PIECES = 2 ** 19;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'];

/** A seeded sequence of random cells. */
export class Draws {
  #state: number;
  /** Comments and addresses are cut from these. */
  readonly #prose: string;
  readonly #letters: string;

  constructor(seed: number) {
    this.#state = seed;
    this.#prose = this.#pool(COMMENT_WORDS, ' ');
    this.#letters = this.#pool(LETTERS, '');
  }

  /** From `low` to `high`, inclusive. A counter goes through a 32-bit mixer. */
  integer(low: number, high: number): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return low + Math.floor((((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32) * (high - low + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.integer(0, choices.length - 1)];
  }

  distinct<T>(count: number, choices: readonly T[]): T[] {
    const picked = new Set<T>();
    while (picked.size < count) picked.add(this.pick(choices));
    return [...picked];
  }

  comment(shortest: number, longest: number): string {
    return this.#cut(this.#prose, this.integer(shortest, longest)).trim();
  }

  address(): string {
    return this.#cut(this.#letters, this.integer(10, 40));
  }

  #pool(pieces: readonly string[], glue: string): string {
    return Array.from({ length: POOL_PIECES }, () => this.pick(pieces)).join(glue);
  }

  #cut(pool: string, length: number): string {
    const start = this.integer(0, pool.length - length);
    return pool.slice(start, start + length);
  }
}
