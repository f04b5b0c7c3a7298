import type { Node, ScanToken } from 'libpg-query';
import { DEEPEST, MOST_CHARACTERS } from './limits.js';
import { type Name, nameIn } from './names.js';
import { type Parsed, parse, scan } from './parser.js';
import { Place } from './place.js';
import { wordsFor } from './wording.js';

const TOO_DEEP = `a query may be nested at most ${DEEPEST} levels deep`;

/** What the parser writes where a query says nothing. */
const SILENT: Readonly<Record<string, unknown>> = {
  inh: true,
  relpersistence: 'p',
  typemod: -1,
  typmod: -1,
  row_format: 'COERCE_IMPLICIT_CAST',
};

const POSITION = /^(?:location|rexpr_list_(?:start|end)|list_(?:start|end))$/;

function isTooDeep(root: object): boolean {
  const stack: [object, number][] = [[root, 0]];
  for (let top = stack.pop(); top; top = stack.pop()) {
    const [node, depth] = top;
    if (depth > DEEPEST) return true;
    for (const [key, child] of Object.entries(node)) {
      const isLevel = /^[A-Z]/.test(key) || (key.endsWith('arg') && 'limitOption' in node);
      if (typeof child === 'object') stack.push([child, depth + Number(isLevel)]);
    }
  }
  return false;
}

/**
 * One parsed statement. The parser folds the case of names, cuts them at 63 bytes and forgets their
 * quotes. So it is given each name's number among the tokens, which `name` turns back.
 */
export class Statement {
  readonly root: Node;
  readonly #bytes: Buffer;
  readonly #tokens: readonly ScanToken[];
  /** Each token's number, by its offset in what was parsed. */
  readonly #numbers = new Map<number, number>();

  constructor(text: string) {
    this.#bytes = Buffer.from(text.slice(0, MOST_CHARACTERS));
    const start = new Place(this.#bytes, 0);
    if (text.length > MOST_CHARACTERS)
      throw start.error(
        `a query may have at most ${MOST_CHARACTERS} characters. Pass long lists as frames.`,
      );
    if (text.includes('\0'))
      throw new Place(this.#bytes, this.#bytes.indexOf(0)).error('found the character U+0000');
    const written = this.#bytes.toString();
    const scanned = written === '' ? undefined : this.#checked(scan(written));
    this.#tokens = scanned?.tokens?.filter(({ tokenName }) => !/COMMENT$/.test(tokenName)) ?? [];
    if (this.#tokens.length === 0) throw start.error('expected a SELECT, found nothing');

    const parsed = parse(this.#numbered());
    // An error should quote the words as they were written.
    const { stmts = [] } = this.#checked('result' in parsed ? parsed : parse(written));
    if (stmts.length !== 1)
      throw this.at(stmts[1]).error(`expected one statement, found ${stmts.length}`);
    this.root = stmts[0].stmt as Node;
    if (isTooDeep(this.root)) throw start.error(TOO_DEEP);
  }

  #checked<T>(parsed: Parsed<T>): T {
    if ('result' in parsed) return parsed.result;
    const before = [...this.#bytes.toString()].slice(0, parsed.position).join('');
    const isDeep = /^(?:stack depth|memory exhausted)/.test(parsed.message);
    const message = isDeep ? TOO_DEEP : parsed.message.slice(0, 200);
    throw new Place(this.#bytes, Buffer.byteLength(before)).error(message);
  }

  #numbered(): string {
    let offset = 0;
    const words = this.#tokens.map((token, number) => {
      const word = token.tokenName === 'IDENT' ? `"#${number}"` : this.#textOf(token);
      this.#numbers.set(offset, number);
      offset += Buffer.byteLength(word) + 1;
      return word;
    });
    return words.join(' ');
  }

  #textOf({ start, end }: ScanToken): string {
    return this.#bytes.toString('utf8', start, end);
  }

  /** Every word that may name a table, in lower case. */
  words(): Set<string> {
    return new Set(this.#tokens.map((token) => nameIn(this.#textOf(token)).text.toLowerCase()));
  }

  /**
   * A name in the tree, as it was written. A keyword keeps its own word there, and is sought from
   * `location` on: after an AS, if it is ever after one.
   */
  name(parsed: string | Node | undefined, location?: number): Name {
    const word = (
      typeof parsed === 'object' && 'String' in parsed ? parsed.String.sval : parsed
    ) as string;
    const token = word.startsWith('#') && this.#tokens[Number(word.slice(1))];
    if (token) return nameIn(this.#textOf(token));
    if (location === undefined) return nameIn(word);
    const first = this.#numbers.get(location) ?? 0;
    const near = this.#tokens.slice(first, first + 1000).map((it) => this.#textOf(it));
    const uses = near.flatMap((text, k) => (text.toLowerCase() === word ? [k] : []));
    const use = uses.find((k) => near[k - 1]?.toLowerCase() === 'as') ?? uses[0];
    return nameIn(near[use] ?? word);
  }

  /** A name that is so many tokens on from the start of a node. */
  written(parsed: string | Node | undefined, node: { location?: number }, ahead = 0): Name {
    const token = this.#tokens[(this.#numbers.get(node.location ?? 0) ?? 0) + ahead];
    return token.keywordKind > 0 ? nameIn(this.#textOf(token)) : this.name(parsed);
  }

  /** Where a node is, or else the first thing within it that has a place. */
  at(node: object | number | undefined): Place {
    const token = this.#tokens[this.#numbers.get(locationOf(node) ?? 0) ?? 0];
    return new Place(this.#bytes, token.start);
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
  expect<Kind extends KindOf<Node>>(node: Node | undefined, kind: Kind): Contents<Kind> {
    if (node && kind in node) return (node as unknown as Record<Kind, Contents<Kind>>)[kind];
    throw this.refuse(node as Node);
  }
}

type KindOf<N> = N extends unknown ? keyof N : never;
export type Kind = KindOf<Node>;
export type Contents<K extends Kind> = Extract<Node, Record<K, unknown>>[K];

function locationOf(node: unknown): number | undefined {
  if (typeof node !== 'object' || node === null) return typeof node === 'number' ? node : undefined;
  if ('location' in node && (node.location as number) >= 0) return node.location as number;
  for (const child of Object.values(node)) {
    const location = typeof child === 'object' ? locationOf(child) : undefined;
    if (location !== undefined) return location;
  }
  return undefined;
}
