// Histograms, with the same bins for every column.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { allOf, compare, ifElse } from '../algebra/functions.js';
import { groupby } from '../algebra/operators/groupby.js';
import { float, fromValues, literal } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { FLOAT64, INT64 } from '../types/dtype.js';
import { searchsorted } from '../verbs/sort.js';
import { aboveGround, measuredAxis } from './axes.js';
import { rectangles } from './bar.js';
import { seriesColors } from './colors.js';
import { axisTypeOf, refuseTimes } from './columns.js';
import type { Drawing } from './drawing.js';
import { extentOf, extentsOf, isPoint, placesOf, readNumbers, spaced } from './measure.js';
import type { Request } from './request.js';

export function* edgesFor(frame: Frame, { bins = 10, range }: Request): Task<readonly number[]> {
  const places = frame.columns.map((column) => placesOf(column));
  if (typeof bins !== 'number') return bins;
  const [low, high] = range ?? extentOf((yield* extentsOf(places)).flat());
  if (low > high) return spaced([0, 1], bins + 1);
  const room = isPoint([low, high]) ? Math.max(0.5, 1e-9 * Math.abs(low)) : 0;
  return spaced([low - room, high + room], bins + 1);
}

/** As in NumPy, a bin has its left edge, and the last has both. */
function* countsIn(places: Expr, edges: readonly number[]): Task<number[]> {
  const [first, last] = [edges[0], edges[edges.length - 1]].map(float);
  const inside = allOf([compare('ge', places, first), compare('le', places, last)]);
  const bins = yield* searchsorted(fromValues(edges.slice(1, -1), FLOAT64), places, 'right');
  const { keys, aggregate } = groupby([ifElse(inside, bins, literal(null))]);
  const [found, sizes] = yield* readNumbers([keys[0], aggregate('count', [places])]);
  const counts = new Array<number>(edges.length - 1).fill(0);
  for (const [i, bin] of found.entries()) if (bin !== null) counts[bin] = sizes[i];
  return counts;
}

const sum = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);

function heightsOf(
  counts: readonly number[],
  edges: readonly number[],
  total: number,
  request: Request,
): number[] {
  const { density, cumulative } = request;
  let passed = 0;
  return counts.map((count, i) => {
    passed += count;
    if (cumulative) return density ? passed / (total || 1) : passed;
    return density && count > 0 ? count / total / (edges[i + 1] - edges[i]) : count;
  });
}

export function* hist(frame: Frame, request: Request): Task<Drawing> {
  const { stacked, density, bins, range } = request;
  if (range || Array.isArray(bins)) refuseTimes(frame, 'a histogram with range or edges');
  const type = axisTypeOf(frame);
  const edges = request.panel?.edges ?? (yield* edgesFor(frame, request));
  const counts: number[][] = [];
  for (const column of frame.columns) counts.push(yield* countsIn(placesOf(column), edges));

  const piles = edges.map(() => 0);
  const everything = sum(counts.map(sum));
  const bars = counts.flatMap((own, series) =>
    heightsOf(own, edges, stacked ? everything : sum(own), request).flatMap((height, i) => {
      const base = piles[i];
      if (stacked) piles[i] += height;
      return height > 0 ? { i, top: base + height, base, series } : [];
    }),
  );
  const x = measuredAxis(request, 'x', type, {
    extent: extentOf(edges.filter((it) => !request.logx || it > 0)),
  });
  const reach = { extent: extentOf(bars.map(({ top }) => top)), grounded: true };
  const y = measuredAxis(
    request,
    'y',
    density ? FLOAT64 : INT64,
    reach,
    density ? 'Density' : 'Frequency',
  );
  const values = bars.map(({ i, top, base, series }) => ({
    x: aboveGround(edges[i], x),
    x2: aboveGround(edges[i + 1], x),
    y: top,
    y2: aboveGround(base, y),
    series,
  }));
  const color = seriesColors(request, frame.labels);
  const style = {
    fillOpacity: request.alpha ?? (stacked || counts.length === 1 ? 1 : 0.6),
    ...(8 * edges.length < request.width && { stroke: 'white', strokeWidth: 0.5 }),
  };
  return { values, layers: [rectangles(x, y, color, style)], guides: [x, y, color] };
}
