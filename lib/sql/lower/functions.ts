// The functions of each row's cells.
import type { Expr } from '../../algebra/expr.js';
import { coalesce, ifElse } from '../../algebra/functions.js';
import { compared } from './comparisons.js';
import { NUMBER_FUNCTIONS, NUMBER_OPERATORS } from './numbers.js';
import { alike, type Definition, defined, nullIf } from './operands.js';
import { TEXT_FUNCTIONS, TEXT_OPERATORS } from './texts.js';
import { TIME_FUNCTIONS } from './times.js';

export const firstPresent = (choices: readonly Expr[]): Expr =>
  alike(choices).reduce((a, b) => coalesce(a, b));

/** Skips NULLs. */
function extreme(symbol: string): Definition['apply'] {
  return (...choices) =>
    alike(choices).reduce((a, b) => ifElse(compared(symbol, b, a).yes, b, coalesce(a, b)));
}

/** Those that a query can call by name. */
export const FUNCTIONS: Readonly<Record<string, Definition>> = {
  ...NUMBER_FUNCTIONS,
  ...TEXT_FUNCTIONS,
  ...TIME_FUNCTIONS,
  ifnull: defined((a, b) => firstPresent([a, b])),
};

/** Those that have a syntax of their own. */
export const OPERATORS: Readonly<Record<string, Definition['apply']>> = {
  ...NUMBER_OPERATORS,
  ...TEXT_OPERATORS,

  nullif: (a, b) => nullIf(compared('=', a, b).yes, a),
  greatest: extreme('>'),
  least: extreme('<'),
};
