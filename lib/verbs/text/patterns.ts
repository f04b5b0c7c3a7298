// Searching by pattern. One that is only literal text is left to the kernels.
import type { Expr } from '../../algebra/expr.js';
import { ifElse, not } from '../../algebra/functions.js';
import { literal } from '../../algebra/primitives.js';
import * as strings from '../../algebra/strings.js';
import { BOOL, INT64, OBJECT, STR } from '../../types/dtype.js';
import {
  filledIn,
  groupNames,
  type Literal,
  replacementOf,
  requiredText,
} from '../../values/pattern.js';
import { eachValue } from './each-value.js';

export interface Pattern {
  /** Neither global nor sticky. */
  readonly regexp: RegExp;
  /** Its alternatives, if it is no more than those. `atEnd` is Python's `$`. */
  readonly literals?: readonly Literal[];
}

/** Where a match must lie: anywhere, at the start, or over all the text. */
export type Reach = 'contains' | 'match' | 'fullmatch';

/** Each costs a pass over the text, and one pattern costs about this many. */
const MOST_LITERALS = 32;

function globalOf({ source, flags }: RegExp): RegExp {
  return new RegExp(source, `${flags}g`);
}

/** The text that a pattern is, if it is no more than that and not empty. */
function needleOf({ regexp, literals }: Pattern): string | undefined {
  if (literals?.length !== 1 || regexp.ignoreCase) return undefined;
  const [{ text, atStart, atEnd }] = literals;
  return atStart || atEnd || text === '' ? undefined : text;
}

/** Cells that cannot match are made empty, and so become one value for JavaScript to try. */
export function candidates(text: Expr, regexp: RegExp): Expr {
  const required = requiredText(regexp);
  // One character rules out too few.
  if (required.length < 2) return text;
  const has = strings.hasAny(text, [{ text: required, atStart: false, atEnd: false }]);
  return ifElse(not(has), literal(''), text);
}

/** `$` also matches before a line break that ends the text. */
function reaching(wanted: Literal, reach: Reach): Literal[] {
  const atStart = wanted.atStart || reach !== 'contains';
  if (reach === 'fullmatch') return [{ ...wanted, atStart, atEnd: true }];
  const texts = wanted.atEnd ? [wanted.text, `${wanted.text}\n`] : [wanted.text];
  return texts.map((text) => ({ ...wanted, text, atStart }));
}

export function matches(text: Expr, { regexp, literals }: Pattern, reach: Reach): Expr {
  if (literals && literals.length <= MOST_LITERALS) {
    const wanted = literals.flatMap((it) => reaching(it, reach));
    return strings.hasAny(text, wanted, regexp.ignoreCase);
  }
  if (reach === 'contains')
    return eachValue(candidates(text, regexp), BOOL, (cell) => regexp.test(cell));
  const end = regexp.multiline ? '(?![^])' : '$';
  const source = reach === 'match' ? regexp.source : `(?:${regexp.source})${end}`;
  const anchored = new RegExp(source, `${regexp.flags}y`);
  return eachValue(candidates(text, regexp), BOOL, (cell) => {
    anchored.lastIndex = 0;
    return anchored.test(cell);
  });
}

export function countMatches(text: Expr, pattern: Pattern): Expr {
  const needle = needleOf(pattern);
  if (needle) return strings.countText(text, needle);
  const everywhere = globalOf(pattern.regexp);
  return eachValue(
    candidates(text, pattern.regexp),
    INT64,
    (cell) => cell.match(everywhere)?.length ?? 0,
  );
}

/** The function from a text to its first `limit` matches. */
export function matcherOf(regexp: RegExp, limit = Infinity): (text: string) => RegExpExecArray[] {
  const everywhere = globalOf(regexp);
  return (text) => {
    const found: RegExpExecArray[] = [];
    everywhere.lastIndex = 0;
    while (found.length < limit) {
      const match = everywhere.exec(text);
      if (!match) break;
      found.push(match);
      if (match[0] === '')
        everywhere.lastIndex += (text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1;
    }
    return found;
  };
}

/** Lists of the matches: their text, that of the one group, or an array of that of several. */
export function findAll(text: Expr, { regexp }: Pattern): Expr {
  const groups = groupNames(regexp).length;
  const all = matcherOf(regexp);
  const shown = (match: RegExpExecArray): unknown =>
    groups <= 1 ? (match[groups] ?? '') : match.slice(1).map((group) => group ?? '');
  return eachValue(candidates(text, regexp), OBJECT, (cell) => all(cell).map(shown));
}

/** A run with a column for each group of the first match. */
export function extractGroups(text: Expr, { regexp }: Pattern): Expr {
  const groupsIn = (cell: string) => regexp.exec(cell)?.slice(1);
  return eachValue(candidates(text, regexp), STR, groupsIn, groupNames(regexp).length);
}

/** The function that puts `by` of each of a text's first `limit` matches in its place. */
export function replacer(
  regexp: RegExp,
  by: (match: RegExpExecArray) => string,
  limit?: number,
): (text: string) => string {
  const all = matcherOf(regexp, limit);
  return (text) => {
    let result = '';
    let from = 0;
    for (const match of all(text)) {
      result += text.slice(from, match.index) + by(match);
      from = match.index + match[0].length;
    }
    return result + text.slice(from);
  };
}

/** @param template With references to groups, as `replacementOf` takes them. */
export function replaceMatches(
  text: Expr,
  pattern: Pattern,
  template: string,
  limit?: number,
): Expr {
  const needle = needleOf(pattern);
  const spelt = replacementOf(template);
  if (needle && !/\$[`']/.test(spelt))
    return strings.replaceText(text, needle, needle.replace(needle, spelt), limit);
  if (limit !== undefined)
    return eachValue(
      text,
      STR,
      replacer(pattern.regexp, (match) => filledIn(spelt, match), limit),
    );
  const everywhere = globalOf(pattern.regexp);
  return eachValue(text, STR, (cell) => cell.replace(everywhere, spelt));
}

/** Lists of what lies between the matches, and of the matches' groups. */
export function splitAtMatches(text: Expr, pattern: Pattern, limit?: number): Expr {
  const separator = needleOf(pattern);
  if (separator) return strings.split(text, { separator, limit });
  const all = matcherOf(pattern.regexp, limit);
  return eachValue(text, OBJECT, (cell) => {
    const parts: string[] = [];
    let from = 0;
    for (const match of all(cell)) {
      parts.push(cell.slice(from, match.index));
      for (let k = 1; k < match.length; k++) parts.push(match[k]);
      from = match.index + match[0].length;
    }
    parts.push(cell.slice(from));
    return parts;
  });
}
