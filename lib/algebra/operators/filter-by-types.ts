import type { DType } from '../../types/dtype.js';
import type { Frame } from '../frame.js';

/** The columns whose type passes `test`. The types must not be guesses: see `confirmTypes`. */
export function filterByTypes(frame: Frame, test: (type: DType) => boolean): Frame {
  const columns = frame.columns.filter(({ type }) => test(type));
  if (columns.length === frame.columns.length) return frame;
  const positions: number[] = [];
  let first = 0;
  for (const { type, width } of frame.columns) {
    if (test(type)) for (let j = 0; j < width; j++) positions.push(first + j);
    first += width;
  }
  return { ...frame, columns, labels: frame.labels.take(positions) };
}
