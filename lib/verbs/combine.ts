// Two whole objects at once: aligning them, and patching one with the other.
import type { Frame } from '../algebra/frame.js';
import { coalesce } from '../algebra/functions.js';
import { literal } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { lengthOf } from '../planner/look.js';
import { type Alignment, alignColumns, alignRows, fillAdded } from './align.js';
import { mapWith } from './broadcast.js';
import { withSameColumns } from './concat.js';
import { fillna } from './missing/fillna.js';
import type { Paired } from './pair.js';
import type { Axis } from './reduce.js';
import { transposed } from './transpose.js';

export interface Align extends Alignment {
  /** By default, both. */
  readonly axis?: Axis;
  readonly fillValue?: unknown;
}

export function* alignFrames(left: Frame, right: Frame, options: Align): Task<[Frame, Frame]> {
  const { axis, fillValue } = options;
  const paired: Paired = axis === 1 ? { left, right } : yield* alignRows(left, right, options);
  const a = fillAdded(paired.left, paired.hasLeft, fillValue);
  const b = fillAdded(paired.right, paired.hasRight, fillValue);
  return axis === 0 ? [a, b] : alignColumns(a, b, options, fillValue);
}

/** As in pandas, `fillValue` here also fills the cells that were missing before. */
export function* alignWithSeries(
  left: Frame,
  series: Frame,
  { fillValue, ...options }: Align,
): Task<[Frame, Frame]> {
  const across = options.axis === 1;
  const [a, b] = yield* alignFrames(left, across ? yield* transposed(series) : series, options);
  const filled = (frame: Frame) =>
    fillna(frame, { shape: 'scalar', values: literal(fillValue) }, 0, { axis: 0 });
  return [yield* filled(a), yield* filled(across ? yield* transposed(b) : b)];
}

/** The union of the rows, and of the columns in order of appearance. Series have one column already. */
export function* united(left: Frame, right: Frame, areSeries: boolean): Task<Paired> {
  const isEmpty = right.rows !== left.rows && (yield* lengthOf(right.rows)) === 0;
  const paired = yield* alignRows(left, right, { join: isEmpty ? 'left' : 'outer' });
  if (areSeries) return paired;
  const [a, b] = withSameColumns([paired.left, paired.right]);
  return { ...paired, left: a, right: b };
}

export function* combineFirst(left: Frame, right: Frame, areSeries: boolean): Task<Frame> {
  const paired = yield* united(left, right, areSeries);
  return mapWith(paired.left, [paired.right], coalesce);
}
