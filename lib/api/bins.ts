import type { Frame } from '../algebra/frame.js';
import { resultOf, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import type { Interval } from '../values/interval.js';
import { isList, type TypedArray } from '../values/value.js';
import { type Binning, binned, distinctEdges, equalCounts, equalWidths } from '../verbs/bins.js';
import { aCount, aFlag, type Check, oneOf, parseOptions } from './options.js';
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

type Bin<Options> = Options extends { labels: false }
  ? number
  : Options extends { labels: readonly (infer Name)[] }
    ? Name
    : Interval;

type Binned<Options> = Options extends { retbins: true }
  ? [bins: Series<Bin<Options>>, edges: number[]]
  : Series<Bin<Options>>;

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

/** A number of bins, or a copy of a list of at least two numbers. */
function divisionIn(
  method: string,
  given: unknown,
  allowed: (value: number) => boolean,
): number | number[] {
  if (Number.isSafeInteger(given) && (given as number) > 0) return given as number;
  const list = isList(given) ? [...given] : [];
  if (list.length > 1 && list.every((value) => typeof value === 'number' && allowed(value)))
    return list as number[];
  throw new ValueError(
    `${method}: expected a number of bins, or a list of their edges, found ${quote(given)}`,
  );
}

function bin(
  data: unknown,
  edgesOf: (series: Frame) => number[] | Task<number[]>,
  options: Binning & { retbins: boolean; duplicates: 'raise' | 'drop' },
): unknown {
  const series = data instanceof Series ? data : new Series(data as Numbers);
  function* edges(frame: Frame): Task<number[]> {
    return distinctEdges(yield* resultOf(edgesOf(frame)), options.duplicates);
  }
  const known = options.retbins ? series.look(edges) : undefined;
  const bins = series.derive(function* (frame) {
    return yield* binned(frame, known ?? (yield* edges(frame)), options);
  });
  return known ? [bins, [...known]] : bins;
}

/**
 * Each number's bin, as an ordered categorical. `bins` is their edges, or how many of one width.
 * @example sb.cut([5, 40, 200], [0, 18, 65], { labels: ['young', 'adult'] }).toArray() // ['young', 'adult', null]
 */
export function cut<const Options extends CutOptions = CutOptions>(
  data: Series | Numbers,
  bins: number | Numbers,
  options?: Options,
): Binned<Options> {
  const how = parseOptions('cut', options, {
    ...SHARED,
    right: aFlag(true),
    includeLowest: aFlag(false),
    ordered: aFlag(true),
  });
  if (!how.ordered && how.labels === undefined)
    throw new ValueError('cut: ordered: false needs labels');
  const division = divisionIn('cut', bins, (edge) => !Number.isNaN(edge));
  const edgesOf = (series: Frame) =>
    typeof division === 'number' ? equalWidths(series, division, how.right) : division;
  return bin(data, edgesOf, how) as Binned<Options>;
}

/**
 * Each number's bin among `q` that hold as many each, or between the quantiles in a list.
 * @example sb.qcut([9, 1, 5, 3], 2, { labels: false }).toArray() // [1, 0, 1, 0]
 */
export function qcut<const Options extends QcutOptions = QcutOptions>(
  data: Series | Numbers,
  q: number | Numbers,
  options?: Options,
): Binned<Options> {
  const how = {
    ...parseOptions('qcut', options, SHARED),
    right: true,
    includeLowest: true,
    ordered: true,
  };
  const division = divisionIn('qcut', q, (fraction) => fraction >= 0 && fraction <= 1);
  return bin(data, (series) => equalCounts(series, division), how) as Binned<Options>;
}
