import { decategorize } from '../algebra/cast.js';
import { type Frame, newFrame } from '../algebra/frame.js';
import { arithmetic, compare, logical, notna } from '../algebra/functions.js';
import { Labels } from '../algebra/labels.js';
import { box } from '../algebra/objects.js';
import { concatRows } from '../algebra/operators/concat.js';
import { filter } from '../algebra/operators/filter.js';
import { groupby } from '../algebra/operators/groupby.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { sortBy } from '../algebra/operators/sort-by.js';
import { gather, literal, over } from '../algebra/primitives.js';
import { singleColumns } from '../algebra/runs.js';
import { frameArgument } from '../api/data-arguments.js';
import { DataFrame } from '../api/dataframe.js';
import { parseOptions, satisfying } from '../api/options.js';
import { Series } from '../api/series.js';
import { ValueError } from '../errors.js';
import type { Label } from '../values/value.js';

/** A row of the result of `frequentItems`. */
export interface FrequentItem {
  column: Label;
  item: unknown;
  count: number;
  /** The share of all rows that have the item. */
  support: number;
}

function frequent(frame: Frame, least: number): Frame {
  const columns = singleColumns(frame.columns);
  if (columns.length === 0) throw new ValueError('frequentItems: expected a column, found none');
  const isMixed = new Set(columns.map((run) => decategorize(run).type.name)).size > 1;
  const labels = Labels.of(['column', 'item', 'count', 'support']);
  const each = columns.map((column, j) => {
    const { rows, keys, aggregate } = groupby([column]);
    const count = aggregate('count', [over(frame.rows, literal(true))]);
    const total = gather(reductionOf(rows).aggregate('sum', [count]), literal(0));
    const support = arithmetic('div', count, total);
    const item = decategorize(keys[0]);
    const name = over(rows, literal(frame.labels.at(j)));
    const all = newFrame(rows, [name, isMixed ? box(item) : item, count, support], labels);
    const kept = filter(all, logical('and', notna(item), compare('ge', support, literal(least))));
    return sortBy(kept, [{ key: kept.columns[2], descending: true }]);
  });
  const { rows, columns: cells } = concatRows(each);
  return newFrame(rows, cells, labels);
}

/**
 * For each column, the values that at least a share `support` of the rows have: 0.01 by default.
 * The counts are exact, and the commonest come first. The result is lazy.
 * @example stats.frequentItems(new sb.DataFrame({ a: [7, 7, 8] }), { support: 0.5 }).get('item').toArray() // [7]
 */
export function frequentItems(
  data: DataFrame<unknown> | Series,
  options?: { support?: number },
): DataFrame<FrequentItem> {
  const isShare = (value: unknown) => typeof value === 'number' && value > 0 && value <= 1;
  const { support } = parseOptions('frequentItems', options, {
    support: satisfying<number, number>('above 0 and at most 1', isShare, 0.01),
  });
  const source = data instanceof Series ? data : frameArgument('frequentItems', 'data', data);
  return source.deriveAs<DataFrame<FrequentItem>>(DataFrame, (frame) => frequent(frame, support));
}
