// What is done with a column whichever the database.
import type { Expr } from '../../algebra/expr.js';
import { fromValues } from '../../algebra/primitives.js';
import { SunbearError, ValueError } from '../../errors.js';
import { FLOAT_DIGITS, STR } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';

/** A number with fewer digits than this is within a float's range. */
const LONGEST_FLOAT = 300;

/** Left to find its type, text that repeats gets a dictionary. */
export function textColumn(cells: readonly unknown[]): Expr {
  return fromValues(cells, cells.some((cell) => cell !== null) ? undefined : STR);
}

/** Whether a float keeps every digit of a number that is written with no exponent. */
export function fitsFloat(text: string): boolean {
  if (text.length <= FLOAT_DIGITS) return true;
  const [significant] = /[1-9](\d*[1-9])?/.exec(text.replace('.', '')) ?? [''];
  return significant.length <= FLOAT_DIGITS && text.length < LONGEST_FLOAT;
}

/** About how many bytes a cell has beyond those that any has. */
export function extentOf(cell: unknown): number {
  return typeof cell === 'string' || cell instanceof Uint8Array ? cell.length : 0;
}

/** Runs `work`, and puts a column's name in what it throws. */
export function inColumn<T>(method: string, name: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    const Kind =
      cause instanceof SunbearError ? (cause.constructor as typeof SunbearError) : ValueError;
    throw new Kind(`${method}: column ${quote(name)}: ${(cause as Error).message}`, { cause });
  }
}
