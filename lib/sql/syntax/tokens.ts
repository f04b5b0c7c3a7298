// The words of a query, as they were written.
import { quote } from '../../values/describe.js';
import { MOST_CHARACTERS, TOO_DEEP } from './limits.js';
import { scan } from './parser.js';
import { Place } from './place.js';

interface Token {
  readonly text: string;
  /** In lower case. */
  readonly word: string;
  readonly kind: 'name' | 'keyword' | 'other';
  /** In bytes. */
  readonly start: number;
  readonly end: number;
}

/** Other dialects' joins, which PostgreSQL would read as an alias and an inner join. */
const FOREIGN_JOINS = ['anti', 'asof', 'positional', 'semi'];
/** Other dialects' words, which are the likely cause of a syntax error just after them. */
const FOREIGN_WORDS = ['exclude', 'pivot', 'qualify', 'top', 'try_cast', 'unpivot'];

/** Other dialects' phrases, at or just before a syntax error: their name, and what to write. */
const FOREIGN_PHRASES: readonly (readonly [RegExp, string, string?])[] = [
  [/^group by all /, 'GROUP BY ALL', 'List the keys.'],
  [/^order by all /, 'ORDER BY ALL', 'List the keys.'],
  [/^ignore nulls /, 'IGNORE NULLS'],
  [/^[`[] /, 'a name in backticks or brackets', 'Put it in double quotes.'],
  [/^(?:\? |: \w)/, 'a parameter such as ? or :name', 'Use $1, $2 and so on.'],
];

const AFTER_SELECT_ITEM = new Set(
  ', ) ; except fetch for from group having intersect into limit offset order union where window'.split(
    ' ',
  ),
);

export class Tokens {
  readonly all: readonly Token[] = [];
  readonly #bytes: Buffer;

  constructor(text: string) {
    this.#bytes = Buffer.from(text.slice(0, MOST_CHARACTERS));
    if (text.length > MOST_CHARACTERS)
      throw this.at(0).error(
        `a query may have at most ${MOST_CHARACTERS} characters. Pass long lists as parameters or frames.`,
      );
    if (text.includes('\0'))
      throw new Place(this.#bytes, this.#bytes.indexOf(0)).error('found the character U+0000');
    const scanned = scan(`${this.#bytes} `);
    if ('message' in scanned)
      throw new Place(this.#bytes, scanned.offset).error(scanned.message.slice(0, 200));
    const { tokens = [] } = scanned.result;
    const words = tokens
      .filter(({ tokenName }) => !tokenName.endsWith('COMMENT'))
      .map(({ start, end, tokenName, keywordKind }): Token => {
        const text = this.#bytes.toString('utf8', start, end);
        const kind = tokenName === 'IDENT' ? 'name' : keywordKind > 0 ? 'keyword' : 'other';
        return { text, word: text.toLowerCase(), kind, start, end };
      });
    this.all = withoutPrecisions(words);
    const foreign = this.all.findIndex(
      ({ word }, k) =>
        FOREIGN_JOINS.includes(word) &&
        ['join', 'left'].includes(this.word(k + 1)) &&
        !['as', 'from', 'join', '.'].includes(this.word(k - 1)),
    );
    if (foreign >= 0)
      throw this.at(foreign).unsupported(`${this.word(foreign).toUpperCase()} JOIN`);
  }

  word(number: number): string {
    return this.all[number]?.word ?? '';
  }

  at(number: number): Place {
    return new Place(this.#bytes, this.all[number]?.start ?? 0);
  }

  /** What was written, from one token up to and including another. */
  text(first: number, last: number): string {
    return this.#bytes.toString('utf8', this.all[first].start, this.all[last].end);
  }

  /** The last token of the item of a SELECT list that starts at `first`. */
  endOfItem(first: number): number {
    for (let k = first, depth = 0; ; k++) {
      depth += Number(this.word(k) === '(') - Number(this.word(k) === ')');
      const isWithin = depth > 0 || ['as', '.', 'distinct'].includes(this.word(k));
      if (k + 1 >= this.all.length || (!isWithin && AFTER_SELECT_ITEM.has(this.word(k + 1))))
        return k;
    }
  }

  /** The error for a parse that failed at a token, or after the last. */
  syntaxError(message: string, number: number): Error {
    const place =
      number < this.all.length ? this.at(number) : new Place(this.#bytes, this.#bytes.length);
    if (/^(?:stack depth|memory exhausted)/.test(message)) return place.error(TOO_DEEP);
    if (!message.startsWith('syntax error')) return place.error(message);
    for (let k = number; k >= number - 3; k--) {
      if (FOREIGN_WORDS.includes(this.word(k)))
        return this.at(k).unsupported(this.word(k).toUpperCase());
      const phrase = [k, k + 1, k + 2].map((it) => `${this.word(it)} `).join('');
      const foreign = FOREIGN_PHRASES.find(([pattern]) => pattern.test(phrase));
      if (foreign) return this.at(k).unsupported(foreign[1], foreign[2]);
    }
    if (this.word(number) === 'from' && this.word(number - 1) === ',')
      return this.at(number - 1).error('found a comma before FROM');
    // These are read as the start of a clause, so the parser fails at the word after them.
    const isName =
      ['group', 'order'].includes(this.word(number - 1)) &&
      ['select', ','].includes(this.word(number - 2));
    if (isName) return this.syntaxError(message, number - 1);
    const token = this.all[number];
    if (!token) return place.error('the query ends too soon');
    const advice = token.kind === 'keyword' ? ' If it is a name, put it in double quotes.' : '';
    return place.error(`syntax error at ${quote(token.text)}.${advice}`);
  }
}

/** The standard's `interval '90' day (3)` says how many digits there may be. PostgreSQL has no such thing. */
function withoutPrecisions(tokens: readonly Token[]): Token[] {
  const isPrecision = (k: number): boolean =>
    tokens[k - 3]?.word === 'interval' &&
    /^interval '.*' (?:year|month|day|hour|minute) \( \d+ \)$/.test(
      tokens
        .slice(k - 3, k + 3)
        .map(({ word }) => word)
        .join(' '),
    );
  return tokens.filter((_, k) => !isPrecision(k) && !isPrecision(k - 1) && !isPrecision(k - 2));
}
