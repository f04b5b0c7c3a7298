// To and from apache-arrow's tables.
import type * as Arrow from 'apache-arrow';
import { ValueError } from '../errors.js';
import { fromTable } from '../io/arrow/from-table.js';
import { withArrow } from '../io/arrow/library.js';
import { toTable } from '../io/arrow/to-table.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import { DataFrame } from './dataframe.js';
import { NDFrame, wrap } from './labelled.js';
import { mixin } from './mixin.js';
import { aFlag, parseOptions, satisfying } from './options.js';
import { Series } from './series.js';
import type { AnyRow } from './typing.js';

export interface ToArrowOptions {
  /** Whether the row labels become columns. By default they do, unless they are an unnamed range. */
  index?: boolean;
  /**
   * The apache-arrow module that is to make the table, since no other copy or build can write it. By
   * default, the one that the main script would load: CommonJS if that is the script's kind or has
   * been required, and otherwise ES.
   */
  arrow?: { readonly Table: unknown };
}

const aLibrary = satisfying<typeof Arrow>(
  'the apache-arrow module',
  (value) => typeof (value as typeof Arrow | null)?.RecordBatch === 'function',
);

declare module './labelled.js' {
  interface NDFrame {
    /**
     * An apache-arrow table of the columns and the index, with pandas' metadata. It shares this frame's
     * numbers and text, so do not write to it. `object` cells become lists, structs or unions.
     * @example new sb.DataFrame({ a: [1.5, null] }).toArrow().getChild('a')?.get(0) // 1.5
     */
    toArrow(options?: ToArrowOptions): Arrow.Table;
  }
}

/** What is read of a table. It may come from any copy of apache-arrow. */
export interface ArrowTable {
  readonly schema: { readonly fields: readonly unknown[] };
  readonly batches: readonly unknown[];
}

/**
 * A copy of an apache-arrow table. Dictionaries become categories, and nested values `object` cells.
 * @example sb.fromArrow(new sb.DataFrame({ a: [1, 2] }).toArrow()).values // [[1], [2]]
 */
export function fromArrow<Row = AnyRow>(table: ArrowTable): DataFrame<Row> {
  if (!Array.isArray(table?.batches) || !Array.isArray(table.schema?.fields))
    throw new ValueError(`fromArrow: expected an apache-arrow Table, found ${quote(table)}`);
  return wrap<DataFrame<Row>>(DataFrame, Recipe.of(fromTable(table as Arrow.Table)));
}

/**
 * A copy of an apache-arrow vector, or of a table of one column.
 * @example sb.Series.fromArrow(new sb.Series([1, 2]).toArrow().getChildAt(0)).toArray() // [1, 2]
 */
export function seriesFromArrow<T = unknown>(
  data: ArrowTable | { readonly data: readonly unknown[] },
): Series<T> {
  const { type, data: chunks } = Object(data) as Arrow.Vector;
  const isVector = type !== undefined && Array.isArray(chunks);
  const df = fromArrow(isVector ? tableOfChunks(type, chunks) : (data as ArrowTable));
  const { length } = df.frame.labels;
  if (length !== 1) throw new ValueError(`fromArrow: expected one column, found ${length}`);
  const series = df.deriveAs(Series, (frame) => frame) as Series<T>;
  return isVector ? series.rename(null) : series;
}

/** As much of a table as is read. */
function tableOfChunks(type: Arrow.DataType, chunks: readonly Arrow.Data[]): ArrowTable {
  const schema = { fields: [{ name: '', type, metadata: new Map() }], metadata: new Map() };
  const batches = chunks.map((chunk) => ({ numRows: chunk.length, data: { children: [chunk] } }));
  return { schema, batches };
}

mixin(NDFrame, {
  toArrow(options?: unknown) {
    const { arrow, index } = parseOptions('toArrow', options, { arrow: aLibrary, index: aFlag() });
    const table = this.ndim === 1 ? (this as Series).toFrame() : this;
    return withArrow(arrow, () => table.look((frame) => toTable(frame, index)));
  },
});
