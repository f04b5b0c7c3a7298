// Functions of a cell and its neighbours. Each takes a run and the `Course` that says who those are.
import type { Params } from '../../engine/stage.js';
import { type DType, FLOAT64, INT64, isNumeric, isTemporal } from '../../types/dtype.js';
import { arithmeticType } from '../../types/promote.js';
import { countsAsFloat } from '../aggregates.js';
import { cast, commonTypeOf } from '../cast.js';
import { type Expr, rowsOf } from '../expr.js';
import type { Frame } from '../frame.js';
import { compare, ifElse, isna, unsupported } from '../functions.js';
import { groupIds, literal, over, retype, whole } from '../primitives.js';
import { pack } from '../runs.js';
import { map } from './map.js';

/** Which cells follow one another: those down a column, down a partition of it, or along a row. */
export interface Course {
  readonly axis: 0 | 1;
  /** Down the columns only: each row's partition, as an int32 below the number of rows. */
  readonly partitions?: Expr;
}

export const DOWN: Course = { axis: 0 };

/** Down the rows that have the same `keys`, which are single columns. Missing is a key like any. */
export function within(keys: readonly Expr[]): Course {
  return keys.length === 0 ? DOWN : { axis: 0, partitions: groupIds(keys) };
}

/**
 * Replaces each run by `fn` of it. The rows and the labels stay. Along the rows, `fn` is given all
 * the columns as one block of their common type.
 */
export function window(frame: Frame, course: Course, fn: (run: Expr) => Expr): Frame {
  const { columns } = frame;
  if (course.axis === 0 || columns.length <= 1) return map(frame, fn);
  const type = commonTypeOf(columns);
  return { ...frame, columns: [fn(pack(columns.map((run) => cast(run, type))))] };
}

/** A native window function. Beside a block, a single column stands for each of its columns. */
export function callWindow(
  fn: string,
  type: DType,
  args: readonly Expr[],
  { axis, partitions }: Course,
  params: Params = {},
): Expr {
  const rows = rowsOf(args[0]);
  const width = Math.max(...args.map((arg) => arg.width));
  const from = args.map((arg) => over(rows, arg, width));
  const way = { across: axis === 1, partitioned: partitions !== undefined };
  const sink = { ...params, ...way, kind: 'window', fn, type: type.storage } as const;
  return whole(sink, type, rows, partitions ? [...from, partitions] : from, width);
}

/** The cell that is `periods` earlier, or later if that is negative; missing where there is none. */
export function shifted(run: Expr, periods: number, course: Course): Expr {
  return periods === 0 ? run : callWindow('shift', run.type, [run], course, { periods });
}

/** For each of `width` cells in a row: how many come before it, or with `backward` after it. */
export function positionIn(
  { rows }: Pick<Frame, 'rows'>,
  course: Course,
  { backward = false, width = 1 } = {},
): Expr {
  return callWindow('position', INT64, [over(rows, literal(true), width)], course, { backward });
}

export interface Fill {
  /** Takes the next cell that is present, instead of the previous one. */
  readonly backward?: boolean;
  /** How far a cell is carried. */
  readonly limit?: number;
}

/** Each missing cell replaced by the nearest one before it that is present. */
export function filled(run: Expr, { backward, limit }: Fill, course: Course): Expr {
  return callWindow('fill', run.type, [run], course, { backward, limit });
}

/**
 * Each missing float64 on the line between its present neighbours, or level with the only one.
 * @param x Each cell's place, as float64. By default they are evenly spaced.
 */
export function interpolated(y: Expr, course: Course, x?: Expr): Expr {
  return callWindow('interpolate', FLOAT64, x ? [y, x] : [y], course);
}

export type Cumulative = 'sum' | 'prod' | 'min' | 'max';

/** The kernels take only the widest numbers. */
function widest(type: DType): DType {
  return type.kind === 'float' ? FLOAT64 : arithmeticType(type);
}

function running(aggregate: Cumulative, run: Expr, course: Course): Expr {
  const { type } = run;
  const chooses = aggregate === 'min' || aggregate === 'max';
  const scan = (cells: Expr): Expr =>
    callWindow('cumulative', cells.type, [cells], course, { aggregate });
  if (isNumeric(type)) {
    return cast(scan(cast(run, widest(type))), chooses ? type : arithmeticType(type));
  }
  if (countsAsFloat(type)) return scan(cast(run, FLOAT64));
  if (chooses && type.kind === 'category' && type.ordered) {
    return retype(running(aggregate, retype(run), course), type);
  }
  const defined = chooses
    ? isTemporal(type) || type.kind === 'str' || type.kind === 'period'
    : aggregate === 'sum' && type.kind === 'timedelta';
  if (!defined) throw unsupported(`cum${aggregate}`, run);
  return scan(run);
}

/**
 * An aggregate of each cell and all before it. A missing cell stays missing; without `skipna`, so
 * do all after it.
 */
export function accumulated(aggregate: Cumulative, run: Expr, course: Course, skipna = true): Expr {
  if (skipna) return running(aggregate, run, course);
  const unbroken = compare('eq', running('sum', isna(run), course), literal(0));
  return running(aggregate, ifElse(unbroken, run, literal(null, run.type)), course);
}
