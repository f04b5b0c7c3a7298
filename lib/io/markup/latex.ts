// A frame as a LaTeX table, for the package booktabs.
import { documentSpelling } from '../display/cells.js';
import type { Excerpt } from '../display/excerpt.js';
import {
  bodyLines,
  cornerOf,
  type Heading,
  nameLines,
  numericPlaces,
  type TextOptions,
  textsOf,
} from '../display/texts.js';

export interface LatexOptions extends TextOptions {
  readonly escape: boolean;
  readonly boldRows: boolean;
  readonly columnFormat: string | undefined;
  readonly caption: string | undefined;
  readonly label: string | undefined;
  readonly position: string | undefined;
}

const COMMANDS: Readonly<Record<string, string>> = {
  '\\': '\\textbackslash ',
  '~': '\\textasciitilde ',
  '^': '\\textasciicircum ',
  '<': '\\textless ',
  '>': '\\textgreater ',
  '|': '\\textbar ',
};

/** At the start of a line, `[` or `*` would be taken for part of the `\\` before it. */
function escaped(text: string): string {
  return text
    .replace(/\p{Cc}+/gu, ' ')
    .replace(/[&%$#_{}\\~^<>|]/g, (mark) => COMMANDS[mark] ?? `\\${mark}`)
    .replace(/(?<=\\text[a-z]+) (?= )/g, '{}')
    .replace(/^\s*[[*]/, '{$&}');
}

const line = (cells: readonly string[]): string => `${cells.join(' & ')} \\\\`;

function heading({ text, span }: Heading): string[] {
  return span === 0 ? [] : [span === 1 ? text : `\\multicolumn{${span}}{r}{${text}}`];
}

export function latexText(excerpt: Excerpt, options: LatexOptions): string {
  const { boldRows, columnFormat, caption, label, position } = options;
  const safe = options.escape ? escaped : String;
  const texts = textsOf(excerpt, documentSpelling(safe), '...', options);
  const header = texts.columns.levels.map((level, k) => [
    ...cornerOf(texts, k),
    ...level.flatMap(heading),
  ]);
  const bold = (text: string, j: number): string =>
    boldRows && j < texts.rows.levels.length && text !== '' ? `\\textbf{${text}}` : text;
  const alignments = numericPlaces(texts).map((numeric) => (numeric ? 'r' : 'l'));
  const tabular = [
    `\\begin{tabular}{${columnFormat ?? alignments.join('')}}`,
    '\\toprule',
    ...[...header, ...nameLines(texts)].map(line),
    '\\midrule',
    ...bodyLines(texts).map((cells) => line(cells.map(bold))),
    '\\bottomrule',
    '\\end{tabular}\n',
  ].join('\n');
  if ((caption ?? label ?? position) === undefined) return tabular;
  return [
    `\\begin{table}${position ? `[${position}]` : ''}`,
    ...(caption === undefined ? [] : [`\\caption{${safe(caption)}}`]),
    ...(label === undefined ? [] : [`\\label{${label}}`]),
    `${tabular}\\end{table}\n`,
  ].join('\n');
}
