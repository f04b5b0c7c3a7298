// Lines and areas.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { arithmetic, coalesce } from '../algebra/functions.js';
import { float, rowNumbers } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf } from '../planner/look.js';
import { quote } from '../values/describe.js';
import { type Axis, aboveGround, isLog, labelledAxis, measuredAxis } from './axes.js';
import { seriesColors } from './colors.js';
import { axisTypeOf, refuseTimes } from './columns.js';
import type { Drawing, Guide, Part } from './drawing.js';
import { extentOf, extentOfColumn, extentsOf, isMeasurable, placesOf } from './measure.js';
import type { Request } from './request.js';
import { nameText } from './text.js';
import { type Layout, type Point, pointsOf, type Trace } from './traces.js';

/** The axis that the row labels go along, and the frame with each row's place on it as its label. */
function* rowAxis(frame: Frame, length: number, request: Request): Task<[Axis, Frame]> {
  const [level] = frame.index;
  if (frame.index.length > 1 || !isMeasurable(level.type)) {
    const axis = yield* labelledAxis(request, 'x', frame, length, {
      overhang: length > 1 ? 0 : 0.5,
      mostLabels: 12,
    });
    return [axis, { ...frame, index: [rowNumbers(frame.rows)] }];
  }
  const extent = yield* extentOfColumn(level, isLog(request, 'x', level.type));
  const reach = { extent, margin: request.marker ? 0.02 : 0 };
  return [measuredAxis(request, 'x', level.type, reach, nameText(frame.indexNames)), frame];
}

/** Whether each series goes on the pile below zero. */
function* pilesOf({ columns, labels }: Frame): Task<boolean[]> {
  if (columns.length === 1) return [false];
  const extents = yield* extentsOf(columns.map((column) => placesOf(column)));
  const mixed = extents.findIndex(([low, high]) => low < 0 && high > 0);
  if (mixed < 0) return extents.map(([low]) => low < 0);
  throw new ValueError(
    `plot: column ${quote(labels.at(mixed))} has both signs, so it cannot be stacked. Pass { stacked: false }`,
  );
}

function stacked(heights: readonly Expr[], below: readonly boolean[]): Trace[] {
  const piles = new Map<boolean, Expr>();
  return heights.map((height, k) => {
    const base = piles.get(below[k]);
    const top = base ? arithmetic('add', base, height) : height;
    piles.set(below[k], top);
    return { top, base };
  });
}

/** The points of each series, and the axes. As in pandas, an area or a stack takes a missing cell as 0. */
function* traced(source: Frame, request: Request): Task<{ series: Point[][]; x: Axis; y: Axis }> {
  const isArea = request.kind === 'area';
  const isFilled = isArea || request.stacked;
  if (isFilled) refuseTimes(source, isArea ? 'an area' : 'a stack', true);
  const type = axisTypeOf(source);
  const log = isLog(request, 'y', type);
  const length = yield* lengthOf(source.rows);
  const [x, frame] = yield* rowAxis(source, length, request);
  const below = request.stacked ? yield* pilesOf(frame) : undefined;
  const layoutOf = ({ index, columns }: Frame): Layout => {
    const heights = columns.map((it) =>
      isFilled ? coalesce(placesOf(it, log), float(0)) : placesOf(it, log),
    );
    const traces = below ? stacked(heights, below) : heights.map((top) => ({ top }));
    return { along: placesOf(index[0], x.log), traces };
  };
  const series = yield* pointsOf(frame, length, layoutOf, x, request.width);
  const extent = extentOf(series.flat().map(({ top }) => (log ? top || null : top)));
  return { series, x, y: measuredAxis(request, 'y', type, { extent, grounded: isArea }) };
}

/** Lines through the rows in their order. A row that is `dotted` also has a dot. */
export function linesThrough(
  values: Drawing['values'],
  guides: readonly Guide[],
  request: Request,
): Drawing {
  const { linewidth = 1.5, alpha = 1 } = request;
  const [x, y, color] = guides.map(({ channel }) => channel);
  const encoding = { x, y, color };
  const line = {
    type: 'line',
    order: false,
    strokeWidth: linewidth,
    strokeOpacity: alpha,
    strokeJoin: 'round',
  };
  const layers: Part[] = [{ mark: line, encoding }];
  if (values.some(({ dotted }) => dotted)) {
    const mark = {
      type: 'circle',
      size: (request.marker ? 4 + linewidth : 1.5 + linewidth) ** 2,
      opacity: 1,
      fillOpacity: alpha,
    };
    layers.push({ transform: [{ filter: 'datum.dotted' }], mark, encoding });
  }
  return { values, layers, guides };
}

export function* line(frame: Frame, request: Request): Task<Drawing> {
  const { series, x, y } = yield* traced(frame, request);
  const heightOf = (point?: Point): number | null =>
    y.log ? point?.top || null : (point?.top ?? null);
  const values = series.flatMap((points, k) =>
    points.map((point, i) => {
      // A point between two gaps is on no line.
      const isAlone = heightOf(points[i - 1]) === null && heightOf(points[i + 1]) === null;
      const dotted = heightOf(point) !== null && (request.marker || isAlone);
      return { x: point.along, y: heightOf(point), series: k, ...(dotted && { dotted }) };
    }),
  );
  return linesThrough(values, [x, y, seriesColors(request, frame.labels, 'stroke')], request);
}

export function* area(frame: Frame, request: Request): Task<Drawing> {
  const { series, x, y } = yield* traced(frame, request);
  const color = seriesColors(request, frame.labels);
  const bands = series.map((points, k) =>
    points.map(({ along, top, base }) => ({
      x: along,
      y: aboveGround(top, y),
      y2: aboveGround(base, y),
      series: k,
    })),
  );
  // Outlines show the peaks that are thinner than a pixel. A stack is drawn from the top, so as not to hide any.
  const values = (request.stacked ? bands.toReversed() : bands).flat();
  const fillOpacity = request.alpha ?? (request.stacked ? 1 : 0.5);
  const mark = {
    type: 'area',
    orient: 'vertical',
    order: false,
    opacity: 1,
    fillOpacity,
    strokeWidth: 0.75,
    strokeJoin: 'round',
  };
  const encoding = {
    x: x.channel,
    y: y.channel,
    y2: { field: 'y2' },
    fill: color.channel,
    stroke: color.channel,
  };
  return { values, layers: [{ mark, encoding }], guides: [x, y, color] };
}
