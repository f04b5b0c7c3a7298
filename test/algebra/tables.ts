// Small tables of every type, with repeats and gaps, for checking operators against models.
import fc from 'fast-check';
import * as sb from '../../lib/index.js';

/** A type, and three of its values in rising order. */
export type Kind = readonly [dtype: string, values: readonly unknown[]];

export const KINDS: readonly Kind[] = [
  ['int8', [-128, 0, 127]],
  ['int32', [-5, 3, 2 ** 31 - 1]],
  ['int64', [-(2n ** 62n), 2n ** 53n, 2n ** 53n + 1n]],
  ['uint64', [0, 2n ** 63n, 2n ** 64n - 1n]],
  ['float32', [-1.5, 0, 2.25]],
  ['float64', [Number.NEGATIVE_INFINITY, 0.1, 1e300]],
  ['bool', [false, true]],
  ['str', ['', 'a shared prefix, longer than a word: 1', 'a shared prefix, longer than a word: 2']],
  ['category', ['a', 'b', 'é']],
  ['datetime64[us]', [-1, 0, 1e12].map((time) => new Date(time))],
  ['timedelta64[us]', ['-1h', '0s', '2D'].map((text) => new sb.Timedelta(text))],
  ['object', [-1, 2.5, 'x']],
];

export interface Table {
  readonly kinds: readonly Kind[];
  /** For each cell, its place among its kind's values; a missing cell comes after them all. */
  readonly ranks: number[][];
  readonly cells: unknown[][];
  /** How many rows are sliced off the front. */
  readonly offset: number;
}

export function tablesOf(kinds: readonly Kind[], minLength: number, maxLength: number) {
  const row = fc.tuple(...kinds.map(([, values]) => fc.nat(values.length)));
  const table = fc.record({
    ranks: fc.array(row, { maxLength: 11 }),
    offset: fc.constantFrom(0, 1, 7),
  });
  const filled = table.map(({ ranks, offset }): Table => {
    const cells = ranks.map((places) => places.map((place, k) => kinds[k][1][place] ?? null));
    return { kinds, ranks, cells, offset };
  });
  return fc.array(filled, { minLength, maxLength });
}

/** Columns `k0`, `k1`..., and one that numbers the rows. */
export function tableOf({ kinds, cells, offset }: Table, numbers: string): sb.DataFrame {
  const columns = kinds.map(([dtype, values], k) => {
    // The last rows are sliced off too. They give every table the same categories.
    const all = [
      ...new Array(offset).fill(values[0]),
      ...cells.map((row) => row[k]),
      ...values,
      null,
    ].slice(0, offset + cells.length + 3);
    return [`k${k}`, new sb.Series(all).astype(dtype)];
  });
  const numbered = Array.from({ length: offset + cells.length + 3 }, (_, i) => i - offset);
  const whole = new sb.DataFrame({ ...Object.fromEntries(columns), [numbers]: numbered });
  return whole.collectSync().iloc(sb.slice(offset, offset + cells.length));
}

/** Cells in a form that `toEqual` can compare. */
export function plain(rows: readonly (readonly unknown[])[]): unknown[][] {
  const cellOf = (cell: unknown) =>
    cell instanceof Date ? cell.getTime() : cell instanceof sb.Timedelta ? cell.value : cell;
  return rows.map((row) => row.map(cellOf));
}
