// The text of `info`.
import { aligned, printable } from './terminal-text.js';

const WIDEST = 80;

export interface Overview {
  readonly kind: string;
  readonly rows: number;
  /** The first and last row labels, if there are any. */
  readonly ends: readonly unknown[];
  readonly labels: readonly unknown[];
  readonly types: readonly string[];
  readonly counts: readonly number[] | undefined;
  readonly listsColumns: boolean;
}

const shown = (label: unknown): string =>
  printable(Array.isArray(label) ? `(${label.join(', ')})` : String(label), WIDEST);

function extent(count: number, ends: readonly unknown[]): string {
  return `${count} entries${count > 0 ? `, ${ends.map(shown).join(' to ')}` : ''}`;
}

function columnLines({ labels, types, counts }: Overview): string[] {
  const heading = ['#', 'Column', ...(counts ? ['Non-Null Count'] : []), 'Dtype'];
  const lines = labels.map((label, j) => [
    `${j}`,
    shown(label),
    ...(counts ? [`${counts[j]} non-null`] : []),
    types[j],
  ]);
  const table = aligned(
    [heading, heading.map(({ length }) => '-'.repeat(length)), ...lines],
    heading.map(() => false),
  );
  return [
    `Data columns (total ${labels.length} columns):`,
    ...table.map((cells) => ` ${cells.join('  ')}`.trimEnd()),
  ];
}

export function overviewText(overview: Overview): string {
  const { kind, rows, ends, labels, types, listsColumns } = overview;
  const tally = new Map<string, number>();
  for (const type of types.toSorted()) tally.set(type, (tally.get(type) ?? 0) + 1);
  return [
    kind,
    `Index: ${extent(rows, ends)}`,
    ...(listsColumns
      ? columnLines(overview)
      : [`Columns: ${extent(labels.length, [labels[0], labels.at(-1)])}`]),
    `dtypes: ${Array.from(tally, ([type, count]) => `${type}(${count})`).join(', ')}\n`,
  ].join('\n');
}
