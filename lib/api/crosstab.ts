import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { isList, type Label, type TypedArray } from '../values/value.js';
import type { Normalize } from '../verbs/reshape/pivot-table.js';
import { concat } from './concat.js';
import { DataFrame } from './dataframe.js';
import type { Index } from './index-class.js';
import { Labelled } from './labelled.js';
import { aList, anything, oneOf, parseOptions } from './options.js';
import { type How, TABLE, type TableOptions, tableOf } from './pivot-table.js';
import { Series } from './series.js';
import type { AnyRow, OneOrMore } from './typing.js';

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
      rownames: aList<Label>(),
      colnames: aList<Label>(),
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
