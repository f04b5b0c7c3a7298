/** A number, to about the precision that a timing has. */
export function figure(value: number): string {
  const size = Math.abs(value);
  return value.toFixed(size >= 100 ? 0 : size >= 10 ? 1 : 2);
}

/** Padded, so that it also reads in a terminal. Figures are aligned on the right. */
export function markdownTable(
  header: string[],
  rows: string[][],
  hasFigures = (column: number) => column > 0,
): string {
  const widths = header.map((title, j) =>
    Math.max(title.length, ...rows.map((row) => row[j].length)),
  );
  const rule = widths.map((width, j) => (hasFigures(j) ? ':' : '-').padStart(width, '-'));
  const pad = (cell: string, j: number) =>
    hasFigures(j) ? cell.padStart(widths[j]) : cell.padEnd(widths[j]);
  return [header, rule, ...rows].map((cells) => `| ${cells.map(pad).join(' | ')} |`).join('\n');
}
