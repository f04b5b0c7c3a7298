import { cast, decategorize } from '../../algebra/cast.js';
import { convert } from '../../algebra/convert.js';
import type { Expr } from '../../algebra/expr.js';
import { ifElse, isNull, not } from '../../algebra/functions.js';
import { literal } from '../../algebra/primitives.js';
import { refuseLost } from '../../algebra/refuse.js';
import { CASE_CHANGES } from '../../algebra/strings.js';
import { parsedNumbers } from '../../algebra/text.js';
import { onTheClock, roundedTo } from '../../algebra/time-fields.js';
import { localized } from '../../algebra/zones.js';
import { DTypeError } from '../../errors.js';
import {
  type DType,
  datetime,
  decimal,
  isInteger,
  isNumber,
  isNumeric,
  isTemporal,
  MOST_DIGITS,
  STR,
} from '../../types/dtype.js';
import { DAY } from '../../values/duration-text.js';
import { round } from '../../verbs/maths.js';
import { isInList } from '../../verbs/membership.js';
import type { Place } from '../syntax/place.js';
import type { Target } from '../terms.js';

import { asFlag, onlyIf } from './operands.js';

function parsedFlags(text: Expr): Expr {
  const word = CASE_CHANGES.lower(text);
  const no = onlyIf(isInList(word, ['false', 'f', 'no', 'n', '0']), literal(false));
  return ifElse(isInList(word, ['true', 't', 'yes', 'y', '1']), literal(true), no);
}

function parsed(text: Expr, to: DType, at: Place): Expr {
  const { message } = at.error(`cannot convert {} to ${to.name}`);
  return refuseLost(text, to.kind === 'bool' ? parsedFlags(text) : parsedNumbers(text, to), {
    message,
  });
}

function converted(expr: Expr, to: DType, at: Place): Expr {
  const from = expr.type;
  if (isNull(expr)) return literal(null, to);
  if (to.kind === 'str') return printed(expr);
  if (from.kind === 'str' && isNumeric(to)) return parsed(expr, to, at);
  if (to.kind === 'bool') return asFlag(expr);
  if (isInteger(to) && (from.kind === 'float' || from.kind === 'decimal')) {
    // A tie goes to the even integer, but from a decimal away from zero.
    if (from.kind === 'decimal') return cast(cast(expr, decimal(MOST_DIGITS, 0)), to);
    return cast(round(expr, 0), to);
  }
  if (from.kind === 'datetime' && to.kind === 'datetime') {
    if (to.tz === null) return onTheClock(expr);
    return from.tz === null ? localized(expr, datetime(from.unit, to.tz)) : expr;
  }
  if ((isTemporal(from) && isNumber(to)) || (isNumber(from) && isTemporal(to)))
    throw new DTypeError(`cannot convert ${from.name} to ${to.name}`);
  return convert(expr, to);
}

export function castTo(cells: Expr, to: Target, at: Place): Expr {
  const expr = decategorize(cells);
  if (to !== 'date') return converted(expr, to, at);
  return roundedTo(converted(expr, datetime('us'), at), 'floor', DAY);
}

/** Any cells as text. */
export function printed(cells: Expr): Expr {
  const expr = decategorize(cells);
  if (isNull(expr)) return literal(null, STR);
  if (expr.type.kind !== 'bool') return convert(expr, STR);
  return ifElse(expr, literal('true'), onlyIf(not(expr), literal('false')));
}
