// pandas' groups: which there are, and in what order. The groupby operator gives every key that occurs,
// in order of first appearance. Sorting and dropping come after it, when there is one row for each.
import type { AggregateName, Aggregator } from '../../algebra/aggregates.js';
import { cast } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, indexFrame } from '../../algebra/frame.js';
import { allOf, coalesce, notna } from '../../algebra/functions.js';
import type { Labels } from '../../algebra/labels.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { filter } from '../../algebra/operators/filter.js';
import { type Grouped, groupby } from '../../algebra/operators/groupby.js';
import { join, lookup } from '../../algebra/operators/join.js';
import { fromLabels, toLabels } from '../../algebra/operators/labels.js';
import { sortOrder } from '../../algebra/operators/sort-by.js';
import { carry, gather, literal, over, retype, rowNumbers } from '../../algebra/primitives.js';
import type { Rows } from '../../algebra/rows.js';
import { type DType, INT32 } from '../../types/dtype.js';
import { Timedelta } from '../../values/timedelta.js';
import type { Label } from '../../values/value.js';

export interface GroupOptions {
  /** By key, and not by first appearance. */
  readonly sort: boolean;
  /** A row with a missing key is in no group. */
  readonly dropna: boolean;
  /** If false, there is a group for every category, beside each combination of the other keys that occurs. */
  readonly observed: boolean;
}

/** How the last key, which labels bins of time, is grouped faster; and which bins no row is in. */
export interface Bins {
  readonly labels: Expr;
  /** As int64. They are equal where the labels are. */
  readonly numbers: Expr;
  /** From the other keys and the numbers that occur: for each of those keys, its bins in order. */
  every(
    found: readonly Expr[],
    sort: boolean,
  ): { keys: readonly Expr[]; numbers: Expr; labels: Expr };
}

export interface Grouping extends GroupOptions {
  /** Single columns over the rows to group. */
  readonly keys: readonly Expr[];
  readonly names: readonly Label[];
  /** `observed: false` holds only for the keys from this one on. */
  readonly firstUnobserved?: number;
  /** With `observed: false`, empty bins are groups too, and unused categories are not. */
  readonly bins?: Bins;
}

export interface Groups {
  /** One row for each group, in the order of the result, and labelled by the keys. */
  readonly axis: Frame;
  /** Gives aggregates over `axis`' rows. All are computed in one pass. */
  readonly aggregate: Aggregator;
  /** The operator behind them. */
  readonly found: Grouped;
  /** Brings an expression from `found`'s rows to `axis`'. It is missing for a group with no rows. */
  arrange(expr: Expr): Expr;
}

function unnamed(keys: readonly Expr[]): Frame {
  return indexFrame(
    keys,
    keys.map(() => null),
  );
}

/** Whether a column in memory knows that it has every cell. */
function hasNoMissing(key: Expr): boolean {
  return key.op === 'stored' && key.column?.nulls === 0;
}

export function isCategorical({ type }: Expr): boolean {
  return type.kind === 'category';
}

/** The values that a key has, and then its other categories. */
function possibleValues(key: Expr): Expr {
  if (key.type.kind !== 'category') return groupby([key]).keys[0];
  const categories = rowsOf(key.type.categories.values);
  const all = retype(cast(rowNumbers(categories), INT32), key.type);
  return groupby([concatenation([rowsOf(key), categories]).stack([key, all])]).keys[0];
}

function product(tables: readonly (readonly Expr[])[]): readonly Expr[] {
  return tables.reduce((outer, inner) => {
    const { left, right } = join(unnamed(outer), unnamed(inner), [], [], 'inner');
    return [...left.index, ...right.index];
  });
}

export function everyCombination(keys: readonly Expr[]): readonly Expr[] {
  return product(keys.map((key) => [possibleValues(key)]));
}

/** For each key, whether it has a group for a category that no row has. */
export function openKeys({ keys, observed, firstUnobserved = 0 }: Grouping): boolean[] {
  return keys.map((key, k) => !observed && k >= firstUnobserved && isCategorical(key));
}

/** Every category of the `open` keys, for each combination of the others that occurs. */
function completed(keys: readonly Expr[], open: readonly boolean[]): readonly Expr[] {
  const [closedAt, openAt] = [false, true].map((is) =>
    [...keys.keys()].filter((k) => open[k] === is),
  );
  const seen = closedAt.length > 0 ? [groupby(closedAt.map((k) => keys[k])).keys] : [];
  const levels = product([...seen, ...openAt.map((k) => [possibleValues(keys[k])])]);
  const order = [...closedAt, ...openAt];
  return keys.map((_, k) => levels[order.indexOf(k)]);
}

