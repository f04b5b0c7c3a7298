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

const QUOTED = '"([^"]*(?:""[^"]*)*)';
const LINE_END = /\r\n?|\n/g;

/** The first `count` lines that are not blank, and the blank ones among them. */
export function splitLines(
  excerpt: Excerpt,
  separator: string,
  spaced: boolean,
  count: number,
): Line[] {
  const { text, whole } = excerpt;
  const mark = `\\x${separator.charCodeAt(0).toString(16).padStart(2, '0')}`;
  const padding = spaced ? `(?:(?<=${mark}) )?` : '';
  const field = new RegExp(
    `((?:${padding}${QUOTED}("|$))?[^${mark}\\r\\n]*)(${mark}|\\r\\n?|\\n|$)`,
    'y',
  );
  const lines: Line[] = [];
  for (let start = excerpt.start, filled = 0; start < text.length && filled < count; ) {
    const fields: string[] = [];
    let match: RegExpExecArray;
    field.lastIndex = start;
    do {
      match = field.exec(text) as RegExpExecArray;
      fields.push(match[1]);
    } while (match[4] === separator);
    const end = field.lastIndex;
    if (end === text.length && !whole) break;
    const reach = fields.findLastIndex((value) => /[^ \t]/.test(value)) + 1;
    lines.push({ fields, reach, start, end, unclosed: match[3] === '' });
    filled += Number(reach > 0);
    start = end;
  }
  return lines;
}

const UNQUOTE = new RegExp(`^${QUOTED}"`);

/** The text that a field stands for. */
export function textOf(field: string): string {
  const bare = field.replace(UNQUOTE, (_, inner: string) => inner.replaceAll('""', '"'));
  return Buffer.from(bare, 'latin1').toString();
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
