// Cells as places along an axis: float64, with times and durations in milliseconds.
import { cast, decategorize } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { allOf, arithmetic, compare, ifElse, math } from '../algebra/functions.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { edgesOf } from '../algebra/periods.js';
import { float, literal, retype } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { read } from '../planner/look.js';
import { type DType, FLOAT64, INT32, isQuantity, isTemporal } from '../types/dtype.js';
import { ticksPerSecond } from '../values/time-unit.js';
import { toWhole } from '../verbs/maths.js';

/** The least and the greatest of some places. With none, the first is greater than the second. */
export type Extent = readonly [number, number];

/** Whether cells have distances between them. Others are only names. */
export function isMeasurable(type: DType): boolean {
  return (isQuantity(type) && type.kind !== 'bool') || isTemporal(type) || type.kind === 'period';
}

function millisecondsOf(times: Expr, perSecond: number): Expr {
  const ticks = cast(retype(times), FLOAT64);
  return perSecond > 1000
    ? arithmetic('div', ticks, float(perSecond / 1000))
    : arithmetic('mul', ticks, float(1000 / perSecond));
}

/** Missing where a cell cannot be drawn: it is infinite or, on a `log` axis, not positive. */
export function placesOf(column: Expr, log = false): Expr {
  const cells = decategorize(column);
  const { type } = cells;
  if (type.kind === 'period') return placesOf(edgesOf(cells, 'start'));
  if (isTemporal(type)) return millisecondsOf(cells, ticksPerSecond(type.unit));
  const places = cast(cells, FLOAT64);
  if (!log && type.kind !== 'float' && type.kind !== 'object') return places;
  const inside = [
    compare('gt', places, float(log ? 0 : -Infinity)),
    compare('lt', places, float(Infinity)),
  ];
  return ifElse(allOf(inside), places, literal(null));
}

/** Of each of some places over the same rows, in one pass. */
export function* extentsOf(places: readonly Expr[]): Task<Extent[]> {
  const { aggregate } = reductionOf(rowsOf(places[0]));
  const ends = yield* readNumbers(
    places.flatMap((it) => [aggregate('min', [it]), aggregate('max', [it])]),
  );
  return places.map((_, k) => [ends[2 * k][0] ?? Infinity, ends[2 * k + 1][0] ?? -Infinity]);
}

/** Times are all drawn, so only the first and the last need be made into places. */
export function* extentOfColumn(column: Expr, log: boolean): Task<Extent> {
  if (!isTemporal(column.type)) return (yield* extentsOf([placesOf(column, log)]))[0];
  const { aggregate } = reductionOf(rowsOf(column));
  const ends = [aggregate('min', [column]), aggregate('max', [column])];
  return extentOf((yield* readNumbers(ends.map((end) => placesOf(end)))).flat());
}

export function extentOf(places: Iterable<number | null | undefined>): Extent {
  let [low, high] = [Infinity, -Infinity];
  for (const place of places)
    if (Number.isFinite(place ?? NaN))
      [low, high] = [Math.min(low, place as number), Math.max(high, place as number)];
  return [low, high];
}

/** The least length that an axis can be cut into ticks and pixels at. */
export const SHORTEST = 1e-300;

/** Whether the ends differ by no more than rounding, so that they are drawn as one value. */
export function isPoint([low, high]: Extent, log = false): boolean {
  return log ? high / low < 1 + 1e-12 : high - low < Math.max(1e-15 * Math.abs(low), SHORTEST);
}

/** `read`, for columns that are known to be of numbers. Only those that may be missing are `null`. */
export function readNumbers(columns: readonly Expr[]): Task<number[][]> {
  return read(columns) as Task<number[][]>;
}

/**
 * Which of `count` equal parts of an axis each place is in, from 1. Places beyond its ends are in
 * part 0 and in part `count + 1`.
 */
export function bucketsOf(places: Expr, domain: Extent, count: number, log = false): Expr {
  const [from, to] = log ? domain.map(Math.log) : domain;
  const offset = arithmetic('sub', log ? math('log', places) : places, float(from));
  const part = arithmetic('add', arithmetic('mul', offset, float(count / (to - from))), float(1));
  const [first, last] = [float(0), float(count + 1)];
  const within = ifElse(
    compare('lt', part, first),
    first,
    ifElse(compare('gt', part, last), last, part),
  );
  return cast(toWhole('floor', within), INT32);
}

/** NumPy's `linspace`. */
export function spaced([low, high]: Extent, count: number): number[] {
  const step = (high - low) / (count - 1);
  return Array.from({ length: count }, (_, i) => low + i * step)
    .with(0, low)
    .with(-1, high);
}
