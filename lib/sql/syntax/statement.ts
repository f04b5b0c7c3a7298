import type { Node } from 'libpg-query';
import { DEEPEST, TOO_DEEP } from './limits.js';
import { type Name, nameIn } from './names.js';
import { parse } from './parser.js';
import type { Place } from './place.js';
import { Tokens } from './tokens.js';
import { wordsFor } from './wording.js';

type KindOf<N> = N extends unknown ? keyof N : never;
export type Kind = KindOf<Node>;
export type Contents<K extends Kind> = Extract<Node, Record<K, unknown>>[K];

interface Located {
  readonly location?: number;
}

/** What the parser writes where a query says nothing. */
const SILENT: Readonly<Record<string, unknown>> = {
  inh: true,
  relpersistence: 'p',
  typemod: -1,
  typmod: -1,
  row_format: 'COERCE_IMPLICIT_CAST',
};

const POSITION = /^(?:location|rexpr_list_(?:start|end))$/;

function isTooDeep(root: object): boolean {
  const stack: [object, number][] = [[root, 0]];
  for (let top = stack.pop(); top; top = stack.pop()) {
    const [node, depth] = top;
    if (depth > DEEPEST) return true;
    for (const [key, child] of Object.entries(node)) {
      // The sides of a set operation are the only nodes that are not wrapped in their kind.
      const isLevel = /^[A-Z]/.test(key) || (key.endsWith('arg') && 'limitOption' in node);
      if (typeof child === 'object') stack.push([child, depth + Number(isLevel)]);
    }
  }
  return false;
}

function locationOf(node: object): number | undefined {
  if ('location' in node && (node.location as number) >= 0) return node.location as number;
  for (const child of Object.values(node)) {
    const location = typeof child === 'object' ? locationOf(child) : undefined;
    if (location !== undefined) return location;
  }
  return undefined;
}

/**
 * One parsed statement. The parser folds the case of names, cuts them at 63 bytes and forgets their
 * quotes. So it is given each name's number among the tokens, which `name` turns back.
 */
export class Statement {
  readonly root: Node;
  readonly start: Place;
  readonly #tokens: Tokens;
  /** Each token's number, by its offset in what was parsed. */
  readonly #numbers = new Map<number, number>();

  constructor(text: string) {
    this.#tokens = new Tokens(text);
    this.start = this.#tokens.at(0);
    const parsed = parse(this.#numbered());
    if ('message' in parsed) {
      const number = [...this.#numbers.keys()].findIndex((start) => start >= parsed.offset);
      throw this.#tokens.syntaxError(parsed.message, number < 0 ? this.#numbers.size : number);
    }
    const { stmts = [] } = parsed.result;
    if (stmts.length !== 1) throw this.start.error(`expected one statement, found ${stmts.length}`);
    this.root = stmts[0].stmt as Node;
    if (isTooDeep(this.root)) throw this.start.error(TOO_DEEP);
  }

  #numbered(): string {
    let offset = 0;
    const words = this.#tokens.all.map(({ kind, text }, number) => {
      const word = kind === 'name' ? `"#${number}"` : text;
      this.#numbers.set(offset, number);
      offset += Buffer.byteLength(word) + 1;
      return word;
    });
    return `${words.join(' ')} `;
  }

  #firstOf({ location = 0 }: Located): number {
    return this.#numbers.get(location) ?? 0;
  }

  /** Every word that may name a table, in lower case. */
  words(): Set<string> {
    return new Set(this.#tokens.all.map(({ word }) => nameIn(word).text));
  }

  /** A name in the tree. One that is also a keyword, such as `year`, is in lower case. */
  name(parsed: string | Node | undefined): Name {
    const word = (
      typeof parsed === 'object' && 'String' in parsed ? parsed.String.sval : parsed
    ) as string;
    const token = word.startsWith('#') ? this.#tokens.all[Number(word.slice(1))] : undefined;
    return token ? nameIn(token.text) : { text: word, quoted: false };
  }

  /** The same, as it was written even if it is a keyword: it is so many tokens into a node. */
  written(parsed: string | Node | undefined, node: Located, ahead = 0): Name {
    const token = this.#tokens.all[this.#firstOf(node) + ahead];
    return token?.kind === 'keyword' ? nameIn(token.text) : this.name(parsed);
  }

  /** The same, for a name in a list such as `t(a, b)`, which the tree gives no place. */
  listed(parsed: Node): string {
    const { text } = this.name(parsed);
    if (text !== this.expect(parsed, 'String').sval) return text;
    const tokens = this.#tokens;
    const isListed = (k: number): boolean =>
      /^[(,][,)]$/.test(tokens.word(k - 1) + tokens.word(k + 1));
    return tokens.all.find(({ word }, k) => word === text && isListed(k))?.text ?? text;
  }

  /** What an item of a SELECT list is called: its alias, or else its text. */
  titleOf(item: Contents<'ResTarget'>): string {
    const first = this.#firstOf(item);
    const last = this.#tokens.endOfItem(first);
    return item.name
      ? this.written(item.name, item, last - first).text
      : this.#tokens.text(first, last);
  }

  /** Where a node is, or else the first thing within it that has a place. */
  at(node: object | undefined): Place {
    return this.#tokens.at(this.#firstOf({ location: node && locationOf(node) }));
  }

  /** Each reader of a node passes the fields that it did not take, so no syntax is ever ignored. */
  refuseRest(rest: object, node: object): void {
    for (const [field, value] of Object.entries(rest)) {
      if (POSITION.test(field) || SILENT[field] === value) continue;
      const culprit = typeof value === 'object' && locationOf(value) !== undefined ? value : node;
      throw this.at(culprit).unsupported(wordsFor(field));
    }
  }

  /** The error for a kind of node that we have no reader for. */
  refuse(node: Node): Error {
    return this.at(node).unsupported(wordsFor(Object.keys(node)[0]));
  }

  /** The contents of a node that must be of one kind. */
  expect<K extends Kind>(node: Node | undefined, kind: K): Contents<K> {
    if (node && kind in node) return (node as unknown as Record<K, Contents<K>>)[kind];
    throw this.refuse(node as Node);
  }
}
