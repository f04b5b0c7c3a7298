// Setting cells: each chosen column becomes a choice, row by row, between new cells and its own.
import { decategorize, toCategory } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import { type Frame, indexFrame, labelsFrame, withColumns } from '../algebra/frame.js';
import { ifElse } from '../algebra/functions.js';
import { lookup } from '../algebra/operators/join.js';
import { maskColumns } from '../algebra/operators/mask.js';
import { transpose } from '../algebra/operators/transpose.js';
import { gather, literal, over, rowNumbers } from '../algebra/primitives.js';
import { isAbsent, pairRuns, pickRuns } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf, read } from '../planner/look.js';
import { sameType } from '../types/dtype.js';
import type { ColumnChoice } from './choose-columns.js';
import { byPosition, conform, rowLabelsEqual } from './conform.js';
import { labelsAreUnique } from './label-facts.js';
import { reindexColumns } from './reindex.js';
import {
  between,
  isChosen,
  type Places,
  positionsOf,
  rowsAt,
  type Selection,
  selectRows,
} from './selection.js';

/** What is put in the chosen cells. */
export type NewCells =
  | { readonly ndim: 0; readonly constant: Expr }
  /** A list or a Series; or a list of rows or a DataFrame. Without `aligned`, labels are ignored. */
  | { readonly ndim: 1 | 2; readonly frame: Frame; readonly aligned: boolean };

/** Runs with a row for each of `places`, spread over the frame's rows. Of two for a row, the last. */
function* scattered(frame: Frame, places: Places, runs: readonly Expr[]): Task<Expr[]> {
  const targets = indexFrame([yield* positionsOf(frame, places)], [null]);
  const placed: Expr[] = [];
  for (const run of runs) placed.push(yield* byPosition(run, targets));
  const backwards = yield* rowsAt({ ...targets, columns: placed }, between(null, null, -1));
  const { positions } = lookup([rowNumbers(frame.rows)], backwards.index);
  return backwards.columns.map((run) => gather(run, positions));
}

/**
 * The columns of `source` over the frame's rows, by label. It may have the frame's own labels or those
 * that `loc` gives for these rows, and then even repeated ones are matched by position.
 */
function* alignedWith(frame: Frame, rows: Selection, source: Frame): Task<readonly Expr[]> {
  const hasAllLevels = source.index.length === frame.index.length;
  const isPlain =
    hasAllLevels &&
    ((yield* rowLabelsEqual(frame, source)) || (yield* labelsAreUnique(source.index)));
  if (isPlain) return (yield* conform(source, frame)).columns;
  const picked = yield* selectRows(frame, hasAllLevels ? { places: rows.places } : rows);
  return yield* scattered(frame, rows.places, (yield* conform(source, picked)).columns);
}

function expectWidth(expected: number, found: number): void {
  if (expected === found) return;
  throw new ValueError(`expected ${expected} values, one for each column, found ${found}`);
}

/** One value for each chosen column, on every row: a constant for each, or a block for a block. */
function* across(chosen: Frame, values: Frame, aligned: boolean): Task<Expr[]> {
  const row = aligned ? yield* conform(values, labelsFrame(chosen.labels)) : values;
  const width = chosen.labels.length;
  expectWidth(width, yield* lengthOf(row.rows));
  if (chosen.columns.length === 1 && width > 1) {
    const [block] = transpose(row, chosen.labels).columns;
    return [gather(block, over(chosen.rows, literal(0)))];
  }
  return (yield* read(row.columns))[0].map((cell) => literal(cell));
}

/** Pairs each run of the chosen columns with what may replace its cells. */
function* replacements(
  chosen: Frame,
  rows: Selection,
  isOneColumn: boolean,
  cells: NewCells,
): Task<[old: Expr, fresh: Expr][]> {
  const everywhere = (fresh: Expr) => chosen.columns.map((run): [Expr, Expr] => [run, fresh]);
  if (cells.ndim === 0) return everywhere(cells.constant);
  const { frame, aligned, ndim } = cells;
  const width = chosen.labels.length;
  if (ndim === 1 && !isOneColumn && (rows.single || (!aligned && width > 1))) {
    return pairRuns(chosen.columns, yield* across(chosen, frame, aligned));
  }
  const source = aligned && ndim === 2 ? reindexColumns(frame, chosen.labels) : frame;
  if (ndim === 2) expectWidth(width, source.labels.length);
  const runs = aligned
    ? yield* alignedWith(chosen, rows, source)
    : yield* scattered(chosen, rows.places, source.columns);
  return ndim === 1 ? everywhere(runs[0]) : pairRuns(chosen.columns, runs);
}

/** A column that has no cell yet has no say in the type. */
function merged(isNew: Expr, fresh: Expr, old: Expr): Expr {
  const isBlank = isAbsent(old) && old.type.kind === 'object';
  if (isBlank) return ifElse(isNew, fresh, literal(null));
  const { type } = old;
  if (type.kind !== 'category' || fresh.op === 'literal' || sameType(fresh.type, type)) {
    return ifElse(isNew, fresh, old);
  }
  // Only the cells that are set must be among the categories.
  return ifElse(isNew, toCategory(ifElse(isNew, decategorize(fresh), literal(null)), type), old);
}

export function* setCells(
  frame: Frame,
  rows: Selection,
  { positions, single = false }: ColumnChoice,
  cells: NewCells,
): Task<Frame> {
  const pairs = yield* replacements(maskColumns(frame, positions), rows, single, cells);
  const isNew = yield* isChosen(frame, rows.places);
  const runs = pairs.map(([old, fresh]) => over(frame.rows, merged(isNew, fresh, old), old.width));
  const { length } = frame.labels;
  const picks = Array.from({ length }, (_, j) => j);
  positions.forEach((position, j) => {
    picks[position] = length + j;
  });
  return withColumns(frame, pickRuns([...frame.columns, ...runs], picks));
}
