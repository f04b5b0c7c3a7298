// Two whole objects at once: aligning them, and patching one with the other.
import type { Frame } from '../algebra/frame.js';
import { coalesce } from '../algebra/functions.js';
import { map } from '../algebra/operators/map.js';
import { literal } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { isMissing } from '../values/value.js';
import { type Alignment, alignColumns, alignRows, fillAdded } from './align.js';
import { mapWith } from './broadcast.js';
import { withSameColumns } from './concat.js';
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
  const [a, b] = axis === 0 ? [left, right] : alignColumns(left, right, options, fillValue);
  if (axis === 1) return [a, b];
  const paired = yield* alignRows(a, b, options);
  return [
    fillAdded(paired.left, paired.hasLeft, fillValue),
    fillAdded(paired.right, paired.hasRight, fillValue),
  ];
}

export function withMissingAs(frame: Frame, value: unknown): Frame {
  return isMissing(value) ? frame : map(frame, (run) => coalesce(run, literal(value)));
}

/** As in pandas, `fillValue` here also fills the cells that were missing before. */
export function* alignWithSeries(
  left: Frame,
  series: Frame,
  { fillValue, ...options }: Align,
): Task<[Frame, Frame]> {
  const across = options.axis === 1;
  const [a, b] = yield* alignFrames(left, across ? yield* transposed(series) : series, options);
  return [withMissingAs(a, fillValue), withMissingAs(across ? yield* transposed(b) : b, fillValue)];
}

/** The union of the rows, and of the columns in order of appearance. Series have one column already. */
export function* united(left: Frame, right: Frame, areSeries: boolean): Task<Paired> {
  const [a, b] = areSeries ? [left, right] : withSameColumns([left, right]);
  return yield* alignRows(a, b);
}

export function* combineFirst(left: Frame, right: Frame, areSeries: boolean): Task<Frame> {
  const paired = yield* united(left, right, areSeries);
  return mapWith(paired.left, [paired.right], coalesce);
}
