// toCsv: pandas' text, except where a reader would lose a row of it.
import { decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import type { Labels } from '../../algebra/labels.js';
import { singleColumns } from '../../algebra/runs.js';
import type { CsvSink } from '../../engine/csv.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { read } from '../../planner/look.js';
import { isNumeric, STR } from '../../types/dtype.js';
import { pythonText } from '../../values/python-text.js';
import type { Label } from '../../values/value.js';
import { asText, mapDistinct } from '../../verbs/astype.js';
import type { Outlet } from '../outlet.js';
import { formatStarting } from '../text-content.js';
import { SEPARATORS } from './layout.js';

export interface WriteOptions {
  readonly sep: string;
  readonly index: boolean;
  /** With a list, the names to write for the columns. */
  readonly header: boolean | readonly string[];
  readonly indexLabel: readonly string[] | undefined;
  readonly naRep: string;
  readonly lineterminator: string;
  readonly decimal: string;
  readonly floatFormat: CsvSink['floatFormat'];
  readonly escapeFormulas: boolean;
}

/** How text starts that a spreadsheet would run. As `is_formula` in native/csv/row_printer.cc. */
const FORMULA = /^ *[-=+@\t\r\n\uff1d\uff0b\uff0d\uff20]/;

const escaped = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);

function escapedText(value: unknown): string {
  const isFigure = typeof value === 'number' || typeof value === 'bigint';
  return isFigure ? pythonText(value) : escaped(pythonText(value));
}

/** Each level's labels, as text. */
function* labelTexts(labels: Labels): Task<string[][]> {
  const isText = (label: Label): label is string => typeof label === 'string';
  if (labels.values.every(isText)) return [[...labels.values]];
  const levels: string[][] = [];
  for (const level of labels.levels) {
    const [texts] = yield* read(yield* asText(level));
    levels.push(texts.map((text) => (text ?? '') as string));
  }
  return levels;
}

function* headerRows(frame: Frame, { header, index, indexLabel }: WriteOptions): Task<string[][]> {
  if (header === false) return [];
  const { labels, indexNames } = frame;
  if (header !== true && header.length !== labels.length) {
    throw new ValueError(
      `toCsv: found ${header.length} names in header for ${labels.length} columns`,
    );
  }
  if (index && indexLabel && indexLabel.length !== indexNames.length) {
    throw new ValueError(
      `toCsv: found ${indexLabel.length} names in indexLabel for ${indexNames.length} levels`,
    );
  }
  const textOf = (name: Label): string => String(name ?? '');
  const corner = index ? (indexLabel ?? indexNames.map(textOf)) : [];
  const levels = header === true ? yield* labelTexts(labels) : [header];
  if (levels.length === 1) return [[...corner, ...levels[0]]];
  // A row for each level, led by its name; then one for the names of the index, if it has any.
  const rows = levels.map((level, k) => [
    ...corner.map((_, i) => (i === 0 ? textOf(labels.names[k]) : '')),
    ...level,
  ]);
  return corner.some(Boolean) ? [...rows, [...corner, ...levels[0].map(() => '')]] : rows;
}

/** Whether a name in the first row would, without quotes, have the file read as something else. */
function misleads(row: readonly string[], j: number): boolean {
  const name = row[j];
  // A title above a wider table; another format or encoding; and spaces that follow each separator.
  if (j === row.length - 1 && name.trim() === '') return true;
  if (j === 0) return name.startsWith('\ufeff') || formatStarting(name) !== undefined;
  return j === 1 && row.slice(1).every((it) => it.startsWith(' '));
}

function* layoutOf(frame: Frame, options: WriteOptions): Task<{ header: string; sink: CsvSink }> {
  const { sep, lineterminator, naRep, decimal, floatFormat, escapeFormulas } = options;
  const alone = frame.labels.length + (options.index ? frame.index.length : 0) === 1;
  // With no separator in the file, any of those that readers look for would be taken for it. A
  // spreadsheet that expects another would start a cell there, which could be a formula.
  const special = ['"', '\r', '\n', sep, ...(alone || escapeFormulas ? SEPARATORS : [])];
  const field = (text: string, isQuoted: boolean): string =>
    isQuoted || special.some((mark) => text.includes(mark))
      ? `"${text.replaceAll('"', '""')}"`
      : text;
  const guard = (name: string): string =>
    escapeFormulas && !/^-[\d.]+$/.test(name) ? escaped(name) : name;
  const lines = (yield* headerRows(frame, options)).map(
    (row, i) =>
      row.map((name, j) => field(guard(name), i === 0 && misleads(row, j))).join(sep) +
      lineterminator,
  );
  const sink: CsvSink = {
    kind: 'csv',
    separator: sep,
    lineEnd: lineterminator,
    special: special.join(''),
    missing: field(naRep, alone && naRep.trim() === ''),
    decimal,
    floatFormat,
  };
  const header = lines.join('');
  // Only a first line declares the separator, and blank ones are skipped.
  return { header: /^"?sep=."?[,;]*[\r\n]/i.test(header) ? lineterminator + header : header, sink };
}

export function* writeCsv(frame: Frame, outlet: Outlet, options: WriteOptions): Task<void> {
  const { header, sink } = yield* layoutOf(frame, options);
  const outputs: Expr[] = [];
  const guarded: boolean[] = [];
  for (const run of [...(options.index ? frame.index : []), ...frame.columns]) {
    const cells = decategorize(run);
    const { kind } = cells.type;
    const parts: Expr[] = [];
    // Among mixed cells only text is escaped, and not a number such as -1.
    if (kind !== 'object' || !options.escapeFormulas) parts.push(cells);
    else
      for (const column of singleColumns([cells]))
        parts.push(yield* mapDistinct(column, escapedText, STR));
    for (const part of parts) {
      // The sink prints numbers itself.
      for (const output of isNumeric(part.type) ? [part] : yield* asText(part)) {
        outputs.push(output);
        guarded.push(options.escapeFormulas && kind === 'str');
      }
    }
  }
  yield* outlet.write(header);
  yield* outlet.drain(frame.rows, outputs, { ...sink, guarded });
}
