// Inputs that are not files. python/inputs.py makes the same ones.

import type { DataSet } from './data-set.js';
import { SHARED_PREFIX } from './draws.js';

export function range(length: number): number[] {
  return [...Array(length).keys()];
}

export function matrixCell(i: number, j: number): number {
  return ((i * 31 + j * 17) % 1009) / 16;
}

/** Columns `c0`, `c1`... of floats. */
export function matrix(rows: number, columns: number): Record<string, Float64Array> {
  const column = (j: number) => new Float64Array(rows).map((_, i) => matrixCell(i, j));
  return Object.fromEntries(range(columns).map((j) => [`c${j}`, column(j)]));
}

export type SmallRecord = { id: number; key: string | null; x: number | null; flag: boolean };

export function records(set: DataSet['name'], length: number): SmallRecord[] {
  const unfriendly = set === 'unfriendly';
  const keys = range(10).map((k) => `${unfriendly ? SHARED_PREFIX : ''}k${k}`);
  return range(length).map((i) => ({
    id: i,
    key: unfriendly && i % 31 === 30 ? null : keys[i % 10],
    x: unfriendly && i % 37 === 36 ? null : matrixCell(i, 0) + 0.01,
    flag: i % 3 === 0,
  }));
}
