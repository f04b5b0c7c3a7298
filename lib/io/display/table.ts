// A frame, a Series and an Index as tables of text.
import type { Frame } from '../../algebra/frame.js';
import type { Task } from '../../engine/task.js';
import { isNumber } from '../../types/dtype.js';
import { cellText, stripText } from './cells.js';
import { type Ends, type Excerpt, excerptOf, type Strip } from './excerpt.js';
import { padded, widthOfText } from './terminal-text.js';

const GAP = '…';

interface TextColumn {
  readonly header: readonly string[];
  readonly body: readonly string[];
  readonly alignRight: boolean;
}

function laidOut(columns: readonly TextColumn[]): string[] {
  const texts = columns.map(({ header, body, alignRight }) => {
    const cells = [...header, ...body];
    const width = cells.reduce((widest, cell) => Math.max(widest, widthOfText(cell)), 0);
    return cells.map((cell) => padded(cell, width, alignRight));
  });
  return texts[0].map((_, i) =>
    texts
      .map((cells) => cells[i])
      .join('  ')
      .trimEnd(),
  );
}

function withGap<T>(items: readonly T[], { gap }: Ends, mark: T): readonly T[] {
  return gap === undefined ? items : items.toSpliced(gap, 0, mark);
}

/** Each level's labels. An outer one is left out where it only repeats the one before. */
function labelTexts({ levels, gap }: Ends): string[][] {
  const texts = levels.map(stripText);
  const repeats = (k: number, i: number): boolean =>
    k < texts.length - 1 &&
    i !== gap &&
    texts.slice(0, k + 1).every((level) => level[i] === level[i - 1]);
  return texts.map((level, k) => level.map((text, i) => (repeats(k, i) ? '' : text)));
}

const nameText = (name: unknown): string => (name === null ? '' : cellText(name));

/** The line under the column labels that names the row labels, if they have names. */
function nameLine({ names }: Ends, text: string): string[] {
  return names.some((name) => name !== null) ? [text] : [];
}

/** @param above What stands over the last level: the names of the column labels. */
function labelColumns(rows: Ends, above: readonly string[] = []): TextColumn[] {
  return labelTexts(rows).map((texts, k) => ({
    header: [
      ...above.map((name) => (k === rows.names.length - 1 ? name : '')),
      ...nameLine(rows, nameText(rows.names[k])),
    ],
    body: withGap(texts, rows, GAP),
    alignRight: false,
  }));
}

function cellColumn(strip: Strip, rows: Ends, labels: readonly string[]): TextColumn {
  return {
    header: [...labels, ...nameLine(rows, '')],
    body: withGap(stripText(strip), rows, GAP),
    alignRight: isNumber(strip.type) || strip.type.kind === 'decimal',
  };
}

function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

function frameLines({ rows, columns, strips }: Excerpt): string[] {
  const headings = labelTexts(columns);
  const cells = strips.map((strip, j) =>
    cellColumn(
      strip,
      rows,
      headings.map((level) => level[j]),
    ),
  );
  const labels = labelColumns(rows, columns.names.map(nameText));
  const gap = {
    header: [...headings.map(() => GAP), ...nameLine(rows, '')],
    body: labels[0].body.map(() => GAP),
    alignRight: false,
  };
  const lines = laidOut([...labels, ...withGap(cells, columns, gap)]);
  const whole = [rows, columns].every(({ gap, length }) => gap === undefined && length > 0);
  if (whole) return lines;
  const shape = `[${counted(rows.length, 'row')} × ${counted(columns.length, 'column')}]`;
  return [...lines.filter((line) => line !== ''), shape];
}

function footer(rows: Ends, before: readonly string[], dtype: string): string {
  const abridged = rows.gap !== undefined || rows.length === 0;
  const length = abridged ? [`length: ${rows.length.toLocaleString('en-US')}`] : [];
  return [...before, ...length, `dtype: ${dtype}`].join(', ');
}

function seriesLines({ rows, strips: [strip] }: Excerpt, { labels }: Frame): string[] {
  const name = labels.at(0) === null ? [] : [`name: ${cellText(labels.at(0))}`];
  return [
    ...laidOut([...labelColumns(rows), cellColumn(strip, rows, [])]),
    footer(rows, name, strip.type.name),
  ];
}

function indexLines({ rows }: Excerpt): string[] {
  const dtypes = rows.levels.map(({ type }) => type.name).join(', ');
  return [...laidOut(labelColumns(rows)), footer(rows, ['Index'], dtypes)];
}

const LAYOUTS = { DataFrame: frameLines, Series: seriesLines, Index: indexLines };

export type Layout = keyof typeof LAYOUTS;

export function* tableText(frame: Frame, layout: Layout): Task<string> {
  return LAYOUTS[layout](yield* excerptOf(frame), frame).join('\n');
}
