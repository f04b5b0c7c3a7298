// Tables of aggregates. A groupby makes each part of one, in one pass over the rows.

import { seriesOver } from '../algebra/frame.js';
import { literal } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import { isList, type Label, listOf } from '../values/value.js';
import {
  type Layout,
  layOut,
  type Normalize,
  normalized,
  type Part,
} from '../verbs/reshape/pivot-table.js';
import { spreadSketch } from '../verbs/reshape/spread-sketch.js';
import { aggSpecOf } from './agg-spec.js';
import { concat } from './concat.js';
import { entriesOf } from './construct.js';
import { frameIn } from './data-arguments.js';
import { DataFrame } from './dataframe.js';
import type { AggName } from './groupby/agg.js';
import { mixin } from './mixin.js';
import { aFlag, aList, anything, aString, parseOptions, withFirst } from './options.js';
import { Series } from './series.js';
import type { AnyRow, Key, OneOrMore, SomeColumns } from './typing.js';

export type How = AggName | { call(group: Series): unknown }['call'];

export interface TableOptions {
  /** Adds a row and a column that aggregate over all the others. */
  margins?: boolean;
  /** Their label. By default `'All'`. */
  marginsName?: string;
  /** If false, missing keys count, and rows and columns with no values stay. */
  dropna?: boolean;
}

export interface PivotTableOptions<Row = AnyRow> extends TableOptions {
  /** The columns to aggregate. By default, all that are not keys. */
  values?: OneOrMore<Key<Row>>;
  /** The keys that label the rows. */
  index?: OneOrMore<Key<Row> | Series>;
  /** The keys that label the columns. */
  columns?: OneOrMore<Key<Row> | Series>;
  /** By default `'mean'`. */
  aggfunc?: OneOrMore<How> | SomeColumns<Row, OneOrMore<How>> | ReadonlyMap<Label, OneOrMore<How>>;
  fillValue?: unknown;
  /** If false, there is a row or a column for every category. */
  observed?: boolean;
  sort?: boolean;
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Aggregates by some keys down the side and others across the top.
     * @example new sb.DataFrame({ r: [1, 1, 1], c: ['x', 'y', 'y'], v: [5, 6, 8] }).pivotTable({ values: 'v', index: 'r', columns: 'c' }).values // [[5, 7]]
     */
    pivotTable(
      values: OneOrMore<Key<Row>> | PivotTableOptions<Row>,
      options?: PivotTableOptions<Row>,
    ): DataFrame;
  }
}

export const TABLE = { margins: aFlag(false), marginsName: aString('All'), dropna: aFlag(true) };

interface Table extends Omit<Layout, 'depth'> {
  readonly index: readonly unknown[];
  readonly columns: readonly unknown[];
  readonly values: readonly Label[];
  readonly margins: boolean;
  readonly observed: boolean;
  readonly normalize?: Normalize;
}

export function tableOf(data: DataFrame, aggfunc: unknown, table: Table): DataFrame {
  const { index, columns, values, dropna, observed, normalize } = table;
  const aggregated = (source: DataFrame, keys: readonly unknown[]): DataFrame => {
    const everything = () => source.deriveAs(Series, (frame) => seriesOver(frame, literal(0)));
    const groups = source.groupby(keys.length > 0 ? (keys as Label[]) : [everything()], {
      sort: false,
      dropna,
      observed,
    });
    const result: DataFrame | Series = groups.get(values).agg(aggfunc as 'sum');
    return result.deriveAs(DataFrame, (frame) => frame);
  };
  const margins =
    columns.length > 0
      ? [
          [true, false],
          [false, true],
          [false, false],
        ]
      : [[false, false]];
  const shapes = [[true, true], ...(table.margins ? margins : [])];
  // pandas leaves a row out of the margins if it lacks any key or value.
  const labels = [...index, ...columns, ...values].filter(
    (key) => data.outline.labels.positionsOf(key).length > 0,
  );
  const complete = table.margins && dropna ? data.dropna({ subset: labels as Label[] }) : data;
  const [body, ...others] = shapes.map(([byRow, byColumn]) =>
    aggregated(byRow && byColumn ? data : complete, [
      ...(byRow ? index : []),
      ...(byColumn ? columns : []),
    ]),
  );
  const single = table.single || aggfunc === 'size';
  const result = body.derive(
    (...frames) => {
      const depth = index.length;
      const parts = frames.map(
        (frame, i): Part => ({ frame, byRow: shapes[i][0], byColumn: shapes[i][1] }),
      );
      return layOut(normalize ? normalized(parts, normalize, depth) : parts, {
        ...table,
        depth,
        single,
      });
    },
    ...others,
  );
  if (index.length > 0 && columns.length === 0) return result.resembling(body, 'rough');
  return result.resembling(body, 'open', (frame) =>
    single && columns.length === 1 && frame.labels.length === 1 && frame.labels.nlevels === 1
      ? spreadSketch(frame, index.length)
      : undefined,
  );
}

mixin(DataFrame, {
  pivotTable(first: unknown, given?: unknown) {
    const {
      index = [],
      columns = [],
      aggfunc = 'mean',
      values: wanted,
      ...options
    } = parseOptions('pivotTable', withFirst('values', first, given), {
      values: anything(),
      index: aList<Label>(),
      columns: aList<Label>(),
      aggfunc: anything(),
      fillValue: anything(),
      observed: aFlag(true),
      sort: aFlag(true),
      ...TABLE,
    });
    if (index.length + columns.length === 0)
      throw new ValueError('pivotTable: expected keys in index or columns, found none');
    if (index.length === 0 && options.margins)
      throw new ValueError(
        'pivotTable: margins need keys in index. Pass these there, and transpose the result',
      );
    const { labels } = this.outline;
    const keys = new Set([...index, ...columns].flatMap((key) => labels.positionsOf(key)));
    const named = wanted === undefined || wanted === null ? undefined : listOf(wanted as Label);
    const values =
      named ??
      entriesOf(aggfunc)?.map(([label]) => label) ??
      labels.values.filter((_, at) => !keys.has(at));
    const table = {
      ...options,
      index,
      columns,
      values,
      single: named !== undefined && !isList(wanted),
    };
    const spec = aggSpecOf('pivotTable', aggfunc, 2);
    if (spec?.form !== 'list') return tableOf(this, aggfunc, table);
    const tables = spec.steps.map(({ how }) => tableOf(this, how, table));
    return concat(tables, { axis: 1, keys: spec.steps.map(({ name }) => name) });
  },
});

/** The same as `data.pivotTable(options)`. */
export function pivotTable<Row>(data: DataFrame<Row>, options: PivotTableOptions<Row>): DataFrame {
  return frameIn('pivotTable', data).pivotTable(options);
}
