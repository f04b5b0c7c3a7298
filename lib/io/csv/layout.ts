// Finding a CSV's separator, its header and its first row, from its first lines.
import { ParserError } from '../../errors.js';
import { type Excerpt, type Line, lineNumber, skipLines, splitLines, textOf } from './lines.js';

export const SEPARATORS = [',', '\t', ';', '|'];

/** Enough to see a table beneath its titles. */
const LINES = 60;

export interface LayoutOptions {
  readonly sep: string | undefined;
  /** The header's place among the lines that are not blank; `null` if there is none. */
  readonly header: number | null | undefined;
  /** For a header of several rows, how far below the first each of the others is. */
  readonly levels: readonly number[];
  /** How many first columns are the index, whose names may follow such a header. */
  readonly indexWidth: number;
  readonly skiprows: number;
  readonly skipinitialspace: boolean | undefined;
  readonly names: readonly unknown[] | undefined;
}

export type Names = readonly (string | null)[];

export interface Layout {
  readonly separator: string;
  readonly spaced: boolean;
  /** The lines above the table. */
  readonly skipped: number;
  /** Its fields; `null` for one that has nothing in it, not even quotes. */
  readonly header: Names | undefined;
  /** The other rows of the header, and a row after them that names the index. */
  readonly levels?: readonly Names[];
  readonly indexNames?: Names;
  /** The number of fields in the header, or else in the first row. */
  readonly width: number;
  /** The offset of the first row. */
  readonly start: number;
}

/** From this much of a file on, a header is enough to go by, even with no row in sight. */
const AMPLE_BYTES = 2 ** 22;

const isFigure = (field = ''): boolean => /^ ?"?([-+]?[.,]?\d|NA"?$)/.test(field);
const isYear = (field = ''): boolean => /^ ?"?(19|20)\d\d"?$/.test(field);

/**
 * Whether `lines[at]` is a header, and those above it titles. A row with a field too many can look
 * much the same, and must stay an error: so more is asked for than that it is wider.
 */
function isHeaderUnderTitles(lines: readonly Line[], at: number, separator: string): boolean {
  const { fields, reach, start } = lines[at];
  const [titles, body] = [lines.slice(0, at), lines.slice(at + 1)];
  const widest = Math.max(...titles.map((title) => title.reach));
  if (widest >= reach) return false;
  const rows = body.filter((row) => row.fields.length >= reach && row.reach <= fields.length);
  if (2 * rows.length <= body.length) return false;

  const isName = (field: string, j: number): boolean =>
    !isFigure(field) || (isYear(field) && !isYear(rows[0].fields[j]));
  if (!isName(fields[0], 0)) return false;
  if (titles[at - 1].end < start) return true;

  const overFigures = fields.some(
    (_, j) => 2 * rows.filter((row) => isFigure(row.fields[j])).length > rows.length,
  );
  if (widest > 1) return fields.every(isName) && (overFigures || 2 * widest <= reach);
  if (overFigures) return true;
  // Words above words may be one column with separators in it, or a header that lacks its last name.
  if (titles.length > rows.length + 1) return false;
  if (titles[0].fields.length > 1) return reach > 2;
  return separator === ',' || separator === '\t' || titles[0].fields[0].includes(' ');
}

/** The lines of the table, from its header or else its first row on. */
function tableIn(
  excerpt: Excerpt,
  separator: string,
  { header, levels, skipinitialspace }: LayoutOptions,
): Line[] {
  const lines = splitLines(
    excerpt,
    separator,
    skipinitialspace ?? true,
    (header ?? 0) + (levels.at(-1) ?? 0) + LINES,
  );
  if (header !== undefined) {
    return lines.filter(({ reach, fields }) => reach > 0 || fields.length > 1).slice(header ?? 0);
  }
  const filled = lines.filter(({ reach }) => reach > 0);
  const at = filled.findIndex((_, i) => i > 0 && isHeaderUnderTitles(filled, i, separator));
  return filled.slice(Math.max(at, 0));
}

