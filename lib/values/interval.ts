import { ValueError } from '../errors.js';
import { quote } from './describe.js';
import { Timedelta } from './timedelta.js';
import { Timestamp } from './timestamp.js';

export const BRACKETS = { right: '(]', left: '[)', both: '[]', neither: '()' } as const;

export type Closed = keyof typeof BRACKETS;

export type IntervalEnd = number | Timestamp | Timedelta;

function areInOrder(left: unknown, right: unknown): boolean {
  if (left instanceof Timestamp)
    return right instanceof Timestamp && left.tz === right.tz && left.le(right);
  if (left instanceof Timedelta) return right instanceof Timedelta && left.le(right);
  return typeof left === 'number' && typeof right === 'number' && left <= right;
}

/** Literal types would make an interval of `0 | 18`. */
type Widened<T> = T extends number ? number : T;

/**
 * The numbers, times or durations between two ends: what `cut` and `qcut` label their bins with.
 * @example String(new sb.Interval(0, 18)) // '(0, 18]'
 */
export class Interval<T extends IntervalEnd = number> {
  readonly left: Widened<T>;
  readonly right: Widened<T>;
  /** Which ends are in it. */
  readonly closed: Closed;

  constructor(left: T, right: T, options?: { closed?: Closed }) {
    const { closed = 'right', ...unknown } = options ?? {};
    if (!areInOrder(left, right))
      throw new ValueError(
        `Interval: expected two numbers, times of one zone or durations in order, found ${quote([left, right])}`,
      );
    if (!Object.hasOwn(BRACKETS, closed) || Object.keys(unknown).length > 0) {
      throw new ValueError(
        `Interval: expected { closed } to be one of ${quote(Object.keys(BRACKETS))}, found ${quote(options)}`,
      );
    }
    [this.left, this.right, this.closed] = [left as Widened<T>, right as Widened<T>, closed];
    Object.freeze(this);
  }

  get mid(): Widened<T> {
    const [left, right] = [this.left, this.right] as IntervalEnd[];
    if (typeof left === 'number') return ((left + (right as number)) / 2) as Widened<T>;
    return (left as Timedelta).add((this.length as Timedelta).div(2)) as Widened<T>;
  }

  get length(): T extends number ? number : Timedelta {
    const [left, right] = [this.left, this.right] as IntervalEnd[];
    return (
      typeof left === 'number'
        ? (right as number) - left
        : new Timedelta((right as Timedelta).value - left.value)
    ) as never;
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
