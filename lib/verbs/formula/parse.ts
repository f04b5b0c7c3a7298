// The grammar of `query` and `eval`: Python's expressions, with `&` and `|` as loose as `and` and `or`.
import type { ParserError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { fromBigInt } from '../../values/value.js';
import { syntaxError, type Token, tokensOf } from './tokens.js';

const MOST_CHARACTERS = 100_000;
const MOST_OPERATIONS = 1000;
const DEEPEST = 100;

/** An operator and what is on its right. */
export interface Link {
  readonly operator: string;
  readonly operand: Syntax;
  readonly at: number;
}

export interface Argument {
  readonly keyword?: string;
  readonly value: Syntax;
}

export type Syntax = { readonly at: number } & (
  | { readonly kind: 'constant'; readonly value: unknown; readonly isFloat?: boolean }
  | { readonly kind: 'name' | 'label' | 'local'; readonly name: string }
  | { readonly kind: 'list'; readonly items: readonly Syntax[] }
  | { readonly kind: 'slice'; readonly ends: readonly (Syntax | undefined)[] }
  | { readonly kind: 'unary'; readonly operator: string; readonly operand: Syntax }
  /** Operators of one precedence are a list, so that a long sum is not a deep tree. */
  | {
      readonly kind: 'chain' | 'comparison';
      readonly first: Syntax;
      readonly links: readonly Link[];
    }
  | { readonly kind: 'attribute'; readonly of: Syntax; readonly name: string }
  | { readonly kind: 'item'; readonly of: Syntax; readonly key: Syntax }
  | { readonly kind: 'call'; readonly of: Syntax; readonly args: readonly Argument[] }
);

export interface Statement {
  /** The column that it assigns. */
  readonly target?: string;
  readonly value: Syntax;
}

const COMPARATORS = ['==', '!=', '<', '<=', '>', '>=', 'in', 'not'];
const CONSTANTS = new Map(Object.entries({ True: true, False: false, None: null }));
const RESERVED = ['and', 'or', 'not', 'in', 'is', 'if', 'else', 'for', 'lambda'];

class Parser {
  readonly #formula: string;
  readonly #tokens: readonly Token[];
  #next = 0;
  #depth = 0;
  #operations = 0;

  constructor(formula: string) {
    this.#formula = formula;
    this.#tokens = tokensOf(formula);
  }

  get #token(): Token {
    return this.#tokens[this.#next];
  }

  #error(problem: string): ParserError {
    return syntaxError(this.#formula, this.#token.at, problem);
  }

  #expected(what: string): ParserError {
    const { kind, text } = this.#token;
    return this.#error(`expected ${what}, found ${kind === 'end' ? 'the end' : quote(text)}`);
  }

  #sees(words: readonly string[], { kind, text } = this.#token): boolean {
    return (kind === 'symbol' || kind === 'name') && words.includes(text);
  }

  #take(...words: string[]): Token | undefined {
    return this.#sees(words) ? this.#tokens[this.#next++] : undefined;
  }

  #require(word: string): void {
    if (!this.#take(word)) throw this.#expected(quote(word));
  }

  #operator(...words: string[]): Token | undefined {
    if (this.#sees(words) && ++this.#operations > MOST_OPERATIONS)
      throw this.#error(`a formula may have at most ${MOST_OPERATIONS} operations`);
    return this.#take(...words);
  }

  #deeper<T>(parse: () => T): T {
    if (++this.#depth > DEEPEST)
      throw this.#error(`a formula may be nested at most ${DEEPEST} deep`);
    const result = parse();
    this.#depth--;
    return result;
  }

  /** The `name` of `name = ...`, if that comes next. */
  #keyword(): string | undefined {
    const { kind, text } = this.#token;
    const isName = kind === 'label' || (kind === 'name' && !CONSTANTS.has(text));
    if (!isName || !this.#sees(['='], this.#tokens[this.#next + 1])) return undefined;
    this.#next++;
    this.#operator('=');
    return text;
  }

  statements(): Statement[] {
    const statements: Statement[] = [];
    for (;;) {
      while (this.#token.kind === 'newline') this.#next++;
      if (this.#token.kind === 'end' && statements.length > 0) return statements;
      statements.push({ target: this.#keyword(), value: this.#expression() });
      if (!['newline', 'end'].includes(this.#token.kind)) throw this.#expected('an operator');
    }
  }

  #chain(operators: string[], operand: () => Syntax): Syntax {
    const first = operand();
    const links: Link[] = [];
    for (let it = this.#operator(...operators); it; it = this.#operator(...operators)) {
      const isNotIn = it.text === 'not';
      if (isNotIn) this.#require('in');
      links.push({ operator: isNotIn ? 'not in' : it.text, at: it.at, operand: operand() });
    }
    const kind = operators === COMPARATORS ? 'comparison' : 'chain';
    return links.length > 0 ? { kind, first, links, at: first.at } : first;
  }

  #expression(): Syntax {
    return this.#chain(['or', '|'], () => this.#chain(['and', '&'], () => this.#negation()));
  }

  #negation(): Syntax {
    const not = this.#operator('not');
    if (!not) return this.#chain(COMPARATORS, () => this.#sum());
    return {
      kind: 'unary',
      operator: '~',
      at: not.at,
      operand: this.#deeper(() => this.#negation()),
    };
  }

  #sum(): Syntax {
    return this.#chain(['+', '-'], () => this.#chain(['*', '/', '//', '%'], () => this.#signed()));
  }

  #signed(): Syntax {
    // The sign of a number is no operation, so that a list may have any number of them.
    const isOfNumber = this.#tokens[this.#next + 1]?.kind === 'number';
    const sign = (isOfNumber && this.#take('-')) || this.#operator('-', '+', '~');
    if (sign) {
      const operand = this.#deeper(() => this.#signed());
      return { kind: 'unary', operator: sign.text, at: sign.at, operand };
    }
    const first = this.#trailers(this.#atom());
    const power = this.#operator('**');
    if (!power) return first;
    const links = [{ operator: '**', at: power.at, operand: this.#deeper(() => this.#signed()) }];
    return { kind: 'chain', first, links, at: first.at };
  }

  #trailers(of: Syntax): Syntax {
    const mark = this.#operator('.', '(', '[');
    return mark ? this.#deeper(() => this.#trailers(this.#trailer(of, mark))) : of;
  }

  #trailer(of: Syntax, mark: Token): Syntax {
    if (mark.text === '[') return { kind: 'item', of, key: this.#key(), at: mark.at };
    if (mark.text === '(') {
      const args = this.#items(')', () => ({
        keyword: this.#keyword(),
        value: this.#expression(),
      }));
      return { kind: 'call', of, args, at: of.at };
    }
    const { kind, text: name, at } = this.#token;
    if (kind !== 'name') throw this.#expected('a name');
    this.#next++;
    return { kind: 'attribute', of, name, at };
  }

  #key(): Syntax {
    const { at } = this.#token;
    const ends: (Syntax | undefined)[] = [];
    do ends.push(this.#sees([':', ']']) ? undefined : this.#expression());
    while (ends.length < 3 && this.#take(':'));
    if (ends.length === 1 && !ends[0]) throw this.#expected('a value');
    this.#require(']');
    return ends.length === 1 ? (ends[0] as Syntax) : { kind: 'slice', ends, at };
  }

  #items<T>(closer: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.#sees([closer])) {
      items.push(item());
      if (!this.#take(',')) break;
    }
    this.#require(closer);
    return items;
  }

  #atom(): Syntax {
    const { kind, text, at } = this.#token;
    if (this.#take('(', '[')) {
      const closer = text === '(' ? ')' : ']';
      const items = this.#deeper(() => this.#items(closer, () => this.#expression()));
      const isGroup = text === '(' && items.length === 1;
      return isGroup && !this.#sees([','], this.#tokens[this.#next - 2])
        ? items[0]
        : { kind: 'list', items, at };
    }
    if (kind === 'symbol' || kind === 'newline' || kind === 'end' || this.#sees(RESERVED))
      throw this.#expected('a value');
    this.#next++;
    if (kind === 'text') return { kind: 'constant', value: text, at };
    if (kind === 'name' && CONSTANTS.has(text))
      return { kind: 'constant', value: CONSTANTS.get(text), at };
    if (kind !== 'number') return { kind, name: text, at };
    // No column holds an integer of more digits than these.
    const isFloat = /^[\d.]*[.e]/i.test(text) || text.length > 70;
    return {
      kind: 'constant',
      value: isFloat ? Number(text) : fromBigInt(BigInt(text)),
      isFloat,
      at,
    };
  }
}

/** One statement for each line. The limits bound the work that a stranger's text can ask for. */
export function parseFormula(formula: string): Statement[] {
  if (formula.length > MOST_CHARACTERS)
    throw syntaxError(
      formula,
      MOST_CHARACTERS,
      `a formula may have at most ${MOST_CHARACTERS} characters`,
    );
  return new Parser(formula).statements();
}
