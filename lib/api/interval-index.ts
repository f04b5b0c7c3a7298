// Labels that are intervals. They are `object` cells, and the members are on Index itself, as those of times are.
import { decategorize } from '../algebra/cast.js';
import { indexFrame } from '../algebra/frame.js';
import { fromValues } from '../algebra/primitives.js';
import { DTypeError, ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import { OBJECT } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import type { Frequency } from '../values/frequencies/frequency-text.js';
import {
  type AnyInterval,
  type Closed,
  Interval,
  type IntervalEnd,
  placeOf,
} from '../values/interval.js';
import { Timedelta } from '../values/timedelta.js';
import { isMissing, isPlainObject, type Label } from '../values/value.js';
import { disjointOrder } from '../verbs/intervals.js';
import type { IndexLike } from './construct.js';
import { dateRange, timedeltaRange } from './frequencies/ranges.js';
import { Index } from './index-class.js';
import { wrap } from './labelled.js';
import { mixin } from './mixin.js';
import { aCount, anything, oneOf, orAbsent, parseOptions, withFirst } from './options.js';
import { RangeIndex } from './range-index.js';
import { Series } from './series.js';

export interface IntervalOptions {
  /** Which ends are in each interval. By default `'right'`, or as the given ones are. */
  closed?: Closed;
  name?: Label;
}

export interface IntervalRangeOptions extends IntervalOptions {
  start?: IntervalEnd | null;
  end?: IntervalEnd | null;
  periods?: number | null;
  /** The length of each. By default 1, or a day. */
  freq?: number | Frequency | null;
}

type Cell = AnyInterval | null;

const OPTIONS = { closed: oneOf(['right', 'left', 'both', 'neither']), name: anything<Label>() };

/** An Index's labels, if they are all intervals or missing. */
export function intervalsIn(value: unknown): Cell[] | undefined {
  const levels = value instanceof Index ? value.frame.index : [];
  if (levels.length !== 1 || decategorize(levels[0]).type.kind !== 'object') return undefined;
  const labels: unknown[] = (value as Index).toArray();
  return labels.every((it) => it === null || it instanceof Interval) ? labels : undefined;
}

function intervalsOf(value: unknown): Cell[] {
  const intervals = intervalsIn(value);
  if (intervals) return intervals;
  throw new DTypeError('expected labels that are all intervals');
}

function between(
  lefts: readonly unknown[],
  rights: readonly unknown[],
  options: unknown,
): IntervalIndex {
  const { closed, name } = parseOptions('IntervalIndex', options, OPTIONS);
  if (lefts.length !== rights.length)
    throw new ValueError(
      `IntervalIndex: expected ${lefts.length} right ends, found ${rights.length}`,
    );
  const cells = lefts.map((left, i) =>
    isMissing(left) && isMissing(rights[i])
      ? null
      : new Interval(left as number, rights[i] as number, { closed }),
  );
  return wrap(IntervalIndex, Recipe.of(indexFrame([fromValues(cells, OBJECT)], [name ?? null])));
}

/**
 * Intervals that are closed on the same sides. `loc`, `getLoc` and `getIndexer` find the one that holds a point.
 * @example new sb.Series(['lo', 'hi'], { index: sb.IntervalIndex.fromBreaks([0, 5, 9]) }).loc(7) // 'hi'
 */
export class IntervalIndex extends Index {
  /** The left end of each. */
  declare readonly left: Index;
  /** The right end of each. */
  declare readonly right: Index;
  /** The middle of each. */
  declare readonly mid: Index;
  /** The length of each: pandas' `length`, which here is their number. */
  declare readonly lengths: Index;
  /** Which ends are in each. */
  declare readonly closed: Closed;
  /** Whether some two share a point. */
  declare readonly isOverlapping: boolean;
  /** Whether they are in order, one way or the other, and no two share a point. */
  declare readonly isNonOverlappingMonotonic: boolean;
  /** Whether each holds a point. */
  declare contains: (point: IntervalEnd) => boolean[];
  /** Whether each shares a point with an interval. */
  declare overlaps: (other: AnyInterval) => boolean[];
  /** The same ends, closed on other sides. */
  declare setClosed: (closed: Closed) => IntervalIndex;
  /** The two ends of each. */
  declare toTuples: () => ([IntervalEnd, IntervalEnd] | null)[];

  /** Any Index of intervals is one, unless it is categorical. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return (
      value instanceof Index && value.dtype === 'object' && !!intervalsIn(value)?.some(Boolean)
    );
  }

  constructor(data: readonly Cell[] | IndexLike, options?: IntervalOptions) {
    const { closed, name } = parseOptions('IntervalIndex', options, OPTIONS);
    const given = new Index(data as IndexLike);
    const cells = intervalsOf(given);
    const sides = new Set(cells.flatMap((cell) => cell?.closed ?? []));
    if (!closed && sides.size > 1)
      throw new ValueError(
        `IntervalIndex: expected intervals that are closed alike, found ${quote([...sides])}`,
      );
    const [lefts, rights] = [cells.map((it) => it?.left), cells.map((it) => it?.right)];
    super(between(lefts, rights, { closed: closed ?? [...sides][0], name: name ?? given.name }));
  }

  /**
   * From each edge to the next.
   * @example sb.IntervalIndex.fromBreaks([0, 1, 3]).toArray().map(String) // ['(0, 1]', '(1, 3]']
   */
  static fromBreaks(breaks: IndexLike, options?: IntervalOptions): IntervalIndex {
    const edges = new Index(breaks).toArray();
    return between(edges.slice(0, -1), edges.slice(1), options);
  }

  /**
   * From the left ends and the right ends.
   * @example sb.IntervalIndex.fromArrays([0, 5], [2, 9]).mid.toArray() // [1, 7]
   */
  static fromArrays(left: IndexLike, right: IndexLike, options?: IntervalOptions): IntervalIndex {
    return between(new Index(left).toArray(), new Index(right).toArray(), options);
  }

  /**
   * From the two ends of each.
   * @example sb.IntervalIndex.fromTuples([[0, 2], [1, 3]]).isOverlapping // true
   */
  static fromTuples(
    pairs: readonly (readonly Label[] | null)[],
    options?: IntervalOptions,
  ): IntervalIndex {
    if (!Array.isArray(pairs) || pairs.some((pair) => pair !== null && pair?.length !== 2))
      throw new ValueError(`fromTuples: expected a list of pairs, found ${quote(pairs)}`);
    const ends = (k: number): Label[] => pairs.map((pair) => pair?.[k] ?? null);
    return IntervalIndex.fromArrays(ends(0), ends(1), options);
  }
}

function each(self: Index, part: (interval: AnyInterval) => Label): Index {
  return new Index(intervalsOf(self).map((it) => it && part(it)));
}

mixin(Index as { prototype: Index } as { prototype: IntervalIndex }, {
  get left() {
    return each(this, ({ left }) => left);
  },
  get right() {
    return each(this, ({ right }) => right);
  },
  get mid() {
    return each(this, ({ mid }) => mid);
  },
  get lengths() {
    return each(this, ({ length }) => length);
  },
  get closed() {
    return intervalsOf(this).find(Boolean)?.closed ?? 'right';
  },
  get isOverlapping() {
    return !disjointOrder(intervalsOf(this));
  },
  get isNonOverlappingMonotonic() {
    const cells = intervalsOf(this) as AnyInterval[];
    const precedes = (a: AnyInterval, b: AnyInterval): boolean =>
      placeOf(a.right) <= placeOf(b.left) && !a.overlaps(b);
    const isChain = (list: AnyInterval[]) =>
      list.every((it, i) => i === 0 || precedes(list[i - 1], it));
    return cells.every(Boolean) && (isChain(cells) || isChain(cells.toReversed()));
  },
  contains(point: IntervalEnd) {
    return intervalsOf(this).map((it) => it?.contains(point) ?? false);
  },
  overlaps(other: AnyInterval) {
    return intervalsOf(this).map((it) => it?.overlaps(other) ?? false);
  },
  setClosed(closed: Closed) {
    return new IntervalIndex(this, { closed });
  },
  toTuples() {
    return intervalsOf(this).map((it) => it && [it.left, it.right]);
  },
});

interface Span<End, Step> {
  start?: End;
  end?: End;
  periods?: number;
  freq?: Step;
}

function numberBreaks({ start, end, periods, freq }: Span<number, number>): Series {
  const step = freq ?? ((end as number) - (start as number)) / (periods as number);
  // A quotient such as 0.3 / 0.1 falls just short of a whole number.
  const count = periods ?? Math.floor(((end as number) - (start as number)) / step + 1e-9);
  if (!(step > 0 || count === 0) || !Number.isSafeInteger(count))
    throw new ValueError('intervalRange: expected numbers, and a freq above 0');
  const first = start ?? (end as number) - count * step;
  const breaks = new Series(new RangeIndex(Math.max(0, count) + 1)).mul(step).add(first);
  return freq === undefined ? breaks.setIloc(-1, end) : breaks;
}

/**
 * Intervals end to end, from three of `start`, `end`, `periods` and `freq`. The ends may be numbers, times or durations.
 * @example sb.intervalRange(0, 6, { freq: 3 }).toArray().map(String) // ['(0, 3]', '(3, 6]']
 */
export function intervalRange(options: IntervalRangeOptions): IntervalIndex;
export function intervalRange(start: IntervalEnd, options: IntervalRangeOptions): IntervalIndex;
export function intervalRange(
  start: IntervalEnd | null,
  end: IntervalEnd | null,
  options?: IntervalRangeOptions,
): IntervalIndex;
export function intervalRange(first: unknown, second?: unknown, third?: unknown): IntervalIndex {
  const given = isPlainObject(first)
    ? first
    : withFirst('start', first, withFirst('end', second, third));
  const { closed, name, ...span } = parseOptions('intervalRange', given, {
    ...OPTIONS,
    start: orAbsent(anything()),
    end: orAbsent(anything()),
    periods: orAbsent(aCount()),
    freq: orAbsent(anything()),
  });
  const known = span.start ?? span.end;
  if ([span.start, span.end, span.periods].includes(undefined))
    span.freq ??= typeof known === 'number' ? 1 : 'D';
  if (Object.values(span).filter((it) => it !== undefined).length !== 3)
    throw new ValueError('intervalRange: expected three of start, end, periods and freq');
  const periods = span.periods === undefined ? undefined : span.periods + 1;
  const times = { ...(span as Span<string, string>), periods };
  const breaks =
    typeof known === 'number'
      ? numberBreaks(span as Span<number, number>)
      : known instanceof Timedelta
        ? timedeltaRange(times)
        : dateRange(times);
  return IntervalIndex.fromBreaks(breaks, { closed, name });
}
