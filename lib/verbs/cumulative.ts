import { summable } from '../algebra/aggregates.js';
import { cast } from '../algebra/cast.js';
import { type Frame, seriesOver } from '../algebra/frame.js';
import { asNumbers } from '../algebra/functions.js';
import {
  accumulated,
  type Course,
  type Cumulative,
  positionIn,
  window,
} from '../algebra/operators/window.js';

/** `cumsum`, `cumprod`, `cummin` and `cummax`. */
export function cumulate(
  frame: Frame,
  aggregate: Cumulative,
  course: Course,
  skipna = true,
): Frame {
  const cells = course.axis === 1 ? { ...frame, columns: summable(frame.columns) } : frame;
  return window(cells, course, (run) => {
    const result = accumulated(aggregate, asNumbers(run), course, skipna);
    return run.type.kind === 'object' ? cast(result, run.type) : result;
  });
}

/** A Series that numbers the rows of each partition from 0, or down to 0. */
export function cumcount(frame: Frame, course: Course, ascending = true): Frame {
  return seriesOver(frame, positionIn(frame, course, { backward: !ascending }));
}
