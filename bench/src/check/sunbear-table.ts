import * as sb from '../sunbear.js';
import { type Column, ITEM_SEPARATOR, type Table, textColumn } from './table.js';

const TICKS_PER_SECOND: Record<string, number> = { s: 1, ms: 1e3, us: 1e6, ns: 1e9 };

/** The index is not part of the table: where it matters, reset it first. */
export function sunbearTable(result: sb.DataFrame | sb.Series): Table {
  const frame = result instanceof sb.Series ? result.toFrame('value') : result;
  function* columns(): Iterable<Column> {
    for (const [j, dtype] of frame.dtypes.toArray().entries()) {
      yield column(frame.iloc(sb.slice(), j), String(dtype));
    }
  }
  return { rows: frame.length, columns: columns() };
}

function column(series: sb.Series, dtype: string): Column {
  if (dtype === 'str' || dtype === 'category') return textColumn(series.toArray());
  if (dtype === 'object') return textColumn(series.str.join(ITEM_SEPARATOR).toArray());
  const unit = /^datetime64\[(\w+)/.exec(dtype)?.[1];
  if (!unit) return floats(series);
  return floats(series.astype('int64')).map((ticks) => ticks / TICKS_PER_SECOND[unit]);
}

function floats(series: sb.Series): Float64Array {
  return series.astype('float64').toTypedArray() as Float64Array;
}
