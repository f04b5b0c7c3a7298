// The order of the rows within each group.
import { type Frame, indexFrame, seriesOver, withColumns } from '../../algebra/frame.js';
import { arithmetic, compare, ifElse, isna, logical, notna } from '../../algebra/functions.js';
import { join } from '../../algebra/operators/join.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { maskRows } from '../../algebra/operators/mask.js';
import { DOWN, within } from '../../algebra/operators/window.js';
import { fromValues, gather, literal } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import { INT64 } from '../../types/dtype.js';
import { cumulate } from '../cumulative.js';
import { type Direction, ordinal } from '../label-facts.js';
import { reducerNamed } from '../reducers.js';
import { shift } from '../shift.js';
import { aggregateEach, byGroup } from './aggregate.js';
import { type Grouping, groupNumbers, groupsOf, sizesOf } from './groups.js';
import { groupOrder } from './split.js';

/** Whether each group's cells are in order, ties allowed, and none is missing. */
export function monotonicPerGroup(series: Frame, grouping: Grouping, direction: Direction): Frame {
  const cells = ordinal(series.columns[0]);
  const [before] = shift(withColumns(series, [cells]), 1, within(grouping.keys)).columns;
  const follows = compare(direction === 'increasing' ? 'le' : 'ge', before, cells);
  const fits = logical('and', notna(cells), logical('or', isna(before), follows));
  return aggregateEach(withColumns(series, [fits]), grouping, byGroup(reducerNamed('all')));
}

/** The rows at some places of each group, group by group; under their keys if `keyed`. */
export function takePerGroup(
  frame: Frame,
  grouping: Grouping,
  places: readonly number[],
  keyed: boolean,
): Frame {
  const groups = groupsOf({ ...grouping, observed: true });
  const sizes = seriesOver(groups.axis, sizesOf(groups.aggregate, frame.rows));
  const spans = { ...sizes, columns: [...sizes.columns, ...cumulate(sizes, 'sum', DOWN).columns] };
  const { left, right } = join(
    spans,
    indexFrame([fromValues(places, INT64)], [null]),
    [],
    [],
    'inner',
  );
  const [[size, end], [place]] = [left.columns, right.index];
  const fromEnd = ifElse(compare('lt', place, literal(0)), place, arithmetic('sub', place, size));
  const isOutside = logical(
    'or',
    compare('ge', place, size),
    compare('lt', arithmetic('add', place, size), literal(0)),
  );
  const sorted = refuseWhere(isOutside, arithmetic('add', end, fromEnd), {
    message: 'take: position {} is out of bounds for a group',
    culprit: place,
  });
  const taken = maskRows(frame, gather(groupOrder(groupNumbers(grouping, groups)), sorted));
  if (!keyed) return taken;
  return toLabels(
    taken,
    [...left.index, ...taken.index],
    [...left.indexNames, ...taken.indexNames],
  );
}
