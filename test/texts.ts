/** Cells as pandas prints them. */
export function texts(cells: { toArray(): unknown[] }) {
  return cells.toArray().map((cell) => (cell === null ? null : String(cell)));
}
