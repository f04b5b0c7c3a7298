// From a frame to a Vega-Lite specification.
import type { Frame } from '../algebra/frame.js';
import { maskSlice } from '../algebra/operators/mask.js';
import type { Task } from '../engine/task.js';
import { collect } from '../planner/look.js';
import { bar } from './bar.js';
import { box } from './box.js';
import { seriesOf } from './columns.js';
import { type ChartSpec, type Drawing, specFrom } from './drawing.js';
import { hist } from './hist.js';
import { kde } from './kde.js';
import { area, line } from './line.js';
import { pie } from './pie.js';
import type { Kind, Request } from './request.js';
import { scatter } from './scatter.js';
import { subplots } from './subplots.js';

const KINDS: Record<Kind, (frame: Frame, request: Request) => Task<Drawing>> = {
  line,
  area,
  bar,
  barh: bar,
  scatter,
  hist,
  box,
  kde,
  pie,
};

const FEW_ROWS = 100_000;

/** A chart takes several passes. If the rows are few, the plan that gives them is run only once. */
function* heldIfSmall(frame: Frame): Task<Frame> {
  if ((frame.rows.length ?? 0) > FEW_ROWS) return frame;
  const [head] = yield* collect([maskSlice(frame, 0, FEW_ROWS + 1)]);
  return (head.rows.length as number) > FEW_ROWS ? frame : head;
}

/** @param frame What `plotted` made. */
export function* specOf(frame: Frame, request: Request): Task<ChartSpec> {
  const series = request.kind === 'scatter' ? frame : yield* seriesOf(frame, request);
  const [held, draw] = [yield* heldIfSmall(series), KINDS[request.kind]];
  if (request.subplots) return yield* subplots(held, request, draw);
  return specFrom(yield* draw(held, request), request);
}
