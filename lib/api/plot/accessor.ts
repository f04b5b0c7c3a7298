// `plot`, which is both a method and the holder of one for each kind.
import { plotted } from '../../plot/columns.js';
import { isPlainObject } from '../../values/value.js';
import { DataFrame } from '../dataframe.js';
import type { NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import { checked, oneOf, withFirst } from '../options.js';
import { Series } from '../series.js';
import type { AnyRow } from '../typing.js';
import { Chart } from './chart.js';
import { requestOf } from './options.js';
import type {
  BoxOptions,
  Column,
  HistOptions,
  KdeOptions,
  LineOptions,
  PieOptions,
  PlotOptions,
  ScatterOptions,
  StackOptions,
} from './typing.js';

export interface PlotAccessor<Row = AnyRow> {
  /** A chart of the `kind` that is given, or else a line. */
  (options?: PlotOptions<Row>): Chart;
  /**
   * A line for each column, against the index. A missing value leaves a gap.
   * @example new sb.Series([4, null, 6]).plot.line().spec.data.values.map(({ y }) => y) // [4, null, 6]
   */
  line(options?: LineOptions<Row>): Chart;
  line(x: Column<Row>, options?: LineOptions<Row>): Chart;
  /**
   * Filled lines, each on top of the one before.
   * @example new sb.DataFrame({ a: [1], b: [2] }).plot.area().spec.data.values[0] // { x: 0, y: 3, y2: 1, series: 1 }
   */
  area(options?: StackOptions<Row>): Chart;
  area(x: Column<Row>, options?: StackOptions<Row>): Chart;
  /**
   * A group of bars for each row, in their order.
   * @example new sb.Series([3, 1]).plot.bar().spec.data.values.map(({ y }) => y) // [3, 1]
   */
  bar(options?: StackOptions<Row>): Chart;
  bar(x: Column<Row>, options?: StackOptions<Row>): Chart;
  /**
   * Bars that lie down, with the first row at the bottom.
   * @example new sb.Series([3, 1]).plot.barh().spec.data.values.map(({ x }) => x) // [3, 1]
   */
  barh(options?: StackOptions<Row>): Chart;
  barh(x: Column<Row>, options?: StackOptions<Row>): Chart;
  /**
   * A point for each row of a DataFrame.
   * @example new sb.DataFrame({ a: [1], b: [2] }).plot.scatter({ x: 'a', y: 'b' }).spec.data.values // [{ x: 1, y: 2 }]
   */
  scatter(options: ScatterOptions<Row>): Chart;
  scatter(x: Column<Row>, y: Column<Row>, options?: Omit<ScatterOptions<Row>, 'x' | 'y'>): Chart;
  /**
   * How many values are in each bin. The columns share the bins.
   * @example new sb.Series([0, 1, 9]).plot.hist({ bins: 2 }).spec.data.values.map(({ y }) => y) // [2, 1]
   */
  hist(options?: HistOptions<Row>): Chart;
  /**
   * Each column's quartiles, whiskers and outliers.
   * @example new sb.Series([1, 2, 3, 4, 50]).plot.box().spec.data.values[1].outlier // 50
   */
  box(options?: BoxOptions<Row>): Chart;
  /**
   * Each column's density, estimated with a Gaussian kernel.
   * @example new sb.Series([0, 2]).plot.kde({ ind: 3 }).spec.data.values.map(({ x }) => x) // [-1, 1, 3]
   */
  kde(options?: KdeOptions<Row>): Chart;
  kde(bwMethod: KdeOptions['bwMethod'], options?: KdeOptions<Row>): Chart;
  /**
   * Another name for `kde`.
   * @example new sb.Series([0, 2]).plot.density().spec.data.values.length // 1000
   */
  density(options?: KdeOptions<Row>): Chart;
  density(bwMethod: KdeOptions['bwMethod'], options?: KdeOptions<Row>): Chart;
  /**
   * A slice for each row of one column.
   * @example new sb.Series([1, 3]).plot.pie().spec.data.values.map(({ share }) => share) // [0.25, 0.75]
   */
  pie(options?: PieOptions<Row>): Chart;
  pie(y: Column<Row>, options?: PieOptions<Row>): Chart;
}

declare module '../dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Draws the columns of numbers: `plot({ kind, x, y })`, or `plot.bar()` and the like.
     * @example new sb.DataFrame({ a: [1, 2] }).plot({ kind: 'bar' }).spec.mark.type // 'bar'
     */
    readonly plot: PlotAccessor<Row>;
  }
}

declare module '../series.js' {
  interface Series<T> {
    /**
     * Draws the values: `plot({ kind })`, or `plot.bar()` and the like.
     * @example new sb.Series([1, 2]).plot().spec.mark.type // 'line'
     */
    readonly plot: PlotAccessor;
  }
}

/** For each kind, the options that its method also takes by position. */
const POSITIONAL = {
  line: ['x'],
  area: ['x'],
  bar: ['x'],
  barh: ['x'],
  scatter: ['x', 'y'],
  hist: [],
  box: [],
  kde: ['bwMethod'],
  density: ['bwMethod'],
  pie: ['y'],
};

const KINDS = Object.keys(POSITIONAL) as (keyof typeof POSITIONAL)[];

function optionsFrom([name, ...names]: string[], [first, ...rest]: unknown[]): unknown {
  return name ? withFirst(name, first, optionsFrom(names, rest)) : first;
}

function chartOf(object: NDFrame, name: (typeof KINDS)[number], options: unknown): Chart {
  const request = requestOf(name === 'density' ? 'kde' : name, options, object.ndim === 1);
  return new Chart(object.derive((frame) => plotted(frame, request)).recipe, request);
}

function accessorOf(object: NDFrame): unknown {
  const plot = (given: unknown = {}): Chart => {
    if (!isPlainObject(given)) return chartOf(object, 'line', given);
    const { kind, ...options } = given;
    return chartOf(object, checked('plot', 'kind', kind, oneOf(KINDS, 'line')), options);
  };
  const kinds = KINDS.map((kind) => [
    kind,
    (...given: unknown[]) => chartOf(object, kind, optionsFrom(POSITIONAL[kind], given)),
  ]);
  return Object.assign(plot, Object.fromEntries(kinds));
}

mixin(DataFrame, {
  get plot() {
    return accessorOf(this);
  },
});

mixin(Series, {
  get plot() {
    return accessorOf(this);
  },
});
