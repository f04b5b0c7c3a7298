// A frame as an HTML table, with pandas' elements and classes.
import { documentSpelling } from '../display/cells.js';
import type { Excerpt } from '../display/excerpt.js';
import { isDue } from '../display/table.js';
import {
  cornerOf,
  type Heading,
  nameLines,
  shapeText,
  type TextOptions,
  textsOf,
} from '../display/texts.js';

export interface HtmlOptions extends TextOptions {
  readonly classes: readonly string[] | undefined;
  readonly tableId: string | undefined;
  readonly border: number;
  readonly boldRows: boolean;
  readonly justify: string;
  readonly showDimensions: boolean | 'truncate';
}

const ENTITIES: Readonly<Record<string, string>> = {
  '&': 'amp',
  '<': 'lt',
  '>': 'gt',
  '"': 'quot',
  "'": '#39',
};

/** Safe both as an element's text and as an attribute's value. */
export const escaped = (text: string): string =>
  text.replace(/[&<>"']/g, (mark) => `&${ENTITIES[mark]};`);

const element = (name: string, text: string, attributes = ''): string =>
  `<${name}${attributes}>${text}</${name}>`;

function block(name: string, lines: readonly string[], attributes = ''): string[] {
  return [`<${name}${attributes}>`, ...lines.map((line) => `  ${line}`), `</${name}>`];
}

function heading(name: string, { text, span }: Heading, direction: 'row' | 'col'): string[] {
  const alignment = direction === 'row' ? 'valign="top"' : 'halign="left"';
  return span === 0
    ? []
    : [element(name, text, span > 1 ? ` ${direction}span="${span}" ${alignment}` : '')];
}

export function htmlText(excerpt: Excerpt, options: HtmlOptions): string {
  const { classes = [], tableId, border, boldRows, justify } = options;
  const texts = textsOf(excerpt, documentSpelling(escaped), '...', options);
  const { rows, columns, cells, height } = texts;
  const th = (text: string): string => element('th', text);

  const style = columns.levels.length === 1 ? ` style="text-align: ${justify};"` : '';
  const head = [
    ...columns.levels.flatMap((level, k) =>
      block(
        'tr',
        [...cornerOf(texts, k).map(th), ...level.flatMap((label) => heading('th', label, 'col'))],
        style,
      ),
    ),
    ...nameLines(texts).flatMap((line) => block('tr', line.map(th))),
  ];
  const body = Array.from({ length: height }, (_, i) =>
    block('tr', [
      ...rows.levels.flatMap((level) => heading(boldRows ? 'th' : 'td', level[i], 'row')),
      ...cells.map((column) => element('td', column.texts[i])),
    ]),
  );
  const attributes = [
    border > 0 ? ` border="${border}"` : '',
    ` class="${escaped(['dataframe', ...classes].join(' '))}"`,
    tableId === undefined ? '' : ` id="${escaped(tableId)}"`,
  ];
  const sections = [
    ...(head.length > 0 ? block('thead', head) : []),
    ...block('tbody', body.flat()),
  ];
  const shape = isDue(options.showDimensions, [rows, columns])
    ? [element('p', shapeText(texts))]
    : [];
  return [...block('table', sections, attributes.join('')), ...shape].join('\n');
}

/** What a notebook shows. */
export function glanceHtml(excerpt: Excerpt): string {
  const style = {
    classes: undefined,
    tableId: undefined,
    border: 1,
    boldRows: true,
    justify: 'right',
  };
  return htmlText(excerpt, { ...style, showDimensions: 'truncate' });
}
