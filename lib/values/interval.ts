import { ValueError } from '../errors.js';
import { quote } from './describe.js';

export const BRACKETS = { right: '(]', left: '[)', both: '[]', neither: '()' } as const;

export type Closed = keyof typeof BRACKETS;

/**
 * The numbers between two ends: what `cut` and `qcut` label their bins with.
 * @example String(new sb.Interval(0, 18)) // '(0, 18]'
 */
export class Interval {
  readonly left: number;
  readonly right: number;
  /** Which ends are in it. */
  readonly closed: Closed;

  constructor(left: number, right: number, options?: { closed?: Closed }) {
    const { closed = 'right', ...unknown } = options ?? {};
    if (typeof left !== 'number' || typeof right !== 'number' || !(left <= right))
      throw new ValueError(
        `Interval: expected two numbers in order, found ${quote([left, right])}`,
      );
    if (!Object.hasOwn(BRACKETS, closed) || Object.keys(unknown).length > 0) {
      throw new ValueError(
        `Interval: expected { closed } to be one of ${quote(Object.keys(BRACKETS))}, found ${quote(options)}`,
      );
    }
    [this.left, this.right, this.closed] = [left, right, closed];
    Object.freeze(this);
  }

  get mid(): number {
    return (this.left + this.right) / 2;
  }

  get length(): number {
    return this.right - this.left;
  }

  /** Whether `other` has the same ends, closed on the same sides. */
  eq(other: unknown): boolean {
    return other instanceof Interval && String(this) === String(other);
  }

  ne(other: unknown): boolean {
    return !this.eq(other);
  }

  toString(): string {
    const [open, close] = BRACKETS[this.closed];
    const [left, right] = [this.left, this.right].map((end) =>
      String(end).replace('Infinity', 'inf'),
    );
    return `${open}${left}, ${right}${close}`;
  }

  toJSON(): string {
    return this.toString();
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }
}
