// Filling missing cells from their neighbours.
import type { Frame } from '../algebra/frame.js';
import { ifElse, isna, notna } from '../algebra/functions.js';
import { type Course, type Fill, filled, window } from '../algebra/operators/window.js';

/** Gaps between cells that are present, or those at the ends. */
export type Area = 'inside' | 'outside';

export interface Propagation extends Fill {
  readonly limitArea?: Area;
}

/** `ffill`, and with `backward` `bfill`. */
export function propagate(frame: Frame, options: Propagation, course: Course): Frame {
  const { backward, limitArea } = options;
  return window(frame, course, (run) => {
    const carried = filled(run, options, course);
    if (!limitArea) return carried;
    const beyond = filled(run, { backward: !backward }, course);
    return ifElse((limitArea === 'inside' ? notna : isna)(beyond), carried, run);
  });
}
