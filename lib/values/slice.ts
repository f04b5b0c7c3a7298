import { ValueError } from '../errors.js';
import { quote } from './describe.js';
import { copyIfDate, type Label } from './value.js';

/** Python's `start:stop:step`. */
export class Slice {
  constructor(
    readonly start: Label,
    readonly stop: Label,
    readonly step: number,
  ) {
    if (!Number.isSafeInteger(step) || step === 0) {
      throw new ValueError(`a slice's step must be an integer other than 0, found ${quote(step)}`);
    }
  }
}

/**
 * Python's `start:stop:step`, for `loc` and `iloc`. `null` leaves an end open.
 * @example new sb.Series([1, 2, 3]).iloc(sb.slice(1, null)).toArray() // [2, 3]
 */
export function slice(start: Label = null, stop: Label = null, step: number | null = 1): Slice {
  return new Slice(copyIfDate(start), copyIfDate(stop), step ?? 1);
}

/** Evenly spaced positions. */
export interface Stride {
  readonly start: number;
  readonly step: number;
  readonly count: number;
}

/** The positions among `length` that a slice of positions picks, by Python's rules. */
export function strideOf(
  start: number | null,
  stop: number | null,
  step: number,
  length: number,
): Stride {
  const [lowest, highest] = step > 0 ? [0, length] : [-1, length - 1];
  const place = (at: number): number =>
    Math.min(Math.max(at < 0 ? at + length : at, lowest), highest);
  const first = start === null ? (step > 0 ? lowest : highest) : place(start);
  const end = stop === null ? (step > 0 ? highest : lowest) : place(stop);
  return { start: first, step, count: Math.max(0, Math.ceil((end - first) / step)) };
}
