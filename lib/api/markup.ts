// A frame as a table in a document: HTML, Markdown or LaTeX.
import { type Excerpt, excerptOf } from '../io/display/excerpt.js';
import type { TextOptions } from '../io/display/texts.js';
import { htmlText } from '../io/markup/html.js';
import { latexText } from '../io/markup/latex.js';
import { markdownText } from '../io/markup/markdown.js';
import { DataFrame } from './dataframe.js';
import { mixin } from './mixin.js';
import {
  aCount,
  aFlag,
  aString,
  type Check,
  oneOf,
  type parseOptions,
  satisfying,
} from './options.js';
import { Series } from './series.js';
import {
  ABRIDGING,
  type AbridgingOptions,
  aFloatWriter,
  formatterFinder,
  LEVELS,
  type LevelOptions,
  type TableTextOptions,
  TEXT_OPTIONS,
} from './text-options.js';
import { chosen, someText } from './to-csv.js';
import type { AnyRow, OneOrMore } from './typing.js';
import { type DeliveryOptions, type Destination, writerMethod } from './writer.js';

const ALIGNMENTS = ['left', 'right', 'center', 'justify', 'start', 'end'] as const;

export interface ToHtmlOptions<Row = AnyRow>
  extends TableTextOptions<Row>,
    LevelOptions,
    AbridgingOptions {
  /** The table's classes, besides `dataframe`. */
  classes?: OneOrMore<string>;
  tableId?: string;
  /** 1 by default. With 0, the attribute is left out. */
  border?: number;
  /** Whether row labels are `<th>`, as they are by default. */
  boldRows?: boolean;
  /** How the column labels are aligned; `'right'` by default. */
  justify?: (typeof ALIGNMENTS)[number];
}

export interface ToMarkdownOptions<Row = AnyRow> extends TableTextOptions<Row> {
  /** tabulate's spelling of `floatFormat`, such as `'.2f'`. By default `'g'`: six figures. */
  floatfmt?: string;
}

export interface ToLatexOptions<Row = AnyRow> extends TableTextOptions<Row>, LevelOptions {
  /** `false` lets cells and the caption be LaTeX, so it is only for text that you trust. */
  escape?: boolean;
  boldRows?: boolean;
  /** Such as `'l|rp{3cm}'`. By default numbers are on the right, and the rest on the left. */
  columnFormat?: string;
  /** With any of these, the table is put in a `table` environment. */
  caption?: string;
  label?: string;
  position?: string;
}

interface MarkupMethods<Row> {
  /**
   * An HTML table. Everything that is written is escaped, so no cell, label or option can add markup.
   * @example new sb.Series(['<b>']).toHtml().includes('<td>&lt;b&gt;</td>') // true
   */
  toHtml(options?: ToHtmlOptions<Row>): string;
  /** Writes an HTML table to a file or a stream. */
  toHtml(destination: Destination, options?: ToHtmlOptions<Row> & DeliveryOptions): Promise<void>;
  /**
   * A Markdown table. Markup in cells and labels is escaped.
   * @example new sb.DataFrame({ a: ['x'] }).toMarkdown({ index: false }) // '| a   |\n|:----|\n| x   |'
   */
  toMarkdown(options?: ToMarkdownOptions<Row>): string;
  /** Writes a Markdown table to a file or a stream. */
  toMarkdown(
    destination: Destination,
    options?: ToMarkdownOptions<Row> & DeliveryOptions,
  ): Promise<void>;
  /**
   * A LaTeX table, which needs the package booktabs. Cells and labels are escaped.
   * @example new sb.Series(['5%']).toLatex().split('\n')[4] // '0 & 5\\% \\\\'
   */
  toLatex(options?: ToLatexOptions<Row>): string;
  /** Writes a LaTeX table to a file or a stream. */
  toLatex(destination: Destination, options?: ToLatexOptions<Row> & DeliveryOptions): Promise<void>;
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> extends MarkupMethods<Row> {}
}

declare module './series.js' {
  interface Series<T> extends MarkupMethods<AnyRow> {}
}

function markupMethod<C extends Record<string, Check<unknown>>>(
  method: string,
  own: C,
  write: (excerpt: Excerpt, options: ReturnType<typeof parseOptions<C>> & TextOptions) => string,
) {
  return writerMethod({
    method,
    options: { ...TEXT_OPTIONS, ...own },
    gives: 'text',
    prepare(object, given) {
      const options = given as ReturnType<
        typeof parseOptions<typeof TEXT_OPTIONS & typeof ABRIDGING>
      >;
      return [
        chosen(method, object, options.columns),
        function* (frame, outlet) {
          const formatterAt = formatterFinder(frame, options.formatters);
          const excerpt = yield* excerptOf(frame, options.maxRows, options.maxCols);
          yield* outlet.write(write(excerpt, { ...options, formatterAt } as never));
        },
      ];
    },
  });
}

const matching = (expected: string, pattern: RegExp) =>
  satisfying<string>(expected, (value) => typeof value === 'string' && pattern.test(value));

const HTML = {
  ...LEVELS,
  ...ABRIDGING,
  classes: someText,
  tableId: aString(),
  border: aCount(1),
  boldRows: aFlag(true),
  justify: oneOf(ALIGNMENTS, 'right'),
};

const aFloatfmt: typeof aFloatWriter = (value = 'g', reject) =>
  aFloatWriter(typeof value === 'string' ? `%${value}` : value, () =>
    reject("a format such as '.2f'"),
  );

const LATEX = {
  ...LEVELS,
  escape: aFlag(true),
  boldRows: aFlag(false),
  columnFormat: matching("letters such as 'l|rp{3cm}'", /^(?:[A-Za-z |@]|\{[\w .]*\})+$/),
  caption: aString(),
  label: matching("a key such as 'tab:prices'", /^[\w:./ -]+$/),
  position: matching("letters such as 'htbp'", /^[!Hhtbp]+$/),
};

const METHODS = {
  toHtml: markupMethod('toHtml', HTML, htmlText),
  toMarkdown: markupMethod('toMarkdown', { floatfmt: aFloatfmt }, (excerpt, options) =>
    markdownText(excerpt, { ...options, floatFormat: options.floatFormat ?? options.floatfmt }),
  ),
  toLatex: markupMethod('toLatex', LATEX, latexText),
};

mixin(DataFrame, METHODS);
mixin(Series, METHODS);
