// Tables of aggregates. A groupby makes each part of one, in one pass over the rows.
import { seriesOver } from '../algebra/frame.js';
import { literal } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { isList, type Label, listOf, type TypedArray } from '../values/value.js';
import {
  type Layout,
  layOut,
  type Normalize,
  normalized,
  type Part,
} from '../verbs/reshape/pivot-table.js';
import { aggSpecOf } from './agg-spec.js';
import { concat } from './concat.js';
import { entriesOf } from './construct.js';
import { DataFrame } from './dataframe.js';
import type { AggName } from './groupby/agg.js';
import type { Index } from './index-class.js';
import { Labelled } from './labelled.js';
import { mixin } from './mixin.js';
import { aFlag, anything, aString, oneOf, parseOptions, withFirst } from './options.js';
import { frameIn, someLabels } from './reshape.js';
import { Series } from './series.js';
import type { AnyRow, Key, OneOrMore } from './typing.js';

type How = AggName | { call(group: Series): unknown }['call'];

interface TableOptions {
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
  aggfunc?:
    | OneOrMore<How>
    | { readonly [K in keyof Row]?: OneOrMore<How> }
    | ReadonlyMap<Label, OneOrMore<How>>;
  fillValue?: unknown;
  /** If false, there is a row or a column for every category. */
  observed?: boolean;
  sort?: boolean;
}

declare module './dataframe.js' {
  interface DataFrame<Row> {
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

const TABLE = { margins: aFlag(false), marginsName: aString('All'), dropna: aFlag(true) };

interface Table extends Omit<Layout, 'depth'> {
  readonly index: readonly unknown[];
  readonly columns: readonly unknown[];
  readonly values: readonly Label[];
  readonly margins: boolean;
  readonly observed: boolean;
  readonly normalize?: Normalize;
}

function tableOf(data: DataFrame, aggfunc: unknown, table: Table): DataFrame {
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
    (key) => data.frame.labels.positionsOf(key).length > 0,
  );
  const complete = table.margins && dropna ? data.dropna({ subset: labels as Label[] }) : data;
  const [body, ...others] = shapes.map(([byRow, byColumn]) =>
    aggregated(byRow && byColumn ? data : complete, [
      ...(byRow ? index : []),
      ...(byColumn ? columns : []),
    ]),
  );
  const single = table.single || aggfunc === 'size';
  return body.derive(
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
      index: someLabels,
      columns: someLabels,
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
    const { labels } = this.frame;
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

type Factor = Series | Index | readonly unknown[] | TypedArray;

export interface CrosstabOptions extends TableOptions {
  /** What `aggfunc` aggregates. Without both, rows are counted. */
  values?: Factor;
  aggfunc?: How;
  rownames?: readonly Label[];
  colnames?: readonly Label[];
  /** Gives shares of the whole, of each row (`'index'`) or of each column. */
  normalize?: boolean | Normalize | 0 | 1;
}

/** One factor, or a list of them. */
function factorsIn(given: unknown): unknown[] {
  const isFactor = (item: unknown): boolean => item instanceof Labelled || isList(item);
  if (!isFactor(given))
    throw new ValueError(`crosstab: expected a Series or a list, found ${quote(given)}`);
  return Array.isArray(given) && given.length > 0 && given.every(isFactor) ? given : [given];
}

function namesOf(factors: readonly unknown[], given: Label[] | undefined, prefix: string): Label[] {
  if (given && given.length !== factors.length)
    throw new ValueError(
      `crosstab: expected ${factors.length} names, one for each factor, found ${quote(given)}`,
    );
  return (
    given ??
    factors.map(
      (factor, k) =>
        (factor instanceof Labelled ? (factor as Series).name : null) ?? `${prefix}_${k}`,
    )
  );
}

const NORMALIZE = new Map<unknown, Normalize>([
  [true, 'all'],
  ['all', 'all'],
  [0, 'index'],
  ['index', 'index'],
  [1, 'columns'],
  ['columns', 'columns'],
]);

/**
 * Counts how often each value of `index` comes with each of `columns`. Series are aligned by label.
 * @example sb.crosstab(['a', 'a', 'b'], ['x', 'y', 'x']).values // [[1, 1], [1, 0]]
 */
export function crosstab(
  index: OneOrMore<Factor>,
  columns: OneOrMore<Factor>,
  options?: CrosstabOptions,
): DataFrame<Record<string, number>> {
  const { values, aggfunc, rownames, colnames, normalize, ...shared } = parseOptions(
    'crosstab',
    options,
    {
      values: anything(),
      aggfunc: anything(),
      rownames: someLabels,
      colnames: someLabels,
      normalize: oneOf([false, ...NORMALIZE.keys()], false),
      ...TABLE,
    },
  );
  if ((values === undefined) !== (aggfunc === undefined))
    throw new ValueError('crosstab: expected both values and aggfunc, or neither');
  const [down, across] = [factorsIn(index), factorsIn(columns)];
  const [rowNames, columnNames] = [
    namesOf(down, rownames, 'row'),
    namesOf(across, colnames, 'col'),
  ];
  // Numbered, since the factors' names may be the same.
  const factors = [...down, ...across];
  const series = factors.filter((factor) => factor instanceof Series);
  const common =
    series.length > 1 ? concat(series, { axis: 1, join: 'inner' }).index : series[0]?.index;
  const data = new DataFrame<AnyRow>(new Map([...factors, values ?? 0].entries()), {
    index: common,
  });
  const keys = [...factors.keys()];
  const table = tableOf(data, aggfunc ?? 'count', {
    ...shared,
    index: keys.slice(0, down.length),
    columns: keys.slice(down.length),
    values: [factors.length],
    single: true,
    sort: true,
    observed: shared.dropna,
    fillValue: values === undefined || normalize !== false ? 0 : null,
    normalize: NORMALIZE.get(normalize),
  });
  return table.deriveAs(DataFrame, (frame) => ({
    ...frame,
    indexNames: rowNames,
    labels: frame.labels.withNames(columnNames),
  })) as DataFrame<Record<string, number>>;
}
