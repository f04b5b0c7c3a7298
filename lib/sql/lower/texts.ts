// The functions of text. Places count code points, from 1.

import { cast } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { arithmetic, coalesce, compare, ifElse, isna, notna } from '../../algebra/functions.js';
import { plus } from '../../algebra/offsets.js';
import { call, gather, literal, over } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import * as strings from '../../algebra/strings.js';
import { ValueError } from '../../errors.js';
import { BOOL, INT64, STR } from '../../types/dtype.js';
import { linearTest } from '../../verbs/formula/linear-patterns.js';
import { printed } from './casts.js';
import { isNegative } from './numbers.js';
import {
  asInteger,
  asText,
  constantInteger,
  constantText,
  type Definition,
  defined,
  nullIf,
  onlyIf,
} from './operands.js';

const joined = (a: Expr, b: Expr): Expr => call('addText', STR, [a, b]);
const integer = (cells: Expr): Expr => cast(asInteger(cells), INT64);
const atLeastZero = (n: Expr): Expr => ifElse(isNegative(n), literal(0), n);
const isLiteral = (expr: Expr): expr is Expr<'literal'> =>
  expr.op === 'literal' && expr.value !== null;

/** Python's `[start:stop]`. */
function between(text: Expr, start: Expr, stop: Expr): Expr {
  if (!isLiteral(start) || !isLiteral(stop)) return call('textBetween', STR, [text, start, stop]);
  return strings.sliceText(text, { start: Number(start.value), stop: Number(stop.value) });
}

const END = 2 ** 40;

/** A negative place counts from the end, and a negative length goes back. */
function substring(cells: Expr, from: Expr, length = literal(END)): Expr {
  const [text, first, count] = [asText(cells), integer(from), integer(length)];
  const [place, size] = [first, count].map((it) =>
    isLiteral(it) ? Math.min(Number(it.value), END) : -1,
  );
  if (place > 0 && size >= 0) return between(text, literal(place - 1), literal(place - 1 + size));
  const start = plus(first, ifElse(isNegative(first), strings.textLength(text), literal(-1)));
  const end = plus(start, count);
  const [low, high] = [
    ifElse(isNegative(count), end, start),
    ifElse(isNegative(count), start, end),
  ];
  return between(text, atLeastZero(low), atLeastZero(high));
}

function right(cells: Expr, length: Expr): Expr {
  const count = integer(length);
  const start = ifElse(
    compare('eq', count, literal(0)),
    literal(END),
    arithmetic('mul', count, literal(-1)),
  );
  return between(asText(cells), start, literal(END));
}

/** From 0, and -1 where it is not there. */
function placeOf(cells: Expr, sought: Expr): Expr {
  const [text, needle] = [cells, sought].map(asText);
  if (isLiteral(needle)) return strings.findText(text, needle.value as string, {}, false);
  return call('placeOfText', INT64, [text, needle]);
}

function hasPart(atStart: boolean, atEnd: boolean): Definition {
  return defined((cells, part) => {
    const [text, needle] = [cells, part].map(asText);
    if (isLiteral(needle))
      return strings.hasAny(text, [{ text: needle.value as string, atStart, atEnd }]);
    const place = placeOf(atEnd ? right(text, strings.textLength(needle)) : text, needle);
    return nullIf(isna(place), compare(atStart || atEnd ? 'eq' : 'ge', place, literal(0)));
  });
}

function like(text: Expr, pattern: Expr, escapeWith = literal('')): Expr {
  const mark = constantText(escapeWith, 'ESCAPE');
  if (!/^[\0-\x7f]?$/.test(mark)) throw new ValueError('expected one ASCII character after ESCAPE');
  if (!isLiteral(pattern) || (mark !== '' && (pattern.value as string).includes(mark)))
    return call('isLike', BOOL, [text, pattern], { escape: mark });
  const pieces = (pattern.value as string).split('%');
  const parts = pieces.filter((piece) => piece !== '');
  if (parts.some((part) => part.includes('_')))
    return call('isLike', BOOL, [text, pattern], { escape: '' });
  if (parts.length > 1) return call('hasPieces', BOOL, [text], { pieces });
  const [atStart, atEnd] = [pieces[0], pieces.at(-1)].map(
    (end) => end !== '' || pieces.length === 1,
  );
  return strings.hasAny(text, [{ text: parts[0] ?? '', atStart, atEnd }]);
}

