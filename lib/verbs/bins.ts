// Sorting numbers, times and durations into bins.

import { cast } from '../algebra/cast.js';
import { categorize } from '../algebra/categories.js';
import type { Expr } from '../algebra/expr.js';
import { type Frame, withColumns } from '../algebra/frame.js';
import { allOf, arithmetic, compare, ifElse, notna } from '../algebra/functions.js';
import { fromValues, gather, literal, retype } from '../algebra/primitives.js';
import { CONTAINER_BYTES, checkHeapRoom } from '../columns/heap-room.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { read } from '../planner/look.js';
import { category, type DType, FLOAT64, INT32, isTemporal, OBJECT } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { type IntervalEnd as Edge, Interval } from '../values/interval.js';
import { labelKey } from '../values/label-key.js';
import { floatsOf } from './maths.js';
import { allCells } from './reduce.js';
import { searchsorted } from './sort.js';
import { evenTimes, type Moment, tickBefore, timeEdges } from './time-bins.js';

export interface Binning {
  /** Whether a bin has its right edge, and not its left. */
  readonly right: boolean;
  readonly includeLowest: boolean;
  /** One for each bin; `false` for the bins' numbers. By default, intervals. */
  readonly labels: readonly unknown[] | false | undefined;
  readonly ordered: boolean;
  /** The decimals that an interval's ends are shown with. */
  readonly precision: number;
}

function numbersOf(series: Frame): Expr {
  return isTemporal(series.columns[0].type) ? series.columns[0] : floatsOf(series, 'binning')[0];
}

/** NumPy's `linspace`, with its rounding. */
function evenly(low: number, high: number, count: number): number[] {
  checkHeapRoom(count, CONTAINER_BYTES, 'bins');
  return [...Array.from({ length: count }, (_, i) => low + i * ((high - low) / count)), high];
}

/** The edges of bins of one width, stretched by 0.1% so that the extreme on the open side is in. */
export function* equalWidths(series: Frame, count: number, right: boolean): Task<Edge[]> {
  const { type } = series.columns[0];
  const cells = allCells(withColumns(series, [numbersOf(series)]));
  const [low, high] = (yield* read([
    cells.aggregate('min'),
    cells.aggregate('max'),
  ])).flat() as number[];
  if (isTemporal(type) && low !== null)
    return evenTimes([low, high] as unknown as Moment[], count, right, type);
  if (!Number.isFinite(low) || !Number.isFinite(high))
    throw new ValueError(
      `cut: expected a finite range, found ${quote([low, high])}. Pass the edges as bins`,
    );
  const margin = 0.001 * (low === high ? Math.abs(low) || 1 : high - low);
  if (low === high) return evenly(low - margin, high + margin, count);
  const edges = evenly(low, high, count);
  return right ? edges.with(0, low - margin) : edges.with(-1, high + margin);
}

function nextAbove(value: number): number {
  const float = Float64Array.of(value);
  new BigInt64Array(float.buffer)[0]++;
  return float[0];
}

/** The edges at some quantiles, or of `q` bins with as many values each. */
export function* equalCounts(series: Frame, q: number | readonly number[]): Task<Edge[]> {
  // A fraction that is rounded down would leave the value at its edge to the next bin.
  const fractions =
    typeof q === 'number' ? evenly(0, 1, q).map((x, i) => (x * q === i ? x : nextAbove(x))) : q;
  const cells = allCells(withColumns(series, [numbersOf(series)]));
  const edges = yield* read(
    fractions.map((at) => cells.aggregate('quantile', { q: at, interpolation: 'linear' })),
  );
  if (edges[0][0] === null) throw new ValueError('qcut: expected some values, found none');
  return edges.flat() as Edge[];
}

