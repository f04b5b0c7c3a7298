import { decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { arithmetic, compare, ifElse } from '../../algebra/functions.js';
import { withOffset } from '../../algebra/offsets.js';
import type { Task } from '../../engine/task.js';
import { DTypeError } from '../../errors.js';
import { isTemporal } from '../../types/dtype.js';
import { offsetOf } from '../../values/frequencies/frequency-text.js';
import type { BaseOffset } from '../../values/frequencies/offset.js';
import { periodUnit } from '../../values/frequencies/period-unit.js';
import { requireFrequency } from './regularity.js';

function* stepFor(labels: Expr, freq: unknown): Task<BaseOffset> {
  if (freq === 'infer') return yield* requireFrequency('shift', labels);
  return labels.type.kind === 'period' ? periodUnit(freq).offset : offsetOf(freq);
}

/** The same cells, under row labels that are `count` times `freq` later. `'infer'` is their own. */
export function* shiftLabels(frame: Frame, count: number, freq: unknown): Task<Frame> {
  const labels = decategorize(frame.index[0]);
  const { type } = labels;
  if (frame.index.length > 1 || !(isTemporal(type) || type.kind === 'period')) {
    const found = frame.index.length > 1 ? 'several levels' : type.name;
    throw new DTypeError(
      `shift: expected labels that are times, durations or periods, found ${found}`,
    );
  }
  const step = yield* stepFor(labels, freq);
  return count === 0 ? frame : { ...frame, index: [withOffset(labels, step.mul(count))] };
}

export function snapLabels(axis: Frame, offset: BaseOffset): Frame {
  const [times] = axis.index;
  if (axis.index.length > 1 || times.type.kind !== 'datetime')
    throw new DTypeError('snap: expected one level of times');
  if (offset.step.kind === 'hours') throw new DTypeError('snap: cannot snap to business hours');
  if (offset.step.kind !== 'anchored') return axis;
  const [before, after] = [-1, 0].map((n) => withOffset(times, offset.withCount(n)));
  const isEarly = compare('lt', arithmetic('sub', times, before), arithmetic('sub', after, times));
  return { ...axis, index: [ifElse(isEarly, before, after)] };
}
