// What `astype` does. `cast` only widens, narrows and boxes; this also parses, prints and reinterprets.

import { DTypeError } from '../errors.js';
import {
  type DatetimeType,
  type DType,
  datetime,
  INT64,
  isInteger,
  isNumber,
  isTemporal,
  STR,
  sameType,
} from '../types/dtype.js';
import { cast, decategorize } from './cast.js';
import type { Expr } from './expr.js';
import { allOf, coalesce, compare, ifElse, isna, notna } from './functions.js';
import { unbox } from './objects.js';
import { edgesOf } from './periods.js';
import { literal, retype } from './primitives.js';
import { refuseLost, refuseWhere } from './refuse.js';
import { parsedDurations, parsedNumbers, parsedTimes, printed, writtenOffsets } from './text.js';
import { localized } from './zones.js';

/** `result`, which must be missing only where `text` is, or spells a missing value. */
function refuseUnread(text: Expr, result: Expr, blanks: readonly string[], advice: string): Expr {
  const spelt = blanks.map((blank) => compare('ne', text, literal(blank)));
  return refuseWhere(allOf([isna(result), notna(text), ...spelt]), result, {
    message: `cannot convert {} to ${result.type.name}. ${advice}`,
    culprit: text,
  });
}

function timesIn(text: Expr, type: DatetimeType): Expr {
  const refusal = `${type.name}. Expected a time such as '2024-03-01 09:30'; sb.toDatetime has more options.`;
  const times = parsedTimes(text, type, { refusal });
  if (type.tz !== null) return times;
  return refuseWhere(notna(writtenOffsets(text)), times, {
    message: `cannot convert {} to ${type.name}, which has no zone. Use sb.toDatetime.`,
    culprit: text,
  });
}

function fromText(text: Expr, type: DType): Expr {
  if (type.kind === 'datetime') return timesIn(text, type);
  if (type.kind === 'timedelta')
    return parsedDurations(text, type, `${type.name}. Expected a duration such as '1h30min'.`);
  if (type.kind === 'bool')
    return ifElse(isna(text), literal(null), compare('ne', text, literal('')));
  if (!isNumber(type)) return cast(text, type);
  const advice = "sb.toNumeric(s, { errors: 'coerce' }) makes such cells missing.";
  return refuseUnread(
    text,
    parsedNumbers(text, type),
    isInteger(type) ? [] : ['nan', 'NaN'],
    advice,
  );
}

/** Cells of the type's kind stay, and text is parsed. */
function fromObjects(cells: Expr, type: DType): Expr {
  const text = unbox(cells, STR);
  const others = ifElse(isna(text), cells, literal(null, cells.type));
  return coalesce(refuseLost(others, unbox(others, type)), fromText(text, type));
}

/** Making `object` cells text, booleans or durations is JavaScript's work: see `astype`. */
export function convert(cells: Expr, type: DType): Expr {
  if (sameType(cells.type, type) || type.kind === 'category') return cast(cells, type);
  const expr = decategorize(cells);
  const from = expr.type;
  if (type.kind === 'str') return printed(expr);
  if (from.kind === 'str') return fromText(expr, type);
  if (from.kind === 'object' && (isNumber(type) || type.kind === 'datetime'))
    return fromObjects(expr, type);
  if (from.kind === 'period' && type.kind === 'datetime')
    return localized(cast(edgesOf(expr, 'start'), datetime(type.unit)), type);
  if ((isTemporal(from) || from.kind === 'period') && isInteger(type))
    return cast(retype(expr), type);
  if (isNumber(from) && isTemporal(type)) return retype(cast(expr, INT64), type);
  if (
    from.kind === 'datetime' &&
    type.kind === 'datetime' &&
    (from.tz === null) !== (type.tz === null)
  ) {
    throw new DTypeError(
      `cannot convert ${from.name} to ${type.name}: only one of them has a zone`,
    );
  }
  return cast(expr, type);
}