/** Edges in order, each once. */
export function distinctEdges(edges: readonly Edge[], duplicates: 'raise' | 'drop'): Edge[] {
  const places = edges.map((edge) => (typeof edge === 'number' ? edge : edge.value));
  if (places.some((place, i) => place < places[i - 1]))
    throw new ValueError(`expected the bins' edges in increasing order, found ${quote(edges)}`);
  const distinct = edges.filter((_, i) => edges.length === 2 || places[i] !== places[i - 1]);
  if (distinct.length === edges.length || duplicates === 'drop') return distinct;
  throw new ValueError(
    `expected edges that all differ, found ${quote(edges)}. Pass { duplicates: 'drop' }`,
  );
}

/** To `precision` decimals; below 1, to as many significant digits. Half to even, as NumPy does. */
function rounded(edge: number, precision: number): number {
  if (!Number.isFinite(edge) || edge === 0) return edge;
  const zeros = Math.abs(edge) < 1 ? -Math.floor(Math.log10(Math.abs(edge))) - 1 : 0;
  const scale = 10 ** (zeros + precision);
  const nearest = Math.round(edge * scale);
  const isOddTie = nearest - edge * scale === 0.5 && nearest % 2 !== 0;
  return Number.isFinite(nearest) ? (isOddTie ? nearest - 1 : nearest) / scale : edge;
}

const MOST_DECIMALS = 19;

function shownNumbers(
  edges: readonly number[],
  { right, includeLowest, precision }: Binning,
): number[] {
  const distinctAt = (digits: number): boolean =>
    new Set(edges.map((edge) => rounded(edge, digits))).size === edges.length;
  let digits = precision;
  while (digits <= MOST_DECIMALS && !distinctAt(digits)) digits++;
  if (digits > MOST_DECIMALS) digits = precision;
  const ends = edges.map((edge) => rounded(edge, digits));
  if (right && includeLowest) ends[0] -= Number(`1e-${digits}`);
  return ends;
}

function intervalsOf(edges: readonly Edge[], type: DType, binning: Binning): Interval<Edge>[] {
  const { right, includeLowest } = binning;
  const ends = isTemporal(type)
    ? edges.with(0, right && includeLowest ? tickBefore(edges[0] as Moment, type) : edges[0])
    : shownNumbers(edges as number[], binning);
  return ends
    .slice(1)
    .map((end, i) => new Interval(ends[i], end, { closed: right ? 'right' : 'left' }));
}

function labelled(bins: Expr, edges: readonly Edge[], type: DType, binning: Binning): Expr {
  const { labels, ordered } = binning;
  if (labels === false) return bins;
  if (labels && labels.length !== edges.length - 1)
    throw new ValueError(
      `expected ${edges.length - 1} labels, one for each bin, found ${labels.length}`,
    );
  const values = labels
    ? fromValues(labels)
    : fromValues(intervalsOf(edges, type, binning), OBJECT);
  if (!labels || new Set(labels.map(labelKey)).size === labels.length)
    return retype(cast(bins, INT32), category({ values }, ordered));
  if (!ordered) return gather(categorize(values), bins);
  throw new ValueError(
    `expected labels that all differ, found ${quote(labels)}. Pass { ordered: false }`,
  );
}

/** Each cell's bin; missing if it is in none. */
export function* binned(series: Frame, given: readonly Edge[], binning: Binning): Task<Frame> {
  const cells = numbersOf(series);
  const { type } = cells;
  const edges = isTemporal(type) ? timeEdges(given, type) : given;
  if (!isTemporal(type) && edges.some((edge) => typeof edge !== 'number'))
    throw new ValueError(`cut: expected numbers as the edges for numbers, found ${quote(edges)}`);
  const below = yield* searchsorted(
    fromValues(edges, isTemporal(type) ? undefined : FLOAT64),
    cells,
    binning.right ? 'left' : 'right',
  );
  const passed = binning.includeLowest
    ? ifElse(compare('eq', cells, literal(edges[0])), literal(1), below)
    : below;
  const inside = allOf([
    notna(cells),
    compare('gt', passed, literal(0)),
    compare('lt', passed, literal(edges.length)),
  ]);
  const bins = ifElse(inside, arithmetic('sub', passed, literal(1)), literal(null));
  return withColumns(series, [labelled(bins, edges, type, binning)]);
}
