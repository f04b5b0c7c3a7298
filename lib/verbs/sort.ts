// Putting rows in order, taking the first few, and finding places in an order.

import { cast, decategorize, keyTypeOf } from '../algebra/cast.js';
import { convert } from '../algebra/convert.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, indexFrame, labelsFrame, seriesOver } from '../algebra/frame.js';
import {
  allOf,
  arithmetic,
  coalesce,
  compare,
  ifElse,
  logical,
  negate,
  notna,
  unsupported,
} from '../algebra/functions.js';
import { tagsOf } from '../algebra/objects.js';
import { concatenation } from '../algebra/operators/concat.js';
import { filter } from '../algebra/operators/filter.js';
import { lookup } from '../algebra/operators/join.js';
import { toLabels } from '../algebra/operators/labels.js';
import { eachRun } from '../algebra/operators/map.js';
import { maskSlice } from '../algebra/operators/mask.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { collated, type SortKey, sortBy, sortOrder } from '../algebra/operators/sort-by.js';
import { carry, gather, literal, over, rowNumbers, whole, zip } from '../algebra/primitives.js';
import { refuseLost, refuseWhere } from '../algebra/refuse.js';
import { TAG } from '../columns/object-cells.js';
import type { Task } from '../engine/task.js';
import { KeyError, ValueError } from '../errors.js';
import { lengthOf, materialize, read, rowLabelsOf } from '../planner/look.js';
import { INT64, isInteger, isTemporal } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import { columnNamed, keyNamed, selectColumns } from './columns.js';
import { byPosition } from './conform.js';
import type { Axis } from './reduce.js';
import { onColumnLabels, rowAsSeries } from './transpose.js';

/**
 * The same cells; but computing `object` cells that Python could not compare is a DTypeError.
 * @param kindOf The kind that each cell must have, given theirs. By default, that of its column.
 */
export function orderable(run: Expr, kindOf = firstInColumn): Expr {
  if (run.type.kind !== 'object') return run;
  const tags = tagsOf(run);
  const is = (tag: number): Expr => compare('eq', tags, literal(tag));
  const kinds = ifElse(is(TAG.boolean), literal(TAG.number), tags);
  const stray = logical('and', notna(run), compare('ne', kinds, kindOf(kinds)));
  const unordered = logical('or', is(TAG.reference), compare('ge', tags, literal(TAG.struct)));
  return refuseWhere(logical('or', stray, unordered), run, {
    message:
      'cannot compare {} with the other cells: expected all numbers, all text, all times or all ' +
      'lists. Convert them with astype or map first',
    culprit: run,
    dtype: true,
  });
}

function firstInColumn(run: Expr): Expr {
  const first = reductionOf(rowsOf(run)).aggregate('first', [run]);
  return gather(first, over(rowsOf(run), literal(0)));
}

interface Directions {
  /** For all the keys, or for each. */
  readonly ascending: boolean | readonly boolean[];
  readonly naPosition: 'first' | 'last';
}

function directed(keys: readonly Expr[], { ascending, naPosition }: Directions): SortKey[] {
  if (typeof ascending !== 'boolean' && ascending.length !== keys.length) {
    throw new ValueError(
      `expected ${keys.length} values in ascending, one for each key, found ${ascending.length}`,
    );
  }
  return keys.map((key, k) => ({
    key: orderable(key),
    descending: !(typeof ascending === 'boolean' ? ascending : ascending[k]),
    missingFirst: naPosition === 'first',
  }));
}

export interface Sorting extends Directions {
  readonly axis: Axis;
  /** Numbers the result from 0, in place of its labels. */
  readonly ignoreIndex: boolean;
}

/** The rows or the columns in the order of some keys, which have a cell for each, by position. */
export function* sortAxis(frame: Frame, keys: readonly Expr[], sorting: Sorting): Task<Frame> {
  function* sorted(target: Frame, cells: readonly Expr[]): Task<Frame> {
    const own: Expr[] = [];
    for (const key of cells) own.push(over(target.rows, yield* byPosition(key, target)));
    const result = sortBy(target, directed(own, sorting));
    return sorting.ignoreIndex ? toLabels(result, [], []) : result;
  }
  if (sorting.axis === 0) return yield* sorted(frame, keys);
  const known: Expr[] = [];
  for (const key of keys) known.push(...(yield* materialize([key])));
  return onColumnLabels(frame, (positions) => sorted(positions, known));
}

