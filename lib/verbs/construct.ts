// Frames from JavaScript values, which are copied at the call.
import type { Expr } from '../algebra/expr.js';
import { type Frame, newFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { fromValues } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';

/** Rows that are arrays. A short one has missing cells. */
export function frameOfRows(data: readonly ArrayLike<unknown>[], labels?: Labels): Frame {
  const width = data.reduce((widest, row) => Math.max(widest, row.length), 0);
  if (labels && data.length > 0 && width !== labels.length) {
    throw new ValueError(
      `expected ${labels.length} values in a row, one for each column, found ${width}`,
    );
  }
  const rows = tableRows(data.length);
  const column = (_: unknown, j: number): Expr =>
    fromValues(
      data.map((row) => row[j]),
      undefined,
      rows,
    );
  return newFrame(
    rows,
    Array.from({ length: labels?.length ?? width }, column),
    labels ?? Labels.range(width),
  );
}

/** Rows that are objects. The columns are their keys, in order of first appearance. */
export function frameOfRecords(data: readonly Readonly<Record<string, unknown>>[]): Frame {
  const columns = new Map<string, unknown[]>();
  data.forEach((record, i) => {
    if (typeof record !== 'object' || record === null) {
      throw new ValueError(
        `expected row ${i} to be an object like the first, found ${quote(record)}`,
      );
    }
    for (const key of Object.keys(record)) {
      let cells = columns.get(key);
      if (!cells) {
        cells = new Array(data.length);
        columns.set(key, cells);
      }
      cells[i] = record[key];
    }
  });
  const rows = tableRows(data.length);
  const exprs = [...columns.values()].map((cells) => fromValues(cells, undefined, rows));
  return newFrame(rows, exprs, Labels.of([...columns.keys()] as Label[]));
}
