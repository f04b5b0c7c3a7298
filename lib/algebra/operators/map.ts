import { DTypeError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import type { Expr } from '../expr.js';
import type { Frame } from '../frame.js';
import { over } from '../primitives.js';

/** `fn` of each run. An error about a type is made to name the column. */
export function eachRun<T>(frame: Frame, fn: (run: Expr) => T): T[] {
  let position = 0;
  try {
    return frame.columns.map((run) => {
      const result = fn(run);
      position += run.width;
      return result;
    });
  } catch (error) {
    const label = error instanceof DTypeError ? frame.labels.at(position) : null;
    if (label !== null) throw new DTypeError(`column ${quote(label)}: ${(error as Error).message}`);
    throw error;
  }
}

/** Replaces each run by an expression over it. The rows and the labels stay. */
export function map(frame: Frame, fn: (run: Expr) => Expr): Frame {
  return { ...frame, columns: eachRun(frame, (run) => over(frame.rows, fn(run), run.width)) };
}
