// A frame as a worksheet. Text is always written as a string, so no cell can be a formula.

import { setImmediate } from 'node:timers/promises';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { valuesOf } from '../../algebra/in-memory.js';
import { singleColumns } from '../../algebra/runs.js';
import { perform, type Task } from '../../engine/task.js';
import { DTypeError, ValueError } from '../../errors.js';
import { collect, lengthOf } from '../../planner/look.js';
import { valueType } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { pythonText } from '../../values/python-text.js';
import { DAY_MS } from '../../values/time-unit.js';
import { Timedelta } from '../../values/timedelta.js';
import { Timestamp } from '../../values/timestamp.js';
import { isMissing } from '../../values/value.js';
import { part, STYLE } from './parts.js';
import {
  columnLetters,
  EPOCHS,
  escaped,
  FALSE_LEAP_DAY,
  MOST_COLUMNS,
  MOST_ROWS,
} from './spelling.js';

export interface SheetOptions {
  readonly index: boolean;
  /** With a list, the names to write for the columns. */
  readonly header: boolean | readonly string[];
  readonly indexLabel: readonly string[] | undefined;
  readonly naRep: string;
  readonly infRep: string;
  /** Rounds floats. */
  readonly floatFormat: ((value: number) => string) | undefined;
  readonly startrow: number;
  readonly startcol: number;
  readonly freezePanes: readonly number[] | undefined;
}

const LONGEST_TEXT = 32_767;
const CELLS_IN_A_TURN = 2 ** 14;
/** In characters. A date in a column that is too narrow shows as `####`. */
const DATE_WIDTH = 20;

/** What follows a cell's reference. */
function textXml(text: string): string {
  if (text === '') return '';
  if (text.length > LONGEST_TEXT)
    throw new ValueError(`a cell holds ${LONGEST_TEXT} characters, found ${text.length}`);
  const style = /^[=+\-@]/.test(text) ? ` s="${STYLE.quoted}"` : '';
  return `${style} t="inlineStr"><is><t xml:space="preserve">${escaped(text)}</t></is>`;
}

function timeXml(time: Timestamp): string {
  if (time.tz !== null)
    throw new DTypeError(
      'Excel has no time zones. Drop them with dt.tzLocalize(null), or write text',
    );
  const days = EPOCHS[1900] + time.getTime() / DAY_MS;
  if (days < FALSE_LEAP_DAY + 1 || time.year > 9999) return textXml(String(time));
  return ` s="${Number.isInteger(days) ? STYLE.date : STYLE.time}"><v>${days}</v>`;
}

/** What Excel has no type for, or would round, is text. */
function cellXml(cell: unknown, { naRep, infRep }: SheetOptions): string {
  if (isMissing(cell)) return textXml(naRep);
  if (typeof cell === 'string') return textXml(cell);
  if (typeof cell === 'boolean') return ` t="b"><v>${Number(cell)}</v>`;
  if (typeof cell === 'number')
    return Number.isFinite(cell) ? `><v>${cell}</v>` : textXml(cell > 0 ? infRep : `-${infRep}`);
  if (cell instanceof Date) return timeXml(new Timestamp(cell));
  if (cell instanceof Timedelta)
    return ` s="${STYLE.duration}"><v>${cell.totalSeconds() / 86_400}</v>`;
  return textXml(pythonText(cell));
}

function rowXml(
  row: number,
  cells: readonly unknown[],
  letters: readonly string[],
  options: SheetOptions,
): string {
  let xml = `<row r="${row + 1}">`;
  for (let j = 0; j < cells.length; j++) {
    try {
      const rest = cellXml(cells[j], options);
      if (rest !== '') xml += `<c r="${letters[j]}${row + 1}"${rest}</c>`;
    } catch (error) {
      (error as Error).message =
        `toExcel: cell ${letters[j]}${row + 1}: ${(error as Error).message}`;
      throw error;
    }
  }
  return `${xml}</row>`;
}

