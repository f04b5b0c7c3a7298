// Breaking a paragraph into lines, by the rules of Python's `textwrap`.
import { SPACE } from './unicode.js';

export interface Wrapping {
  readonly width: number;
  readonly expandTabs: boolean;
  readonly tabsize: number;
  readonly replaceWhitespace: boolean;
  readonly dropWhitespace: boolean;
  readonly initialIndent: string;
  readonly subsequentIndent: string;
  readonly fixSentenceEndings: boolean;
  readonly breakLongWords: boolean;
  readonly breakOnHyphens: boolean;
  readonly maxLines: number | undefined;
  readonly placeholder: string;
}

/** A word or a run of spaces, as its code points. */
type Piece = string[];

const GAP = '[\\t-\\r ]';
const WORD = '[\\p{L}\\p{N}_]';
const LETTER = '[\\p{L}\\p{Nl}\\p{No}_]';
const AFTER_WORD = `(?<=${WORD}|[!"'&.,?])`;
const DASH = `-{2,}(?=${WORD})`;
const HYPHEN = `-(?<=${LETTER}-?${LETTER}-)(?=${LETTER}-?${LETTER})`;
const HYPHENATED = `${GAP}+|${AFTER_WORD}${DASH}|[^]+?(?:${HYPHEN}|(?=${GAP}|$)|${AFTER_WORD}(?=${DASH}))`;

const lengthOf = (text: string): number => [...text].length;

function withoutTabs(text: string, size: number): string {
  let column = 0;
  return text.replace(/./gsu, (character) => {
    const shown = character === '\t' ? ' '.repeat(size && size - (column % size)) : character;
    column = /[\n\r]/.test(character) ? 0 : column + lengthOf(shown);
    return shown;
  });
}

/** How much of a word that no line can hold goes in the `room` left on this one. */
function cutOf(word: Piece, from: number, room: number, how: Wrapping): number {
  const fitting = word.slice(from, from + room);
  const hyphen = how.breakOnHyphens && word.length - from > room ? fitting.lastIndexOf('-') : -1;
  return fitting.slice(0, Math.max(hyphen, 0)).some((it) => it !== '-') ? hyphen + 1 : room;
}

class Paragraph {
  readonly #pieces: Piece[];
  readonly #how: Wrapping;
  readonly #blank: RegExp;
  /** The next piece, and how much of it earlier lines took. */
  #next = 0;
  #used = 0;

  constructor(pieces: readonly string[], how: Wrapping, blank: RegExp) {
    this.#pieces = pieces.map((piece) => [...piece]);
    this.#how = how;
    this.#blank = blank;
  }

  get #ahead(): number {
    return this.#pieces[this.#next].length - this.#used;
  }

  get #isDone(): boolean {
    return this.#next === this.#pieces.length;
  }

  get #isBlankAhead(): boolean {
    const piece = this.#pieces[this.#next];
    for (let at = this.#used; at < piece.length; at++)
      if (!this.#blank.test(piece[at])) return false;
    return true;
  }

  #take(count = this.#ahead): string {
    const taken = this.#pieces[this.#next].slice(this.#used, this.#used + count).join('');
    if (count >= this.#ahead) [this.#next, this.#used] = [this.#next + 1, 0];
    else this.#used += count;
    return taken;
  }

  #fill(width: number): string[] {
    const line: string[] = [];
    let room = width;
    while (!this.#isDone && this.#ahead <= room) {
      room -= this.#ahead;
      line.push(this.#take());
    }
    if (!this.#isDone && this.#ahead > width) {
      const piece = this.#pieces[this.#next];
      if (this.#how.breakLongWords)
        line.push(this.#take(cutOf(piece, this.#used, width < 1 ? 1 : room, this.#how)));
      else if (line.length === 0) line.push(this.#take());
    }
    if (this.#how.dropWhitespace && this.#blank.test(line.at(-1) ?? '')) line.pop();
    return line;
  }

  /** Ends the text early: the placeholder follows the last word that leaves room for it. */
  #cutShort(lines: string[], indent: string, line: string[]): string[] {
    const { width, placeholder } = this.#how;
    const fits = (text: string): boolean => lengthOf(text + placeholder) <= width;
    for (; line.length > 0; line.pop()) {
      const text = indent + line.join('');
      if (!this.#blank.test(line[line.length - 1]) && fits(text))
        return [...lines, text + placeholder];
    }
    const last = [...(lines.at(-1) ?? '')];
    const previous = last.slice(0, last.findLastIndex((it) => !this.#blank.test(it)) + 1).join('');
    if (lines.length > 0 && fits(previous)) return [...lines.slice(0, -1), previous + placeholder];
    return [...lines, indent + placeholder.trimStart()];
  }

  lines(): string[] {
    const { dropWhitespace, maxLines = Infinity, initialIndent, subsequentIndent } = this.#how;
    const lines: string[] = [];
    while (!this.#isDone) {
      const indent = lines.length > 0 ? subsequentIndent : initialIndent;
      const width = this.#how.width - lengthOf(indent);
      if (dropWhitespace && lines.length > 0 && this.#isBlankAhead) this.#take();
      const line = this.#fill(width);
      if (line.length === 0) continue;
      const text = line.join('');
      const onlySpaceLeft = this.#next === this.#pieces.length - 1 && this.#isBlankAhead;
      const isLast = this.#isDone || (dropWhitespace && onlySpaceLeft);
      if (lines.length + 1 >= maxLines && !(isLast && lengthOf(text) <= width))
        return this.#cutShort(lines, indent, line);
      lines.push(indent + text);
    }
    return lines;
  }
}

/** The function that puts line breaks in a text. */
export function wrapper(how: Wrapping): (text: string) => string {
  const piece = new RegExp(how.breakOnHyphens ? HYPHENATED : `${GAP}+|[^\\t-\\r ]+`, 'gu');
  const blank = new RegExp(`^[${SPACE}]*$`, 'u');
  return (given) => {
    let text = how.expandTabs && given.includes('\t') ? withoutTabs(given, how.tabsize) : given;
    if (how.replaceWhitespace) text = text.replace(/[\t-\r]/g, ' ');
    if (how.fixSentenceEndings) text = text.replace(/(?<=[a-z][.!?]["']?) (?![\t-\r ])/g, '  ');
    return new Paragraph(text.match(piece) ?? [], how, blank).lines().join('\n');
  };
}
