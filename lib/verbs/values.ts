// A frame's cells as JavaScript values.
import type { Frame } from '../algebra/frame.js';
import { checkRowsFit, rowsFrom, valuesOf } from '../algebra/in-memory.js';
import type { Task } from '../engine/task.js';
import { lookAt, read } from '../planner/look.js';
import type { Label } from '../values/value.js';

export function* rowLabelValues({ index, rows }: Frame): Task<Label[]> {
  const levels = yield* read(index);
  return (
    levels.length === 1 ? levels[0] : rowsFrom(levels, rows.length ?? levels[0].length)
  ) as Label[];
}

/** `lookAt`, for a `use` that makes a JavaScript value of each row. */
export function lookAtRows<T>(frame: Frame, use: (frame: Frame) => T): Task<T> {
  checkRowsFit(frame.rows.length ?? 0, frame.columns);
  return lookAt(frame, (cells) => {
    checkRowsFit(cells.rows.length as number, cells.columns);
    return use(cells);
  });
}

/** An array for each row. */
export function rowArrays(frame: Frame): Task<unknown[][]> {
  return lookAtRows({ ...frame, index: [] }, ({ rows, columns, labels }) => {
    const result = Array.from({ length: rows.length as number }, () => new Array(labels.length));
    let first = 0;
    for (const run of columns) {
      const { width } = run;
      const cells = valuesOf(run);
      result.forEach((row, i) => {
        for (let j = 0; j < width; j++) row[first + j] = cells[i * width + j];
      });
      first += width;
    }
    return result;
  });
}
