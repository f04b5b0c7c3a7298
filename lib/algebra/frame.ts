import type { Label } from '../values/value.js';
import { type Expr, rowsOf } from './expr.js';
import { Labels } from './labels.js';
import { over, rowNumbers, zip } from './primitives.js';
import type { Rows } from './rows.js';

/**
 * Some rows, and expressions over them for the cells and the row labels. A Series is a frame of one
 * column, whose label is its name; an Index is a frame of none.
 */
export interface Frame {
  readonly rows: Rows;
  /** Runs, whose widths add up to the number of `labels`. */
  readonly columns: readonly Expr[];
  readonly labels: Labels;
  /** One column for each level of the row labels. */
  readonly index: readonly Expr[];
  readonly indexNames: readonly Label[];
}

export const NO_LABELS = Labels.of([]);

/** A frame with the default index. */
export function newFrame(rows: Rows, columns: readonly Expr[], labels: Labels): Frame {
  return { rows, columns, labels, index: [rowNumbers(rows)], indexNames: [null] };
}

/** A frame with only row labels. */
export function indexFrame(index: readonly Expr[], indexNames: readonly Label[]): Frame {
  return { rows: rowsOf(index[0]), columns: [], labels: NO_LABELS, index, indexNames };
}

/** Column labels as row labels, so that one piece of code serves both axes. */
export function labelsFrame(labels: Labels): Frame {
  return indexFrame(labels.levels, labels.names);
}

/** The same rows and row labels, with other columns. Constants are repeated. */
export function withColumns(frame: Frame, columns: readonly Expr[], labels = frame.labels): Frame {
  const { rows } = frame;
  return {
    ...frame,
    columns: columns.map((run) => (run.rows === rows ? run : over(rows, run))),
    labels,
  };
}

/** One column over a frame's rows, with its row labels. */
export function seriesOver(frame: Frame, column: Expr, name: Label = null): Frame {
  return withColumns(frame, [column], Labels.of([name]));
}

export function nameOf(series: Frame): Label {
  return series.labels.at(0);
}

/** Brings the columns and row labels over to other rows, each once. */
export function moveFrame(frame: Frame, rows: Rows, move: (expr: Expr) => Expr): Frame {
  const moved = new Map<Expr, Expr>();
  const once = (expr: Expr): Expr => {
    if (!moved.has(expr)) moved.set(expr, move(expr));
    return moved.get(expr) as Expr;
  };
  return { ...frame, rows, columns: frame.columns.map(once), index: frame.index.map(once) };
}

/** A frame over other rows that are as many, matched by position. */
export function zipFrame(frame: Frame, rows: Rows): Frame {
  return frame.rows === rows ? frame : moveFrame(frame, rows, (expr) => zip(rows, expr));
}

/** Whether two frames have the same row labels by construction, with no need to look at them. */
export function haveSameLabels(a: Frame, b: Frame): boolean {
  const asMany =
    a.rows === b.rows || (a.rows.length !== undefined && a.rows.length === b.rows.length);
  const same = (x: Expr, y: Expr): boolean =>
    x === y || (x.op === 'range' && y.op === 'range' && x.start === y.start && x.step === y.step);
  return (
    asMany && a.index.length === b.index.length && a.index.every((x, k) => same(x, b.index[k]))
  );
}

/** Roughly what a row takes, for refusing a result that is too large before making it. */
export function bytesPerRow(frame: Frame): number {
  return 8 * frame.labels.length;
}
