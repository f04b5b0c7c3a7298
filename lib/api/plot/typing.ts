// The options of each kind of plot, as an editor shows them.
import type { Period } from '../../values/frequencies/period.js';
import type { Timedelta } from '../../values/timedelta.js';
import type { Label } from '../../values/value.js';
import type { AnyRow, Key, OneOrMore } from '../typing.js';

/** A column's label, or its position. */
export type Column<Row> = Key<Row> | number;

/** `null` leaves an end to the data. */
type Limit = number | bigint | string | Date | Period | Timedelta | null;

export interface FigureOptions<Row = AnyRow> {
  /** The columns to draw. By default, all those of numbers. */
  y?: OneOrMore<Column<Row>>;
  title?: string;
  /** The whole picture's, in pixels: 640 by 400 by default. */
  width?: number;
  height?: number;
  /** The width and the height, in inches of 100 pixels. */
  figsize?: readonly [number, number];
  /** Of the labels, in pixels; 12 by default. */
  fontsize?: number;
}

export interface SeriesStyleOptions {
  /** By default a DataFrame has one, and a Series has none. */
  legend?: boolean;
  /** What the legend calls the series. */
  label?: OneOrMore<string>;
  /** Colours of CSS or of matplotlib, in turn or by label. */
  color?: OneOrMore<string> | Readonly<Record<string, string>> | ReadonlyMap<Label, string>;
  /** The opacity, from 0 to 1. */
  alpha?: number;
}

export interface AxesOptions {
  xlabel?: string;
  ylabel?: string;
  /** From left to right, and from bottom to top. On an axis of labels, they are positions. */
  xlim?: readonly [Limit, Limit];
  ylim?: readonly [Limit, Limit];
  logx?: boolean;
  logy?: boolean;
  loglog?: boolean;
  grid?: boolean;
  /** The degrees that the row labels are turned by, anticlockwise. */
  rot?: number;
}

interface ChartOptions<Row> extends FigureOptions<Row>, SeriesStyleOptions, AxesOptions {
  /** Gives each column a panel of its own, one above another. */
  subplots?: boolean;
}

/** Of areas and bars. */
export interface StackOptions<Row = AnyRow> extends ChartOptions<Row> {
  /** The column to draw the others against. By default, the index. */
  x?: Column<Row>;
  /** With `false`, the rows' positions stand in for the index. */
  useIndex?: boolean;
  /** By default, only areas are. */
  stacked?: boolean;
}

export interface LineOptions<Row = AnyRow> extends StackOptions<Row> {
  linewidth?: number;
  /** Puts a dot on each point. */
  marker?: boolean | 'o' | '.';
}

export interface ScatterOptions<Row = AnyRow>
  extends Omit<ChartOptions<Row>, 'y' | 'label' | 'subplots'> {
  x: Column<Row>;
  y: Column<Row>;
  /** A column to colour the points by, or one colour. */
  c?: Column<Row> | string;
  /** The markers' area in square points, 20 by default; or a column of areas. */
  s?: Column<Row>;
  /** For numbers in `c`: such as `'viridis'`, the default, or `'blues_r'`, which is reversed. */
  colormap?: string;
}

export interface HistOptions<Row = AnyRow> extends ChartOptions<Row> {
  /** How many, 10 by default; or their edges. */
  bins?: number | readonly number[];
  /** What the bins cover. By default, all the columns' values. */
  range?: readonly [number, number];
  /** Makes the area 1. */
  density?: boolean;
  cumulative?: boolean;
  stacked?: boolean;
}

export interface BoxOptions<Row = AnyRow> extends FigureOptions<Row>, AxesOptions {
  color?: string;
  /** How far a whisker may reach, in interquartile ranges; 1.5 by default. */
  whis?: number;
}

export interface KdeOptions<Row = AnyRow> extends ChartOptions<Row> {
  /** The bandwidth: a rule, Scott's by default, or a number of standard deviations. */
  bwMethod?: 'scott' | 'silverman' | number;
  /** How many points the curve has, 1,000 by default; or where they are. */
  ind?: number | readonly number[];
  linewidth?: number;
}

export interface PieOptions<Row = AnyRow> extends FigureOptions<Row>, SeriesStyleOptions {
  /** Writes each slice's percentage on it, in a format such as `'%.1f%%'`. */
  autopct?: string;
}

export type PlotOptions<Row = AnyRow> =
  | ({ kind?: 'line' } & LineOptions<Row>)
  | ({ kind: 'area' | 'bar' | 'barh' } & StackOptions<Row>)
  | ({ kind: 'scatter' } & ScatterOptions<Row>)
  | ({ kind: 'hist' } & HistOptions<Row>)
  | ({ kind: 'box' } & BoxOptions<Row>)
  | ({ kind: 'kde' | 'density' } & KdeOptions<Row>)
  | ({ kind: 'pie' } & PieOptions<Row>);
