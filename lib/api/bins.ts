import { cast } from '../algebra/cast.js';
import { listedCategories } from '../algebra/categories.js';
import { type Frame, withColumns } from '../algebra/frame.js';
import { retype } from '../algebra/primitives.js';
import { resultOf, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { INT32 } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import type { AnyInterval, IntervalEnd as Edge, Interval } from '../values/interval.js';
import { Timedelta } from '../values/timedelta.js';
import { Timestamp } from '../values/timestamp.js';
import { isList, isMissing, type TypedArray } from '../values/value.js';
import { type Binning, binned, distinctEdges, equalCounts, equalWidths } from '../verbs/bins.js';
import { positionsAmong } from '../verbs/intervals.js';
import type { Categorical } from './categorical.js';
import { asCategorical } from './categorical-members.js';
import { Index } from './index-class.js';
import { intervalsIn } from './interval-index.js';
import { aCount, aFlag, type Check, isCount, oneOf, parseOptions } from './options.js';
import { Series } from './series.js';

type Numbers = readonly (number | null)[] | TypedArray;

export interface QcutOptions {
  /** One for each bin, or `false` for the bins' numbers. By default, each is an `sb.Interval`. */
  labels?: readonly unknown[] | false | null;
  /** Also gives the edges. */
  retbins?: boolean;
  /** The decimals that an interval's ends are shown with. By default 3. */
  precision?: number;
  /** What to do with edges that are equal. */
  duplicates?: 'raise' | 'drop';
}

export interface CutOptions extends QcutOptions {
  /** If false, a bin has its left edge and not its right. */
  right?: boolean;
  /** The first bin has both its edges. */
  includeLowest?: boolean;
  /** If false, `labels` may repeat, and the categories have no order. */
  ordered?: boolean;
}

type Moments = readonly (Date | Timedelta | null)[];
type Cells = Series | Index | Numbers | Moments;

type EdgeOf<Data> = Data extends Series<Date> | readonly (Date | null)[]
  ? Timestamp
  : Data extends Series<Timedelta> | readonly (Timedelta | null)[]
    ? Timedelta
    : number;

type Bin<Options, End extends Edge> = Options extends { labels: false }
  ? number
  : Options extends { labels: readonly (infer Name)[] }
    ? Name
    : Interval<End>;

/** What is not a Series has no labels, and nor have its bins. */
type Bins<Options, Data> =
  Data extends Series<unknown>
    ? Series<Bin<Options, EdgeOf<Data>>>
    : Options extends { labels: false }
      ? (number | null)[]
      : Categorical<Bin<Options, EdgeOf<Data>>>;

type Binned<Options, Data> = Options extends { retbins: true }
  ? [bins: Bins<Options, Data>, edges: EdgeOf<Data>[]]
  : Bins<Options, Data>;

const someNames: Check<Binning['labels']> = (value, reject) => {
  if (isList(value)) return [...value];
  return value === false
    ? false
    : value === undefined || value === null
      ? undefined
      : reject('a list or false');
};

const SHARED = {
  labels: someNames,
  retbins: aFlag(false),
  precision: aCount(3),
  duplicates: oneOf(['raise', 'drop'], 'raise'),
};

/** A number of bins, or a copy of a list of at least two edges. */
function divisionIn<T>(
  method: string,
  given: unknown,
  allowed: (value: unknown) => boolean,
): number | T[] {
  if (isCount(given) && given > 0) return given;
  const listed = given instanceof Index || given instanceof Series ? given.toArray() : given;
  const list = isList(listed)
    ? Array.from(listed, (it) => (it instanceof Date && !isMissing(it) ? new Timestamp(it) : it))
    : [];
  if (list.length > 1 && list.every((value) => !isMissing(value) && allowed(value)))
    return list as T[];
  throw new ValueError(
    `${method}: expected a number of bins, or a list of their edges, found ${quote(given)}`,
  );
}

function seriesOf(data: unknown): Series {
  return data instanceof Series ? data : new Series(data as Numbers);
}

function shapedLike(data: unknown, bins: Series, { labels }: Binning): unknown {
  if (data instanceof Series) return bins;
  return labels === false ? bins.toArray() : asCategorical(bins);
}

function bin(
  data: unknown,
  edgesOf: (series: Frame) => Edge[] | Task<Edge[]>,
  options: Binning & { retbins: boolean; duplicates: 'raise' | 'drop' },
): unknown {
  const series = seriesOf(data);
  function* edges(frame: Frame): Task<Edge[]> {
    return distinctEdges(yield* resultOf(edgesOf(frame)), options.duplicates);
  }
  const known = options.retbins ? series.look(edges) : undefined;
  const bins = series.derive(function* (frame) {
    return yield* binned(frame, known ?? (yield* edges(frame)), options);
  });
  const result = shapedLike(data, bins, options);
  return known ? [result, [...known]] : result;
}

function amongIntervals(
  data: unknown,
  bins: Index,
  intervals: readonly (AnyInterval | null)[],
  options: Binning & { retbins: boolean },
): unknown {
  const { labels, right, includeLowest, retbins } = options;
  if (labels !== undefined || !right || includeLowest)
    throw new ValueError('cut: labels, right and includeLowest do not go with an IntervalIndex');
  const type = listedCategories(intervals, true);
  const series = seriesOf(data).derive(function* (frame) {
    const positions = yield* positionsAmong(intervals, frame.columns[0]);
    return withColumns(frame, [retype(cast(positions, INT32), type)]);
  });
  const result = shapedLike(data, series, options);
  return retbins ? [result, bins] : result;
}

/**
 * Each number's or time's bin, as an ordered categorical: a Series for a Series. `bins` is their edges, how many of one width, or an IntervalIndex.
 * @example sb.cut([5, 40, 200], [0, 18, 65], { labels: ['young', 'adult'] }).toArray() // ['young', 'adult', null]
 */
export function cut<const Options extends CutOptions = CutOptions, Data extends Cells = Cells>(
  data: Data,
  bins: number | Cells,
  options?: Options,
): Binned<Options, Data> {
  const how = parseOptions('cut', options, {
    ...SHARED,
    right: aFlag(true),
    includeLowest: aFlag(false),
    ordered: aFlag(true),
  });
  if (!how.ordered && how.labels === undefined)
    throw new ValueError('cut: ordered: false needs labels');
  const intervals = intervalsIn(bins);
  if (intervals?.length)
    return amongIntervals(data, bins as Index, intervals, how) as Binned<Options, Data>;
  const division = divisionIn<Edge>(
    'cut',
    bins,
    (edge) => typeof edge === 'number' || edge instanceof Timestamp || edge instanceof Timedelta,
  );
  const edgesOf = (series: Frame) =>
    typeof division === 'number' ? equalWidths(series, division, how.right) : division;
  return bin(data, edgesOf, how) as Binned<Options, Data>;
}

/**
 * Each number's bin among `q` that hold as many each, or between the quantiles in a list.
 * @example sb.qcut([9, 1, 5, 3], 2, { labels: false }) // [1, 0, 1, 0]
 */
export function qcut<const Options extends QcutOptions = QcutOptions, Data extends Cells = Cells>(
  data: Data,
  q: number | Numbers,
  options?: Options,
): Binned<Options, Data> {
  const how = {
    ...parseOptions('qcut', options, SHARED),
    right: true,
    includeLowest: true,
    ordered: true,
  };
  const division = divisionIn<number>(
    'qcut',
    q,
    (it) => typeof it === 'number' && it >= 0 && it <= 1,
  );
  return bin(data, (series) => equalCounts(series, division), how) as Binned<Options, Data>;
}
