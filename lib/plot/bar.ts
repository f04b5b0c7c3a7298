// Bars, upright or lying down, in the order of the rows.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { arithmetic, compare, ifElse } from '../algebra/functions.js';
import { float, rowNumbers } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { lengthOf } from '../planner/look.js';
import { type Axis, aboveGround, isLog, labelledAxis, measuredAxis, roomOn } from './axes.js';
import { seriesColors } from './colors.js';
import { axisTypeOf, refuseTimes } from './columns.js';
import type { Drawing, Guide, Part } from './drawing.js';
import { extentOf, placesOf } from './measure.js';
import type { Request } from './request.js';
import { pointsOf, type Trace } from './traces.js';

/** The share of a row's room that its bars fill. */
const FILLED = 0.7;

/** Each positive cell stands on those before it, and each negative one hangs from the negative ones. */
function stacked(heights: readonly Expr[]): Trace[] {
  let [above, below] = [float(0), float(0)];
  return heights.map((height, k) => {
    const [rises, falls] = [compare('gt', height, float(0)), compare('lt', height, float(0))];
    const base = k === 0 ? undefined : ifElse(falls, below, above);
    const top = base ? arithmetic('add', base, height) : height;
    [above, below] = [ifElse(rises, top, above), ifElse(falls, top, below)];
    return { top, base };
  });
}

/** Rectangles from the fields `x` and `y` to `x2` and `y2`. */
export function rectangles(x: Axis, y: Axis, color: Guide, style: Part): Part {
  return {
    mark: { type: 'bar', minBandSize: 0, binSpacing: 0, ...style },
    encoding: {
      x: x.channel,
      x2: { field: 'x2' },
      y: y.channel,
      y2: { field: 'y2' },
      color: color.channel,
    },
  };
}

export function* bar(frame: Frame, request: Request): Task<Drawing> {
  refuseTimes(frame, 'a bar', true);
  const [across, up] = request.kind === 'bar' ? (['x', 'y'] as const) : (['y', 'x'] as const);
  const type = axisTypeOf(frame);
  const log = isLog(request, up, type);
  const length = yield* lengthOf(frame.rows);
  const rows = yield* labelledAxis(request, across, frame, length, {
    mostLabels: length > 100 ? 12 : Infinity,
  });
  const series = yield* pointsOf(
    { ...frame, index: [rowNumbers(frame.rows)] },
    length,
    ({ index, columns }) => {
      const heights = columns.map((column) => placesOf(column, log));
      return {
        along: index[0],
        traces: request.stacked ? stacked(heights) : heights.map((top) => ({ top })),
      };
    },
    rows,
    across === 'x' ? request.width : request.height,
  );
  const extent = extentOf(series.flat().map(({ top }) => top));
  const heights = measuredAxis(request, up, type, { extent, grounded: true });

  const lanes = request.stacked ? 1 : series.length;
  const pixel = Math.abs(rows.domain[1] - rows.domain[0]) / roomOn(request, across);
  const half = Math.max(FILLED / lanes, pixel) / 2;
  // As in pandas, a list of colours for one series goes bar by bar.
  const colors = series.length === 1 && Array.isArray(request.color) ? request.color : [];
  const values = series.flatMap((points, k) =>
    points.flatMap(({ along, top, base }) => {
      if (along === null || top === null) return [];
      const middle = along + FILLED * (((k % lanes) + 0.5) / lanes - 0.5);
      return {
        [across]: middle - half,
        [`${across}2`]: middle + half,
        [up]: top,
        [`${up}2`]: aboveGround(base, heights),
        series: k,
        ...(colors.length > 1 && { fill: colors[along % colors.length] }),
      };
    }),
  );
  const [x, y] = across === 'x' ? [rows, heights] : [heights, rows];
  const color =
    colors.length > 1
      ? { channel: { field: 'fill', type: 'nominal', scale: null }, params: [] }
      : seriesColors(request, frame.labels);
  const layer = rectangles(x, y, color, { fillOpacity: request.alpha ?? 1 });
  return { values, layers: [layer], guides: [x, y, color] };
}
