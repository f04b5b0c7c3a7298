// Cells as a sheet or an HTML table lays them out, and the labels that their first rows give.
import { Labels } from '../algebra/labels.js';
import { ParserError } from '../errors.js';
import type { Label } from '../values/value.js';
import { namesFrom } from './column-options.js';

/** A blank cell is a hole, and a blank row may be. */
export type Row = readonly unknown[] | undefined;
export type Grid = readonly Row[];

export function widthOf(grid: Grid): number {
  return grid.reduce((widest: number, row) => Math.max(widest, row?.length ?? 0), 0);
}

/** Unlike a loop over its places, this takes no time for a row's holes. */
export function filledIn(row: Row): unknown[] {
  return Object.values(row ?? []);
}

/** One stray cell far from the rest would have a vast frame made, with nothing in it. */
export function checkExtent(height: number, width: number, filled: number, remedy = ''): void {
  if (height * width <= 2 ** 22 + 64 * filled) return;
  throw new ParserError(
    `only ${filled} cells are spread over ${height} rows and ${width} columns${remedy}`,
  );
}

/** A blank is called `Unnamed: 2` and a repeat `a.1`; under several levels, `Unnamed: 2_level_0`. */
export function headerLabels(header: Grid, width: number): Labels {
  const cellsOf = (row: Row) =>
    Array.from({ length: width }, (_, j) => (row?.[j] ?? null) as Label);
  const levels = header.map(cellsOf);
  if (levels.length === 0) return Labels.range(width);
  if (levels.length > 1) {
    const label = (_: Label, j: number) =>
      levels.map((level, k) => level[j] ?? `Unnamed: ${j}_level_${k}`);
    return Labels.of(
      levels[0].map(label),
      levels.map(() => null),
    );
  }
  const [cells] = levels;
  const names = namesFrom(cells.map((cell) => (cell === null ? null : String(cell))));
  return Labels.of(names.map((name, j) => (name === String(cells[j]) ? cells[j] : name)));
}
