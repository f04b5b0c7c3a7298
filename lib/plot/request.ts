// What a chart is asked to show: the options of `plot`, once they are checked.
import type { FloatFormat } from '../values/printf.js';
import type { Label } from '../values/value.js';

export type Kind = 'line' | 'area' | 'bar' | 'barh' | 'scatter' | 'hist' | 'box' | 'kde' | 'pie';

/** An end that is `null` is left to the data. */
export type Limits = readonly [unknown, unknown];

export interface Panel {
  /** From the top. It ends the names of the panel's `params`, which a whole specification shares. */
  readonly number: number;
  /** Whether the x axis of a panel below has the labels for this one too. */
  readonly isBare: boolean;
  /** Of the bins that all the histograms share. */
  readonly edges?: readonly number[];
}

/** Which options each kind takes is settled in lib/api/plot/options.ts. */
export interface Request {
  readonly kind: Kind;
  readonly x?: unknown;
  readonly y?: readonly unknown[];
  readonly useIndex?: boolean;
  readonly label?: readonly string[];

  readonly title?: string;
  readonly width: number;
  readonly height: number;
  readonly fontsize: number;
  readonly legend?: boolean;
  /** In turn, or by the series' labels. */
  readonly color?: readonly string[] | ReadonlyMap<Label, string>;
  readonly alpha?: number;

  readonly xlabel?: string;
  readonly ylabel?: string;
  readonly xlim?: Limits;
  readonly ylim?: Limits;
  readonly logx?: boolean;
  readonly logy?: boolean;
  readonly grid?: boolean;
  readonly rot?: number;

  readonly subplots?: boolean;
  /** Set for each of the subplots in turn. */
  readonly panel?: Panel;

  readonly stacked?: boolean;
  readonly linewidth?: number;
  readonly marker?: boolean;
  readonly c?: unknown;
  readonly s?: unknown;
  readonly colormap?: string;
  readonly bins?: number | readonly number[];
  readonly range?: readonly [number, number];
  readonly density?: boolean;
  readonly cumulative?: boolean;
  readonly whis?: number;
  readonly bwMethod?: 'scott' | 'silverman' | number;
  readonly ind?: number | readonly number[];
  readonly autopct?: { before: string; format: FloatFormat; after: string };
}
