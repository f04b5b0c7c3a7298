/** An answer, in a form that does not depend on the engine or on the types that it chose. */
export interface Table {
  rows: number;
  /** Made one at a time, so that a large answer is never copied whole. */
  columns: Iterable<Column>;
}

export type Column = Numbers | Text;

/** Numbers, booleans, and times as seconds since 1970. A missing cell is NaN. */
export type Numbers = Float64Array;

/**
 * Batches of UTF-8 in which a newline ends each cell, and a missing cell is empty.
 * Polars writes this five times faster than it makes JavaScript strings.
 */
export type Text = Iterable<Uint8Array>;

/** A list of text is compared as one text, with this between its items. */
export const ITEM_SEPARATOR = '|';

export const BATCH_ROWS = 500_000;

export function* textColumn(cells: readonly unknown[]): Text {
  for (let start = 0; start < cells.length; start += BATCH_ROWS) {
    yield Buffer.from(`${cells.slice(start, start + BATCH_ROWS).join('\n')}\n`);
  }
}

export function recordsTable(records: readonly object[]): Table {
  const columns = Object.keys(records[0] ?? {}).map((name) => {
    const cells: unknown[] = records.map((record) => Reflect.get(record, name));
    return cells.some((cell) => typeof cell === 'string')
      ? textColumn(cells)
      : Float64Array.from(cells, (cell) => Number(cell ?? Number.NaN));
  });
  return { rows: records.length, columns };
}
