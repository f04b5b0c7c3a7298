// Slices of labels, which include both ends.
import { cast } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { allOf, compare, ifElse } from '../algebra/functions.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { literal, over, rowNumbers } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { DTypeError, KeyError, ValueError } from '../errors.js';
import { lengthOf, read, readScalar } from '../planner/look.js';
import { quote } from '../values/describe.js';
import { type Slice, slice } from '../values/slice.js';
import { NANOSECONDS } from '../values/time-unit.js';
import { Timedelta } from '../values/timedelta.js';
import { isMissing, type Label } from '../values/value.js';
import { labelPast, parsedLabel, spanAmong } from './date-labels.js';
import { hasLabel, partsOf } from './find-labels.js';
import { isMonotonic, ordinal, precedes } from './label-facts.js';
import { between, type Places, rowsAt } from './selection.js';

export type Side = 'left' | 'right';

/** One end of a range of labels. */
interface Bound {
  readonly value: Expr;
  /** Whether `value` is just past the range, as the end of a partial date is. */
  readonly open: boolean;
}

/** The bound that a label gives on its low side or its high one. */
function boundOf(level: Expr, label: unknown, high: boolean): Bound {
  const past = high ? labelPast(level.type, label) : undefined;
  const value = literal(past ?? parsedLabel(level.type, label));
  const isCategory = level.type.kind === 'category';
  return { value: isCategory ? ordinal(cast(value, level.type)) : value, open: past !== undefined };
}

function* countOf(condition: Expr): Task<number> {
  const count = reductionOf(rowsOf(condition)).aggregate('sum', [condition]);
  return (yield* readScalar(count)) as number;
}

/** How many rows come before a side of a label, among levels that are in order. */
function* rankOf(
  levels: readonly Expr[],
  parts: readonly unknown[],
  side: Side,
  increasing: boolean,
): Task<number> {
  const high = (side === 'right') === increasing;
  const bounds = parts.map((part, k) => boundOf(levels[k], part, high && k === parts.length - 1));
  const [cells, values] = [levels.map(ordinal), bounds.map(({ value }) => value)];
  if (
    levels.some(({ type }) => type.kind === 'category') &&
    (yield* read(values)).flat().includes(null)
  ) {
    throw new KeyError(`cannot slice at ${quote(parts)}: it is not one of the categories`);
  }
  const below = precedes(cells, values, high && !bounds.at(-1)?.open ? 'le' : 'lt');
  const count = yield* countOf(below);
  return increasing ? count : (yield* lengthOf(rowsOf(levels[0]))) - count;
}

function* boundInRange(level: Expr<'range'>, label: number, side: Side): Task<number> {
  const exact = (label - level.start) / level.step;
  const position = side === 'left' ? Math.ceil(exact) : Math.floor(exact) + 1;
  return Math.max(0, Math.min(position, yield* lengthOf(rowsOf(level))));
}

/** Among labels in no order, a bound must be there, and its duplicates together. */
function* boundInDisorder(level: Expr, label: unknown, side: Side): Task<number> {
  const rows = rowsOf(level);
  const position = ifElse(hasLabel(level, label), rowNumbers(rows), literal(null));
  const { aggregate } = reductionOf(rows);
  const found = yield* read(
    (['count', 'min', 'max'] as const).map((fn) => aggregate(fn, [position])),
  );
  const [count, first, last] = found.flat() as number[];
  if (count > 0 && last - first + 1 === count) return side === 'left' ? first : last + 1;
  const reason = count === 0 ? 'it is not there' : 'its duplicates are apart';
  throw new KeyError(
    `cannot slice at ${quote(label)}: ${reason}, and the labels are not sorted. Use sortIndex first`,
  );
}

