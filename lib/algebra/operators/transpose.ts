import { OBJECT } from '../../types/dtype.js';
import { cast, commonTypeOf } from '../cast.js';
import type { Frame } from '../frame.js';
import type { Labels } from '../labels.js';
import { literal, over, whole, zip } from '../primitives.js';
import { newRows, type Rows } from '../rows.js';

/** What each transpose was made from, and what it made: how `T.T` and `T.sum()` are seen. */
const transposes = new WeakMap<Rows, { readonly source: Frame; readonly result: Frame }>();

export function transposeBehind(frame: Frame): { source: Frame; result: Frame } | undefined {
  return transposes.get(frame.rows);
}

export function noteTranspose(source: Frame, result: Frame): void {
  transposes.set(result.rows, { source, result });
}

/**
 * Swaps the axes. The cells become one block of their common type; a transpose of a transpose gets
 * its columns back, with their own types.
 * @param rowLabels The frame's row labels, in memory.
 */
export function transpose(frame: Frame, rowLabels: Labels): Frame {
  const { labels, columns } = frame;
  const behind = transposeBehind(frame);
  const untouched = behind?.result.columns === columns;
  const rows = untouched ? behind.source.rows : newRows({ op: 'transpose' }, labels.length);
  const axes = {
    rows,
    labels: rowLabels,
    index:
      untouched && labels === behind.result.labels
        ? behind.source.index
        : labels.levels.map((level) => zip(rows, level)),
    indexNames: labels.names,
  };
  if (untouched) return { ...axes, columns: behind.source.columns };

  const width = rowLabels.length;
  const type = columns.length > 0 ? commonTypeOf(columns) : OBJECT;
  const cells = columns.map((run) => cast(run, type));
  const block = () =>
    cells.length > 0
      ? whole({ kind: 'transpose' }, type, rows, cells, width)
      : over(rows, literal(null, type), width);
  const result = { ...axes, columns: width > 0 ? [block()] : [] };
  noteTranspose(frame, result);
  return result;
}