/** What an aggregate is for a group with no rows, where that is not missing. */
function ofNothing(fn: AggregateName, { kind }: DType): unknown {
  if (fn === 'sum') return kind === 'str' ? '' : kind === 'timedelta' ? new Timedelta(0) : 0;
  return fn === 'prod' ? 1 : fn === 'count' || fn === 'nunique' ? 0 : null;
}

/** For groups of which some may have no rows. */
function orOfNothing(aggregate: Aggregator): Aggregator {
  return (fn, args, params) => {
    const result = aggregate(fn, args, params);
    const empty = ofNothing(fn, result.type);
    return empty === null ? result : coalesce(result, literal(empty, result.type));
  };
}

function binsOf({ keys, names, sort, dropna }: Grouping, bins: Bins): Groups {
  const found = groupby(keys.with(-1, bins.numbers));
  const every = bins.every(found.keys, sort);
  const all = indexFrame([every.numbers, ...every.keys, every.labels], []);
  const kept = dropna && keys.length > 1 ? filter(all, allOf(every.keys.map(notna))) : all;
  const [numbers, ...labels] = kept.index;
  const { positions } = lookup(labels.with(-1, numbers), found.keys);
  const arrange = (expr: Expr): Expr => gather(expr, positions);
  const aggregate = orOfNothing((...call) => arrange(found.aggregate(...call)));
  return { axis: indexFrame(labels, names), aggregate, found, arrange };
}

export function groupsOf(grouping: Grouping): Groups {
  const { keys, names, sort, dropna, bins } = grouping;
  if (bins && !grouping.observed && bins.labels === keys.at(-1)) return binsOf(grouping, bins);
  const found = groupby(keys);
  const open = openKeys(grouping);
  const complete = open.includes(true);
  let labels = complete ? completed(found.keys, open) : found.keys;
  let arrange = (expr: Expr): Expr => expr;
  const then = (move: (expr: Expr) => Expr): void => {
    const before = arrange;
    arrange = (expr) => move(before(expr));
    labels = labels.map(move);
  };

  let orderBy = sort ? labels : [];
  if (complete) {
    const { positions } = lookup(labels, found.keys);
    arrange = (expr) => gather(expr, positions);
    // As in pandas: beside a key that is not categorical, the groups that have rows come first.
    if (!sort && open.includes(false)) orderBy = [positions];
  }
  if (orderBy.length > 0) {
    const order = sortOrder(
      rowsOf(labels[0]),
      orderBy.map((key) => ({ key })),
    );
    then((expr) => gather(expr, order));
  }
  // After the sort, this shares a stage with its gather.
  if (dropna && !keys.every(hasNoMissing)) {
    const { rows } = filter(unnamed(labels), allOf(labels.map(notna)));
    then((expr) => carry(rows, expr));
  }

  const arranged: Aggregator = (...call) => arrange(found.aggregate(...call));
  const aggregate = complete ? orOfNothing(arranged) : arranged;
  return { axis: indexFrame(labels, names), aggregate, found, arrange };
}

/** The number of rows in each group. It reads no column. */
export function sizesOf(aggregate: Aggregator, rows: Rows): Expr {
  return aggregate('count', [over(rows, literal(true))]);
}

/** Whether each row is in a group; undefined if all are. */
export function isGrouped({ keys, dropna }: Grouping): Expr | undefined {
  return dropna ? allOf(keys.map(notna)) : undefined;
}

/** Each row's place among `groups`, as int32; missing if it is in none. */
export function groupNumbers({ keys }: Grouping, { axis }: Groups): Expr {
  return lookup(keys, axis.index).positions;
}

function padded(label: Label, { nlevels }: Labels): Label {
  return nlevels === 1 ? label : [label, ...new Array<Label>(nlevels - 1).fill('')];
}

/** `asIndex: false`: the first `count` levels become columns, unless a column has that label already. */
export function keysAsColumns(result: Frame, count = result.index.length): Frame {
  const { labels, indexNames } = result;
  const names = indexNames
    .slice(0, count)
    .map((name, k) => padded(name ?? (count === 1 ? 'index' : `level_${k}`), labels));
  const levels = [...names.keys()].filter(
    (k) => labels.positionsOf(names[k]).length === 0 && names.lastIndexOf(names[k]) === k,
  );
  const moved = fromLabels(
    result,
    levels,
    levels.map((k) => names[k]),
  );
  return toLabels(moved, [], []);
}
