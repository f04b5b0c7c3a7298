// As in pandas, a categorical is mapped by its categories, and stays one if they stay distinct.
import { listedCategories } from '../algebra/categories.js';
import { type Frame, withColumns } from '../algebra/frame.js';
import { coalesce, compare, ifElse, notna } from '../algebra/functions.js';
import { lookup } from '../algebra/operators/join.js';
import { gather, literal, retype, rowNumbers } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import type { Task } from '../engine/task.js';
import { lengthOf, read } from '../planner/look.js';
import { labelKey } from '../values/label-key.js';
import { categoriesOf, categoryTypeOf } from './categories.js';
import { holdsEverywhere } from './conform.js';

/** The categories and then, if it is to be mapped, a missing cell; each under the label of its first row. */
export function* valuesToMap(series: Frame, skipsMissing: boolean): Task<Frame> {
  const {
    rows: listed,
    index: [values],
  } = categoriesOf(series);
  const count = yield* lengthOf(listed);
  const isComplete = skipsMissing || (yield* holdsEverywhere(notna(series.columns[0])));
  const rows = tableRows(isComplete ? count : count + 1);
  const places = rowNumbers(rows);
  const { positions } = lookup([places], [coalesce(retype(series.columns[0]), literal(count))]);
  const cells = gather(
    values,
    ifElse(compare('lt', places, literal(count)), places, literal(null)),
  );
  return {
    ...series,
    rows,
    columns: [cells],
    index: series.index.map((level) => gather(level, positions)),
  };
}

/** @param mapped What became of `valuesToMap`. */
export function* withMappedCategories(series: Frame, mapped: Frame): Task<Frame> {
  const count = yield* lengthOf(categoriesOf(series).rows);
  const [[results], [cells]] = [yield* read(mapped.columns), series.columns];
  const [names, [forMissing = null]] = [results.slice(0, count), results.slice(count)];
  const keys = new Set(names.map(labelKey));
  if (forMissing === null && keys.size === count && !keys.has(null))
    return withColumns(series, [
      retype(cells, listedCategories(names, categoryTypeOf(series).ordered)),
    ]);
  const codes = forMissing === null ? retype(cells) : coalesce(retype(cells), literal(count));
  return withColumns(series, [gather(mapped.columns[0], codes)]);
}
