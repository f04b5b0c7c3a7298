// A user's function of each cell, or a mapping of each.
import type { Expr } from '../algebra/expr.js';
import { type Frame, indexFrame, withColumns } from '../algebra/frame.js';
import { ifElse, isna } from '../algebra/functions.js';
import { maskColumns } from '../algebra/operators/mask.js';
import { gather, literal, zip } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { quote } from '../values/describe.js';
import { type Label, tuple } from '../values/value.js';
import { rowLabelAt } from '../verbs/cell.js';
import { positionsByLabel } from '../verbs/conform.js';
import { valuesToMap, withMappedCategories } from '../verbs/map-categories.js';
import { columnOfParts, valuesOfParts } from '../verbs/udf/parts.js';
import { callOnFrame } from '../verbs/udf/run.js';
import type { UdfCall } from '../verbs/udf/step.js';
import {
  ARGS,
  type ArgsOption,
  aFunction,
  annotate,
  callEach,
  columnOfResults,
} from './callbacks.js';
import { entriesOf } from './construct.js';
import { DataFrame } from './dataframe.js';
import { Index, indexOf } from './index-class.js';
import type { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { oneOf, orNull, parseOptions } from './options.js';
import { Series } from './series.js';
import type { AnyCell, Holding } from './typing.js';
import { udfCall, wrapResult } from './udf.js';

/** Missing cells stay missing, and the function never sees one. */
type Ignoring = ArgsOption & { naAction: 'ignore' };
type Passing = ArgsOption & { naAction?: null };

type Mapped<Row, Result> = DataFrame<Holding<Row, NonNullable<Result>>>;

declare module './series.js' {
  interface Series<T> {
    map<Result>(
      fn: (cell: T, ...args: never[]) => Result,
      options: Ignoring,
    ): Series<NonNullable<Result>>;
    /**
     * Calls a function on each cell, now. A missing cell is `null`, unless `naAction` is `'ignore'`.
     * @example new sb.Series([1, 2]).map((n) => `#${n}`).toArray() // ['#1', '#2']
     */
    map<Result>(
      fn: (cell: T | null, ...args: never[]) => Result,
      options?: Passing,
    ): Series<NonNullable<Result>>;
    /** Each cell looked up in a dict, or among a Series' labels. One that is not there is missing. */
    map<Result>(
      mapping: Series<Result> | ReadonlyMap<Label, Result> | Readonly<Record<string, Result>>,
      options?: { naAction?: 'ignore' | null },
    ): Series<NonNullable<Result>>;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    map<Result>(
      fn: (cell: AnyCell<Row>, ...args: never[]) => Result,
      options: Ignoring,
    ): Mapped<Row, Result>;
    /**
     * Calls a function on each cell, now. A missing cell is `null`, unless `naAction` is `'ignore'`.
     * @example new sb.DataFrame({ a: [1], b: [2] }).map((n) => n * 10, { naAction: 'ignore' }).values // [[10, 20]]
     */
    map<Result>(
      fn: (cell: AnyCell<Row> | null, ...args: never[]) => Result,
      options?: Passing,
    ): Mapped<Row, Result>;
  }
}

declare module './index-class.js' {
  interface Index {
    /**
     * Each label put through a function, now, or looked up in a dict or a Series.
     * @example new sb.Index(['a', 'b']).map((label) => String(label).repeat(2)).toArray() // ['aa', 'bb']
     */
    map(
      mapper:
        | { call(label: Label): unknown }['call']
        | Series
        | ReadonlyMap<Label, unknown>
        | Readonly<Record<string, unknown>>,
      options?: { naAction?: 'ignore' | null },
    ): Index;
  }
}

const OPTIONS = { ...ARGS, naAction: orNull(oneOf(['ignore'])) };

function rowLabelOf(object: NDFrame): (position: number) => unknown {
  return (position) => object.look((frame) => rowLabelAt(frame, position));
}

export function callOnCells(series: Series, call: (cell: unknown) => unknown): unknown[] {
  const cells = series.toArray();
  return callEach(cells.length, (i) => call(cells[i]), 'row', rowLabelOf(series));
}

function cellFunction(func: unknown, options: unknown): (cell: unknown) => unknown {
  const { args, naAction } = parseOptions('map', options, OPTIONS);
  const fn = aFunction('map', func);
  const call = args.length > 0 ? (cell: unknown) => fn(cell, ...args) : fn;
  return naAction ? (cell) => (cell === null ? null : call(cell)) : call;
}

export function columnFrom(method: string, series: Series, results: readonly unknown[]): Expr {
  return columnOfResults(method, results, series.frame.columns[0].type);
}

/** Results for each row, in place of the object's own cells. */
export function withResults<T extends NDFrame>(object: T, columns: readonly Expr[]): T {
  return object.derive((frame) =>
    withColumns(
      frame,
      columns.map((column) => zip(frame.rows, column)),
    ),
  );
}

/** A udf of each cell of each column, when the result is needed. */
export function mapLater<T extends NDFrame>(method: string, object: T, call: UdfCall): T {
  return object.derive(function* (frame) {
    const columns: Expr[] = [];
    for (let j = 0; j < frame.labels.length; j++) {
      const series = maskColumns(frame, [j]);
      try {
        const parts = yield* callOnFrame(call, series, wrapResult);
        const column =
          columnOfParts(parts) ??
          columnOfResults(method, yield* valuesOfParts(parts), series.columns[0].type);
        columns.push(zip(frame.rows, column));
      } catch (error) {
        if (object.ndim === 2) annotate(error, `column ${quote(frame.labels.at(j))}`);
        throw error;
      }
    }
    return withColumns(frame, columns);
  });
}

function cellUdf(func: unknown, options: unknown): UdfCall | undefined {
  const { args, naAction } = parseOptions('map', options, OPTIONS);
  return udfCall(func, args, { each: 'cell', skipsMissing: naAction === 'ignore' });
}

/** The mapping's value for some keys, which are over the same rows. */
function* lookUp(keys: readonly Expr[], mapping: Frame, ignore: boolean): Task<Expr> {
  const found = yield* positionsByLabel(mapping, indexFrame(keys, []));
  const positions = ignore ? ifElse(isna(keys[0]), literal(null), found) : found;
  return gather(mapping.columns[0], positions);
}

/** A dict as a Series; undefined for a function. */
function mappingIn(mapper: unknown): Series | undefined {
  if (mapper instanceof Series) return mapper;
  return entriesOf(mapper) && new Series(mapper as Map<Label, unknown>);
}

function ignoresMissing(options: unknown): boolean {
  return parseOptions('map', options, { naAction: OPTIONS.naAction }).naAction === 'ignore';
}

function mapCells(series: Series, func: unknown, options: unknown): Series {
  const mapping = mappingIn(func);
  if (mapping) {
    const ignore = ignoresMissing(options);
    return series.derive(function* (frame, table) {
      return withColumns(frame, [yield* lookUp(frame.columns, table, ignore)]);
    }, mapping);
  }
  const later = cellUdf(func, options);
  if (later) return mapLater('map', series, later);
  const results = callOnCells(series, cellFunction(func, options));
  return withResults(series, [columnFrom('map', series, results)]);
}

const isCategorical = ({ columns }: Frame): boolean => columns[0].type.kind === 'category';

mixin(Series, {
  map(func: unknown, options?: unknown) {
    const ignore = parseOptions('map', options, OPTIONS).naAction === 'ignore';
    const values = this.derive((frame) =>
      isCategorical(frame) ? valuesToMap(frame, ignore) : frame,
    );
    return this.derive(
      (frame, mapped) => (isCategorical(frame) ? withMappedCategories(frame, mapped) : mapped),
      mapCells(values, func, options),
    );
  },
});

mixin(Index, {
  map(mapper: unknown, options?: unknown) {
    const { names } = this;
    const mapping = mappingIn(mapper);
    if (mapping) {
      const ignore = ignoresMissing(options);
      return this.derive(function* ({ index }, table) {
        return indexFrame(
          [yield* lookUp(index, table, ignore)],
          names.length === 1 ? names : [null],
        );
      }, mapping);
    }
    const call = cellFunction(mapper, options);
    const labels = this.toArray();
    const results = callEach(
      labels.length,
      (i) => call(labels[i]),
      'row',
      (i) => labels[i],
    );
    const mapped = new Index(
      results.map((it) => (Array.isArray(it) ? tuple(...it) : it)) as Label[],
    );
    if (mapped.names.length !== names.length) return mapped;
    return indexOf(mapped, (axis) => ({ ...axis, indexNames: names }));
  },
});

mixin(DataFrame, {
  map(func: unknown, options?: unknown) {
    const later = cellUdf(func, options);
    if (later) return mapLater('map', this, later);
    const call = cellFunction(func, options);
    const { labels } = this.cache().frame;
    const mapColumn = (j: number): Expr => {
      const column = this.deriveAs(Series, (frame) => maskColumns(frame, [j]));
      return columnFrom('map', column, callOnCells(column, call));
    };
    return withResults(
      this,
      callEach(labels.length, mapColumn, 'column', (j) => labels.at(j)),
    );
  },
});
