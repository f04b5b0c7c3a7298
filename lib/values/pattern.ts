// Python's regular expressions, as JavaScript's.
import { SPACE } from './unicode.js';

const UNICODE_CLASSES = { d: '\\p{Nd}', w: '\\p{L}\\p{N}_', s: SPACE };
const ASCII_CLASSES = { d: '0-9', w: 'A-Za-z0-9_', s: '\\t-\\r ' };
type Classes = typeof ASCII_CLASSES;

const ESCAPE = String.raw`\\(?:[pPu]\{[^}]*\}?|k<\w+>|U[\dA-Fa-f]{8}|0[0-7]{0,2}|[0-3][0-7]{2}|[^])`;
const CLASS = String.raw`\[(?:\^|(?!\^))(?:\\[^]|[^\\])(?:\\[^]|[^\\\]])*\]`;
const GROUP = String.raw`\(\?P<|\(\?P=\w+\)|\(\?#[^)]*\)`;
const TOKEN = String.raw`${ESCAPE}|${CLASS}|${GROUP}|\{(?:\d+|\d*,\d*)\}`;
/** It takes all that is left, or else each later one would look for its end again. */
const UNCLOSED = String.raw`(\[|\(\?#)[^]*`;

const exactly = (point: number): string => `\\u{${point.toString(16)}}`;

/** Source that matches a text as it is. */
export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** An escape that means the same inside a class as outside. */
function plainEscape(token: string): string {
  const rest = token.slice(1);
  if (rest === 'a') return exactly(7);
  if (/^U./.test(rest)) return exactly(Number.parseInt(rest.slice(1), 16));
  if (/^(0|\d{3})/.test(rest)) return exactly(Number.parseInt(rest, 8));
  return /^[A-Za-z\d]/.test(rest) ? token : exactly(rest.codePointAt(0) as number);
}

/** A class cannot hold the complement of another, such as `\W`, so those go beside it. */
function characterClass(token: string, classes: Classes): string {
  const negated = token[1] === '^';
  const complements: string[] = [];
  const inside = token.slice(negated ? 2 : 1, -1);
  const members = inside.replace(new RegExp(`${ESCAPE}|[\\]^]`, 'gu'), (part) => {
    if (part.length === 1) return `\\${part}`;
    const named = classes[part.slice(1).toLowerCase() as keyof Classes];
    if (!named) return plainEscape(part);
    if (part === part.toLowerCase()) return named;
    complements.push(`[^${named}]`);
    return '';
  });
  if (complements.length === 0) return `[${negated ? '^' : ''}${members}]`;
  const either = complements.join('|');
  return negated
    ? `(?:(?!${either})[^${members}])`
    : `(?:[${members}]|(?![${members}])(?:${either}))`;
}

function spellings(flags: string, classes: Classes): Readonly<Record<string, string>> {
  const word = `[${classes.w}]`;
  const named = Object.entries(classes).flatMap(([name, members]) => [
    [`\\${name}`, `[${members}]`],
    [`\\${name.toUpperCase()}`, `[^${members}]`],
  ]);
  return {
    ...Object.fromEntries(named),
    '\\b': `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`,
    // V8 would otherwise find one between the halves of a surrogate pair.
    '\\B': `(?:(?<=${word})(?=${word})|(?<=[^${classes.w}])(?!${word})|^(?=[^${classes.w}]))`,
    '\\A': '^',
    '\\Z': '$',
    '\\z': '$',
    '.': flags.includes('s') ? '[^]' : '[^\\n]',
    '^': flags.includes('m') ? '(?:^|(?<=\\n))' : '^',
    $: flags.includes('m') ? '(?:$|(?=\\n))' : '(?:$|(?=\\n$))',
    '(?P<': '(?<',
    '{': '\\{',
    '}': '\\}',
    ']': '\\]',
  };
}

/**
 * A pattern from its source, read as Python reads it. Throws a SyntaxError.
 * @param given Letters of Python's flags, besides those in a leading `(?aimsux)`.
 */
