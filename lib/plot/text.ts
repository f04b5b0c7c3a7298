// Labels and titles as a picture shows them.
import { documentSpelling, writerOf } from '../io/display/cells.js';
import type { Strip } from '../io/display/excerpt.js';
import { printable, widthOfText } from '../io/display/terminal-text.js';
import { pythonText } from '../values/python-text.js';

/** The first is the one that PNGs are drawn with. All have the same widths. */
export const FONT = 'Arimo, Arial, Helvetica, "Liberation Sans", sans-serif';

const LONGEST = 500;

/** On one line, and with nothing that XML cannot hold. */
function shown(text: string): string {
  return printable(text, LONGEST).replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd');
}

export function linesOf(text: string): string | string[] {
  const lines = text.split(/\r?\n/).map(shown);
  return lines.length === 1 ? lines[0] : lines;
}

/** Labels that are given level by level. Those of several levels are in brackets, as in pandas. */
export function labelTexts(levels: readonly Strip[]): string[] {
  const spelling = documentSpelling(shown);
  const texts = levels.map((level) => {
    const write = writerOf(level, spelling, pythonText);
    return level.cells.map((cell) =>
      cell === null ? spelling.missing(level.type) : write(cell as never),
    );
  });
  const partsAt = (i: number): string => texts.map((level) => level[i]).join(', ');
  return texts[0].map((text, i) => shown(levels.length === 1 ? text : `(${partsAt(i)})`));
}

/** The title that the names of some levels make. It is empty if they have none. */
export function nameText(names: readonly unknown[]): string {
  const textOf = (name: unknown): string =>
    Array.isArray(name) ? `(${name.map(pythonText).join(', ')})` : pythonText(name);
  return names
    .filter((name) => name !== null)
    .map(textOf)
    .join(', ');
}

/** Characters by their width in the font, in ems. */
const WIDTHS: readonly [RegExp, number][] = [
  [/[ !',./:;I[\\\]fijlt|]/, 0.27],
  [/[-"()*r]/, 0.34],
  [/[%@MWm]/, 0.9],
  [/[A-Z&w\u0400-\u042f]/, 0.71],
];

/** About how many pixels wide a line of text is. */
export function pixelsOf(text: string, fontSize: number): number {
  const ems = (letter: string): number =>
    WIDTHS.find(([letters]) => letters.test(letter))?.[1] ?? 0.556 * widthOfText(letter);
  return fontSize * [...text].reduce((sum, letter) => sum + ems(letter), 0);
}
