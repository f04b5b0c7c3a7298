// The corners of a frame: what is shown when it is printed, and no more.
import { type Frame, labelsFrame } from '../../algebra/frame.js';
import { checkRowsFit, valuesOf } from '../../algebra/in-memory.js';
import { Labels } from '../../algebra/labels.js';
import { concatRows } from '../../algebra/operators/concat.js';
import { maskColumns, maskSlice } from '../../algebra/operators/mask.js';
import { transpose } from '../../algebra/operators/transpose.js';
import type { Task } from '../../engine/task.js';
import { lengthOf, lookAt } from '../../planner/look.js';
import { untransposed } from '../../planner/untranspose.js';
import type { DType } from '../../types/dtype.js';

/** A row's text, in its several forms, takes about this many times what its values do. */
const TEXT_COST = 16;

export interface Strip {
  readonly type: DType;
  readonly cells: readonly unknown[];
}

/** The ends of an axis. */
export interface Ends {
  readonly length: number;
  readonly shown: number;
  /** How many are shown before the part that is left out; undefined if none is. */
  readonly gap: number | undefined;
  /** The labels that are shown, level by level. */
  readonly levels: readonly Strip[];
  readonly names: readonly unknown[];
}

export interface Excerpt {
  readonly rows: Ends;
  readonly columns: Ends;
  readonly strips: readonly Strip[];
}

/** How many to show from the start and from the end, of more than `most`. */
function halves(most: number): [head: number, tail: number] {
  return [Math.ceil(most / 2), Math.floor(most / 2)];
}

function endRows(frame: Frame, head: number, tail: number): Frame {
  const first = maskSlice(frame, 0, head);
  return tail === 0 ? first : concatRows([first, maskSlice(frame, -tail, null)]);
}

function endColumns(frame: Frame, head: number, tail: number): Frame {
  const { length } = frame.labels;
  const position = (_: unknown, j: number): number => (j < head ? j : length - head - tail + j);
  const source = untransposed(frame);
  if (!source) return maskColumns(frame, Array.from({ length: head + tail }, position));
  // These are a few rows of the original, so only those need be transposed.
  return transpose(endRows(source, head, tail), Labels.range(head + tail));
}

function stripsOf(runs: Frame['columns']): Strip[] {
  return runs.flatMap((run) => {
    const { type, width } = run;
    const cells = valuesOf(run);
    return Array.from({ length: width }, (_, j) => ({
      type,
      cells: Array.from({ length: cells.length / width }, (_, i) => cells[i * width + j]),
    }));
  });
}

function* readEnds(frame: Frame, most: number): Task<Ends & { strips: Strip[] }> {
  const [head, tail] = halves(most);
  // The length may not be known yet. Asking for both cases at once runs the plan only once.
  const ends = Number.isFinite(most) ? endRows(frame, most, tail) : frame;
  const [levels, strips] = yield* lookAt(ends, ({ rows, index, columns }) => {
    checkRowsFit(TEXT_COST * (rows.length as number), [...index, ...columns]);
    return [index, columns].map(stripsOf);
  });
  const length = yield* lengthOf(frame.rows);
  const shown = ({ type, cells }: Strip): Strip => ({
    type,
    cells: length > most ? cells.toSpliced(head, most - head) : cells.slice(0, length),
  });
  return {
    length,
    shown: Math.min(length, most),
    gap: length > most ? head : undefined,
    levels: levels.map(shown),
    names: frame.indexNames,
    strips: strips.map(shown),
  };
}

export function* excerptOf(
  frame: Frame,
  mostRows = Infinity,
  mostColumns = Infinity,
): Task<Excerpt> {
  const columns = yield* readEnds(labelsFrame(frame.labels), mostColumns);
  const narrow = columns.gap === undefined ? frame : endColumns(frame, ...halves(mostColumns));
  const rows = yield* readEnds(narrow, mostRows);
  return { rows, columns, strips: rows.strips };
}