/** The position of one end of a slice of labels: its first row, or one past its last. */
export function* sliceBound(index: readonly Expr[], label: unknown, side: Side): Task<number> {
  const parts = partsOf(label, index.length);
  const levels = index.slice(0, parts.length);
  const [level] = levels;
  if (
    index.length === 1 &&
    level.op === 'range' &&
    typeof label === 'number' &&
    !isMissing(label)
  ) {
    return yield* boundInRange(level, label, side);
  }
  if ((yield* lengthOf(rowsOf(level))) === 0) return 0;
  try {
    if (yield* isMonotonic(levels, 'increasing')) return yield* rankOf(levels, parts, side, true);
    if (index.length === 1) {
      const decreasing = yield* isMonotonic(levels, 'decreasing');
      return yield* decreasing
        ? rankOf(levels, parts, side, false)
        : boundInDisorder(level, label, side);
    }
  } catch (error) {
    if (!(error instanceof DTypeError)) throw error;
    const types = levels.map(({ type }) => type.name).join(' and ');
    throw new DTypeError(`cannot slice labels of ${types} at ${quote(label)}`);
  }
  throw new KeyError(
    `cannot slice at ${quote(label)}: the labels are not sorted. Use sortIndex first`,
  );
}

/** Whether each label is from `start` to `stop`, wherever it stands. */
export function isBetween(level: Expr, start: unknown, stop: unknown): Expr {
  const cells = ordinal(level);
  const tests = [over(rowsOf(level), literal(true))];
  if (start !== null) tests.push(compare('ge', cells, boundOf(level, start, false).value));
  if (stop !== null) {
    const { value, open } = boundOf(level, stop, true);
    tests.push(compare(open ? 'lt' : 'le', cells, value));
  }
  return allOf(tests);
}

/** The positions that a slice of labels comes to. */
function* sliceOfPositions(index: readonly Expr[], { start, stop, step }: Slice): Task<Places> {
  const [low, high] = step > 0 ? [start, stop] : [stop, start];
  const first = low === null ? null : yield* sliceBound(index, low, 'left');
  const end = high === null ? null : yield* sliceBound(index, high, 'right');
  if (step > 0) return between(first, end, step);
  return end === 0 ? between(0, 0) : between(end && end - 1, first ? first - 1 : null, step);
}

/** The first instant that a label covers, or the last. */
function edgeOf({ type }: Expr, label: unknown, last: boolean): unknown {
  const span = spanAmong(type, label);
  if (!span || !last || type.kind !== 'datetime') return label;
  return span.next.sub(new Timedelta(NANOSECONDS[type.unit]));
}

/** Among times that are not ascending, dates in text are a condition on each label. */
export function* placesOfSlice(index: readonly Expr[], key: Slice): Task<Places> {
  const [level] = index;
  const ends = [key.start, key.stop].filter((end) => end !== null);
  const dated = index.length === 1 && ends.some((end) => spanAmong(level.type, end));
  if (!dated || key.step !== 1 || (yield* isMonotonic(index, 'increasing'))) {
    return yield* sliceOfPositions(index, key);
  }
  for (const [side, end] of [key.start, key.stop].entries()) {
    if (end === null || (yield* countOf(hasLabel(level, edgeOf(level, end, side === 1)))) > 0)
      continue;
    throw new KeyError(
      `cannot slice at ${quote(end)}: it is not there, and the times are not ascending. Use sortIndex first`,
    );
  }
  return { by: 'mask', predicate: isBetween(level, key.start, key.stop) };
}

/** The rows from one label to another, among sorted labels. A partial date is its first instant. */
export function* truncated(axis: Frame, before: Label, after: Label): Task<Frame> {
  const { index } = axis;
  const increasing = yield* isMonotonic(index, 'increasing');
  if (!increasing && !(yield* isMonotonic(index, 'decreasing'))) {
    throw new ValueError('truncate: the labels are not sorted. Use sortIndex first');
  }
  const [low, high] = [before, after].map((end) => parsedLabel(index[0].type, end) as Label);
  const [first, last] = [low, high].map((end) => literal(partsOf(end, index.length)[0]));
  if (yield* readScalar(compare('gt', first, last))) {
    throw new ValueError(`truncate: ${quote(after)} must not come before ${quote(before)}`);
  }
  return yield* rowsAt(
    axis,
    yield* sliceOfPositions(index, increasing ? slice(low, high) : slice(high, low)),
  );
}
