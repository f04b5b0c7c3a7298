// Text as a terminal shows it.

/** Control characters, and those that break a line or turn its direction. */
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const ASCII = /^[ -~]*$/;
const INVISIBLE = /^[\p{M}\p{Cf}]+$/u;
const EMOJI = /\p{Emoji_Presentation}|\p{Emoji}\ufe0f/u;
const EAST_ASIAN_WIDE =
  /^[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u;

let segmenter: Intl.Segmenter | undefined;

function graphemesOf(text: string): string[] {
  if (ASCII.test(text)) return [...text];
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function graphemeWidth(grapheme: string): number {
  if (INVISIBLE.test(grapheme)) return 0;
  return EAST_ASIAN_WIDE.test(grapheme) || EMOJI.test(grapheme) ? 2 : 1;
}

/** How many of a terminal's columns printable text takes. */
export function widthOfText(text: string): number {
  if (ASCII.test(text)) return text.length;
  return graphemesOf(text).reduce((width, grapheme) => width + graphemeWidth(grapheme), 0);
}

/** `text` on one line that cannot command the terminal, and cut to `most` columns. */
export function printable(text: string, most: number): string {
  const start = text.slice(0, 16 * most);
  const escaped = start.replace(
    UNPRINTABLE,
    (control) => ESCAPES[control] ?? `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  if (start === text && (2 * escaped.length <= most || widthOfText(escaped) <= most))
    return escaped;
  let room = most - 1;
  const fitting = graphemesOf(escaped).filter((grapheme) => {
    room -= graphemeWidth(grapheme);
    return room >= 0;
  });
  return `${fitting.join('')}…`;
}

function padded(text: string, width: number, alignRight: boolean): string {
  const space = ' '.repeat(width - widthOfText(text));
  return alignRight ? space + text : text + space;
}

/** Lines of cells, each padded to the widest in its place. */
export function aligned(
  lines: readonly (readonly string[])[],
  alignRight: readonly boolean[],
): string[][] {
  const widths = alignRight.map((_, j) =>
    lines.reduce((widest, line) => Math.max(widest, widthOfText(line[j])), 0),
  );
  return lines.map((line) => line.map((cell, j) => padded(cell, widths[j], alignRight[j])));
}
