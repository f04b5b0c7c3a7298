// Which rows each window holds: pandas' rules for `center` and `closed`, by count and by time.
import type { Expr } from '../../algebra/expr.js';
import { arithmetic, compare, ifElse, isna, negate } from '../../algebra/functions.js';
import {
  distanceTo,
  EXPANDING,
  type Extent,
  type Windows,
} from '../../algebra/operators/rolling.js';
import { positionIn } from '../../algebra/operators/window.js';
import { literal, retype, rowNumbers } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import { ValueError } from '../../errors.js';
import { isTemporal } from '../../types/dtype.js';
import { NANOSECONDS } from '../../values/time-unit.js';
import type { Timedelta } from '../../values/timedelta.js';
import type { Scene } from './scene.js';

export const CLOSED = ['right', 'left', 'both', 'neither'] as const;

export type Closed = (typeof CLOSED)[number];

export interface WindowShape {
  /** A number of rows, a duration, or for an expanding window nothing. */
  readonly size?: number | Timedelta;
  readonly minPeriods: number;
  readonly center?: boolean;
  readonly closed?: Closed;
}

function endsOf(closed: Closed = 'right'): { left: boolean; right: boolean } {
  const both = closed === 'both';
  return { left: both || closed === 'left', right: both || closed === 'right' };
}

function byCount(size: number, { center, closed }: WindowShape): Extent {
  const { left, right } = endsOf(closed);
  const end = 1 + (center || size === 0 ? Math.floor((size - 1) / 2) : 0);
  return { from: end - size - Number(left), to: end - Number(!right) };
}

/** In ticks. A longer window is cut to this, which int64 holds. */
const FARTHEST = 2n ** 63n - 2n;

function distanceOnClock(clock: Expr, offset: bigint, { rows, course }: Scene): Expr {
  const distances = distanceTo(retype(clock), offset, course);
  return refuseWhere(isna(distances), distances, {
    message:
      'rolling: expected times that are in order and not missing, but the one at position {} is not. Use dropna() and sortIndex() or sortValues() first.',
    culprit: rowNumbers(rows),
  });
}

function byTime(duration: Timedelta, { center, closed }: WindowShape, scene: Scene): Extent {
  const { clock } = scene;
  if (!clock || !isTemporal(clock.type)) {
    throw new ValueError(
      `rolling: expected labels that are times for a window of ${duration}, found ${clock?.type.name ?? 'several levels'}. Name a column of times with { on }, or give a number of rows.`,
    );
  }
  const firstFrom = (offset: bigint): Expr => distanceOnClock(clock, offset, scene);
  const perTick = NANOSECONDS[clock.type.unit] * (center ? 2n : 1n);
  const behind = duration.value / perTick < FARTHEST ? duration.value / perTick : FARTHEST;
  const ahead = center ? behind : 0n;
  // An end that falls between ticks has the nearer one inside, whichever ends are closed.
  const between = duration.value % perTick !== 0n;
  const ends = endsOf(closed);
  const [left, right] = [ends.left || between, ends.right || (between && center)];
  return {
    from: firstFrom(left ? -behind : 1n - behind),
    // Later rows of the same time are not in a window that ends at its own row.
    to: right && !center ? 1 : firstFrom(right ? ahead + 1n : ahead),
  };
}

export function windowsOf(shape: WindowShape, scene: Scene): Windows {
  const { size, minPeriods } = shape;
  const sized = (given: number | Timedelta): Extent =>
    typeof given === 'number' ? byCount(given, shape) : byTime(given, shape, scene);
  return { course: scene.course, extent: size === undefined ? EXPANDING : sized(size), minPeriods };
}

/** The first row of each window, and the row after its last. */
export function boundsOf({ extent, course }: Windows, { rows }: Scene): [Expr, Expr] {
  const least = negate(positionIn({ rows }, course));
  const most = arithmetic('add', positionIn({ rows }, course, { backward: true }), literal(1));
  const bound = (end: number | Expr): Expr => {
    const distance = typeof end === 'number' ? literal(end) : end;
    const above = ifElse(compare('lt', distance, least), least, distance);
    const inside = ifElse(compare('gt', above, most), most, above);
    return arithmetic('add', rowNumbers(rows), inside);
  };
  return [bound(extent.from), bound(extent.to)];
}
