// readParquet: which columns a scan gives, under what labels, and which of its rows.
import { cast } from '../../algebra/cast.js';
import { categoriesAsListed, categoriesIn } from '../../algebra/categories.js';
import { standingFor } from '../../algebra/conditions.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { filter } from '../../algebra/operators/filter.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { KeyError } from '../../errors.js';
import { quote, suggestion } from '../../values/describe.js';
import type { TimeUnit } from '../../values/time-unit.js';
import type { Content } from '../content.js';
import type { PandasMetadata } from '../pandas-metadata.js';
import type { FileColumn } from './columns.js';
import { ParquetFile } from './file.js';
import { type Filter, predicateOf } from './filters.js';
import { ParquetScan } from './scan.js';

export interface Selection {
  readonly columns: readonly string[] | undefined;
  readonly filters: readonly (readonly Filter[])[] | undefined;
}

/**
 * A field, or the categorical that it was written from, whose categories are in its dictionaries.
 * Arrow's C++ writer keeps their order only for text, so its other values are sorted.
 */
export function asWritten(
  scan: Pick<ParquetScan, 'entriesOf'>,
  field: Expr,
  { name, dictionary, shape }: FileColumn,
  { writer, pandas }: ParquetFile,
): Expr {
  const { ordered } = dictionary ?? pandas.categorical(name) ?? {};
  if (ordered === undefined || shape.length > 1) return field;
  const isListed = field.type.storage === 'str' || !writer.startsWith('parquet-cpp');
  const [entries] = scan.entriesOf(field).fields;
  return standingFor(
    field,
    cast(field, (isListed ? categoriesAsListed : categoriesIn)(entries, ordered)),
  );
}

/** The frame of some named columns over one scan's rows, as pandas stored it. */
export function selected(
  { rows }: Pick<ParquetScan, 'rows'>,
  columns: readonly Expr[],
  names: readonly string[],
  pandas: PandasMetadata,
  selection: Selection,
): Frame {
  const places = new Map(names.map((name, j) => [name, j]));
  const finder = (option: string) => (name: string) => {
    const place = places.get(name);
    if (place !== undefined) return place;
    const hint = suggestion(name, names) || ` The columns are ${quote(names)}.`;
    throw new KeyError(
      `readParquet: ${option} has ${quote(name)}, but there is no such column.${hint}`,
    );
  };
  const all = [...names.keys()];
  const levels = all.filter((j) => pandas.isLevel(names[j]));
  const kept = selection.columns
    ? [...new Set([...selection.columns.map(finder('columns')), ...levels])]
    : all;
  const frame = pandas.restore({
    rows,
    columns: kept.map((j) => columns[j]),
    names: kept.map((j) => names[j]),
  });
  if (!selection.filters) return frame;
  const tested = (name: string): Expr => {
    const column = columns[finder('filters')(name)];
    return pandas.frequency(name) ? pandas.typed(column, name) : column;
  };
  const passed = filter(frame, predicateOf(selection.filters, tested));
  // As in pandas, rows that had no labels of their own are numbered afresh.
  return levels.length > 0 ? passed : toLabels(passed, [], []);
}

export function readFile(content: Content, selection: Selection, int96Unit: TimeUnit): Frame {
  const file = new ParquetFile(content, int96Unit);
  const origins = file.columns;
  const scan = new ParquetScan(
    content.name,
    [{ file, origins }],
    origins.map(({ type }) => type),
  );
  return selected(
    scan,
    scan.fields.map((field, j) => asWritten(scan, field, origins[j], file)),
    origins.map(({ name }) => name),
    file.pandas,
    selection,
  );
}
