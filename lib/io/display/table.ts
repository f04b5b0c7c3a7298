// A frame, a Series and an Index as tables of plain text.
import { terminalSpelling } from './cells.js';
import type { Excerpt } from './excerpt.js';
import { aligned } from './terminal-text.js';
import {
  bodyLines,
  cornerOf,
  nameLines,
  numericPlaces,
  shapeText,
  type TextOptions,
  type Texts,
  textsOf,
} from './texts.js';

/** What follows the table. `'truncate'` is only if the table does not show it all. */
type When = boolean | 'truncate';

export interface PlainOptions extends TextOptions {
  readonly maxColwidth?: number | null;
  /** For a frame. */
  readonly showDimensions?: When;
  /** For a Series or an Index. */
  readonly length?: When;
  readonly name?: boolean;
  readonly dtype?: boolean;
}

const AT_A_GLANCE: PlainOptions = {
  maxColwidth: 50,
  showDimensions: 'truncate',
  length: 'truncate',
  name: true,
  dtype: true,
};

function tableLines(texts: Texts): string[] {
  const header = texts.columns.levels.map((level, k) => [
    ...cornerOf(texts, k),
    ...level.map(({ text }) => text),
  ]);
  return aligned([...header, ...nameLines(texts), ...bodyLines(texts)], numericPlaces(texts)).map(
    (cells) => cells.join('  ').trimEnd(),
  );
}

export function isDue(when: When | undefined, axes: readonly Texts['rows'][]): boolean {
  return when === 'truncate'
    ? axes.some(({ abridged, length }) => abridged || length === 0)
    : Boolean(when);
}

export type Layout = 'DataFrame' | 'Series' | 'Index';

export function tableText(excerpt: Excerpt, layout: Layout, options: PlainOptions): string {
  const spelling = terminalSpelling(options.maxColwidth ?? Number.POSITIVE_INFINITY);
  if (layout === 'DataFrame') {
    const texts = textsOf(excerpt, spelling, '…', options);
    const lines = tableLines(texts);
    if (!isDue(options.showDimensions, [texts.rows, texts.columns])) return lines.join('\n');
    return [...lines.filter((line) => line !== ''), `[${shapeText(texts)}]`].join('\n');
  }
  const texts = textsOf(excerpt, spelling, '…', { ...options, header: false });
  const name = excerpt.columns.levels.map(({ cells }) => cells[0] ?? null);
  const label = spelling.safe(spelling.cell(name.length > 1 ? name : name[0]));
  const strips = layout === 'Index' ? excerpt.rows.levels : excerpt.strips;
  const footer = [
    layout === 'Index' && layout,
    options.name && name.some((part) => part !== null) && `name: ${label}`,
    isDue(options.length, [texts.rows]) && `length: ${texts.rows.length.toLocaleString('en-US')}`,
    options.dtype && `dtype: ${strips.map(({ type }) => type.name).join(', ')}`,
  ].filter(Boolean);
  return [...tableLines(texts), ...(footer.length > 0 ? [footer.join(', ')] : [])].join('\n');
}

/** What `console.log` shows. */
export function glanceText(excerpt: Excerpt, layout: Layout): string {
  return tableText(excerpt, layout, AT_A_GLANCE);
}
