// Laying out aggregates, which a groupby has already made small, as a table.

import { aggregateAcross } from '../../algebra/aggregates.js';
import { decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { type Frame, labelsFrame } from '../../algebra/frame.js';
import { arithmetic, coalesce, compare, ifElse } from '../../algebra/functions.js';
import { concatRows } from '../../algebra/operators/concat.js';
import { filter } from '../../algebra/operators/filter.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { lookup } from '../../algebra/operators/join.js';
import { map } from '../../algebra/operators/map.js';
import { maskColumns, maskRows } from '../../algebra/operators/mask.js';
import { reduce } from '../../algebra/operators/reduce.js';
import { gather, groupIds, literal, over, retype } from '../../algebra/primitives.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { read, rowLabelsOf } from '../../planner/look.js';
import { quote } from '../../values/describe.js';
import { isMissing } from '../../values/value.js';
import { holdsEverywhere } from '../conform.js';
import { everyCombination } from '../groupby/groups.js';
import { firstLevels, withoutLevels } from '../levels.js';
import { onColumnLabels, transposed } from '../transpose.js';
import { type Arrange, inMemory, sorted, spread } from './spread.js';

/** Aggregates, labelled by the keys of a table's rows, then by those of its columns, or by neither. */
export interface Part {
  readonly frame: Frame;
  readonly byRow: boolean;
  readonly byColumn: boolean;
}

export interface Layout {
  /** How many keys label the rows. */
  readonly depth: number;
  readonly sort: boolean;
  readonly dropna: boolean;
  readonly fillValue: unknown;
  readonly marginsName: string;
  /** Whether one column was asked for by its label, which is then no level of the result. */
  readonly single: boolean;
}

/** A frame's levels, with each key that is summed over missing, and a flag before each axis' keys. */
function flagged({ frame, byRow, byColumn }: Part, cells: Frame, depth: number): Frame {
  const own = [...frame.index];
  const axis = (keys: readonly Expr[], has: boolean): Expr[] =>
    [
      literal(!has),
      ...keys.map(({ type }) => (has ? (own.shift() as Expr) : literal(null, type))),
    ].map((key) => over(frame.rows, key));
  const index = [
    ...axis(cells.index.slice(0, depth), byRow),
    ...axis(cells.index.slice(depth), byColumn),
  ];
  return { ...frame, index, indexNames: [null, ...cells.indexNames.toSpliced(depth, 0, null)] };
}

/** Takes out the flag at level `at`, and names the labels that it marks. */
function unflagged(frame: Frame, at: number, name: string | undefined): Frame {
  const flag = frame.index[at];
  const index = frame.index.map((key, k) =>
    k <= at || name === undefined
      ? key
      : ifElse(flag, literal(k === at + 1 ? name : ''), decategorize(key)),
  );
  return withoutLevels({ ...frame, index }, [at]);
}

/** Orders of labels whose first level is the flag, so that a margin comes last in each. */
const ORDERS = {
  byValue: (labels) => sorted(labels, labels.index, false),
  byAppearance: (labels) => sorted(labels, labels.index.slice(0, 1)),
  byAppearanceOfEachLevel: (labels) =>
    sorted(
      labels,
      labels.index.map((key, k) => (k === 0 ? key : groupIds([key]))),
    ),
} satisfies Record<string, Arrange>;

/** A row for every combination of the values that the levels have. */
function completed(frame: Frame): Frame {
  // As codes, since a category that no row has does not count.
  const codes = everyCombination(frame.index.map((key) => retype(key)));
  const index = codes.map((key, k) => retype(key, frame.index[k].type));
  return { ...maskRows(frame, lookup(index, frame.index).positions), index };
}

function* withoutEmptyColumns(frame: Frame): Task<Frame> {
  if (frame.columns.length === 0) return frame;
  const counts = yield* read(reduce(frame, (aggregate, run) => aggregate('count', [run])).columns);
  const used = counts.flat().flatMap((count, position) => (count === 0 ? [] : [position]));
  return used.length === frame.labels.length ? frame : maskColumns(frame, used);
}

function* checkUnused(name: string, { index }: Frame): Task<void> {
  for (const key of index) {
    if (!(yield* holdsEverywhere(compare('ne', key, literal(name)))))
      throw new ValueError(
        `the margins' name, ${quote(name)}, is also a label. Pass another marginsName`,
      );
  }
}

/** The first part has the table's cells, and any others its margins. */
export function* layOut([body, ...margins]: readonly Part[], layout: Layout): Task<Frame> {
  const { depth, sort, dropna, fillValue } = layout;
  const name = margins.length > 0 ? layout.marginsName : undefined;
  const fill = (frame: Frame): Frame =>
    isMissing(fillValue) ? frame : map(frame, (run) => coalesce(run, literal(fillValue)));
  const found = yield* inMemory(body.frame);
  if (name !== undefined) yield* checkUnused(name, found);
  const isUsed = (): Expr => compare('gt', aggregateAcross('count', found.columns), literal(0));
  const cells = !dropna
    ? completed(found)
    : found.columns.length > 0
      ? filter(found, isUsed())
      : found;

  const parts = [{ ...body, frame: cells }, ...margins].map((part) => flagged(part, cells, depth));
  const stacked = concatRows(parts);
  const long = sort ? onColumnLabels(stacked, sorted) : stacked;
  const arrange = sort ? ORDERS.byValue : ORDERS.byAppearance;
  const columnLevels = firstLevels(long.index.length).slice(depth + 1);
  let table: Frame;
  if (columnLevels.length === 1) {
    table = unflagged(arrange(withoutLevels(long, columnLevels)), 0, name);
  } else if (depth === 0) {
    table = yield* transposed(unflagged(arrange(withoutLevels(long, [0])), 0, name));
  } else {
    const rows = sort ? arrange : ORDERS.byAppearanceOfEachLevel;
    const wide = yield* spread(long, { levels: columnLevels, rows, columns: arrange });
    const named = unflagged(labelsFrame(wide.labels), long.labels.nlevels, name);
    const labels = yield* rowLabelsOf(layout.single ? withoutLevels(named, [0]) : named);
    table = { ...unflagged(wide, 0, name), labels };
  }
  // Each column of a single aggregate has the row that made it.
  const mayHaveEmpty = dropna && long.labels.length > 1;
  return mayHaveEmpty ? yield* withoutEmptyColumns(fill(table)) : fill(table);
}

export type Normalize = 'all' | 'index' | 'columns';

/** Each cell as a share of its row's total, its column's or the whole's. Margins that would be all 1 go. */
export function normalized(parts: readonly Part[], total: Normalize, depth: number): Part[] {
  const shown = parts.filter(
    ({ byRow, byColumn }) => ({ all: true, index: byColumn, columns: byRow })[total],
  );
  return shown.map((part) => {
    const { frame, byRow, byColumn } = part;
    const within = {
      all: [],
      index: frame.index.slice(0, depth),
      columns: frame.index.slice(depth),
    }[total];
    const keys = byRow && byColumn && within.length > 0 ? within : [over(frame.rows, literal(0))];
    const { aggregate } = groupby(keys);
    const share = (run: Expr): Expr =>
      arithmetic('div', run, gather(aggregate('sum', [run]), groupIds(keys)));
    return { ...part, frame: map(frame, share) };
  });
}
