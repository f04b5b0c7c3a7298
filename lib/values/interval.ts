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

export type AnyInterval = Interval<IntervalEnd>;

/** What ends and points are compared by. */
export function placeOf(point: IntervalEnd): number | bigint {
  return typeof point === 'object' ? point.value : point;
}

function precedes(a: IntervalEnd, b: IntervalEnd, orEqual: boolean): boolean {
  return orEqual ? placeOf(a) <= placeOf(b) : placeOf(a) < placeOf(b);
}

/** Literal types would make an interval of `0 | 18`. */
type Widened<T> = T extends number ? number : T;

/**
 * The numbers, times or durations between two ends: what `cut` and `qcut` label their bins with.
 * @example String(new sb.Interval(0, 18)) // '(0, 18]'
 */
export class Interval<T extends IntervalEnd = number> {
  /** The lower end. */
  readonly left: Widened<T>;
  /** The upper end. */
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

  /** The point half way between the ends. */
  get mid(): Widened<T> {
    const [left, right] = [this.left, this.right] as IntervalEnd[];
    if (typeof left === 'number') return ((left + (right as number)) / 2) as Widened<T>;
    return (left as Timedelta).add((this.length as Timedelta).div(2)) as Widened<T>;
  }

  /** The distance between the ends. */
  get length(): T extends number ? number : Timedelta {
    const [left, right] = [this.left, this.right] as IntervalEnd[];
    return (
      typeof left === 'number'
        ? (right as number) - left
        : new Timedelta((right as Timedelta).value - left.value)
    ) as never;
  }

  /** Whether it holds its left end. */
  get closedLeft(): boolean {
    return this.closed === 'left' || this.closed === 'both';
  }

  /** Whether it holds its right end. */
  get closedRight(): boolean {
    return this.closed === 'right' || this.closed === 'both';
  }

  /** Whether it holds no point. */
  get isEmpty(): boolean {
    return placeOf(this.left) === placeOf(this.right) && this.closed !== 'both';
  }

  /**
   * Whether it holds a point: Python's `point in interval`. It holds none of another kind than its ends.
   * @example new sb.Interval(0, 18).contains(0) // false
   */
  contains(point: Widened<T>): boolean {
    if (Object(point).constructor !== this.left.constructor) return false;
    return (
      precedes(this.left, point, this.closedLeft) && precedes(point, this.right, this.closedRight)
    );
  }

  /**
   * Whether it shares a point with another.
   * @example new sb.Interval(0, 2).overlaps(new sb.Interval(2, 3)) // false
   */
  overlaps(other: AnyInterval): boolean {
    if (!(other instanceof Interval))
      throw new ValueError(`overlaps: expected an Interval, found ${quote(other)}`);
    return (
      precedes(this.left, other.right, this.closedLeft && other.closedRight) &&
      precedes(other.left, this.right, other.closedLeft && this.closedRight)
    );
  }

  /** Whether `other` has the same ends, closed on the same sides. */
  eq(other: unknown): boolean {
    return other instanceof Interval && String(this) === String(other);
  }

  /** The opposite of `eq`. */
  ne(other: unknown): boolean {
    return !this.eq(other);
  }

  /** As pandas prints it. */
  toString(): string {
    const [open, close] = BRACKETS[this.closed];
    const [left, right] = [this.left, this.right].map((end) =>
      String(end).replace('Infinity', 'inf'),
    );
    return `${open}${left}, ${right}${close}`;
  }

  /** The text that stands for it in JSON. */
  toJSON(): string {
    return this.toString();
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }
}
