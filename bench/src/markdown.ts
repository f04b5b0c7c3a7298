/** A number, to about the precision that a timing has. */
export function figure(value: number): string {
  const size = Math.abs(value);
  return value.toFixed(size >= 100 ? 0 : size >= 10 ? 1 : 2);
}

/** Padded, so that it also reads in a terminal. Columns after the first hold figures. */
export function markdownTable(header: string[], rows: string[][]): string {
  const widths = header.map((title, j) =>
    Math.max(title.length, ...rows.map((row) => row[j].length)),
  );
  const rule = widths.map((width, j) => (j === 0 ? '-' : ':').padStart(width, '-'));
  const pad = (cell: string, j: number) =>
    j === 0 ? cell.padEnd(widths[j]) : cell.padStart(widths[j]);
  return [header, rule, ...rows].map((cells) => `| ${cells.map(pad).join(' | ')} |`).join('\n');
}
