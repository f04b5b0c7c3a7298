// Some of each group's values: the different ones, their counts, the largest, or a random few.
import { cast } from '../../algebra/cast.js';
import { rowsOf } from '../../algebra/expr.js';
import { type Frame, seriesOver, withColumns } from '../../algebra/frame.js';
import {
  allOf,
  arithmetic,
  coalesce,
  compare,
  notna,
  unsupported,
} from '../../algebra/functions.js';
import { valuesOf } from '../../algebra/in-memory.js';
import { explode } from '../../algebra/operators/explode.js';
import { filter } from '../../algebra/operators/filter.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { maskRows } from '../../algebra/operators/mask.js';
import { type SortKey, sortBy, sortOrder } from '../../algebra/operators/sort-by.js';
import { accumulated, DOWN, within } from '../../algebra/operators/window.js';
import {
  call,
  fromValues,
  gather,
  groupIds,
  literal,
  over,
  rowNumbers,
} from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import { singleColumns } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { FLOAT64, INT64, isNumeric, isTemporal, OBJECT } from '../../types/dtype.js';
import { type CountOptions, orderedByCount } from '../counts.js';
import { dropDuplicates } from '../duplicates.js';
import { round } from '../maths.js';
import { rank } from '../rank.js';
import { draws, type Sampling } from '../sample.js';
import type { Extremes } from '../sort.js';
import { groupSizes } from './aggregate.js';
import { type Grouping, groupNumbers, groupsOf, openKeys, sizesOf } from './groups.js';
import { split } from './split.js';
import { filterGrouped, head } from './transform.js';

/** A list for each group. */
export function* uniquePerGroup(series: Frame, grouping: Grouping): Task<Frame> {
  const keyed = toLabels(series, grouping.keys, grouping.names);
  const distinct = dropDuplicates(keyed, [...grouping.keys, ...series.columns]);
  const { axis, names, sorted, starts } = yield* split(distinct, {
    ...grouping,
    keys: distinct.index,
  });
  const values = valuesOf(sorted.columns[0]);
  const lists = names.map((_, g) => values.slice(starts[g], starts[g + 1]));
  return withColumns(axis, [fromValues(lists, OBJECT, axis.rows)], series.labels);
}

/** How often each row of `frame` occurs in each group. A category that does not is counted too. */
export function countsPerGroup(frame: Frame, grouping: Grouping, options: CountOptions): Frame {
  const values = singleColumns(frame.columns);
  const depth = grouping.keys.length;
  const pairs = {
    keys: [...grouping.keys, ...values],
    names: [...grouping.names, ...frame.labels.values],
    sort: false,
    dropna: false,
    observed: false,
    firstUnobserved: grouping.observed ? depth : 0,
  };
  let all = groupSizes(frame, pairs, 'count');
  const open = openKeys(pairs);
  // As in pandas: among sorted groups, those that have rows do not come first.
  if (grouping.sort && open.includes(true)) {
    const closed = all.index.filter((_, k) => !open[k]);
    const parts = [closed, ...all.index.filter((_, k) => open[k]).map((level) => [level])];
    all = sortBy(
      all,
      parts.filter((part) => part.length > 0).map((part) => ({ key: groupIds(part) })),
    );
  }
  const required = all.index.filter((_, k) => (k < depth ? grouping : options).dropna);
  const sizes = required.length > 0 ? filter(all, allOf(required.map(notna))) : all;

  let counts = orderedByCount(sizes, options);
  if (grouping.sort)
    counts = sortBy(
      counts,
      counts.index.slice(0, depth).map((key) => ({ key })),
    );
  if (!options.normalize) return counts;
  const keys = counts.index.slice(0, depth);
  const totals = gather(groupby(keys).aggregate('sum', counts.columns), groupIds(keys));
  const shares = coalesce(arithmetic('div', counts.columns[0], totals), literal(0));
  return seriesOver(counts, shares, 'proportion');
}

function headWithTies(series: Frame, grouping: Grouping, n: number, ascending: boolean): Frame {
  const ranking = { method: 'min', naOption: 'bottom', ascending, pct: false } as const;
  const [place] = rank(series, within(grouping.keys), ranking).columns;
  return filterGrouped(series, grouping, compare('le', place, literal(n)));
}

/** `nlargest` and `nsmallest` of each group of a Series, under its keys. */
export function extremesPerGroup(
  series: Frame,
  grouping: Grouping,
  { method, n, keep }: Extremes,
): Frame {
  const [cells] = series.columns;
  if (!isNumeric(cells.type) && !isTemporal(cells.type)) throw unsupported(method, cells);
  const descending = method === 'nlargest';
  const order: SortKey[] = [{ key: cells, descending }];
  if (keep === 'last') order.push({ key: rowNumbers(series.rows), descending: true });
  // Numbered before the sort, which changes the order in which the groups appear.
  const groups = groupsOf({ ...grouping, observed: true });
  const levels = [groupNumbers(grouping, groups), ...series.index];
  const sorted = sortBy(toLabels(series, levels, []), order);
  const byNumber = { ...grouping, keys: sorted.index.slice(0, 1), dropna: true };
  const best =
    keep === 'all'
      ? headWithTies(sorted, byNumber, n, !descending)
      : head(sorted, byNumber, Math.max(n, 0));

  const result = sortBy(best, [{ key: best.index[0] }]);
  const [number, ...labels] = result.index;
  return toLabels(
    result,
    [...groups.axis.index.map((key) => gather(key, number)), ...labels],
    [...grouping.names, ...series.indexNames],
  );
}

/** Rows drawn from each group, group by group. */
export function samplePerGroup(
  frame: Frame,
  grouping: Grouping,
  { size, replace, seed }: Sampling,
): Frame {
  const groups = groupsOf({ ...grouping, observed: true });
  const { axis } = groups;
  const sizes = sizesOf(groups.aggregate, frame.rows);
  const wanted =
    'n' in size
      ? over(axis.rows, literal(size.n))
      : cast(round(arithmetic('mul', cast(sizes, FLOAT64), literal(size.frac)), 0), INT64);
  const counts = replace
    ? wanted
    : refuseWhere(compare('gt', wanted, sizes), wanted, {
        message: 'sample: a group has only {} rows. Ask for fewer, or pass { replace: true }',
        culprit: sizes,
      });
  const starts = arithmetic('sub', accumulated('sum', sizes, DOWN), sizes);
  const { origin, copy } = explode(axis, counts);

  // Each draw is a place in its group: any, or else the next in a shuffled order.
  const anywhere = arithmetic('mul', draws(rowsOf(origin), seed), gather(sizes, origin));
  const place = replace ? cast(call('floor', FLOAT64, [anywhere]), INT64) : copy;
  const order: SortKey[] = [{ key: groupNumbers(grouping, groups) }];
  if (!replace) order.push({ key: draws(frame.rows, seed) });
  const drawn = arithmetic('add', gather(starts, origin), place);
  return maskRows(frame, gather(sortOrder(frame.rows, order), drawn));
}
