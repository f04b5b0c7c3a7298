import { labelKey } from '../values/label-key.js';
import type { Label } from '../values/value.js';

/** Lookups that scan the labels before it pays to hash them. */
const SCANS = 8;

/**
 * Labels as JavaScript values, and where each is. The list only ever grows, so frames that were made
 * by adding columns one at a time share it: each has the first so many.
 */
export class LabelList {
  readonly #values: readonly Label[];
  /** The same array, if it was made here and so may grow. */
  #growing: Label[] | undefined;
  readonly #positions = new Map<unknown, number[]>();
  #hashed = 0;
  #lookups = 0;

  constructor(values: readonly Label[]) {
    this.#values = values;
  }

  at(position: number): Label {
    return this.#values[position];
  }

  /** The first `length`, in an array that will not change. */
  first(length: number): readonly Label[] {
    return this.#growing ? this.#values.slice(0, length) : this.#values;
  }

  /** A list that has the first `length`, and then `more`. */
  append(length: number, more: readonly Label[]): LabelList {
    if (this.#growing?.length === length) {
      for (const label of more) this.#growing.push(label);
      return this;
    }
    const values = this.first(length).concat(more);
    const list = new LabelList(values);
    list.#growing = values;
    return list;
  }

  /** Where a label is among the first `length`, in order. */
  positionsOf(label: unknown, length: number): readonly number[] {
    const scans = this.#hashed === 0 && typeof label === 'string' && this.#lookups++ < SCANS;
    const found = scans ? this.#scan(label) : this.#probe(label);
    return this.#growing ? found.filter((position) => position < length) : found;
  }

  #scan(label: string): number[] {
    const found: number[] = [];
    for (let at = this.#values.indexOf(label); at >= 0; at = this.#values.indexOf(label, at + 1)) {
      found.push(at);
    }
    return found;
  }

  #probe(label: unknown): readonly number[] {
    for (; this.#hashed < this.#values.length; this.#hashed++) {
      const key = labelKey(this.#values[this.#hashed]);
      const same = this.#positions.get(key);
      if (same) same.push(this.#hashed);
      else this.#positions.set(key, [this.#hashed]);
    }
    return this.#positions.get(labelKey(label)) ?? [];
  }
}