/** What a label names to sort by, as a Series: a column or a row, or else a level of the axis. */
export function* keySeries(frame: Frame, axis: Axis, label: Label): Task<Frame> {
  if (axis === 0) return seriesOver(frame, keyNamed(frame, label), label);
  const positions = (yield* rowLabelsOf(frame)).positionsOf(label);
  if (positions.length === 1)
    return rowAsSeries(maskSlice(frame, positions[0], positions[0] + 1), label);
  if (positions.length > 1)
    throw new ValueError(`${positions.length} rows are labelled ${quote(label)}`);
  if (!frame.labels.names.includes(label)) throw new KeyError(`no row ${quote(label)}`);
  return yield* keySeries(labelsFrame(frame.labels), 0, label);
}

/** The positions that would sort some single columns, as int64 over their own rows. */
export function argsort(keys: readonly Expr[]): Expr {
  const rows = rowsOf(keys[0]);
  const order = sortOrder(rows, directed(keys, { ascending: true, naPosition: 'last' }));
  return cast(zip(rows, order), INT64);
}

export interface Extremes {
  readonly method: 'nlargest' | 'nsmallest';
  readonly n: number;
  /** Which of the rows that tie for the last place are taken. */
  readonly keep: 'first' | 'last' | 'all';
}

/** Later rows first; except, as in pandas, among missing cells and when every row is taken. */
function laterFirst(keys: readonly Expr[], n: number): Expr {
  const rows = rowsOf(keys[0]);
  const positions = rowNumbers(rows);
  const length = gather(reductionOf(rows).aggregate('count', [positions]), literal(0));
  const reversed = allOf([notna(keys[0]), compare('gt', length, literal(n))]);
  return ifElse(reversed, negate(positions), positions);
}

/** The first `n` rows by the columns with these labels. Only those rows are sorted. */
export function extremeRows(frame: Frame, labels: readonly unknown[], extremes: Extremes): Frame {
  const { method, n, keep } = extremes;
  eachRun(selectColumns(frame, labels), (run) => {
    if (run.type.kind === 'str' || run.type.kind === 'category') throw unsupported(method, run);
  });
  const keys = labels.map((label) => orderable(columnNamed(frame, label)));
  const inOrder = (cells: readonly Expr[]): SortKey[] =>
    cells.map((key) => ({ key, descending: method === 'nlargest' }));
  const first = (from: Frame, more: readonly SortKey[] = []): Frame =>
    maskSlice(sortBy(from, [...inOrder(keys), ...more]), 0, Math.max(n, 0));
  if (keep === 'first') return first(frame);
  if (keep === 'last') return first(frame, [{ key: laterFirst(keys, n) }]);

  const best = first(indexFrame(keys, [])).index;
  const tied = filter(frame, notna(lookup(keys, best).positions));
  return sortBy(tied, inOrder(keys.map((key) => carry(tied.rows, key))));
}

/** A categorical is searched in the order of its categories, and times by their text too. */
function searchable(sorted: Expr, needles: Expr): [Expr, Expr] {
  if (sorted.type.kind === 'category') {
    const values = decategorize(needles);
    const message = 'cannot search for {}, which is not one of the categories';
    return [sorted, refuseLost(values, cast(values, sorted.type), { message, dtype: true })];
  }
  if (isTemporal(sorted.type) && needles.type.kind === 'str')
    return [sorted, convert(needles, sorted.type)];
  const type = keyTypeOf([sorted, decategorize(needles)]);
  return [cast(sorted, type), cast(needles, type)];
}

/**
 * Where each of `needles` would go in a column that is in ascending order, as int64 over their rows.
 * @param sorter The positions that put the column in that order, if it is not.
 */
export function* searchsorted(
  column: Expr,
  needles: Expr,
  side: 'left' | 'right',
  sorter?: Expr,
): Task<Expr> {
  if (sorter && !isInteger(sorter.type)) throw unsupported('sorter', sorter);
  const sorted = sorter ? gather(column, cast(sorter, INT64)) : column;
  const rows = rowsOf(needles);
  const cells = concatenation([rowsOf(sorted), rows]).stack(searchable(sorted, needles));
  const count = yield* lengthOf(rows);
  const sink = { kind: 'search', needles: count, inclusive: side === 'right' } as const;
  return whole(sink, INT64, rows, [collated(orderable(cells))]);
}

/** For each of `targets`' labels, the cell of the last row whose label is not after it; or -1. */
export function* lastNotAfter({ index, columns }: Frame, targets: Frame): Task<unknown[]> {
  const counts = yield* searchsorted(index[0], targets.index[0], 'right');
  const last = arithmetic('sub', counts, literal(1));
  const cells = gather(columns[0], ifElse(compare('ge', last, literal(0)), last, literal(null)));
  return (yield* read([coalesce(cells, literal(-1))]))[0];
}
