// The words of `query` and `eval`, which are Python's, with `@local` and `` `any name` ``.
import { ParserError } from '../../errors.js';
import { quote } from '../../values/describe.js';

export interface Token {
  readonly kind: 'number' | 'text' | 'name' | 'label' | 'local' | 'symbol' | 'newline' | 'end';
  /** With no quotes, escapes or `@`. */
  readonly text: string;
  /** Its offset in the formula. */
  readonly at: number;
}

const NAME = String.raw`[\p{ID_Start}_]\p{ID_Continue}*`;
const DIGITS = String.raw`\d(?:_?\d)*`;

const TOKEN = new RegExp(
  [
    String.raw`(?<space>[^\S\n]+|\\\r?\n|#[^\n]*)`,
    String.raw`(?<newline>\n)`,
    String.raw`(?<number>0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+|(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:[eE][+-]?\d+)?)`,
    String.raw`(?<text>[rR]?(?:"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'))`,
    `(?<name>${NAME})`,
    '(?<label>`(?:[^`]|``)*`)',
    `(?<local>@${NAME})`,
    String.raw`(?<symbol>\*\*|//|[<>=!]=|[-+*/%<>=&|~()[\],.:])`,
  ].join('|'),
  'uy',
);

const ESCAPE =
  /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|([0-7]{1,3})|.)/gs;

const CONTROLS = new Map(
  Object.entries({ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\n': '' }),
);

/** As in Python, a backslash stays before a character that it means nothing to. */
function unescaped(quoted: string): string {
  if (/^r/i.test(quoted)) return quoted.slice(2, -1);
  return quoted.slice(1, -1).replace(ESCAPE, (all, x, u, wide, octal) => {
    if (octal) return String.fromCodePoint(Number.parseInt(octal, 8));
    if (x ?? u ?? wide) return String.fromCodePoint(Number.parseInt(x ?? u ?? wide, 16));
    return CONTROLS.get(all[1]) ?? (`\\'"`.includes(all[1]) ? all[1] : all);
  });
}

const MEANINGS: Partial<Record<Token['kind'], (written: string) => string>> = {
  number: (written) => written.replaceAll('_', ''),
  text: unescaped,
  label: (written) => written.slice(1, -1).replaceAll('``', '`'),
  local: (written) => written.slice(1),
};

/** Characters shown on each side of a place. */
const MARGIN = 40;

/** Where an offset is, in words, and then its line with a mark under it. */
export function placeIn(formula: string, at: number): string {
  const lines = formula.slice(0, at).split('\n');
  const before = [...lines[lines.length - 1]];
  const [after] = formula.slice(at, at + MARGIN).split('\n');
  const line = formula.includes('\n') ? `line ${lines.length}, ` : '';
  const lead = before.slice(-MARGIN);
  const shown = (lead.join('') + after).replace(/\p{C}/gu, ' ');
  return `At ${line}character ${before.length + 1}:\n  ${shown}\n  ${' '.repeat(lead.length)}^`;
}

export function syntaxError(formula: string, at: number, problem: string): ParserError {
  return new ParserError(`${problem}. ${placeIn(formula, at)}`);
}

/** Inside brackets, a line break is only space. */
export function tokensOf(formula: string): Token[] {
  const tokens: Token[] = [];
  let open = 0;
  for (let at = 0; at < formula.length; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const { groups } = TOKEN.exec(formula) ?? {};
    if (!groups) {
      const [odd] = formula.slice(at, at + 2);
      const problem = '\'"`'.includes(odd)
        ? 'this quote is not closed'
        : `unexpected ${quote(odd)}`;
      throw syntaxError(formula, at, problem);
    }
    const kind = Object.keys(groups).find((name) => groups[name]) as Token['kind'] | 'space';
    if (kind === 'space' || (kind === 'newline' && open > 0)) continue;
    const text = MEANINGS[kind]?.(groups[kind]) ?? groups[kind];
    if (kind === 'symbol') open += Number('(['.includes(text)) - Number(')]'.includes(text));
    tokens.push({ kind, text, at });
  }
  return [...tokens, { kind: 'end', text: '', at: formula.length }];
}
