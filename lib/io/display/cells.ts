// How cells are written. Those of a column are written alike, so that they line up.

import { inspect } from 'node:util';
import { valueType } from '../../types/dtype.js';
import { Period } from '../../values/frequencies/period.js';
import { Timedelta } from '../../values/timedelta.js';
import { Timestamp } from '../../values/timestamp.js';
import type { Strip } from './excerpt.js';
import { printable } from './terminal-text.js';

const WIDEST = 50;
const DECIMALS = 6;

export function cellText(cell: unknown): string {
  const writesItself =
    typeof cell === 'string' ||
    typeof cell === 'bigint' ||
    cell instanceof Timestamp ||
    cell instanceof Period ||
    cell instanceof Timedelta;
  const text = writesItself
    ? String(cell)
    : inspect(cell, { depth: 2, compact: true, breakLength: Infinity, maxArrayLength: WIDEST });
  return printable(text, WIDEST);
}

/** As few decimals as the numbers need, or exponents if some would be too long or would vanish. */
function floatWriter(cells: readonly number[], digits: number): (cell: number) => string {
  const finite = cells.filter(Number.isFinite);
  const extreme = (cell: number): boolean =>
    Math.abs(cell) >= 1e15 || (cell !== 0 && Math.abs(cell) < 10 ** -DECIMALS);
  if (finite.some(extreme)) return (cell) => cell.toExponential(DECIMALS);
  const rounded = (cell: number): number => Number(cell.toPrecision(digits));
  const needed = (cell: number): number =>
    rounded(cell).toFixed(DECIMALS).replace(/0+$/, '').split('.')[1].length;
  const decimals = finite.reduce((most, cell) => Math.max(most, needed(cell)), 1);
  return (cell) => rounded(cell).toFixed(decimals);
}

function writerOf({ type: own, cells }: Strip): (cell: never) => string {
  const type = valueType(own);
  const present = cells.filter((cell) => cell !== null);
  if (type.kind === 'float') return floatWriter(present as number[], type.bits === 32 ? 7 : 15);
  if (type.kind === 'datetime' && type.tz === null) {
    const day = (cell: unknown): string => String(cell).replace(/ 00:00:00$/, '');
    if (present.every((cell) => !day(cell).includes(' '))) return day;
  }
  return cellText;
}

export function stripText(strip: Strip): string[] {
  const write = writerOf(strip);
  return strip.cells.map((cell) => (cell === null ? 'null' : write(cell as never)));
}
