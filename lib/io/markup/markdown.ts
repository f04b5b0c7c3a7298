// A frame as a Markdown table, laid out as pandas has tabulate do it.
import { isNumber } from '../../types/dtype.js';
import { documentSpelling } from '../display/cells.js';
import type { Excerpt } from '../display/excerpt.js';
import { aligned, printable, widthOfText } from '../display/terminal-text.js';
import { bodyLines, type TextOptions, textsOf } from '../display/texts.js';

/** What could start markup or end a cell. An underscore inside a word cannot. */
const MARKUP = /[\\`*[\]<|~$]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;

function escaped(text: string): string {
  const line = printable(text.replace(/\r?\n/g, ' '), Number.POSITIVE_INFINITY);
  return line.replace(MARKUP, (mark) => (mark === '<' ? '&lt;' : `\\${mark}`));
}

/** A table has one line of headings, so the levels of a column's label are joined. */
export function markdownText(excerpt: Excerpt, options: TextOptions): string {
  const texts = textsOf(excerpt, documentSpelling(escaped), '...', { ...options, sparsify: false });
  const { rows, columns, cells } = texts;
  const labels = cells.map((_, j) =>
    columns.levels
      .map((level) => level[j].text)
      .filter(Boolean)
      .join(' / '),
  );
  const numeric = [
    ...rows.levels.map((_, k) => isNumber(excerpt.rows.levels[k].type)),
    ...cells.map((column) => column.numeric),
  ];
  const header = [...rows.names, ...labels].map((text, j) =>
    numeric[j] ? `  ${text}` : `${text}  `,
  );
  const [top, ...body] = aligned([header, ...bodyLines(texts)], numeric).map((line) =>
    line.map((text) => ` ${text} `),
  );
  const rule = top.map((text, j) => {
    const dashes = '-'.repeat(widthOfText(text) - 1);
    return numeric[j] ? `${dashes}:` : `:${dashes}`;
  });
  return [top, rule, ...body].map((line) => `|${line.join('|')}|`).join('\n');
}
