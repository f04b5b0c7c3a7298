// A user's function of each group.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, nameOf, seriesOver, withColumns } from '../../algebra/frame.js';
import { ifElse } from '../../algebra/functions.js';
import { filter } from '../../algebra/operators/filter.js';
import { map } from '../../algebra/operators/map.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { fromValues, gather, literal, zip } from '../../algebra/primitives.js';
import { after, type Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { Recipe } from '../../planner/recipe.js';
import { BOOL } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import type { Label } from '../../values/value.js';
import { concatenate, inRowOrder, Joined, underKeys, unsplit } from '../../verbs/groupby/apply.js';
import { groupNumbers, groupsOf, keysAsColumns } from '../../verbs/groupby/groups.js';
import type { Split } from '../../verbs/groupby/split.js';
import { AS_FOUND, broadcast } from '../../verbs/groupby/transform.js';
import { isReducerName } from '../../verbs/reducers.js';
import { labelledBy } from '../../verbs/results.js';
import {
  columnOfParts,
  type Part,
  type Present,
  presentIn,
  samplesOf,
  tableOfParts,
  valuesOfParts,
} from '../../verbs/udf/parts.js';
import {
  ARGS,
  type ArgsOption,
  aFunction,
  callNamed,
  columnOfResults,
  notOneValue,
  settledFrame,
  sharedName,
  tableOfSeries,
} from '../callbacks.js';
import { DataFrame } from '../dataframe.js';
import { NDFrame, wrap } from '../labelled.js';
import { mixin } from '../mixin.js';
import { aFlag, oneOf, parseOptions } from '../options.js';
import { Series } from '../series.js';
import type { CellsIn, OfSeries } from '../typing.js';
import type { AggName } from './agg.js';
import { GroupBy } from './classes.js';
import { type Calls, withCalls } from './each-group.js';
import { areRows, partsToJoin } from './join-results.js';
import type { GroupShape, Transformed } from './typing.js';

const TRANSFORMS = [
  ...['cumsum', 'cumprod', 'cummin', 'cummax', 'cumcount', 'ngroup', 'rank'],
  ...['shift', 'diff', 'pct_change', 'pctChange', 'ffill', 'bfill'],
] as const;

/** A group, as a callback gets it: its `name` is its key. */
type Named<Group> = Group & { readonly name: Label };

type GroupOf<S extends GroupShape> = S['ndim'] extends 1
  ? Series<S['cell']>
  : Named<DataFrame<S['values']>>;

/** Whether a Series from each group of a DataFrame is a row or many depends on its labels. */
type Combined<S extends GroupShape, Result> = S['lead'] extends undefined
  ? [Result] extends [DataFrame<infer Row>]
    ? DataFrame<Row>
    : [Result] extends [Series<infer T>]
      ? S['ndim'] extends 1
        ? Series<T>
        : DataFrame | Series<T>
      : Series<Result>
  : DataFrame;

declare module './classes.js' {
  interface GroupBy<S extends GroupShape> {
    /** A function of each group of each column: a Series, a list, or one value for all its rows. */
    transform<Result>(
      fn: OfSeries<S['cell'], Result>,
      options?: ArgsOption,
    ): Transformed<S, () => CellsIn<Result>>;
    /**
     * Gives each row its group's aggregate. `options` are those of the method that is named.
     * @example new sb.Series([1, 2, 3]).groupby([0, 1, 0]).transform('sum').toArray() // [4, 2, 4]
     */
    transform<const How extends AggName | (typeof TRANSFORMS)[number]>(
      how: How,
      options?: object,
    ): How extends 'size' | 'cumcount' | 'ngroup' ? Series<number> : Transformed<S, How>;
    /**
     * The rows of the groups that pass a test. With `dropna: false` the others stay, with no cells.
     * @example new sb.Series([1, 2, 3]).groupby([0, 1, 0]).filter((s) => s.length > 1).toArray() // [1, 3]
     */
    filter(
      test: (group: Named<S['selected']>, ...args: never[]) => boolean | null,
      options?: ArgsOption & { dropna?: boolean },
    ): S['selected'];
    /**
     * Calls a function now on each group, without the key columns, and joins the results. Values make
     * a Series, and frames are stacked. Series from a DataFrame's groups are rows, if their labels agree.
     * @example new sb.Series([1, 2, 3]).groupby([0, 1, 0]).apply((s) => s.toArray().join('')).toArray() // ['13', '2']
     */
    apply<Result>(
      fn: (group: GroupOf<S>, ...args: never[]) => Result,
      options?: ArgsOption & { includeGroups?: false },
    ): Combined<S, NonNullable<Result>>;
    /**
     * Calls a function on this groupby, to keep a chain going.
     * @example new sb.Series([1, 3]).groupby([0, 0]).pipe((g) => g.max().sub(g.min())).toArray() // [2]
     */
    pipe<Args extends unknown[], Result>(
      fn: (grouped: this, ...args: Args) => Result,
      ...args: Args
    ): Result;
  }
}

function transformByName(grouped: GroupBy, name: string, options: unknown): unknown {
  if (TRANSFORMS.some((known) => known === name))
    return callNamed('transform', grouped, name, options);
  if (!isReducerName(name) && name !== 'idxmin' && name !== 'idxmax') {
    throw new ValueError(
      `transform: expected the name of an aggregation, or one of ${TRANSFORMS.join(', ')}, found ${quote(name)}`,
    );
  }
  const found = grouped.with({ ...AS_FOUND, asIndex: true });
  const summary = callNamed('transform', found, name, options) as NDFrame;
  if (summary.outline.index.length !== grouped.spec.keys.names.length)
    throw new ValueError(`transform: expected ${name} to give one value for each group`);
  return grouped.deriveAs<NDFrame>(summary.constructor, grouped.selected, broadcast, summary);
}

/** The function's results for one column, as a Series over the rows that were grouped. */
function* transformColumn(grouped: GroupBy, groups: Split, parts: readonly Part[]): Task<Series> {
  const { selected } = grouped;
  const column = columnOfParts(parts);
  const results = column ? [] : yield* valuesOfParts(parts);
  const operands = partsToJoin(results);
  if (!operands) {
    const values = column ?? columnOfResults('transform', results, groups.sorted.columns[0].type);
    return grouped.deriveAs(Series, selected, (frame, grouping) => {
      const numbers = groupNumbers(grouping, groupsOf({ ...grouping, observed: true }));
      return seriesOver(frame, gather(values, numbers));
    });
  }
  return selected.deriveAs(Series, function* (frame) {
    return seriesOver(frame, yield* unsplit(frame, groups, operands));
  });
}

function stackResults(grouped: GroupBy, groups: Split, { results, numbers }: Present): NDFrame {
  const objects = results as readonly (NDFrame | Joined)[];
  const [{ ndim }] = objects;
  const kind = ndim === 1 ? Series : DataFrame;
  const isOfKind = (it: unknown): boolean =>
    it instanceof Joined ? it.ndim === ndim : it instanceof kind;
  const odd = objects.find((object) => !isOfKind(object));
  if (odd !== undefined) {
    const isObject = odd instanceof Joined || odd instanceof NDFrame;
    const found = isObject ? `a ${ndim === 1 ? 'DataFrame' : 'Series'}` : quote(odd);
    throw new ValueError(`apply: expected a ${kind.name} from every group, found ${found}`);
  }

  const { groupKeys, asIndex } = grouped.spec;
  const frames = objects.map((it) => (it instanceof Joined ? it : settledFrame(it)));
  const applied = { numbers, frames, ndim };
  const isAlike = ndim === grouped.selected.ndim;
  const isColumn = isAlike && ndim === 1;
  const flattens = isColumn && groupKeys && !asIndex;
  const stack = function* () {
    let result: Frame;
    if (groupKeys && (asIndex || isColumn)) result = yield* underKeys(applied, groups.axis);
    else if (groupKeys || !isAlike) result = yield* concatenate(applied);
    else result = yield* inRowOrder(applied, groups);
    if (isColumn) result = { ...result, labels: groups.sorted.labels };
    return flattens ? keysAsColumns(result, groups.axis.index.length) : result;
  };
  return wrap<NDFrame>(flattens ? DataFrame : kind, Recipe.from([], stack));
}

/** A row for each Series. The name that they share is that of the column labels. */
function tableOfGroups(results: readonly unknown[]): Frame {
  const table = tableOfSeries('apply', results);
  const name = sharedName(results);
  const isNamed = table.labels.nlevels > 1 || table.labels.names[0] !== null;
  return isNamed ? table : { ...table, labels: table.labels.withNames([name]) };
}

function* combineResults(grouped: GroupBy, groups: Split, parts: readonly Part[]): Task<NDFrame> {
  const { values } = grouped;
  const { axis, sorted } = groups;
  const summary = (kind: { prototype: NDFrame }, table: Frame): NDFrame =>
    grouped.summarize(kind, values, () => labelledBy(axis, table));
  const ofValues = (column: Expr): NDFrame =>
    summary(
      Series,
      seriesOver(axis, zip(axis.rows, column), values.ndim === 1 ? nameOf(sorted) : null),
    );

  const [column, samples] = [columnOfParts(parts), samplesOf(parts)];
  if (column) return ofValues(column);
  if (samples)
    return summary(DataFrame, yield* tableOfParts(parts, axis, tableOfGroups(samples).labels));

  const present = yield* presentIn(parts);
  const [first] = present.results;
  const isTable = areRows(present.results, values.ndim);
  if (!isTable && (first instanceof NDFrame || first instanceof Joined))
    return stackResults(grouped, groups, present);
  const results = yield* valuesOfParts(parts);
  if (isTable) return summary(DataFrame, tableOfGroups(results));
  if (results.length === 0) return summary(values.constructor, sorted);
  if (results.some((result) => result instanceof Joined)) throw notOneValue('apply');
  return ofValues(columnOfResults('apply', results));
}

function* transformAll(grouped: GroupBy, groups: Split, calls: Calls): Task<NDFrame> {
  const columns: Series[] = [];
  for (let j = 0; j < groups.sorted.labels.length; j++) {
    const sorted = maskColumns(groups.sorted, [j]);
    const parts = yield* calls('transform', sorted, 1);
    columns.push(yield* transformColumn(grouped, { ...groups, sorted }, parts));
  }
  return grouped.values.derive(
    (frame, ...series) =>
      withColumns(
        frame,
        series.map(({ columns: [column] }) => zip(frame.rows, column)),
      ),
    ...columns,
  );
}

function* keepPassing(observed: GroupBy, parts: readonly Part[], dropna: boolean): Task<NDFrame> {
  const flags = columnOfParts(parts) ?? fromValues(yield* valuesOfParts(parts), BOOL);
  return observed.derive(observed.selected, (frame, grouping) => {
    const kept = gather(flags, groupNumbers(grouping, groupsOf(grouping)));
    if (dropna) return filter(frame, kept);
    return map(frame, (run) => ifElse(kept, run, literal(null, run.type)));
  });
}

mixin(GroupBy, {
  transform(func: unknown, options?: unknown) {
    if (typeof func === 'string') return transformByName(this, func, options);
    const fn = aFunction('transform', func);
    const { args } = parseOptions('transform', options, ARGS);
    return withCalls(
      this.with({ observed: true }),
      this.values,
      [fn, args],
      true,
      (groups, calls) => transformAll(this, groups, calls),
    );
  },

  filter(func: unknown, options?: unknown) {
    const test = aFunction('filter', func);
    const { args, dropna } = parseOptions('filter', options, { ...ARGS, dropna: aFlag(true) });
    const [observed, { selected }] = [this.with({ observed: true }), this];
    return withCalls(observed, selected, [test, args], true, (groups, calls) =>
      after(calls('filter', groups.sorted, selected.ndim), (parts) =>
        keepPassing(observed, parts, dropna),
      ),
    );
  },

  apply(func: unknown, options?: unknown) {
    if (typeof func === 'string') return callNamed('apply', this, func, options);
    const fn = aFunction('apply', func);
    const { args } = parseOptions('apply', options, { ...ARGS, includeGroups: oneOf([false]) });
    return withCalls(this, this.values, [fn, args], false, (groups, calls) =>
      after(calls('apply', groups.sorted, this.values.ndim), (parts) =>
        combineResults(this, groups, parts),
      ),
    );
  },

  pipe(func: unknown, ...args: unknown[]) {
    return aFunction('pipe', func)(this, ...args);
  },
});
