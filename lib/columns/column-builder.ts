// Finds a column's type and encodes its cells in the one pass that reads them.
import type { Column } from '../engine/addon.js';
import { importColumn } from '../engine/local.js';
import { BOOL, type DType, FLOAT64, INT64, STR } from '../types/dtype.js';
import { typeOfValues } from '../types/infer.js';
import { isTypedArray } from '../values/value.js';
import { chunksOf, encodeColumn, plainText } from './encode.js';
import { borrowFloats, returnFloats } from './scratch.js';
import { TextCodes } from './text-codes.js';

export interface Built {
  readonly column: Column;
  readonly type: DType;
}

/** How cells are held so far. The first three are for the usual columns, of one kind of value. */
const [NUMBERS, FLAGS, CODES, VALUES, NOTHING] = [0, 1, 2, 3, 4];
const FORMS: Readonly<Record<string, number>> = { number: NUMBERS, boolean: FLAGS, string: CODES };

/** Text with more distinct values than this, or than one in eight, gets no dictionary. */
const MOST_ENTRIES = 2 ** 16;
/** Nor does text whose first so many cells all differ. */
const TRIAL = 1024;

const NO_CELLS = new Float64Array(0);
const NO_ENTRIES = new TextCodes();

function allSafeIntegers(numbers: Float64Array): boolean {
  for (let i = 0; i < numbers.length; i++) {
    const value = numbers[i];
    // NaN passes both tests.
    if (value > Math.floor(value) || Math.abs(value) > Number.MAX_SAFE_INTEGER) return false;
  }
  return true;
}

/** A column of a known length, whose cells are set once each, in any order. The rest are missing. */
export class ColumnBuilder {
  /** With no instance alive, a full collection drops their hidden class and the code compiled for it. */
  static readonly specimen = new ColumnBuilder(0);

  readonly #length: number;
  #form = NOTHING;
  /** Numbers, flags or codes, and NaN where missing. The addon converts them. */
  #cells = NO_CELLS;
  /** Whether a number was given as NaN, which makes the column floats. */
  #sawNaN = false;
  #entries = NO_ENTRIES;
  #values: unknown[] = [];

  constructor(length: number) {
    this.#length = length;
  }

  set(i: number, value: unknown): void {
    if (!this.setIfUsual(i, value)) this.#setOther(i, value);
  }

  /** `set`, unless the value is of a new kind. It is small, so that loops inline it. */
  setIfUsual(i: number, value: unknown): boolean {
    if (this.#form === VALUES) {
      this.#values[i] = value;
    } else if (typeof value === 'number') {
      if (this.#form !== NUMBERS || Number.isNaN(value)) return false;
      this.#cells[i] = value;
    } else if (typeof value === 'string') {
      const code = this.#form === CODES ? this.#entries.find(value) : -1;
      if (code < 0) return false;
      this.#cells[i] = code;
    } else if (typeof value === 'boolean' && this.#form === FLAGS) {
      this.#cells[i] = value ? 1 : 0;
    } else {
      return value === null || value === undefined;
    }
    return true;
  }

  #setOther(i: number, value: unknown): void {
    if (this.#form === NOTHING) {
      this.#form = FORMS[typeof value] ?? VALUES;
      if (this.#form === VALUES) this.#values = new Array(this.#length);
      else this.#cells = borrowFloats(this.#length);
      if (this.#form === CODES) this.#entries = new TextCodes();
      this.set(i, value);
    } else if (this.#form === NUMBERS && Number.isNaN(value)) {
      this.#sawNaN = true;
    } else if (this.#form === CODES && typeof value === 'string' && this.#hasRoomForEntry(i)) {
      this.#cells[i] = this.#entries.add(value);
    } else {
      this.#values = this.values();
      this.#form = VALUES;
      this.#values[i] = value;
    }
  }

  #hasRoomForEntry(i: number): boolean {
    const { size } = this.#entries;
    return size < MOST_ENTRIES && size < this.#length / 8 && !(size === TRIAL && i === TRIAL);
  }

  /** The cells so far, as they were given. */
  values(): unknown[] {
    if (this.#form === VALUES) return this.#values;
    const entries = this.#form === FLAGS ? [false, true] : this.#entries.texts;
    const values = new Array<unknown>(this.#length).fill(this.#sawNaN ? Number.NaN : null);
    this.#cells.forEach((cell, i) => {
      if (!Number.isNaN(cell)) values[i] = this.#form === NUMBERS ? cell : entries[cell];
    });
    return values;
  }

  /** Called once, and last. */
  finish(): Built {
    const built = this.#build();
    returnFloats(this.#cells);
    return built;
  }

  #build(): Built {
    const cells = this.#cells;
    const { length } = cells;
    if (this.#form === CODES) {
      // One chunk, so that there is one dictionary.
      const dictionary = plainText(this.#entries.texts);
      return {
        type: STR,
        column: importColumn('str', [{ length, values: cells, floats: true, dictionary }]),
      };
    }
    if (this.#form === VALUES || this.#form === NOTHING) {
      const values = this.values();
      const type = typeOfValues(values);
      return { type, column: encodeColumn(values, type) };
    }
    const type =
      this.#form === FLAGS ? BOOL : this.#sawNaN || !allSafeIntegers(cells) ? FLOAT64 : INT64;
    const chunks = chunksOf(length, 1, (first, count) => ({
      length: count,
      values: cells.subarray(first, first + count),
      floats: true,
    }));
    return { type, column: importColumn(type.storage, chunks) };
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
