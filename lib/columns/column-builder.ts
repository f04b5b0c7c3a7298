// Finds a column's type and encodes its cells in the one pass that reads them.
import type { Buffers, Column } from '../engine/addon.js';
import { importColumn } from '../engine/local.js';
import { BOOL, type DType, FLOAT64, INT64, STR } from '../types/dtype.js';
import { typeOfValues } from '../types/infer.js';
import { isTypedArray } from '../values/value.js';
import { bitAt } from './bitmap.js';
import { chunksOf, encodeColumn, plainText } from './encode.js';
import { viewAs } from './typed-arrays.js';

export interface Built {
  readonly column: Column;
  readonly type: DType;
}

/** How cells are held so far. The first three are for the usual columns, of one kind of value. */
const [NUMBERS, FLAGS, CODES, VALUES, NOTHING] = [0, 1, 2, 3, 4];

/** Text with more distinct values than this, or than one in eight, gets no dictionary. */
const MOST_ENTRIES = 2 ** 16;
/** Nor does text whose first so many cells all differ. */
const TRIAL = 1024;

const NO_FLOATS = new Float64Array(0);
const NO_CODES = new Int32Array(0);
const NO_BITS = new Uint8Array(0);

function allSafeIntegers(numbers: Float64Array): boolean {
  for (let i = 0; i < numbers.length; i++) {
    const value = numbers[i];
    if (!Number.isSafeInteger(value) && !Number.isNaN(value)) return false;
  }
  return true;
}

/** Overwrites floats that are safe integers, or NaN where missing, with their int64. */
function intoIntegers(floats: Float64Array): Buffers {
  const { length } = floats;
  const halves = viewAs('int32', floats);
  const validity = new Uint8Array(Math.ceil(length / 8)).fill(0xff);
  for (let i = 0; i < length; i++) {
    const value = floats[i];
    if (Number.isNaN(value)) validity[i >>> 3] &= ~(1 << (i & 7));
    halves[2 * i] = value;
    halves[2 * i + 1] = Math.floor(value * 2 ** -32);
  }
  return { length, values: halves, validity };
}

/** A column of a known length, whose cells are set once each, in any order. The rest are missing. */
export class ColumnBuilder {
  readonly #length: number;
  #form = NOTHING;
  /** NaN where missing; `#sawNaN` says if one was given as such, which makes the column floats. */
  #numbers = NO_FLOATS;
  #sawNaN = false;
  #codes = NO_CODES;
  #flags = NO_BITS;
  #validity = NO_BITS;
  readonly #entries = new Map<string, number>();
  #values: unknown[] = [];

  constructor(length: number) {
    this.#length = length;
  }

  /** Kept small, so that it is inlined into the loops that call it. */
  set(i: number, value: unknown): void {
    const form = this.#form;
    if (form === NUMBERS && typeof value === 'number' && !Number.isNaN(value)) {
      this.#numbers[i] = value;
    } else if (form === CODES && typeof value === 'string') {
      const code = this.#entries.get(value);
      if (code === undefined) this.#addEntry(i, value);
      else this.#codes[i] = code;
      this.#validity[i >>> 3] |= 1 << (i & 7);
    } else if (form === FLAGS && typeof value === 'boolean') {
      this.#flags[i >>> 3] |= (value ? 1 : 0) << (i & 7);
      this.#validity[i >>> 3] |= 1 << (i & 7);
    } else if (value !== null && value !== undefined) {
      this.#setOther(i, value);
    }
  }

  #setOther(i: number, value: unknown): void {
    if (this.#form === NOTHING) {
      this.#begin(value);
      this.set(i, value);
    } else if (this.#form === NUMBERS && Number.isNaN(value)) {
      this.#sawNaN = true;
    } else {
      this.#holdAsValues();
      this.#values[i] = value;
    }
  }

  #addEntry(i: number, text: string): void {
    const { size } = this.#entries;
    const allNew = size === TRIAL && i === TRIAL;
    if (size < MOST_ENTRIES && size < this.#length / 8 && !allNew) {
      this.#entries.set(text, size);
      this.#codes[i] = size;
    } else {
      this.#holdAsValues();
      this.#values[i] = text;
    }
  }

  #begin(value: unknown): void {
    const length = this.#length;
    const bitmap = (): Uint8Array<ArrayBuffer> => new Uint8Array(Math.ceil(length / 8));
    if (typeof value === 'number') {
      [this.#form, this.#numbers] = [NUMBERS, new Float64Array(length).fill(Number.NaN)];
    } else if (typeof value === 'string') {
      [this.#form, this.#codes, this.#validity] = [CODES, new Int32Array(length), bitmap()];
    } else if (typeof value === 'boolean') {
      [this.#form, this.#flags, this.#validity] = [FLAGS, bitmap(), bitmap()];
    } else {
      [this.#form, this.#values] = [VALUES, new Array(length)];
    }
  }

  #holdAsValues(): void {
    this.#values = this.values();
    this.#form = VALUES;
  }

  /** The cells so far, as they were given. */
  values(): unknown[] {
    if (this.#form === VALUES) return this.#values;
    const entries = [...this.#entries.keys()];
    const gap = this.#sawNaN ? Number.NaN : null;
    const values = new Array<unknown>(this.#length);
    for (let i = 0; i < values.length; i++) {
      if (this.#form === NUMBERS)
        values[i] = Number.isNaN(this.#numbers[i]) ? gap : this.#numbers[i];
      else if (!bitAt(this.#validity, i)) values[i] = null;
      else values[i] = this.#form === CODES ? entries[this.#codes[i]] : bitAt(this.#flags, i);
    }
    return values;
  }

  /** Called once, and last. */
  finish(): Built {
    const length = this.#length;
    const validity = this.#validity;
    switch (this.#form) {
      case NUMBERS: {
        const numbers = this.#numbers;
        if (this.#sawNaN || !allSafeIntegers(numbers))
          return { type: FLOAT64, column: encodeColumn(numbers, FLOAT64) };
        const chunks = chunksOf(length, 1, (first, count) =>
          intoIntegers(numbers.subarray(first, first + count)),
        );
        return { type: INT64, column: importColumn('int64', chunks) };
      }
      case FLAGS: {
        const values = this.#flags;
        const chunks = chunksOf(length, 1, (bitOffset, count) => ({
          length: count,
          values,
          validity,
          bitOffset,
        }));
        return { type: BOOL, column: importColumn('bool', chunks) };
      }
      case CODES: {
        // One chunk, so that there is one dictionary.
        const dictionary = plainText([...this.#entries.keys()]);
        return {
          type: STR,
          column: importColumn('str', [{ length, values: this.#codes, validity, dictionary }]),
        };
      }
      default: {
        const values = this.values();
        const type = typeOfValues(values);
        return { type, column: encodeColumn(values, type) };
      }
    }
  }
}

/** A copy of some values, as the type that holds them all. */
export function buildColumn(values: ArrayLike<unknown>): Built {
  if (isTypedArray(values)) {
    const type = typeOfValues(values);
    return { type, column: encodeColumn(values, type) };
  }
  const builder = new ColumnBuilder(values.length);
  for (let i = 0; i < values.length; i++) builder.set(i, values[i]);
  return builder.finish();
}
