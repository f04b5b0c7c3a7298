// The first few lines of a CSV, split here so that its layout can be judged before any stage runs.
// The rules are those of native/csv/tokenizer.h.

/** A row of the file, which quoted line ends may spread over several lines. */
export interface Line {
  /** Each field as it is written, one character to a byte. */
  readonly fields: readonly string[];
  /** The number of fields, up to the last that is not blank. */
  readonly reach: number;
  readonly start: number;
  /** Where the next starts. */
  readonly end: number;
  /** A quote is still open at the end of the text. */
  readonly unclosed: boolean;
}

/** Text with one character to a byte, so that places in it are offsets in the file. */
export interface Excerpt {
  readonly text: string;
  readonly whole: boolean;
  readonly start: number;
}

const LINE_END = /\r\n?|\n/g;

/** The quote that closes the one at `opening`, or -1. */
function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/** The first `count` lines that are not blank, and the blank ones among them. */
export function splitLines(
  excerpt: Excerpt,
  separator: string,
  spaced: boolean,
  count: number,
): Line[] {
  const { text, whole } = excerpt;
  const lines: Line[] = [];
  for (let start = excerpt.start, filled = 0; start < text.length && filled < count; ) {
    const fields: string[] = [];
    let at = start;
    let unclosed = false;
    do {
      const first = at;
      if (spaced && fields.length > 0 && text.startsWith(' "', at)) at++;
      if (text[at] === '"') at = closingQuote(text, at);
      if (at < 0) [at, unclosed] = [text.length, true];
      while (at < text.length && text[at] !== separator && text[at] !== '\n' && text[at] !== '\r')
        at++;
      fields.push(text.slice(first, at));
    } while (text[at++] === separator);
    const end = Math.min(text.startsWith('\r\n', at - 1) ? at + 1 : at, text.length);
    if (end === text.length && !whole) break;
    const reach = fields.findLastIndex((value) => /[^ \t]/.test(value)) + 1;
    lines.push({ fields, reach, start, end, unclosed });
    filled += Number(reach > 0);
    start = end;
  }
  return lines;
}

/** The text that a field stands for. */
export function textOf(field: string): string {
  const closing = field.startsWith('"') ? closingQuote(field, 0) : -1;
  const quoted = closing < 0 ? '' : field.slice(1, closing).replaceAll('""', '"');
  return Buffer.from(quoted + field.slice(closing + 1), 'latin1').toString();
}

/** The offset after `count` lines, quotes or no quotes; or the end, if there are not so many. */
export function skipLines({ text, start }: Excerpt, count: number): number {
  LINE_END.lastIndex = start;
  for (let i = 0; i < count; i++) if (!LINE_END.test(text)) return text.length;
  return LINE_END.lastIndex;
}

/** As an editor counts them. */
export function lineNumber(text: string, offset: number): number {
  return text.slice(0, offset).split(LINE_END).length;
}
