import pl from 'nodejs-polars';
import { BATCH_ROWS, type Column, ITEM_SEPARATOR, type Table, type Text } from './table.js';

export function polarsTable(frame: pl.DataFrame): Table {
  function* columns(): Iterable<Column> {
    for (const series of frame.getColumns()) yield column(series);
  }
  return { rows: frame.height, columns: columns() };
}

/** Reads an answer that an engine left in a CSV or Parquet file. */
export function fileTable(path: string): Table {
  const isCsv = path.endsWith('.csv');
  return polarsTable(isCsv ? pl.readCSV(path, { tryParseDates: true }) : pl.readParquet(path));
}

function column(series: pl.Series): Column {
  const cells = series.alias('cell').toFrame();
  const type = series.dtype.variant;
  if (/String|Utf8|Categorical|Enum/.test(type)) return text(cells);

  const cell = pl.col('cell');
  if (type === 'List') return text(cells.select(cell.lst.join(ITEM_SEPARATOR)));
  const number = /Date/.test(type) ? cell.cast(pl.Datetime('ms')).cast(pl.Int64).div(1000) : cell;
  const numbers = cells.select(number.cast(pl.Float64).fillNull(Number.NaN));
  return numbers.rechunk().getColumn('cell').toTypedArray();
}

function* text(cells: pl.DataFrame): Text {
  for (let start = 0; start < cells.height; start += BATCH_ROWS) {
    yield cells.slice(start, BATCH_ROWS).writeCSV({ includeHeader: false });
  }
}
