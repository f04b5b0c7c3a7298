// Native functions of `str` cells, from native/kernels/strings. A missing cell gives a missing one.
import { BOOL, INT64, OBJECT, STR } from '../types/dtype.js';
import type { Literal } from '../values/pattern.js';
import { CASINGS, SETS, setOf, simplyFolded } from '../values/unicode.js';
import type { Expr } from './expr.js';
import { compare, ifElse, logical, notna } from './functions.js';
import { call, literal } from './primitives.js';

/** Python's `[start:stop:step]`, by code point or by item. */
export type Extent = {
  readonly start?: number | null;
  readonly stop?: number | null;
  readonly step?: number | null;
};

export type Sides = { readonly left: boolean; readonly right: boolean };

const recased = (to: keyof typeof CASINGS) => (text: Expr) =>
  call('changeCase', STR, [text], { to: CASINGS[to]() });

const capitalized = (text: Expr, letters?: string): Expr =>
  call('capitalize', STR, [text], { title: CASINGS.title(), lower: CASINGS.lower(), letters });

export const CASE_CHANGES = {
  lower: recased('lower'),
  upper: recased('upper'),
  casefold: recased('fold'),
  capitalize: (text: Expr) => capitalized(text),
  title: (text: Expr) => capitalized(text, SETS.cased()),
  swapcase: (text: Expr) =>
    call('swapCase', STR, [text], {
      upper: CASINGS.upper(),
      lower: CASINGS.lower(),
      small: SETS.small(),
      capital: SETS.capital(),
    }),
};

const allIn = (set: () => string) => (text: Expr) =>
  call('allIn', BOOL, [text], { characters: set() });

const hasCase = (first: () => string, rest: () => string) => (text: Expr) =>
  call('hasCase', BOOL, [text], { cased: SETS.cased(), first: first(), rest: rest() });

export const CLASS_TESTS = {
  isalpha: allIn(SETS.letter),
  isalnum: allIn(SETS.alphanumeric),
  isdecimal: allIn(SETS.decimal),
  isdigit: allIn(SETS.digit),
  isnumeric: allIn(SETS.numeric),
  isspace: allIn(SETS.space),
  isascii: (text: Expr) => call('isAscii', BOOL, [text]),
  islower: hasCase(SETS.small, SETS.small),
  isupper: hasCase(SETS.capital, SETS.capital),
  istitle: hasCase(SETS.initial, SETS.small),
};

export function textLength(text: Expr): Expr {
  return call('textLength', INT64, [text]);
}

export function sliceText(text: Expr, extent: Extent): Expr {
  return call('sliceText', STR, [text], extent);
}

export function characterAt(text: Expr, index: number): Expr {
  return call('characterAt', STR, [text], { index });
}

export function replaceSlice(text: Expr, extent: Extent, by: string): Expr {
  return call('replaceSlice', STR, [text], { ...extent, by });
}

/** Without any of `characters` at its ends; by default, without spaces. */
export function trim(text: Expr, sides: Sides, characters?: string): Expr {
  const set = characters === undefined ? SETS.space() : setOf(characters);
  return call('trim', STR, [text], { ...sides, characters: set });
}

export type Padding = Sides & {
  readonly size: number;
  readonly fill: string;
  readonly afterSign?: boolean;
};

export function pad(text: Expr, padding: Padding): Expr {
  return call('pad', STR, [text], padding);
}

export function removeAffix(text: Expr, affix: string, atEnd: boolean): Expr {
  return call('removeAffix', STR, [text], { text: affix, atEnd });
}

export function hasAffix(text: Expr, texts: readonly string[], atEnd: boolean): Expr {
  return call('hasAffix', BOOL, [text], { texts, atEnd });
}

/** @param map As `mapOf` spells it. */
export function translate(text: Expr, map: string): Expr {
  return call('translate', STR, [text], { map });
}

/** With `separator` between each two characters. */
export function intersperse(text: Expr, separator: string): Expr {
  return call('intersperse', STR, [text], { separator });
}

function hasLiteral(cells: Expr, { text, atStart, atEnd }: Literal): Expr {
  if (atStart && atEnd)
    return ifElse(notna(cells), compare('eq', cells, literal(text)), literal(null));
  if (atStart || atEnd || text === '') return hasAffix(cells, [text], atEnd);
  return call('containsText', BOOL, [cells], { text });
}

/** Whether a cell has any of some literals, of which there is at least one. */
export function hasAny(text: Expr, literals: readonly Literal[], ignoreCase = false): Expr {
  const cells = ignoreCase ? recased('simpleFold')(text) : text;
  const fold = (it: Literal) => ({ ...it, text: Array.from(it.text, simplyFolded).join('') });
  return literals
    .map((it) => hasLiteral(cells, ignoreCase ? fold(it) : it))
    .reduce((a, b) => logical('or', a, b));
}

/** `needle` is not empty, here and in `replaceText`. */
export function countText(text: Expr, needle: string): Expr {
  return call('countText', INT64, [text], { text: needle });
}

export function replaceText(text: Expr, needle: string, by: string, limit?: number): Expr {
  return call('replaceText', STR, [text], { text: needle, by, limit });
}

export function findText(text: Expr, needle: string, within: Extent, last: boolean): Expr {
  return call('findText', INT64, [text], { ...within, text: needle, last });
}

/** `Splitter` in native/kernels/strings/split.cc. With no separator, it cuts at runs of spaces. */
export type Splitting = {
  readonly separator?: string;
  readonly limit?: number;
  readonly fromRight?: boolean;
  readonly partition?: boolean;
};

/** Lists of each cell's parts. */
export function split(text: Expr, how: Splitting): Expr {
  const spaces = how.separator === undefined ? SETS.space() : undefined;
  return call('split', OBJECT, [text], { ...how, spaces });
}
