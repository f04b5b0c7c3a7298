// Filling gaps from the cells on both sides.
import { countsAsFloat } from '../../algebra/aggregates.js';
import { cast } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import {
  allOf,
  arithmetic,
  compare,
  ifElse,
  isna,
  logical,
  not,
  notna,
  unsupported,
} from '../../algebra/functions.js';
import { eachRun } from '../../algebra/operators/map.js';
import { sortOrder } from '../../algebra/operators/sort-by.js';
import { type Course, DOWN, filled, interpolated, window } from '../../algebra/operators/window.js';
import { call, gather, literal, retype, zip } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { FLOAT64, INT64, isNumber, isTemporal } from '../../types/dtype.js';
import { fractionType } from '../../types/promote.js';
import type { Area } from '../fill.js';
import { alongColumns } from '../transpose.js';
import { type Substitution, substitute } from './substitute.js';

export const METHODS = ['linear', 'index', 'values', 'time', 'slinear', 'zero', 'nearest'] as const;
export const DIRECTIONS = ['forward', 'backward', 'both'] as const;

export interface Interpolating extends Course {
  /** `linear` takes the cells to be evenly spaced; the others go by the labels. SciPy's three fill only inside. */
  readonly method: (typeof METHODS)[number];
  /** How far a cell reaches into a gap, in the directions that it does. */
  readonly limit?: number;
  readonly limitDirection: (typeof DIRECTIONS)[number];
  readonly limitArea?: Area;
}

function onLines(cells: Expr, course: Course, x?: Expr): Expr {
  const { type } = cells;
  if (!isTemporal(type))
    return cast(interpolated(cast(cells, FLOAT64), course, x), fractionType(type));
  const ticks = interpolated(cast(retype(cells), FLOAT64), course, x);
  return retype(cast(call('floor', FLOAT64, [ticks]), INT64), type);
}

/** SciPy's methods, from the cells on both sides of a gap at places `x`. */
function between(method: Interpolating['method'], cells: Expr, course: Course, x: Expr): Expr {
  const sides = (run: Expr): Expr[] =>
    [false, true].map((backward) => filled(run, { backward }, course));
  const [before, after] = sides(cells);
  const [from, to] = sides(ifElse(isna(cells), literal(null), x));
  const isLate = compare('gt', arithmetic('sub', x, from), arithmetic('sub', to, x));
  const value =
    method === 'slinear'
      ? onLines(cells, course, x)
      : method === 'zero'
        ? before
        : ifElse(isLate, after, before);
  return ifElse(allOf([notna(before), notna(after)]), value, literal(null));
}

/** The missing cells that are to be filled. */
function reached(run: Expr, options: Interpolating): Expr {
  const { limit, limitDirection, limitArea } = options;
  const follows = (backward: boolean, reach?: number): Expr =>
    notna(
      filled(ifElse(isna(run), literal(null), literal(true)), { backward, limit: reach }, options),
    );
  const near =
    limitDirection === 'both'
      ? logical('or', follows(false, limit), follows(true, limit))
      : follows(limitDirection === 'backward', limit);
  if (!limitArea) return allOf([isna(run), near]);
  const inside = allOf([follows(false), follows(true)]);
  return allOf([isna(run), near, limitArea === 'inside' ? inside : not(inside)]);
}

function labelsAsNumbers({ index }: Frame, method: string): Expr {
  const [labels] = index;
  const { type } = labels;
  if (index.length > 1 || !(isTemporal(type) || (isNumber(type) && method !== 'time'))) {
    throw new ValueError(
      `interpolate: expected labels that are ${method === 'time' ? 'times' : 'numbers or times'} for method '${method}', found ${index.length > 1 ? 'several levels' : type.name}`,
    );
  }
  const message = "interpolate: expected no missing labels. Drop them, or use method 'linear'.";
  return refuseWhere(isna(labels), retype(labels), { message, culprit: retype(labels) });
}

/** The labels need not be in order: a cell's neighbours are those nearest by label. */
function byLabels(frame: Frame, { method, partitions }: Interpolating): (run: Expr) => Expr {
  const x = labelsAsNumbers(frame, method);
  const order = sortOrder(frame.rows, [{ key: x }]);
  const back = zip(frame.rows, sortOrder(rowsOf(order), [{ key: order }]));
  const sorted = cast(gather(x, order), FLOAT64);
  const course = { ...DOWN, partitions: partitions && gather(partitions, order) };
  const estimate = (cells: Expr): Expr =>
    ['slinear', 'zero', 'nearest'].includes(method)
      ? between(method, cells, course, sorted)
      : onLines(cells, course, sorted);
  return (run) => gather(estimate(gather(run, order)), back);
}

export function* interpolate(frame: Frame, options: Interpolating): Task<Frame> {
  const { method, axis } = options;
  if (axis === 1 && method !== 'linear')
    return yield* alongColumns(frame, (flipped) => interpolate(flipped, { ...options, axis: 0 }));
  const cells = window(frame, { axis }, (run) => run);
  const estimate =
    method === 'linear' ? (run: Expr) => onLines(run, options) : byLabels(frame, options);
  const plans = eachRun(cells, (run): Substitution[] => {
    if (run.type.kind === 'bool') return [];
    if (![isNumber, isTemporal, countsAsFloat].some((test) => test(run.type)))
      throw unsupported('interpolate', run);
    return [{ where: reached(run, options), value: estimate(run) }];
  });
  return yield* substitute(cells, plans);
}