export function patternOf(text: string, given = ''): RegExp {
  const [prefix = '', own = ''] = /^\(\?([aimsux]+)\)/.exec(text) ?? [];
  const flags = given + own;
  const classes = flags.includes('a') ? ASCII_CLASSES : UNICODE_CLASSES;
  const known = spellings(flags, classes);
  const layout = flags.includes('x') ? '|[\\t-\\r ]|#[^\\n]*' : '';
  const tokens = new RegExp(`${TOKEN}|${UNCLOSED}|[.^$\\{\\}\\]]${layout}`, 'gu');
  const source = text.slice(prefix.length).replace(tokens, (token, unclosed) => {
    if (unclosed) return unclosed;
    if (Object.hasOwn(known, token)) return known[token];
    if (token[0] === '\\') return plainEscape(token);
    if (token[0] === '[') return characterClass(token, classes);
    if (token[0] === '{') return token.replace('{,', '{0,');
    return token.startsWith('(?P=') ? `\\k<${token.slice(4, -1)}>` : '';
  });
  return new RegExp(source, flags.includes('i') ? 'iu' : 'u');
}

/** The name of each capturing group, or null. */
export function groupNames({ source }: RegExp): (string | null)[] {
  const tokens = source.matchAll(/\\.|\[(?:\\.|[^\\\]])*\]|\((?:\?<([^=!>][^>]*)>|(?!\?))/gs);
  return [...tokens].filter(([token]) => token[0] === '(').map(([, name]) => name ?? null);
}

/** Text to find, which may be tied to either end. */
export interface Literal {
  readonly text: string;
  readonly atStart: boolean;
  readonly atEnd: boolean;
}

/** The alternatives of a pattern's source, if each is only text and perhaps `^` and `$`. */
export function literalsIn(source: string): Literal[] | undefined {
  const alternative = /(\^?)((?:\\[^A-Za-z\d]|[^\\^$.*+?()[\]{}|])*)(\$?)(\||$)/y;
  const literals: Literal[] = [];
  for (let found = alternative.exec(source); found; found = alternative.exec(source)) {
    const [, start, body, end, bar] = found;
    literals.push({ text: body.replace(/\\(.)/gs, '$1'), atStart: !!start, atEnd: !!end });
    if (!bar) return literals;
  }
  return undefined;
}

const ATOM = String.raw`\\(?:[pPu]\{[^}]*\}|k<[^>]*>|u....|x..|c.|\d+|.)|\[(?:\\.|[^\\\]])*\]|.`;

/** The longest text outside any group that every match has. It may be empty. */
export function requiredText({ source, unicode, ignoreCase }: RegExp): string {
  if (ignoreCase || !unicode) return '';
  let [longest, run, depth] = ['', '', 0];
  const terms = new RegExp(String.raw`(${ATOM})([*+?]|\{[\d,]+\})?\??`, 'gsu');
  for (const [, atom, quantifier] of source.matchAll(terms)) {
    depth += Number(atom === '(') - Number(atom === ')');
    if (depth === 0 && atom === '|') return '';
    const isPlain = depth === 0 && !quantifier && !/^[\\[.^$)]/.test(atom);
    run = isPlain ? run + atom : '';
    if (run.length > longest.length) longest = run;
  }
  return longest;
}

const CONTROLS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '\\': '\\' };

/** A reference to a group, or an escape, in Python's spelling of a replacement. */
export const REFERENCE = /\\(?:(\d\d?)|g<(\w+)>|([nrt\\]))/g;

/** A replacement in which `\1` and `\g<name>` are spelt as `String.replace` takes them. */
export function replacementOf(text: string): string {
  const safe = text.replace(/\$\$|\$(?=\\)/g, '$$$$');
  return safe.replace(REFERENCE, (_, digits, name, control) => {
    if (control) return CONTROLS[control];
    const group: string = digits ?? name;
    if (!/^\d+$/.test(group)) return `$<${group}>`;
    return Number(group) === 0 ? '$&' : `$${group.padStart(2, '0')}`;
  });
}

/** What `String.replace` would put in place of one match. */
export function filledIn(replacement: string, match: RegExpExecArray): string {
  const { input, index, groups } = match;
  return replacement.replace(/\$(?:(\d\d?)|<([^>]*)>|[$&`'])/g, (token, digits, name) => {
    if (name !== undefined) return groups ? (groups[name] ?? '') : token;
    if (digits !== undefined) {
      const used = Number(digits) < match.length ? digits : digits[0];
      const exists = Number(used) > 0 && Number(used) < match.length;
      return exists ? (match[Number(used)] ?? '') + digits.slice(used.length) : token;
    }
    if (token === '$`') return input.slice(0, index);
    if (token === "$'") return input.slice(index + match[0].length);
    return token === '$&' ? match[0] : '$';
  });
}