/** Whether a line has a quote that would open or close a field, if the separator were another. */
function isMisquoted({ fields }: Line): boolean {
  return fields.some((field) => /^[^"]*[,;|\t]"|^"[^"]*"[,;|\t]/.test(field));
}

/** How well a separator accounts for a file: by the rows that are as wide as the table's first. */
function merit(excerpt: Excerpt, separator: string, options: LayoutOptions): number {
  const table = tableIn(excerpt, separator, options);
  const width = table[0]?.fields.length ?? 0;
  const expected = options.names?.length;
  if (width < 2 || expected === 1) return 0;
  // What looks like a table may be the text of one quoted field.
  const top = { ...excerpt, text: excerpt.text.slice(0, table[0].end), whole: true };
  if (splitLines(top, separator, true, LINES).some(isMisquoted)) return Number.MIN_VALUE;

  const agrees = (line?: Line): boolean =>
    line !== undefined &&
    line.fields.length >= table[0].reach &&
    line.reach <= width &&
    !isMisquoted(line);
  const rows = table.filter(agrees).length + Number(agrees(table[1])) / 2;
  // The width only breaks ties.
  return (expected === width ? 2 * LINES : 0) + rows + (1 - 1 / width) / 4;
}

function chooseSeparator(excerpt: Excerpt, options: LayoutOptions): string {
  const present = SEPARATORS.filter((separator) => excerpt.text.includes(separator, excerpt.start));
  if (present.every((separator) => separator === ',')) return ',';
  // With no header to decide, commas that could go either way are more often decimal marks or text.
  if (options.header === null) present.reverse();
  const merits = present.map((separator) => merit(excerpt, separator, options));
  const best = Math.max(...merits);
  return best > 0 ? present[merits.indexOf(best)] : ',';
}

/** Nothing, if `head` is not the whole file and more of it is needed. */
export function findLayout(
  name: string,
  head: Buffer,
  whole: boolean,
  options: LayoutOptions,
): Layout | undefined {
  const text = head.toString('latin1');
  const [preamble, declared] = /^(?:\xef\xbb\xbf)?(?:"?sep=([ -~\t])"?[,;]*(?:\r\n?|\n))?/i.exec(
    text,
  ) as string[];
  const excerpt = {
    text,
    whole,
    start: skipLines({ text, whole, start: preamble.length }, options.skiprows),
  };
  const separator = options.sep ?? declared ?? chooseSeparator(excerpt, options);
  const table = tableIn(excerpt, separator, options);
  const depth = options.levels.at(-1) ?? 0;
  if (!whole && table.length - depth < (head.length < AMPLE_BYTES ? 3 : 1)) return undefined;
  if (table.length <= depth) {
    if (options.names)
      return {
        separator,
        spaced: false,
        skipped: 0,
        header: undefined,
        width: 0,
        start: head.length,
      };
    const problem = /\S/.test(text.slice(preamble.length))
      ? 'has no line left for a header'
      : 'is empty';
    throw new ParserError(
      `${name} ${problem}, so it has no columns. To read it anyway, pass { names }.`,
    );
  }

  const { fields, reach, start } = table[0];
  const spaced =
    options.skipinitialspace ??
    (reach > 1 && fields.slice(1, reach).every((field) => field.startsWith(' ')));
  const [first] = splitLines({ text, whole: true, start }, separator, spaced, 1);
  const found = {
    separator,
    spaced,
    skipped: lineNumber(text, start) - 1,
    width: first.fields.length,
  };
  if (options.header === null) return { ...found, header: undefined, start };
  if (first.unclosed) {
    throw new ParserError(
      `${name}, line ${found.skipped + 1}: a quote opens a name and never closes. Close it.`,
    );
  }
  const lineAt = (at: number): Line =>
    splitLines({ text, whole: true, start: table[at].start }, separator, spaced, 1)[0];
  const namesIn = ({ fields }: Line): Names =>
    fields
      .map((field, j) => (spaced && j > 0 ? field.replace(/^ /, '') : field))
      .map((field) => (field === '' ? null : textOf(field)));
  const header = namesIn(first);
  if (depth === 0) return { ...found, header, start: first.end };

  const levels = options.levels.map((at) => namesIn(lineAt(at)));
  const next = table[depth + 1];
  if (!next || next.reach === 0 || next.reach > options.indexWidth) {
    return { ...found, header, levels, start: lineAt(depth).end };
  }
  return { ...found, header, levels, indexNames: namesIn(next), start: next.end };
}
