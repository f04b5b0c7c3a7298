// toCsv: pandas' text, except where a reader would lose a row of it.
import { decategorize } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import type { CsvSink } from '../../engine/csv.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { read } from '../../planner/look.js';
import { isNumeric, STR } from '../../types/dtype.js';
import type { Label } from '../../values/value.js';
import { astype } from '../../verbs/astype.js';
import type { Outlet } from '../outlet.js';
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
}

function* asText(run: Expr): Task<readonly Expr[]> {
  return (yield* astype(newFrame(rowsOf(run), [run], Labels.range(run.width)), STR)).columns;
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

function* layoutOf(frame: Frame, options: WriteOptions): Task<{ header: string; sink: CsvSink }> {
  const { sep, lineterminator, naRep, decimal, floatFormat } = options;
  const alone = frame.labels.length + (options.index ? frame.index.length : 0) === 1;
  // With no separator in the file, any of those that readers look for would be taken for it.
  const special = ['"', '\r', '\n', sep, ...(alone ? SEPARATORS : [])];
  const field = (text: string, mustShow: boolean): string =>
    special.some((mark) => text.includes(mark)) || (mustShow && text.trim() === '')
      ? `"${text.replaceAll('"', '""')}"`
      : text;
  // A header that ends in a blank would pass for a title above a wider table.
  const lines = (yield* headerRows(frame, options)).map(
    (row, i) =>
      row.map((name, j) => field(name, i === 0 && j === row.length - 1)).join(sep) + lineterminator,
  );
  const sink: CsvSink = {
    kind: 'csv',
    separator: sep,
    lineEnd: lineterminator,
    special: special.join(''),
    missing: field(naRep, alone),
    decimal,
    floatFormat,
  };
  return { header: lines.join(''), sink };
}

export function* writeCsv(frame: Frame, outlet: Outlet, options: WriteOptions): Task<void> {
  const { header, sink } = yield* layoutOf(frame, options);
  const outputs: Expr[] = [];
  for (const run of [...(options.index ? frame.index : []), ...frame.columns]) {
    const cells = decategorize(run);
    // The sink prints numbers itself.
    for (const part of isNumeric(cells.type) ? [cells] : yield* asText(cells)) outputs.push(part);
  }
  yield* outlet.write(header);
  yield* outlet.drain(frame.rows, outputs, sink);
}