function lowered(cells: Expr): Expr {
  const text = asText(cells);
  return isLiteral(text)
    ? literal((text.value as string).toLowerCase())
    : strings.CASE_CHANGES.lower(text);
}

const trimming = (left: boolean, right: boolean): Definition =>
  defined(
    (text, characters = literal(' ')) =>
      strings.trim(asText(text), { left, right }, constantText(characters, 'what is trimmed')),
    1,
    2,
  );

function padding(left: boolean): Definition {
  const apply = (text: Expr, length: Expr, by = literal(' ')): Expr => {
    const [size, fill] = [
      Math.max(0, constantInteger(length, 'the length')),
      constantText(by, 'the padding'),
    ];
    if ([...fill].length !== 1) throw new ValueError('expected one character to pad with');
    return strings.pad(strings.sliceText(asText(text), { stop: size }), {
      size,
      fill,
      left,
      right: !left,
    });
  };
  return defined(apply, 2, 3);
}

function replace(text: Expr, sought: Expr, by: Expr): Expr {
  const [needle, replacement] = [
    constantText(sought, 'what is replaced'),
    constantText(by, 'the replacement'),
  ];
  return needle === '' ? asText(text) : strings.replaceText(asText(text), needle, replacement);
}

function splitPart(cells: Expr, by: Expr, place: Expr): Expr {
  const [text, separator, n] = [
    asText(cells),
    constantText(by, 'the separator'),
    constantInteger(place, 'the place'),
  ];
  if (separator === '' || n === 0)
    throw new ValueError('expected a separator, and a place that is not 0');
  const part = call('splitPart', STR, [text], { separator, index: n > 0 ? n - 1 : n });
  return onlyIf(notna(text), coalesce(part, literal('')));
}

/** Skips NULLs. */
function concatWith(separator: Expr, ...parts: Expr[]): Expr {
  const glue = asText(separator);
  const all = parts
    .map(printed)
    .reduce((a, b) => coalesce(joined(joined(a, glue), b), coalesce(a, b)));
  return onlyIf(notna(glue), coalesce(all, literal('')));
}

const matching = (reach: 'contains' | 'fullmatch'): Definition =>
  defined((cells, pattern) => {
    const test = linearTest(constantText(pattern, 'the pattern'), reach, false);
    const text = asText(cells);
    // A script needs rows, even for a constant.
    return text.rows ? test(text) : gather(test(over(tableRows(1), text)), literal(0));
  });

const length = defined((text) => strings.textLength(asText(text)));
const position = defined((text, needle) => arithmetic('add', placeOf(text, needle), literal(1)));

export const TEXT_OPERATORS = {
  '||': (a: Expr, b: Expr) => joined(printed(a), printed(b)),
  like: (text: Expr, pattern: Expr, mark?: Expr) => like(asText(text), asText(pattern), mark),
  ilike: (text: Expr, pattern: Expr, mark?: Expr) =>
    like(lowered(text), lowered(pattern), mark && lowered(mark)),
};

export const TEXT_FUNCTIONS: Readonly<Record<string, Definition>> = {
  lower: defined(lowered),
  upper: defined((text) => strings.CASE_CHANGES.upper(asText(text))),
  length,
  char_length: length,
  character_length: length,
  substring: defined(substring, 2, 3),
  substr: defined(substring, 2, 3),
  left: defined((text, count) => between(asText(text), literal(0), integer(count))),
  right: defined(right),
  position,
  strpos: position,
  instr: position,
  contains: hasPart(false, false),
  starts_with: hasPart(true, false),
  ends_with: hasPart(false, true),
  trim: trimming(true, true),
  btrim: trimming(true, true),
  ltrim: trimming(true, false),
  rtrim: trimming(false, true),
  lpad: padding(true),
  rpad: padding(false),
  replace: defined(replace),
  split_part: defined(splitPart),
  reverse: defined((text) => strings.sliceText(asText(text), { step: -1 })),
  repeat: defined((text, count) => arithmetic('mul', asText(text), integer(count))),
  concat: defined(
    (...parts) =>
      parts.map((it) => coalesce(printed(it), literal(''))).reduce((a, b) => joined(a, b)),
    1,
    Infinity,
  ),
  concat_ws: defined(concatWith, 2, Infinity),
  regexp_matches: matching('contains'),
  regexp_full_match: matching('fullmatch'),
};
