/** Rows in order, as JSON holds them. */
export type Answer = (string | number | null)[][];

/** sunbear adds floats where DuckDB adds decimals. */
const TOLERANCE = 1e-12;

/** Either engine's rows, with a date as its day. */
export function answerOf(rows: readonly (readonly unknown[])[]): Answer {
  const plain = (cell: unknown) => {
    if (cell instanceof Date) return new Date(+cell).toISOString().replace('T00:00:00.000Z', '');
    return typeof cell === 'bigint' ? Number(cell) : (cell as string | number | null);
  };
  return rows.map((row) => row.map(plain));
}

function agree(found: unknown, expected: unknown): boolean {
  if (typeof found !== 'number' || typeof expected !== 'number') return found === expected;
  return Math.abs(found - expected) <= TOLERANCE * Math.abs(expected);
}

/** Where two answers first differ, if they do. */
export function difference(found: Answer, expected: Answer): string | undefined {
  if (found.length !== expected.length)
    return `expected ${expected.length} rows, found ${found.length}`;
  const i = expected.findIndex(
    (row, i) => found[i].length !== row.length || !row.every((cell, j) => agree(found[i][j], cell)),
  );
  if (i < 0) return undefined;
  return `row ${i}: expected ${JSON.stringify(expected[i])}, found ${JSON.stringify(found[i])}`;
}
