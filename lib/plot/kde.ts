// Gaussian kernel density estimates, as SciPy's `gaussian_kde` makes them.
import { type Expr, rowsOf } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { groupby } from '../algebra/operators/groupby.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { FLOAT64 } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { measuredAxis } from './axes.js';
import { seriesColors } from './colors.js';
import { refuseTimes } from './columns.js';
import type { Drawing } from './drawing.js';
import { linesThrough } from './line.js';
import { bucketsOf, extentOf, placesOf, readNumbers, spaced } from './measure.js';
import type { Request } from './request.js';

/** Values this close are taken as one, at their mean. That moves the curve by under 0.01%. */
const CELLS_PER_BANDWIDTH = 32;
const MOST_CELLS = 2 ** 16;
/** In bandwidths. Further from its value, a kernel adds nothing that a float could hold beside 1. */
const REACH = 9;

const FACTORS = {
  scott: (count: number) => count ** -0.2,
  silverman: (count: number) => (0.75 * count) ** -0.2,
};

/** The sum of the kernels at each place of `grid`, which increases. */
function kernelSums(
  grid: readonly number[],
  means: number[],
  counts: number[],
  bandwidth: number,
): Float64Array {
  const sums = new Float64Array(grid.length);
  const cells = [...means.keys()].filter((k) => counts[k] > 0).sort((a, b) => means[a] - means[b]);
  let first = 0;
  for (const k of cells) {
    while (grid[first] < means[k] - REACH * bandwidth) first++;
    for (let i = first; grid[i] <= means[k] + REACH * bandwidth; i++)
      sums[i] += counts[k] * Math.exp(-0.5 * ((grid[i] - means[k]) / bandwidth) ** 2);
  }
  return sums;
}

function* curveOf(
  places: Expr,
  label: unknown,
  request: Request,
): Task<{ x: number; y: number }[]> {
  const { bwMethod = 'scott', ind = 1000 } = request;
  const whole = reductionOf(rowsOf(places)).aggregate;
  const summary = (['count', 'min', 'max'] as const).map((fn) => whole(fn, [places]));
  const [count, low, high, variance] = (yield* readNumbers([
    ...summary,
    whole('var', [places], { ddof: 1 }),
  ])).flat();
  const name = label === null ? '' : ` in column ${quote(label)}`;
  if (low === high)
    throw new ValueError(`plot: a density needs at least two different values${name}`);
  if (!(variance > 0 && variance < Infinity))
    throw new ValueError(`plot: a float cannot hold the variance of the values${name}. Scale them`);
  const bandwidth =
    Math.sqrt(variance) * (typeof bwMethod === 'number' ? bwMethod : FACTORS[bwMethod](count));
  const range = high - low;
  const cells = Math.min(Math.ceil((CELLS_PER_BANDWIDTH * range) / bandwidth), MOST_CELLS);
  const { aggregate } = groupby([bucketsOf(places, [low, high], cells)]);
  const [means, counts] = yield* readNumbers([
    aggregate('mean', [places]),
    aggregate('count', [places]),
  ]);
  const grid = typeof ind === 'number' ? spaced([low - range / 2, high + range / 2], ind) : ind;
  const sums = kernelSums(grid, means, counts, bandwidth);
  return grid.map((x, i) => ({ x, y: sums[i] / (count * bandwidth * Math.sqrt(2 * Math.PI)) }));
}

export function* kde(frame: Frame, request: Request): Task<Drawing> {
  refuseTimes(frame, 'a density');
  const { logx, logy } = request;
  const values: { x: number; y: number | null; series: number }[] = [];
  for (const [series, column] of frame.columns.entries()) {
    for (const { x, y } of yield* curveOf(placesOf(column), frame.labels.at(series), request))
      if (x > 0 || !logx) values.push({ x, y: logy ? y || null : y, series });
  }
  const x = measuredAxis(request, 'x', FLOAT64, {
    extent: extentOf(values.map((it) => it.x)),
    margin: 0,
  });
  const y = measuredAxis(
    request,
    'y',
    FLOAT64,
    { extent: extentOf(values.map((it) => it.y)) },
    'Density',
  );
  return linesThrough(values, [x, y, seriesColors(request, frame.labels, 'stroke')], request);
}
