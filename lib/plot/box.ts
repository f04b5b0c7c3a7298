// Box plots: the quartiles, whiskers to the last values within reach of them, and the values beyond.
import type { Expr } from '../algebra/expr.js';
import { type Frame, labelsFrame, seriesOver } from '../algebra/frame.js';
import { allOf, compare, ifElse, logical } from '../algebra/functions.js';
import { filter } from '../algebra/operators/filter.js';
import { groupby } from '../algebra/operators/groupby.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { float, literal } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { type Axis, aboveGround, isLog, labelledAxis, measuredAxis } from './axes.js';
import { PALETTE } from './colors.js';
import { axisTypeOf } from './columns.js';
import type { Drawing, Part } from './drawing.js';
import { bucketsOf, type Extent, extentOf, extentsOf, placesOf, readNumbers } from './measure.js';
import type { Request } from './request.js';

const HALF_WIDTH = 0.25;

/** The values beyond the fences: the least and the greatest in each pixel. */
function* outliersOf(series: Frame, [low, high]: Extent, y: Axis, pixels: number): Task<number[]> {
  const [places] = series.columns;
  const beyond = logical(
    'or',
    compare('lt', places, float(low)),
    compare('gt', places, float(high)),
  );
  const outliers = placesOf(filter(series, beyond).columns[0], y.log);
  const { aggregate } = groupby([bucketsOf(outliers, y.domain, pixels, y.log)]);
  const ends = yield* readNumbers([aggregate('min', [outliers]), aggregate('max', [outliers])]);
  return [...new Set(ends.flat())].filter((it) => it !== null).sort((a, b) => a - b);
}

/** The rows that draw the box at position `x`. */
function* boxAt(x: number, series: Frame, y: Axis, request: Request): Task<Drawing['values']> {
  const [places] = series.columns;
  const { aggregate } = reductionOf(series.rows);
  const quantile = (q: number): Expr =>
    aggregate('quantile', [places], { q, interpolation: 'linear' });
  const [q1, median, q3] = (yield* readNumbers([0.25, 0.5, 0.75].map(quantile))).flat();
  if (median === null) return [];
  const reach = (request.whis ?? 1.5) * (q3 - q1);
  const fences = [q1 - reach, q3 + reach] as const;
  const within = allOf([
    compare('ge', places, float(fences[0])),
    compare('le', places, float(fences[1])),
  ]);
  const [[low, high]] = yield* extentsOf([ifElse(within, places, literal(null))]);
  const outliers = yield* outliersOf(series, fences, y, request.height);
  const heights = { q1, median, q3, low: Math.min(low, q1), high: Math.max(high, q3) };
  const shown = Object.entries(heights).map(([name, height]) => [name, aboveGround(height, y)]);
  return [{ x, ...Object.fromEntries(shown) }, ...outliers.map((outlier) => ({ x, outlier }))];
}

export function* box(frame: Frame, request: Request): Task<Drawing> {
  const type = axisTypeOf(frame);
  const drawable = frame.columns.map((column) => placesOf(column, isLog(request, 'y', type)));
  const y = measuredAxis(request, 'y', type, {
    extent: extentOf((yield* extentsOf(drawable)).flat()),
  });
  const places = frame.columns.map((column) => placesOf(column));
  const labelled = yield* labelledAxis(request, 'x', labelsFrame(frame.labels), places.length);
  const values: Drawing['values'] = [];
  for (const [k, column] of places.entries())
    values.push(...(yield* boxAt(k, seriesOver(frame, column), y, request)));

  const [color] = (request.color as readonly string[] | undefined) ?? PALETTE;
  /** A mark from one field to another, that reaches `half` to each side. */
  const part = (mark: Part, from: string, to: string | undefined, half: number): Part => ({
    transform: [
      { filter: `isValid(datum.${from})` },
      { calculate: `datum.x - ${half}`, as: 'left' },
      { calculate: `datum.x + ${half}`, as: 'right' },
    ],
    mark: { strokeWidth: 1.25, stroke: color, ...mark },
    encoding: {
      x: { ...labelled.channel, field: 'left' },
      y: { ...y.channel, field: from },
      ...(half > 0 && { x2: { field: 'right' } }),
      ...(to && { y2: { field: to } }),
    },
  });
  const rule = { type: 'rule' };
  const layers = [
    part(rule, 'low', 'q1', 0),
    part(rule, 'q3', 'high', 0),
    part(rule, 'low', undefined, HALF_WIDTH / 2),
    part(rule, 'high', undefined, HALF_WIDTH / 2),
    part({ type: 'rect', fill: color, fillOpacity: 0.15 }, 'q1', 'q3', HALF_WIDTH),
    part({ ...rule, strokeWidth: 2.5 }, 'median', undefined, HALF_WIDTH),
    part({ type: 'point', stroke: '#444', strokeWidth: 1, opacity: 1 }, 'outlier', undefined, 0),
  ];
  return { values, layers, guides: [labelled, y] };
}
