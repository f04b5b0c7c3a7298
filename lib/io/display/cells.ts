// How cells are written. Those of a column are written alike, so that they line up.

import { inspect } from 'node:util';
import { type DType, valueType } from '../../types/dtype.js';
import { Period } from '../../values/frequencies/period.js';
import { printFloat } from '../../values/printf.js';
import { pythonText } from '../../values/python-text.js';
import { Timedelta } from '../../values/timedelta.js';
import { Timestamp } from '../../values/timestamp.js';
import type { Strip } from './excerpt.js';
import { printable } from './terminal-text.js';

const DECIMALS = 6;

export interface Spelling {
  missing(type: DType): string;
  cell(cell: unknown): string;
  /** Makes any text safe where it is going. Every cell, label and name passes through it last. */
  safe(text: string): string;
}

/** As JavaScript shows values, on one line of a terminal and cut to `widest` columns. */
export function terminalSpelling(widest: number): Spelling {
  const limits = { depth: 2, compact: true, breakLength: Infinity, maxArrayLength: widest };
  const writesItself = (cell: unknown): boolean =>
    typeof cell === 'string' ||
    typeof cell === 'bigint' ||
    cell instanceof Timestamp ||
    cell instanceof Period ||
    cell instanceof Timedelta;
  return {
    missing: () => 'null',
    cell: (cell) => (writesItself(cell) ? String(cell) : inspect(cell, limits)),
    safe: (text) => printable(text, widest),
  };
}

/** As pandas writes them in a document. */
export function documentSpelling(safe: Spelling['safe']): Spelling {
  return {
    missing: ({ kind }) => (kind === 'datetime' || kind === 'timedelta' ? 'NaT' : 'NaN'),
    cell: pythonText,
    safe,
  };
}

/** As few decimals as the numbers need, or exponents if some would be too long or would vanish. */
function floatWriter(cells: readonly number[], digits: number): (cell: number) => string {
  const finite = cells.filter(Number.isFinite);
  const extreme = (cell: number): boolean =>
    Math.abs(cell) >= 1e15 || (cell !== 0 && Math.abs(cell) < 10 ** -DECIMALS);
  if (finite.some(extreme))
    return (cell) => printFloat(cell, { notation: 'e', precision: DECIMALS });
  const rounded = (cell: number): number => Number(cell.toPrecision(digits));
  const needed = (cell: number): number =>
    rounded(cell).toFixed(DECIMALS).replace(/0+$/, '').split('.')[1].length;
  const decimals = finite.reduce((most, cell) => Math.max(most, needed(cell)), 1);
  return (cell) => rounded(cell).toFixed(decimals);
}

/** For the cells that are present. */
export function writerOf(
  { type: own, cells }: Strip,
  spelling: Spelling,
  floatFormat?: (cell: number) => string,
): (cell: never) => string {
  const type = valueType(own);
  const present = cells.filter((cell) => cell !== null);
  if (type.kind === 'float') {
    const write = floatFormat ?? floatWriter(present as number[], type.bits === 32 ? 7 : 15);
    return (cell: number) => (Number.isFinite(cell) ? write(cell) : spelling.cell(cell));
  }
  if (type.kind === 'datetime' && type.tz === null) {
    const day = (cell: unknown): string => String(cell).replace(/ 00:00:00$/, '');
    if (present.every((cell) => !day(cell).includes(' '))) return day;
  }
  return spelling.cell;
}