/** With several levels: a row for each, led by its name, and then one that names the index. */
function headerRows(
  { labels, indexNames }: Frame,
  { header, index, indexLabel }: SheetOptions,
): unknown[][] {
  if (header === false) return [];
  const check = (option: string, names: readonly unknown[], count: number): void => {
    if (names.length !== count)
      throw new ValueError(`toExcel: expected ${count} names in ${option}, found ${quote(names)}`);
  };
  const corner = index ? (indexLabel ?? indexNames).map((name) => name ?? '') : [];
  if (index) check('indexLabel', corner, indexNames.length);
  if (header !== true) check('header', header, labels.length);
  if (header !== true || labels.nlevels === 1)
    return [[...corner, ...(header === true ? labels.values : header)]];
  const levels = labels.names.map((name, k) => [
    ...corner.map((_, i) => (i === corner.length - 1 ? (name ?? '') : '')),
    ...labels.values.map((label) => (label as unknown[])[k]),
  ]);
  return index ? [...levels, corner] : levels;
}

function layoutXml(columns: readonly Expr[], { startcol, freezePanes }: SheetOptions): string {
  const [down = 0, across = 0] = freezePanes ?? [];
  const corner = columnLetters(across) + (down + 1);
  const pane = `<pane xSplit="${across}" ySplit="${down}" topLeftCell="${corner}" state="frozen"/>`;
  const views = `<sheetViews><sheetView workbookViewId="0">${down + across > 0 ? pane : ''}</sheetView></sheetViews>`;
  const widths = columns.map(({ type }, j) => {
    const place = `min="${startcol + j + 1}" max="${startcol + j + 1}"`;
    return valueType(type).kind === 'datetime'
      ? `<col ${place} width="${DATE_WIDTH}" customWidth="1"/>`
      : '';
  });
  return widths.some(Boolean) ? `${views}<cols>${widths.join('')}</cols>` : views;
}

function checkFits(count: number, most: number, things: string): void {
  if (count > most)
    throw new ValueError(`toExcel: a sheet holds ${most} ${things}, found ${count}`);
}

export function* sheetXml(planned: Frame, options: SheetOptions): Task<Buffer> {
  const { startrow, startcol, index, floatFormat } = options;
  checkFits(
    startcol + planned.labels.length + (index ? planned.index.length : 0),
    MOST_COLUMNS,
    'columns',
  );
  const header = headerRows(planned, options);
  const top = startrow + header.length;
  const length = yield* lengthOf(planned.rows);
  checkFits(top + length, MOST_ROWS, 'rows');
  const [frame] = yield* collect([{ ...planned, columns: singleColumns(planned.columns) }]);
  const columns = [...(index ? frame.index : []), ...frame.columns];
  const letters = columns.map((_, j) => columnLetters(startcol + j));

  const cellsOf = (column: Expr, first: number, count: number): unknown[] => {
    const cells = valuesOf(column, first, count);
    if (!floatFormat || valueType(column.type).kind !== 'float') return cells;
    return cells.map((cell) =>
      Number.isFinite(cell) ? Number(floatFormat(cell as number)) : cell,
    );
  };
  const [start, end] = part(
    'worksheet',
    `${layoutXml(columns, options)}<sheetData>\0</sheetData>`,
  ).split('\0');
  const pieces: Buffer[] = [
    Buffer.from(
      start + header.map((row, i) => rowXml(startrow + i, row, letters, options)).join(''),
    ),
  ];
  const step = Math.ceil(CELLS_IN_A_TURN / Math.max(columns.length, 1));
  for (let first = 0; first < length; first += step) {
    const run = (): Buffer => {
      const count = Math.min(step, length - first);
      const cells = columns.map((column) => cellsOf(column, first, count));
      const row = (_: unknown, i: number): string =>
        rowXml(
          top + first + i,
          cells.map((column) => column[i]),
          letters,
          options,
        );
      return Buffer.from(Array.from({ length: count }, row).join(''));
    };
    pieces.push(yield* perform({ run, start: () => setImmediate().then(run) }));
  }
  return Buffer.concat([...pieces, Buffer.from(end)]);
}
